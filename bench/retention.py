"""How long a click takes while retention erases a backlog, beside how long it takes when idle."""

import statistics
import time

import psycopg

from sayso_bot.postgres import throwaway_cluster
from sayso_bot.sandbox import Message
from sayso_bot.testing import Client

BACKLOG, CLICKS = 500, 40
_APPROVER = "U0ANA"
_SECTION = {
    "graph": "sayso.workflows.refund:graph",
    "channel": "C0APPROVALS",
    "approvers": [_APPROVER],
    "remind_every": "7d",
    "keep": {"values": "1d"},
}


def cards(bot: Client, count: int) -> list[Message]:
    """Start this many refunds, and return their cards."""
    for _ in range(count):
        bot.start("refund", {"order": "88213", "amount": 500_000}, settle=False)
    bot.settle()
    return [card for card in bot.slack.messages("C0APPROVALS") if card.buttons]


def click(bot: Client, conn: psycopg.Connection, card: Message) -> float:
    """Approve a card, and return the milliseconds until the decision is stored."""
    decided = "sayso.questions where status = 'decided'"
    before, began = count(conn, decided), time.monotonic()
    bot.click(card, "Approve", user=_APPROVER, settle=False)
    while count(conn, decided) == before:
        time.sleep(0.001)
    return (time.monotonic() - began) * 1000


def count(conn: psycopg.Connection, rows: str) -> int:
    [(found,)] = conn.execute(f"select count(*) from {rows}")
    return int(found)


def report(name: str, times: list[float]) -> None:
    median, slowest = statistics.median(times), max(times)
    print(f"{name:<10} {len(times)} clicks: median {median:.0f} ms, slowest {slowest:.0f} ms")


def main() -> None:
    with throwaway_cluster(print) as cluster:
        url = cluster.ensure_database("retention")
        with (
            Client({"graphs": {"refund": _SECTION}}, url) as bot,
            psycopg.connect(url, autocommit=True) as conn,
        ):
            for card in cards(bot, BACKLOG):
                bot.click(card, "Approve", user=_APPROVER, settle=False)
            bot.settle()
            waiting = cards(bot, 2 * CLICKS)
            report("idle", [click(bot, conn, card) for card in waiting[:CLICKS]])
            bot.settle()

            bot.advance_clock("1d", settle=False)
            erased, times = "sayso.cases where erased = 'values'", []
            while not count(conn, erased):
                time.sleep(0.001)
            began = time.monotonic()
            for card in waiting[CLICKS:]:
                if count(conn, erased) < BACKLOG:
                    times.append(click(bot, conn, card))
            report("erasing", times)
            print(f"Meanwhile {count(conn, erased)} went, in {time.monotonic() - began:.1f} s.")


if __name__ == "__main__":
    main()
