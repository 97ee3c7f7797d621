"""The review loop and the four answers, with the rule-based writer and with a model."""

import sys
import zipfile

import pytest

from tests.lesson.support import INVENTED, NOTES, SOUND, asked, lesson, package, stored
from tests.support import ANA, answer, decide

RAMBLING = (
    "The roots draw water from the soil and send it up the stem to every one of the leaves, "
    "and the leaves use that water together with the air around them to build sugar."
)


@pytest.mark.faults
def test_without_a_model_review_has_a_long_sentence_split(bot, sayso_database):
    case = lesson(bot, notes=f"{NOTES} {RAMBLING}")
    card = bot.card("L-1")
    assert card.buttons == ["Approve", "Edit", "Reply", "Reject"]
    for text in "Draft: 2", "No model was used", "Since draft 1:", "+ And the leaves use":
        assert text in card.text
    assert "problems" not in asked(case)
    assert case["questions"][0]["node"] == "human"
    assert stored(sayso_database, "L-1:1") == ["generate:1", "revise:2"]
    assert stored(sayso_database, "L-1:1", "calls") == []

    answer(bot, card, "Reply", {"Reply": "title: Leaves\nremove: oxygen\nadd: Algae do it too."})
    third = asked(bot.case("L-1"))
    assert (card.buttons, third["draft"], third["title"]) == ([], 3, "Leaves")
    assert "oxygen" not in third["body"] + third["quiz"]
    assert "+ Algae do it too." in bot.card("L-1", 2).text

    decide(bot, "L-1", "reply", 2, text="Make it rhyme")
    fourth = asked(bot.case("L-1"))
    assert (fourth["feedback"], fourth["changes"]) == ("Make it rhyme", "None since draft 3.")


def test_missing_notes_go_straight_to_a_person_who_may_reject(bot, media):
    case = bot.start("g", {"topic": "Photosynthesis"}, id="L-1")
    assert (asked(case)["draft"], case["values"]["revisions"]) == (1, 0)
    assert case["values"]["faults"], "a fixable fault alone would have been sent to revise"
    assert "There are no source notes" in bot.card("L-1").text

    answer(bot, bot.card("L-1"), "Reject", {"Reason": "Bring notes"})
    case = bot.case("L-1")
    assert (case["status"], case["values"]["outcome"]) == ("done", "rejected")
    assert (case["delivery"], case["follow_ups"], media.exists()) == (None, [], False)


def test_a_model_is_told_the_faults_and_mends_them(bot, model, sayso_database):
    script = model(INVENTED, SOUND)
    case = lesson(bot)
    first, second = script.calls
    assert "Photosynthesis" in first and NOTES in first
    assert "A figure is not in the notes: “35”" in second and INVENTED in second
    assert asked(case)["changes"] == (
        "Since draft 1:\n− About 35 percent of air is oxygen.\n+ About 21 percent of air is oxygen."
    )
    assert f"Writer: {script.name}" in bot.card("L-1").text
    assert "No model" not in bot.card("L-1").text
    assert stored(sayso_database, "L-1:1", "calls") == ["generate:1", "revise:2"]
    assert "How plants eat" not in str(case["values"])


def test_faults_that_remain_are_on_the_card_and_feedback_starts_a_whole_round(bot, model):
    script = model(INVENTED)
    assert asked(lesson(bot))["draft"] == len(script.calls) == 3
    assert "Problems: A figure is not in the notes: “35”" in bot.card("L-1").text

    decide(bot, "L-1", "reply", text="Write for ten-year-olds")
    assert asked(bot.case("L-1"))["draft"] == len(script.calls) == 6
    assert all("ten-year-olds" in call for call in script.calls[3:])
    assert "None since draft 3." in bot.card("L-1", 2).text

    assert asked(lesson(bot, "L-2", max_revisions=0))["draft"] == 1
    decide(bot, "L-2", "reply", text="35 is right")
    second = asked(bot.case("L-2"))
    assert (second["draft"], "problems" in second) == (2, False)


