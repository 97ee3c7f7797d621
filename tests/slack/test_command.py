"""/approvals. One bot serves the tests that only read."""

import pytest
from langgraph.types import interrupt

from sayso_bot.testing import Client
from tests.policy.support import FINANCE, GROUPS, OVER_A_MILLION, named_in, one_node, start_many
from tests.support import ANA, BEN, CHANNEL, CHO, DANA, EVE, answer, config, decide, refund

PAYROLL = "C0PAYROLL"
ODD_IDS = ["환불-7", "café_1", "a.com", "all", "_x_", "Ab", "aB"]


@pytest.fixture(scope="module")
def bot(sayso_cluster):
    sections = config(quorum=2, rules=[OVER_A_MILLION])["graphs"]
    sections["pay"] = config(approvers=[CHO], channel=PAYROLL)["graphs"]["g"]
    url = sayso_cluster.ensure_database("test_command")
    with Client({"graphs": sections}, url, groups=GROUPS) as bot:
        start_many(bot, 12)
        refund(bot, "R-1042", 2_000_000, requester=DANA)
        bot.start("pay", {"order": "salaries", "amount": 900_000}, id="R-1043")
        for case_id in ODD_IDS:
            refund(bot, case_id, 5)
        decide(bot, "R-2", "approve")
        decide(bot, "R-3", "reject")
        yield bot
        assert bot.slack.violations == []


def pages(bot, text, user, **options):
    [reply] = bot.command(text, user=user, **options).private
    found = [named_in(reply)]
    while reply.buttons:
        bot.click(reply, "Next page", user=user)
        found.append(named_in(reply))
    return found


def ids(*numbers):
    return [f"R-{number}" for number in numbers]


@pytest.mark.faults
def test_my_queue_is_what_still_needs_me_oldest_first_in_pages(bot):
    assert pages(bot, "", ANA) == [ids(1, *range(4, 13)), ids(1042)]
    assert pages(bot, " ", BEN) == [ids(1, 2, *range(4, 12)), ids(12, 1042)]
    assert pages(bot, "", CHO) == [ids(1042, 1043)]
    assert "R-1042  Refund order 88213 · 2,000,000 KRW" in bot.command(user=CHO).text
    assert bot.command(user=DANA).text == "Nothing waits for you."


def test_all_is_what_i_may_see(bot):
    assert pages(bot, "ALL", ANA)[1] == ids(12, 1042)
    assert pages(bot, "all", DANA) == [ids(1042)]
    assert pages(bot, "all", EVE) == [[]]
    assert pages(bot, "all", EVE, channel=PAYROLL) == [ids(1043)]
    assert pages(bot, "all", EVE, channel=CHANNEL)[1] == ids(12, 1042)


@pytest.mark.parametrize(
    "typed",
    [
        *("R-1042", "inspect R-1042", "  Inspect   r-1042 ", "`R-1042`", "*R-1042*", "#R-1042"),
        *("“R-1042”", "R-1042.", "<R-1042>", "R\u20111042", "R–1042", "\u200bR-1042\u00a0"),
        *("Ｒ－１０４２", "case R-1042", "Case `R-1042` · version 1", "R-1042:1", "r-1042:1"),
        *("`inspect R-1042`", "inspect\nR-1042", "R-1042  Refund order 88213"),
    ],
)
def test_an_id_is_taken_as_people_paste_it(bot, typed):
    assert bot.command(typed, user=ANA).text.startswith("Case R-1042 is waiting")


def test_unusual_ids(bot):
    pasted = {"<http://a.com|a.com>": "a.com", "cafe\u0301_1": "café_1"}
    for typed, case_id in {**pasted, **{f"inspect {id}": id for id in ODD_IDS}}.items():
        assert bot.command(typed, user=ANA).text.startswith(f"Case {case_id} is done")
    assert "Which one" in bot.command("AB", user=ANA).text


def test_a_hidden_case_looks_like_none_and_is_never_suggested(bot):
    assert "R-1043" in bot.command("R-1044", user=CHO).text
    hidden, absent = (bot.command(case_id, user=ANA).text for case_id in ("R-1043", "R-1044"))
    assert "Did you mean R-1042" in absent
    assert hidden.replace("R-1043", "R-1044") == absent
    assert "Did you mean" not in bot.command("R-1044", user=EVE).text


def test_approvers_the_requester_and_the_channel_may_inspect(bot):
    def may(user, channel=None):
        return "Timeline" in bot.command("R-1042", user=user, channel=channel).text

    assert [may(ANA), may(CHO), may(DANA), may(EVE, CHANNEL)] == [True] * 4
    assert [may(EVE), may(EVE, PAYROLL)] == [False] * 2


def test_help_and_nonsense(bot):
    for typed in "help", "Help!", "inspect", "?":
        assert "/approvals stats" in bot.command(typed, user=EVE).text
    for typed in "<!channel> <@U0ANA>", "'; drop table sayso.cases; --", "%", "\x00x":
        [reply] = bot.command(typed, user=ANA).private
        assert ("There is no case" in reply.text, reply.mentions - {ANA}) == (True, set())
    assert "at most 200" in bot.command("x" * 4000, user=ANA).text


@pytest.mark.faults
def test_inspect_tells_the_whole_story(serve):
    bot = serve(rules=[OVER_A_MILLION], options={"groups": GROUPS})
    refund(bot, amount=2_000_000, requester=DANA)
    answer(bot, bot.card("R-1"), "Edit", {"amount": "50000", "Reason": "Shipping excluded"})
    for _ in range(16):
        bot.advance_clock("4h")
    text = bot.command("R-1", user=DANA).text
    for part in (
        *(
            f"Needs one of <!subteam^{FINANCE}>, because amount is over",
            "Next reminder",
            "Approved: not yet",
        ),
        *("2,000,000 KRW → 50,000 KRW", f"Edited by <@{ANA}> (version 1)", "Reminded, 16 times"),
        *("Position: at approve", '"requested": 2000000'),
    ):
        assert part in text

    answer(bot, bot.card("R-1"), "Approve", user=CHO)
    text = bot.command("R-1", user=DANA).text
    for part in (
        *("Requested: Amount: 2,000,000 KRW · Order: 88213", "Approved: Amount: 50,000 KRW"),
        *("Payout (Amount: 50,000", "Shipping excluded", "Position: at its end"),
    ):
        assert part in text
    assert "Next reminder" not in text


@pytest.mark.faults
def test_stats(serve):
    bot = serve(one_node(lambda state: {"ok": interrupt("Go?")}), remind_every="30d")
    assert "Waiting 0 cases" in bot.command("stats", user=ANA).text
    for number in range(22):
        bot.start("g", {}, id=f"S-{number}", settle=False)
    bot.settle()
    for number in range(21):  # after 1, 2, … 21 days
        bot.advance_clock("1d", settle=False)
        bot.click(bot.card(f"S-{number}"), "Approve", user=ANA, settle=False)
    text = bot.command("stats", user=ANA).text
    for part in (
        *("Waiting 1 case", "Oldest S-21, for 21 days", "median 11 days, p90 19 days"),
        *("Approved unchanged 100%", "threshold may be too low"),
    ):
        assert part in text
    assert "Waiting 0 cases\nDecided in the last 30 days: 0" in bot.command("stats", user=EVE).text

    bot.advance_clock("29d 12h")  # leaves only the last approval
    decide(bot, "S-21", "reject")
    text = bot.command("stats", user=ANA).text
    assert ("unchanged 50%" in text, "rejected 1" in text, "too low" in text) == (True, True, False)
