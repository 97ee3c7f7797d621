"""The graph's end is not delivery."""

import threading
import zipfile
from html.parser import HTMLParser

import pytest

from sayso.workflows.lesson import _pages
from sayso.workflows.lesson import media as media_graph
from tests.lesson.support import LESSON, NOTES, lesson, package
from tests.support import ANA, BEN, CHANNEL, DANA, EVE, decide, events, eventually


def shown_everywhere(bot, delivery):
    assert bot.case("L-1")["delivery"] == delivery
    words = {"pending": "is under way", "delivered": "lesson.zip", "failed": "did not finish"}
    eventually(lambda: words[delivery] in bot.card("L-1").text)
    assert words[delivery] in bot.command("L-1", user=ANA).text


def files(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


@pytest.mark.faults
def test_delivery_is_pending_until_the_package_exists(bot, media, monkeypatch):
    may_finish = threading.Event()

    def slow_quiz(draft):
        may_finish.wait(60)
        return _pages.quiz(draft)

    monkeypatch.setitem(media_graph._PARTS, "quiz.html", slow_quiz)
    lesson(bot, requester=DANA)
    bot.click(bot.card("L-1"), "Approve", user=ANA, settle=False)
    eventually(lambda: "handout.html" in files(media))
    assert bot.case("L-1")["status"] == "done"
    shown_everywhere(bot, "pending")
    assert files(media) == ["handout.html"]

    may_finish.set()
    bot.settle()
    shown_everywhere(bot, "delivered")
    assert files(media) == ["handout.html", "lesson.zip", "quiz.html"]
    path = package(bot, "L-1")
    with zipfile.ZipFile(path) as archive:
        packed = {name: archive.read(name) for name in archive.namelist()}
    assert packed == {part.name: part.read_bytes() for part in path.parent.glob("*.html")}
    assert NOTES in packed["handout.html"].decode()
    assert packed["quiz.html"].count(b"<details>") == 3
    assert any(str(path) in message.text for message in bot.slack.dms(DANA))
    assert len(bot.slack.messages(CHANNEL)) == 1


def test_only_the_approved_draft_says_where_the_lesson_is(bot, media):
    lesson(bot)
    sent_back = bot.card("L-1")
    form = bot.click(sent_back, "Reply", user=ANA).modal
    assert form.blocks[1]["type"] == "input"  # under the title, and above the lesson
    bot.submit({"Reply": "Add that leaves are green."}, user=ANA)
    approved = bot.card("L-1")
    bot.click(approved, "Approve", user=ANA)
    assert f"delivered to {package(bot, 'L-1')}" in approved.text
    assert "deliver" not in sent_back.text and "follow-up" not in sent_back.text


@pytest.mark.faults
def test_a_failed_delivery_goes_to_the_parents_channel_and_approvers(serve, media):
    bot = serve(LESSON, remind_every="1h")
    media.write_text("a file, where the folder should be")
    lesson(bot)
    bot.click(bot.card("L-1"), "Approve", user=ANA)
    shown_everywhere(bot, "failed")
    [follow_up] = bot.case("L-1")["follow_ups"]
    child, card = bot.case(follow_up["id"]), bot.card(follow_up["id"])
    assert (child["status"], child["parent"]) == ("failed", "L-1")
    assert card in bot.slack.messages(CHANNEL)
    assert "Not a directory" in card.text and "SAYSO_LESSON_DIR" in card.text
    bot.advance_clock("1h")
    assert bot.slack.replies(card)[-1].mentions == {ANA, BEN}
    assert "not an approver" in bot.click(card, "Retry", user=EVE).text

    media.unlink()
    bot.restart_bot()
    bot.click(card, "Retry", user=BEN)
    shown_everywhere(bot, "delivered")
    assert (card.buttons, bot.case(child["id"])["epoch"]) == ([], 1)
    told = [e["details"]["status"] for e in events(bot, "L-1") if e["kind"] == "delivery"]
    assert told == ["pending", "failed", "pending", "delivered"]


def test_no_package_without_all_its_parts(bot, media, monkeypatch):
    lesson(bot)
    with monkeypatch.context() as patch:
        patch.setitem(media_graph._PARTS, "quiz.html", lambda draft: 1 / 0)
        bot.click(bot.card("L-1"), "Approve", user=ANA)
    assert (bot.case("L-1")["delivery"], files(media)) == ("failed", ["handout.html"])

    next(media.rglob("handout.html")).unlink()
    bot.click(bot.card(bot.case("L-1")["follow_ups"][0]["id"]), "Retry", user=ANA)
    assert files(media) == ["handout.html", "lesson.zip", "quiz.html"]


def test_a_package_that_was_not_written_to_its_end_never_appears(bot, media, monkeypatch):
    def full_disk(descriptor):
        if "quiz.html" in files(media):
            assert "lesson.zip" not in files(media)
            raise OSError(28, "No space left on device")

    lesson(bot)
    monkeypatch.setattr("os.fsync", full_disk)
    bot.click(bot.card("L-1"), "Approve", user=ANA)
    assert files(media) == ["handout.html", "quiz.html"]
    card = bot.card(bot.case("L-1")["follow_ups"][0]["id"])
    assert "lesson.zip cannot be written: No space left" in card.text
    bot.click(card, "Cancel", user=ANA)
    shown_everywhere(bot, "failed")


def test_a_lessons_text_stays_text_and_stays_in_the_folder(bot, tmp_path, monkeypatch):
    monkeypatch.delenv("SAYSO_LESSON_DIR")
    monkeypatch.chdir(tmp_path)
    text = '../../</title><script>alert("광합성")</script> &amp; <!channel>'
    lesson(bot, topic=text, notes=text)
    assert not bot.card("L-1").mentions - {ANA, BEN}
    decide(bot, "L-1", "edit", values={"quiz": f"Q: {text}\nA: {text}"})
    folder = package(bot, "L-1").parent
    assert folder.parent == tmp_path / "lessons"
    for name, times in ("handout.html", 3), ("quiz.html", 4):
        tags, texts, page = [], [], HTMLParser()
        page.handle_starttag, page.handle_data = lambda t, _, to=tags: to.append(t), texts.append
        page.feed((folder / name).read_text())
        assert ("script" in tags, "".join(texts).count(text)) == (False, times)
