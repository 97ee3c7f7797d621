"""One check, whichever way the answer comes."""

import pytest

from sayso_bot.sandbox import Person
from tests.policy.support import FINANCE, FINN, GROUPS, OVER_A_MILLION, ROUTES, SUPPORT, voters
from tests.support import ANA, BEN, CHO, DANA, EVE, answer, config, decide, events, refund

VISITOR = Person("U0VISITOR", "Visitor", team_id="T0PARTNER")


def lookups(bot):
    return sum(call.method == "usergroups.list" for call in bot.slack.calls)


@pytest.mark.parametrize("route", ROUTES)
def test_every_route_obeys_the_same_policy(serve, route):
    groups = {**GROUPS, SUPPORT: [ANA, BEN, DANA]}
    bot = serve(approvers=[SUPPORT], rules=[OVER_A_MILLION], options={"groups": groups})
    refund(bot, amount=2_000_000, requester=DANA)

    def approve(user):
        return ROUTES[route](bot, "R-1", user)

    assert "not an approver" in approve(EVE)
    assert "your own request" in approve(DANA)
    assert approve(ANA) == ""
    assert "already voted" in approve(ANA)
    assert "It waits for others" in approve(BEN)
    assert (bot.case("R-1")["status"], voters(bot, "R-1")) == ("waiting", [ANA])
    assert approve(CHO) == ""

    case = bot.case("R-1")
    assert (case["values"]["paid"], case["questions"][0]["decision"]["by"]) == (2e6, [ANA, CHO])
    record = events(bot, "R-1")
    assert [(e["actor"], e["details"]["reason"]) for e in record if e["kind"] == "refused"] == [
        (EVE, "not_allowed"),
        (DANA, "self_approval"),
        (ANA, "already_voted"),
        (BEN, "not_needed"),
    ]
    assert {e["details"]["route"] for e in record if e["kind"] == "voted"} == {route}


def test_a_requester_can_neither_edit_nor_reject_unless_self_approval_is_on(serve):
    bot = serve()
    refund(bot, requester=ANA)
    card = bot.card("R-1")
    assert f"Needs <@{BEN}>\n" in card.text
    for label in card.buttons:
        assert "your own request" in answer(bot, card, label).text
    for action in "edit", "reject":
        assert decide(bot, "R-1", action, values={"amount": 1}).status_code == 403

    bot.restart_bot(config(self_approval=True))
    bot.settle()
    assert f"Needs <@{ANA}> or <@{BEN}>" in card.text
    answer(bot, card, "Approve")
    assert bot.case("R-1")["status"] == "done"


def test_the_applications_key_never_decides(serve):
    bot = serve(approvers=["anyone"], self_approval=True)
    refund(bot)
    for action in "approve", "edit", "reject", "reply":
        response = decide(bot, "R-1", action, user=None)
        assert (response.status_code, "never decide" in response.text) == (403, True)
    assert voters(bot, "R-1") == []


def test_someone_who_leaves_the_group_with_a_modal_open_is_refused(serve):
    bot = serve(approvers=[SUPPORT], options={"groups": GROUPS})
    refund(bot)
    assert bot.click(bot.card("R-1"), "Edit", user=ANA).modal
    bot.slack.groups[SUPPORT].remove(ANA)
    assert "not an approver" in bot.submit({"amount": "1"}, user=ANA).text
    assert voters(bot, "R-1") == []

    bot.slack.groups[SUPPORT].append(EVE)
    assert ROUTES["button"](bot, "R-1", EVE) == ""


def test_a_run_of_clicks_stays_within_slacks_twenty_lookups_a_minute(serve):
    bot = serve(approvers=[SUPPORT], rules=[OVER_A_MILLION], options={"groups": GROUPS})
    refund(bot)
    for _ in range(25):
        bot.click(bot.card("R-1"), "Approve", user=EVE, settle=False)
    assert lookups(bot) <= 12
    bot.slack.groups[SUPPORT].remove(ANA)
    bot.advance_clock("31s")
    assert "not an approver" in ROUTES["button"](bot, "R-1", ANA)


