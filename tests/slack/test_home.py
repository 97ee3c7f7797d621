"""App Home."""

from tests.policy.support import start_many
from tests.support import ANA, BEN, DANA, EVE, answer, refund


def parts(home):
    waiting, _, rest = home.text.partition("Your requests\n")
    return waiting, *rest.split("Recent decisions\n")


def test_each_person_sees_their_own_and_decides_in_place(serve):
    bot = serve()
    for case_id in "R-1", "R-2", "R-3":
        refund(bot, case_id, requester=DANA)
    home = bot.home(ANA)
    assert home.buttons == ["Approve", "Edit", "Reject"] * 3
    bot.click(home, "Approve", user=ANA)
    answer(bot, home, "Edit", {"amount": "9000"})
    assert (bot.case("R-1")["values"]["paid"], bot.case("R-2")["values"]["paid"]) == (500_000, 9000)
    assert bot.card("R-2").buttons == []

    waiting, requests, decisions = parts(home)  # redrawn without being opened again
    assert ("R-2" in waiting, "R-3" in waiting, requests) == (False, True, "You have made none.\n")
    assert decisions.splitlines() == [
        f"✅ Approved with changes: Refund order 88213 · 9,000 KRW · R-2 · decided by <@{ANA}>",
        f"✅ Approved: Refund order 88213 · 500,000 KRW · R-1 · decided by <@{ANA}>",
    ]
    waiting, requests, _ = parts(bot.home(DANA))
    assert "Nothing waits for you" in waiting
    states = [line.partition(":")[0] for line in requests.splitlines()]
    assert states == ["🟡 Waiting for a decision", "✅ Approved with changes", "✅ Approved"]
    assert "R-" not in bot.home(EVE).text


def test_a_tab_that_has_fallen_behind_says_who_decided_and_catches_up(serve):
    bot = serve()
    refund(bot)
    home = bot.home(ANA)
    answer(bot, bot.card("R-1"), "Reject", user=BEN)
    assert f"Already decided by <@{BEN}>: reject" in bot.click(home, "Approve", user=ANA).text
    assert home.buttons == []


def test_a_long_queue_is_cut_and_says_so(serve):
    bot = serve()
    start_many(bot, 9)
    home = bot.home(ANA)
    assert (home.buttons.count("Approve"), "More appear" in home.text) == (8, True)
    bot.click(home, "Approve", user=ANA)
    assert ("R-9 ·" in home.text, "More appear" in home.text) == (True, False)
