"""Being away, and cover."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from sayso_bot.rules.absences import Wish, end_of, read_wish
from sayso_bot.rules.errors import Invalid
from sayso_bot.sandbox import Person
from tests.policy.support import FINANCE, HEAD, OVER_A_MILLION, hearing, question, voters
from tests.support import ANA, BEN, CHO, DANA, EVE, answer, config, decide, events, kinds, refund

ANYONE_COVERS = {"may_cover": ["anyone"]}
TODAY = date(2027, 1, 4)


def away(bot, person, cover=None, length="for 3 days"):
    if cover:
        bot.slack.people.setdefault(cover, Person(cover, cover))
    reply = bot.command(f"away {length} {f'<@{cover}|x>' if cover else ''}", user=person)
    bot.settle()
    return reply.text


def back(bot, person):
    reply = bot.command("back", user=person)
    bot.settle()
    return reply.text


@pytest.mark.faults
def test_the_cover_is_asked_and_votes_on_their_behalf_and_the_two_fill_one_seat(serve):
    bot = serve(quorum=2, **ANYONE_COVERS)
    refund(bot)
    card = bot.card("R-1")
    with hearing(bot) as heard:
        assert f"<@{EVE}> covers for you" in away(bot, ANA, EVE)
    assert (heard, f"<@{EVE}> covers for <@{ANA}>" in card.text) == ({EVE: 1}, True)
    with hearing(bot) as heard:
        bot.advance_clock("4h")
    assert heard == {BEN: 1, EVE: 1}

    bot.click(bot.home(EVE), "Approve", user=EVE)
    assert f"<@{EVE}> on behalf of <@{ANA}>" in card.text
    assert "Welcome back" in back(bot, ANA)
    assert "already voted on your behalf" in answer(bot, card, "Approve").text
    answer(bot, card, "Approve", user=BEN)
    assert question(bot, "R-1")["decision"]["by"] == [EVE, BEN]
    assert question(bot, "R-1")["votes"][0]["on_behalf_of"] == ANA
    covered = [e["kind"] for e in events(bot, "R-1") if e["details"].get("on_behalf_of") == ANA]
    assert covered == ["voted", "decided"]
    assert f"Approved by <@{EVE}> for <@{ANA}>" in bot.command("R-1", user=EVE).text


def test_cover_is_not_passed_on_nor_used_on_the_requests_of_either(serve):
    bot = serve(quorum=2, self_approval=True, approvers=[ANA, BEN, CHO], **ANYONE_COVERS)
    away(bot, ANA, EVE)
    for case_id, requester, why in ("A", ANA, "that they made"), ("E", EVE, "your own request"):
        refund(bot, case_id, requester=requester)
        assert EVE not in question(bot, case_id)["waiting_for"]
        for label in "Approve", "Reject":
            assert why in answer(bot, bot.card(case_id), label, user=EVE).text

    refund(bot, "VOTED")
    answer(bot, bot.card("VOTED"), "Approve")
    assert "is in already" in answer(bot, bot.card("VOTED"), "Approve", user=EVE).text
    away(bot, EVE, DANA)
    refund(bot)
    assert question(bot, "R-1")["waiting_for"] == [ANA, BEN, CHO]
    assert "not an approver" in answer(bot, bot.card("R-1"), "Approve", user=DANA).text
    assert "is away too" in away(bot, ANA, EVE)


def test_an_approver_who_covers_fills_one_seat_and_it_is_the_one_that_needs_them(serve):
    groups = {FINANCE: [CHO]}
    bot = serve(rules=[OVER_A_MILLION], options={"groups": groups}, **ANYONE_COVERS)
    away(bot, CHO, ANA)
    refund(bot, amount=2_000_000)
    assert decide(bot, "R-1", "approve").json()["questions"][0]["votes"][0]["on_behalf_of"] == CHO
    assert decide(bot, "R-1", "approve").status_code == 409
    assert decide(bot, "R-1", "approve", user=BEN).status_code == 200
    assert bot.case("R-1")["status"] == "done"


@pytest.mark.faults
def test_only_config_lets_someone_cover_and_only_config_voids_their_vote(serve):
    bot = serve(quorum=2, may_cover=[EVE])
    refund(bot)
    assert "may_cover does not list them" in away(bot, ANA, DANA)
    assert "may_cover" in answer(bot, bot.card("R-1"), "Approve", user=DANA).text
    away(bot, ANA, EVE)
    answer(bot, bot.card("R-1"), "Approve", user=EVE)
    bot.restart_bot(config(quorum=2))
    answer(bot, bot.card("R-1"), "Approve", user=BEN)
    assert bot.case("R-1")["status"] == "waiting"
    answer(bot, bot.card("R-1"), "Approve")
    assert (voters(bot, "R-1"), bot.case("R-1")["status"]) == ([BEN, ANA], "done")


def test_with_everybody_away_it_escalates_at_once_until_someone_is_back(serve):
    bot = serve(escalate_after="1w", escalate_to=[HEAD])
    refund(bot)
    away(bot, ANA, length="for 1d")
    assert "escalated" not in kinds(bot, "R-1")
    with hearing(bot) as heard:
        away(bot, BEN)
    assert (set(heard), "are away" in bot.card("R-1").text) == ({HEAD}, True)

    with hearing(bot) as heard:
        bot.advance_clock("25h")
    assert (set(heard), question(bot, "R-1")["waiting_for"]) == ({ANA}, [ANA, BEN])
    assert "not an approver" in answer(bot, bot.card("R-1"), "Approve", user=HEAD).text


def test_home_shows_the_setting_and_changes_it(serve):
    bot = serve(**ANYONE_COVERS)
    bot.slack.people[ANA] = Person(ANA, "Ana", timezone="Asia/Seoul")
    home, of_cover = bot.home(ANA), bot.home(BEN)
    bot.click(home, "Set away", user=ANA)
    assert "has passed" in bot.submit({"Until": "2020-01-01"}, user=ANA).errors["Until"]
    day = (bot.slack.now() + timedelta(days=5)).date().isoformat()
    assert "yourself" in bot.submit({"Until": day, "Cover": ANA}, user=ANA).errors["Cover"]
    assert bot.submit({"Until": day, "Cover": BEN}, user=ANA).modal is None
    assert f"You are away until {day} 15:00 UTC. <@{BEN}> covers" in home.text
    assert f"You cover for <@{ANA}>" in of_cover.text
    assert bot.click(home, "Change", user=ANA).modal.inputs == {"Until": day, "Cover": BEN}
    bot.slack.close_modal(ANA)
    bot.click(home, "I am back", user=ANA)
    assert ("not away" in home.text, "You cover" in of_cover.text) == (True, False)
    assert f"<@{BEN}> covers" in bot.command(f"Away until {day} @u0ben", user=ANA).text


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("until 2027-01-12 <@U0BO|bo>", Wish(date(2027, 1, 12), "U0BO")),
        ("<@U0BO> Until 2027/1/12.", Wish(date(2027, 1, 12), "U0BO")),
        ("until tomorrow, covered by bo@example.com", Wish(date(2027, 1, 5), "bo@example.com")),
        ("UNTIL 2027-01-12 WITH U0BO", Wish(date(2027, 1, 12), "U0BO")),
        ("for 2 WEEKS", Wish(timedelta(weeks=2))),
        ("", "how long"),
        ("until Friday", "how long"),
        ("until 2027-12-32", "no day"),
        ("until 2027-01-12 @bo", "did not say who @bo is"),
        ("for 1d <!subteam^S0X|x>", "not a group"),
        ("for 1d <@U0A> <@U0B>", "one person"),
    ],
)
def test_what_people_type_after_away(text, wish):
    if isinstance(wish, Wish):
        assert read_wish(text, TODAY) == wish
    else:
        with pytest.raises(Invalid, match=wish):
            read_wish(text, TODAY)


def test_the_last_day_counts_whole_and_is_within_a_year():
    now, zone = datetime(2027, 1, 4, 20, tzinfo=UTC), ZoneInfo("America/New_York")
    assert end_of(Wish(TODAY), now, zone) == datetime(2027, 1, 5, 5, tzinfo=UTC)
    with pytest.raises(Invalid, match="next year"):
        end_of(Wish(date.max), now, zone)