@pytest.mark.faults
@pytest.mark.parametrize("fault", [{"error": "internal_error"}, {"retry_after": 0.2}])
def test_a_click_is_refused_while_the_group_cannot_be_checked(serve, fault):
    bot = serve(approvers=[SUPPORT, CHO], quorum=2, options={"groups": GROUPS})
    refund(bot)
    bot.slack.fail("usergroups.list", times=None, **fault)
    bot.advance_clock("1m")
    for approve in ROUTES.values():
        assert "could not be asked" in approve(bot, "R-1", ANA)
    assert "could not be checked" in bot.command(user=ANA).text
    assert ROUTES["button"](bot, "R-1", CHO) == ""  # listed by id, so no look-up is needed
    assert voters(bot, "R-1") == [CHO]


def test_anyone_means_our_own_workspace(serve):
    bot = serve(approvers=["anyone", VISITOR.id])
    bot.slack.people[VISITOR.id] = VISITOR
    refund(bot)
    card = bot.card("R-1")
    for label in card.buttons:
        assert "Only people in this organisation" in answer(bot, card, label, user=VISITOR.id).text
    assert voters(bot, "R-1") == []
    assert ROUTES["button"](bot, "R-1", EVE) == ""


def test_on_a_grid_colleagues_decide_and_visitors_do_not(serve):
    bot = serve(approvers=["anyone"], quorum=2, options={"enterprise_id": "E0OURS"})
    sibling = Person("W0SIBLING", "Sibling", team_id="T0SIBLING", enterprise_id="E0OURS")
    rival = Person("W0RIVAL", "Rival", team_id="T0RIVAL", enterprise_id="E0THEIRS")
    bot.slack.people.update({person.id: person for person in (sibling, rival, VISITOR)})
    refund(bot)
    for outsider in rival, VISITOR:
        assert "Only people in this" in ROUTES["button"](bot, "R-1", outsider.id)
    bot.slack.fail("users.info", error="internal_error")
    assert "could not be asked" in ROUTES["button"](bot, "R-1", sibling.id)
    assert ROUTES["modal"](bot, "R-1", sibling.id) == ""
    assert ROUTES["button"](bot, "R-1", ANA) == ""
    assert bot.case("R-1")["questions"][0]["decision"]["by"] == [sibling.id, ANA]


def test_a_rules_approvers_have_no_say_where_it_does_not_match(serve):
    bot = serve(rules=[OVER_A_MILLION], options={"groups": GROUPS})
    refund(bot, amount=1_000_000)
    card = bot.card("R-1")
    assert FINANCE not in card.mentions
    for label in card.buttons:
        assert "not an approver" in answer(bot, card, label, user=FINN).text


@pytest.mark.faults
def test_a_changed_policy_binds_the_cases_that_wait(serve):
    bot = serve(approvers=[ANA, BEN, CHO], quorum=2)
    for case_id in "R-1", "R-2":
        refund(bot, case_id)
        answer(bot, bot.card(case_id), "Approve")

    bot.restart_bot(config(approvers=[BEN, CHO], quorum=2))
    answer(bot, bot.card("R-1"), "Approve", user=BEN)
    assert bot.case("R-1")["status"] == "waiting"  # Ana's vote fills no seat now
    answer(bot, bot.card("R-1"), "Approve", user=CHO)
    assert bot.case("R-1")["questions"][0]["decision"]["by"] == [BEN, CHO]

    bot.restart_bot(config(approvers=[ANA, BEN]))
    bot.settle()
    assert bot.case("R-2")["status"] == "waiting"  # a deploy decides nothing
    assert "R-2" in bot.command(user=ANA).text
    answer(bot, bot.card("R-2"), "Approve")
    assert bot.case("R-2")["status"] == "done"


@pytest.mark.faults
def test_a_removed_section_keeps_its_last_policy(serve):
    hours = {"days": "sat-tue", "from": "22:00", "to": "24:00", "timezone": "Asia/Seoul"}
    keys = {"working_hours": hours, "escalate_after": "90m", "escalate_to": DANA}
    bot = serve(rules=[OVER_A_MILLION], **keys, options={"groups": GROUPS})
    refund(bot, amount=2_000_000)
    bot.restart_bot({"graphs": {"other": config(approvers=[EVE])["graphs"]["g"]}})
    assert not bot.api("POST", "/api/cases", {"graph": "g", "input": {}}).is_success
    assert "not an approver" in ROUTES["button"](bot, "R-1", EVE)
    assert [ROUTES["button"](bot, "R-1", user) for user in (CHO, BEN)] == ["", ""]
    assert bot.case("R-1")["values"]["paid"] == 2_000_000