@pytest.mark.faults
def test_the_most_revisions_never_meet_the_recursion_limit(bot):
    unmendable = " ".join(f"word{n}" for n in range(31))
    assert asked(lesson(bot, notes=unmendable, max_revisions=100))["draft"] == 101
    decide(bot, "L-1", "reply", text="Try again")
    case = bot.case("L-1")
    assert (case["status"], asked(case)["draft"]) == ("waiting", 202)
    assert "over 30 words" in asked(case)["problems"]


def test_an_edit_is_a_draft_and_is_what_gets_delivered(bot, sayso_database):
    lesson(bot)
    for values in {"title": ""}, {"body": " \n"}, {"title": 5}, {"draft": 7}, {"writer": "me"}:
        assert decide(bot, "L-1", "edit", values=values).status_code == 422, values
    answer(bot, bot.card("L-1"), "Edit", {"body": "Plants eat 99 kinds of light."}, user=ANA)
    case = bot.case("L-1")
    assert (case["values"]["outcome"], case["delivery"]) == ("edited", "delivered")
    assert stored(sayso_database, "L-1:1") == ["generate:1", "human:2"]
    handout = zipfile.Path(package(bot, "L-1"), "handout.html").read_text()
    assert "Plants eat 99 kinds of light." in handout and "Chlorophyll" not in handout


def test_bad_input_is_refused_by_name(bot):
    bad = {
        "topic": [None, "", "  ", ["a"], "x" * 201, "a\0"],
        "notes": [5, "x" * 20_001],
        "max_revisions": [-1, 101, 1.5, "many", None],
        "outcome": ["approved"],
    }
    for key, value in [(k, v) for k in bad for v in bad[k]]:
        response = bot.api(
            "POST", "/api/cases", {"graph": "g", "input": {"topic": "T", key: value}}
        )
        assert response.status_code == 422, (key, value)
        assert f"input.{key}" in response.json()["message"]


def test_a_reply_in_no_form_is_a_fault_and_not_a_failure(bot, model):
    script = model("", "Sorry,\0 I cannot.", f"```text\n{SOUND}\n```")
    case = lesson(bot)
    assert "The body is empty." in script.calls[1]
    assert "The title is missing." in script.calls[2]
    assert (asked(case)["title"], "problems" in asked(case)) == ("How plants eat", False)


def test_a_model_that_cannot_be_had_fails_the_case_with_the_cause(bot, monkeypatch):
    monkeypatch.setenv("SAYSO_LESSON_MODEL", "no-such-model")
    assert "SAYSO_LESSON_MODEL cannot be used" in lesson(bot)["error"]
    monkeypatch.setitem(sys.modules, "langchain.chat_models", None)
    assert "its langchain extra" in lesson(bot, "L-2")["error"]

    monkeypatch.delenv("SAYSO_LESSON_MODEL")
    bot.click(bot.card("L-2"), "Retry", user=ANA)
    assert "No model was used" in bot.card("L-2").text


def test_the_longest_notes_can_be_decided(bot):
    notes = " ".join(
        f"Fact {n} is that a leaf has {n + 1000} pores underneath." for n in range(380)
    )
    lesson(bot, notes=notes)
    assert bot.card("L-1").buttons[0] == "Approve"
    assert "problems" not in asked(bot.case("L-1"))

    assert (
        "the most is 1,500" in asked(lesson(bot, "L-2", notes=notes, max_revisions=0))["problems"]
    )
    assert "Approve" not in bot.card("L-2").buttons
    assert decide(bot, "L-2", "approve").status_code == 200
    assert notes in package(bot, "L-2").with_name("handout.html").read_text()


def test_a_draft_with_no_content_is_asked_about_again_and_never_delivered(bot, media):
    lesson(bot)
    answer(bot, bot.card("L-1"), "Edit", {"body": "…", "quiz": "Q:\nA:"})
    answer(bot, bot.card("L-1"), "Approve")
    case = bot.case("L-1")
    assert (case["status"], case["follow_ups"], media.exists()) == ("waiting", [], False)
    assert "there is no body and no quiz" in bot.card("L-1").text
    answer(bot, bot.card("L-1"), "Edit", {"body": "Plants need light.", "quiz": "Q: Why?\nA: Food"})
    assert bot.case("L-1")["values"]["outcome"] == "edited"
