"""Routes, approvers whom the caller names, private cards, and who sees what."""

import re
import tomllib
from pathlib import Path

import pytest
from langgraph.types import interrupt

import sayso
from tests.cli import running
from tests.cli.running import client_settings
from tests.policy.support import (
    FINANCE,
    FINN,
    GROUPS,
    HEAD,
    OVER_A_MILLION,
    hearing,
    named_in,
    one_node,
    question,
)
from tests.support import (
    ANA,
    BEN,
    CHANNEL,
    CHO,
    DANA,
    EVE,
    answer,
    config,
    decide,
    reference,
    refund,
)

run_sayso = running.sayso

EU = {"when": {"field": "region", "is": "EU"}, "channel": "C0EU", "approvers": [CHO]}
SECRET = {"when": {"context": "kind", "is": "hr"}, "channel": "dm", "approvers": [EVE]}


def asks_about_a_region(state):
    sayso.ask("Ship it?", state, editable=["region"])
    return state


def listed(bot, user):
    return [case["id"] for case in bot.api("GET", "/api/cases", user=user).json()["cases"]]


def test_the_first_matching_route_has_the_question_and_only_its_people_see_it(serve):
    later = {"when": {"field": "region", "in": ["EU", "UK"]}, "approvers": [FINN]}
    bot = serve(one_node(lambda state: {"said": interrupt(state)}), routes=[EU, later])
    for case_id, payload in {"A-1": {"region": " eu"}, "A-2": {"region": "UK"}, "A-3": {}}.items():
        bot.start("g", {"what": "Ship it?", **payload}, id=case_id)
    found = [(bot.card(c).channel, question(bot, c)["waiting_for"]) for c in ("A-1", "A-2", "A-3")]
    assert found == [("C0EU", [CHO]), (CHANNEL, [FINN]), (CHANNEL, [ANA, BEN])]

    assert [listed(bot, user) for user in (CHO, FINN, ANA)] == [["A-1"], ["A-2"], ["A-3"]]
    assert named_in(bot.command("all", user=ANA)) == ["A-3"]
    assert named_in(bot.command("all", user=DANA, channel="C0EU")) == ["A-1"]
    assert "Did you mean A-3?" in bot.command("A-1", user=ANA).text
    assert "Waiting 1 case" in bot.command("stats", user=ANA).text
    assert decide(bot, "A-1", "approve", user=ANA).status_code == 404
    assert decide(bot, "A-3", "approve", user=CHO).status_code == 404
    assert "not an approver" in answer(bot, bot.card("A-1"), "Reject").text
    assert decide(bot, "A-1", "approve", user=CHO).status_code == 200
    assert ("A-1" in bot.home(CHO).text, "A-1" in bot.home(ANA).text) == (True, False)


def test_an_edit_that_changes_the_route_is_judged_under_both(serve):
    bot = serve(one_node(asks_about_a_region), routes=[EU])
    bot.start("g", {"region": "US"}, id="IN")
    with hearing(bot) as heard:
        answer(bot, bot.card("IN"), "Edit", {"region": "EU"})
    first, second = bot.cards("IN")
    assert (heard[CHO], second.channel, second.text) == (1, "C0EU", first.text)
    assert "waits for others" in answer(bot, first, "Approve", user=BEN).text
    answer(bot, second, "Approve", user=CHO)
    assert (question(bot, "IN")["decision"]["by"], first.buttons) == ([ANA, CHO], [])

    bot.start("g", {"region": "EU"}, id="OUT")
    answer(bot, bot.card("OUT"), "Edit", {"region": "US"}, user=CHO)
    assert question(bot, "OUT")["waiting_for"] == [ANA, BEN]
    answer(bot, bot.cards("OUT")[1], "Edit", {"region": "EU"}, user=BEN)
    assert (question(bot, "OUT")["waiting_for"], len(bot.cards("OUT"))) == ([CHO], 1)


