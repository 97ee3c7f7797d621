"""E-mail addresses, @groups and #channels where ids used to stand."""

import pytest

from sayso_bot.rules.errors import SetupError
from sayso_bot.sandbox import Person
from tests.policy.support import FINANCE, GROUPS, SUPPORT, question
from tests.support import ANA, BEN, CHANNEL, CHO, DANA, answer, config, refund

NAMED = {"channel": " #Approvals", "approvers": ["Ana@Example.com", "@FINANCE"]}


def start(bot, **options):
    body = {"graph": "g", "input": {"order": "1", "amount": 500_000}, **options}
    return bot.api("POST", "/api/cases", body)


def test_names_work_in_config_and_requests_and_ids_are_stored(serve):
    bot = serve(**NAMED, options={"groups": GROUPS})
    case = refund(bot, requester=" DANA@example.com")
    assert (case["requester"], question(bot, "R-1")["waiting_for"]) == (DANA, [ANA, FINANCE])
    assert bot.card("R-1").channel == CHANNEL
    assert refund(bot, requester=DANA)["id"] == "R-1"  # the same request, in other words
    listed = bot.api("GET", "/api/cases?requester=dana@example.com").json()["cases"]
    assert [each["id"] for each in listed] == ["R-1"]
    for requester, cause in [("eve@example.com", "nobody who is active"), ("Eve", "names nobody")]:
        refused = start(bot, requester=requester)
        assert (refused.status_code, cause in refused.json()["message"]) == (422, True)

    bot.slack.fail("users.lookupByEmail", status=503, times=None)
    bot.slack.fail("users.conversations", status=503, times=None)
    bot.advance_clock("2h")
    bot.restart_bot()
    assert start(bot, requester="dana@example.com").json()["requester"] == DANA
    assert start(bot, requester="new@example.com").status_code == 503
    answer(bot, bot.card("R-1"), "Approve", user=CHO)
    assert bot.case("R-1")["status"] == "done"


@pytest.mark.faults
def test_a_name_that_is_unknown_or_ambiguous_stops_the_start_and_ids_need_no_new_scope(serve):
    bot = serve(options={"groups": GROUPS})
    bot.slack.people[BEN] = Person(BEN, "Ben", email="ben@example.com")
    bot.slack.group_names = {SUPPORT: "team", FINANCE: "team"}
    for keys, cause in [
        ({"channel": "#nowhere"}, "#nowhere: Slack has no such channel"),
        ({"approvers": ["@teams"]}, "Did you mean @team?"),
        ({"approvers": ["@team"]}, "several user groups have this name"),
        ({"approvers": [BEN, "ben@example.com"], "quorum": 2}, "approvers lists only 1"),
    ]:
        with pytest.raises(SetupError, match=r"graphs\.g") as error:
            bot.restart_bot(config(**keys))
        assert cause in str(error.value)

    bot.slack.scopes -= {"users:read.email", "users:read", "channels:read"}
    bot.restart_bot(config())
    assert "users:read.email" in start(bot, requester="dana@example.com").json()["message"]
    refund(bot, requester=DANA)
    assert bot.slack.dms(ANA) == []
    bot.click(bot.home(ANA), "Approve", user=ANA)
    assert bot.case("R-1")["status"] == "done"
