"""The check that nothing in Slack has fallen behind the database."""

from sayso_bot.cases import work
from sayso_bot.store import cards


def assert_nothing_is_stale(bot, case_ids, people=()):
    """Have every card of these cases, and these people's Home, drawn afresh. None may change."""
    bot.advance_clock("1m")  # Home's redraws are paced
    shown = [card for case_id in case_ids for card in bot.cards(case_id)]
    shown += [bot.slack.home(person) for person in people]
    before = [(each.text, each.buttons) for each in shown]
    bot.run(_redraw(bot._trial.service.desk, case_ids))
    for person in people:
        bot.run(bot.slack.open_home(person))
    bot.settle()
    assert before == [(each.text, each.buttons) for each in shown]


async def _redraw(desk, case_ids):
    async with desk.pool.connection() as conn:
        posted = await cards.in_channel(conn, case_ids)
    # A draw compares the case with what its card was last given, and writes if they differ.
    await desk.enqueue(*(work.draw(case_id, int(slot)) for case_id, slot in posted))