def test_a_private_question_is_in_no_channel_from_its_card_to_its_failure(serve):
    def fails(state):
        interrupt({"salary": 91_000})
        raise RuntimeError("The payroll is down")

    bot = serve(one_node(fails), routes=[SECRET], escalate_after="1d", escalate_to=[HEAD])
    bot.start("g", {}, id="H-1", context={"kind": "HR"}, requester=DANA)
    [card] = bot.slack.dms(EVE)
    with hearing(bot) as heard:
        bot.advance_clock("4h")
    assert (heard, "undelivered" in bot.command(user=EVE).text) == ({EVE: 1}, False)
    bot.advance_clock("20h")
    assert any("91,000" in message.text and message.buttons for message in bot.slack.dms(HEAD))
    answer(bot, card, "Approve", user=EVE)
    assert card.buttons == ["Retry", "Cancel"]
    assert bot.api("POST", "/api/cases/H-1/cancel", {}, user=ANA).status_code == 404
    assert "no case H-1" in bot.command("H-1", user=ANA, channel=CHANNEL).text
    assert "91,000" in bot.command("H-1", user=DANA).text
    answer(bot, card, "Cancel", user=EVE)
    assert (bot.case("H-1")["status"], bot.slack.messages(CHANNEL)) == ("cancelled", [])


def test_of_a_case_with_a_private_tool_call_others_see_only_their_own_question(serve):
    def calls(state):
        tools = {"send_mail": "Hello", "set_salary": "ninety-one"}
        request = {
            "action_requests": [{"name": name, "args": {"x": x}} for name, x in tools.items()],
            "review_configs": [
                {"action_name": name, "allowed_decisions": ["approve", "reject"]} for name in tools
            ],
        }
        return {**state, **interrupt(request)}

    bot = serve(one_node(calls), routes=[{**SECRET, "when": {"tool": "set_salary"}}])
    bot.start("g", {"plan": "ninety-one"}, id="T-1")
    answer(bot, bot.slack.dms(EVE)[0], "Approve", user=EVE)
    for_ana = [
        decide(bot, "T-1", "approve").text,
        *(bot.api("GET", f"/api/cases{p}", user=ANA).text for p in ("", "/T-1", "/T-1/events")),
        bot.command("T-1", user=ANA).text,
        bot.home(ANA).text,
        *(message.text for message in bot.slack.messages(CHANNEL)),
    ]
    assert [text for text in for_ana if "ninety" in text or "Set salary" in text] == []
    assert all("mail" in text.lower() for text in for_ana)
    assert bot.case("T-1")["values"]["plan"] == "ninety-one"


def in_channel(bot):
    """All that the channel holds, with the cards' dialogs and notifications."""
    return str([(message.text, message.blocks) for message in bot.slack.messages(CHANNEL)])


def test_a_card_in_a_channel_tells_nothing_of_its_cases_private_question(serve):
    def pays(state):
        sayso.ask("Raise to ninety-one?", {"kind": "hr"})
        sayso.once("raise", lambda key: "ninety-one")
        sayso.ask("Send the letter?", {})
        raise RuntimeError("The post is down")

    bot = serve(one_node(pays), routes=[{**SECRET, "when": {"field": "kind", "is": "hr"}}])
    bot.start("g", {}, id="M-1")
    answer(bot, bot.slack.dms(EVE)[0], "Approve", user=EVE)
    answer(bot, bot.card("M-1"), "Approve")
    assert bot.card("M-1").buttons == ["Retry", "Cancel"]
    assert "ninety" not in in_channel(bot) + str(bot.home(ANA).blocks)
    assert "Done" in bot.card("M-1").text  # whoever retries must know that something has run


def test_the_card_of_an_earlier_failure_tells_nothing_of_a_private_question(serve):
    attempts = []

    def asks_at_the_second_attempt(state):
        attempts.append(1)
        if len(attempts) == 1:
            raise RuntimeError("The payroll is down")
        sayso.ask("Raise to ninety-one?", {"kind": "hr"})
        return {}

    route = {**SECRET, "when": {"field": "kind", "is": "hr"}}
    bot = serve(one_node(asks_at_the_second_attempt), routes=[route])
    bot.start("g", {}, id="M-1")
    answer(bot, bot.card("M-1"), "Retry")
    answer(bot, bot.slack.dms(EVE)[0], "Approve", user=EVE)
    assert (bot.case("M-1")["status"], "ninety" in in_channel(bot)) == ("done", False)


def test_an_edit_that_makes_a_question_private_and_decides_it_leaves_the_channel(serve):
    private = {"when": {"field": "region", "is": "Area 51"}, "channel": "dm"}
    bot = serve(one_node(asks_about_a_region), routes=[private])
    bot.start("g", {"region": "US"}, id="E-1")
    answer(bot, bot.card("E-1"), "Edit", {"region": "Area 51"})
    assert (bot.case("E-1")["status"], "Area 51" in in_channel(bot)) == ("done", False)


