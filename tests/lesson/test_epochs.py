"""Versions, retry and restart."""

from tests.lesson.support import INVENTED, SOUND, asked, lesson, package, stored
from tests.support import ANA, EVE, decide

RIVERS = {"topic": "Rivers", "notes": "Rivers run downhill."}


def act(bot, verb, **body):
    response = bot.api("POST", f"/api/cases/L-1/{verb}", body)
    bot.settle()
    return response


def test_only_an_approver_decides_and_only_the_present_version(bot):
    lesson(bot)
    first = bot.card("L-1").copy()
    decide(bot, "L-1", "reply", text="add: Algae do it too.")
    assert decide(bot, "L-1", "approve", 1).status_code == 409
    assert "Already decided" in bot.click(first, "Approve", user=ANA).text
    assert decide(bot, "L-1", "approve", 2, user=None).status_code == 403
    assert decide(bot, "L-1", "approve", 2, user=EVE).status_code == 403
    assert bot.case("L-1")["status"] == "waiting"

    assert decide(bot, "L-1", "approve", 2).status_code == 200
    assert "Algae do it too." in package(bot, "L-1").with_name("handout.html").read_text()
    assert act(bot, "restart").status_code == 409


def test_retry_keeps_the_epoch_and_its_finished_calls(bot, model, sayso_database):
    script = model(INVENTED, "RAISE", SOUND)
    assert "the model is overloaded" in lesson(bot)["error"]
    assert act(bot, "retry", expected_epoch=1).status_code == 200
    case = bot.case("L-1")
    assert (case["epoch"], case["thread_id"], asked(case)["draft"]) == (1, "L-1:1", 2)
    assert ["draft to revise" in call for call in script.calls] == [False, True, True]
    assert stored(sayso_database, "L-1:1") == ["generate:1", "revise:2"]


def test_restart_with_new_input_carries_nothing_over(bot, sayso_database):
    lesson(bot, max_revisions=7)
    decide(bot, "L-1", "reply", text="add: Algae do it too.")
    old = bot.card("L-1", 2)
    stale = old.copy()
    assert act(bot, "restart", input={"topic": ""}).status_code == 422
    assert act(bot, "restart", input=RIVERS, expected_epoch=1).status_code == 200
    assert act(bot, "restart", input=RIVERS, expected_epoch=1).status_code == 409

    case = bot.case("L-1")
    assert (case["epoch"], case["thread_id"]) == (2, "L-1:2")
    assert [q["status"] for q in case["questions"]] == ["decided", "withdrawn", "open"]
    assert (old.buttons, "Started over" in old.text) == ([], True)
    assert case["values"] == bot.start("g", RIVERS, id="fresh")["values"]
    assert asked(case) == asked(bot.case("fresh"))
    assert stored(sayso_database, "L-1:2") == ["generate:1"]
    assert "withdrawn" in bot.click(stale, "Approve", user=ANA).text
    assert decide(bot, "L-1", "approve", 2).status_code == 409

    bot.click(bot.card("L-1", 3), "Approve", user=ANA)
    assert package(bot, "L-1").parent.name.startswith("rivers-")


def test_restart_after_a_cancel_asks_the_model_anew(bot, model):
    script = model(SOUND, SOUND.replace("How plants eat", "Second try"))
    lesson(bot)
    act(bot, "cancel")
    assert (bot.case("L-1")["status"], bot.card("L-1").buttons) == ("cancelled", [])
    assert act(bot, "retry").status_code == 409
    act(bot, "restart")
    case = bot.case("L-1")
    assert (case["epoch"], asked(case)["draft"], asked(case)["title"]) == (2, 1, "Second try")
    assert script.calls[0] == script.calls[1]
    assert "Second try" in bot.card("L-1", 2).text