def test_an_edit_does_not_open_a_private_question_to_anyone(serve):
    private = {**EU, "channel": "dm", "approvers": [CHO, EVE]}
    bot = serve(one_node(asks_about_a_region), approvers=["anyone"], quorum=2, routes=[private])
    bot.start("g", {"region": "EU"}, id="E-1")
    answer(bot, bot.slack.dms(CHO)[0], "Edit", {"region": "US"}, user=CHO)
    assert (listed(bot, ANA), question(bot, "E-1")["waiting_for"]) == ([], [EVE])
    assert decide(bot, "E-1", "reject", 2).status_code == 404


@pytest.mark.faults
def test_the_caller_names_approvers_within_may_name_and_rules_still_add_theirs(serve):
    groups = {**GROUPS, "S0MANAGERS": [EVE, HEAD]}
    keys = {"rules": [OVER_A_MILLION], "may_name": ["S0MANAGERS"]}
    bot = serve(**keys, options={"groups": groups})
    refund(bot, amount=2_000_000, approvers=["Eve@example.com"])
    assert question(bot, "R-1")["waiting_for"] == [EVE, FINANCE]
    assert [listed(bot, user) for user in (EVE, CHO, ANA, HEAD)] == [["R-1"], ["R-1"], [], []]
    answer(bot, bot.card("R-1"), "Approve", user=EVE)

    body = {"graph": "g", "input": {"order": "1", "amount": 500_000}, "requester": EVE}
    for named, status in ([CHO], 403), (["anyone"], 422), ([EVE], 422), (["Eve"], 422):
        assert bot.api("POST", "/api/cases", {**body, "approvers": named}).status_code == status

    bot.restart_bot(config(rules=[OVER_A_MILLION]))
    answer(bot, bot.card("R-1"), "Approve", user=CHO)
    assert question(bot, "R-1")["waiting_for"] == [ANA, BEN]


def test_an_application_and_the_command_line_name_approvers_too(start_bot, run_sayso):
    keys = {"may_name": [EVE, CHO], "quorum": 2}
    in_app = {"runs_in": "app", "channel": "dm", "approvers": [ANA, BEN], **keys}
    bot = start_bot({"graphs": {"chat": in_app, **config(**keys)["graphs"]}})
    report = {"interrupts": [{"id": "1", "value": "Send it?"}], "approvers": [EVE, CHO]}
    case = bot.api("PUT", "/api/graphs/chat/threads/t", report).json()["case"]
    named = "--approver", EVE, "--approver", CHO, "--id", "R-1"
    ran = run_sayso(
        "start", "g", '{"order": "1", "amount": 500000}', *named, **client_settings(bot)
    )
    bot.settle()
    assert ran.code == 0, ran.err
    assert [question(bot, each)["waiting_for"] for each in (case["id"], "R-1")] == [[EVE, CHO]] * 2
    assert [len(bot.slack.dms(person)) for person in (EVE, ANA)] == [1, 0]


def test_a_follow_up_of_a_private_case_is_private(serve):
    def goes_on(state):
        sayso.follow_up(later, {})
        return {}

    later = reference(one_node(lambda state: {"yes": bool(sayso.ask("File it?", {}))}))
    bot = serve(one_node(goes_on), routes=[SECRET])
    bot.start("g", {}, id="H-1", context={"kind": "hr"})
    assert ("File it?" in bot.slack.dms(EVE)[0].text, bot.slack.messages(CHANNEL)) == (True, [])


def test_a_rule_reads_the_context_and_a_missing_value_matches_it(serve):
    rule = {"when": {"context": "tier", "is": "gold"}, "approvers": [CHO]}
    bot = serve(rules=[rule])
    for case_id, context in ("A", {"tier": "gold"}), ("B", {"tier": "tin"}), ("C", None):
        refund(bot, case_id, context=context)
    assert [CHO in question(bot, case_id)["waiting_for"] for case_id in "ABC"] == [1, 0, 1]


def test_the_manuals_example_does_what_it_says(start_bot):
    page = (Path(__file__).parents[2] / "docs/routing.md").read_text()
    bot = start_bot(tomllib.loads(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[0]))
    euros = {"order": "1", "amount": 20, "currency": "EUR"}
    bot.start("refund", euros, id="STAFF", context={"customer": "staff"})
    bot.start("refund", euros, id="EUROS")
    bot.start("refund", {"order": "1", "amount": 500_000}, id="WON")
    places = [
        [bot.slack.channels[c.channel] for c in bot.cards(n)] for n in ("STAFF", "EUROS", "WON")
    ]
    assert places == [[], ["refunds-europe"], ["refunds"]]
    assert "STAFF" in bot.slack.dms("U0HANA")[0].text
