"""The work of the webhook commands."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from rich.table import Table

from sayso_bot.cases import announcing
from sayso_bot.cases.public import time_text
from sayso_bot.cli import terminal
from sayso_bot.cli.direct import case_meant, with_database
from sayso_bot.cli.terminal import Exit, Failure
from sayso_bot.config import load_config
from sayso_bot.jobs.queue import JobQueue
from sayso_bot.rules.durations import counted
from sayso_bot.rules.errors import SetupError
from sayso_bot.store import webhooks
from sayso_bot.store.database import Connection
from sayso_bot.store.webhooks import Webhook


@dataclass(frozen=True)
class Choice:
    """Which webhooks a command is for."""

    ids: list[str]
    case: str | None
    every: bool

    def __post_init__(self) -> None:
        if [bool(self.ids), self.case is not None, self.every].count(True) != 1:
            raise SetupError("Say which webhooks, in one way: their ids, --case ID, or --all.")

    async def find(self, conn: Connection) -> list[Webhook]:
        case_id = None if self.case is None else await case_meant(conn, self.case)
        found = await webhooks.undelivered(conn, case_id)
        wanted = {id.strip().lower() for id in self.ids}
        if unknown := wanted - {webhook.id for webhook in found}:
            raise Failure(Exit.NOT_FOUND, f"No undelivered webhook has the id {min(unknown)}.")
        return [webhook for webhook in found if webhook.id in wanted or not wanted]


def show(config: Path, sandbox: bool, case: str | None, as_json: bool) -> None:
    choice = Choice([], case, every=case is None)
    rows = [_row(webhook) for webhook in with_database(config, sandbox, choice.find, current=True)]
    if as_json:
        terminal.show_json({"webhooks": rows})
    elif rows:
        table = Table(*(name.capitalize() for name in rows[0]), box=None, pad_edge=False)
        for row in rows:
            table.add_row(*(terminal.text("" if cell is None else cell) for cell in row.values()))
        terminal.show(table)
    else:
        print("No webhook is undelivered.")


def resend(config: Path, sandbox: bool, choice: Choice, to: str | None) -> None:
    receivers = load_config(config).webhooks if to is not None else ()
    target = next((each for each in receivers if to and each.url == to.strip()), None)
    if to is not None and target is None:
        raise SetupError(f"--to must be the url of a [[webhooks]] table in {config}.")

    async def queue_again(conn: Connection) -> int:
        chosen = await choice.find(conn)
        if target:  # a receiver that is still there keeps what is its own
            configured = {receiver.id for receiver in receivers}
            chosen = [webhook for webhook in chosen if webhook.receiver not in configured]
        await announcing.resend(conn, JobQueue(), chosen, datetime.now(UTC), target)
        return len(chosen)

    count = with_database(config, sandbox, queue_again, current=True)
    print(f"Queued {counted(count, 'webhook')} for the server to send.")


def discard(config: Path, sandbox: bool, choice: Choice) -> None:
    async def remove(conn: Connection) -> int:
        chosen = await choice.find(conn)
        await announcing.discard(conn, chosen)
        return len(chosen)

    print(f"Discarded {counted(with_database(config, sandbox, remove, current=True), 'webhook')}.")


def _row(webhook: Webhook) -> dict[str, Any]:
    return {
        "id": webhook.id,
        "at": time_text(webhook.at),
        "case": webhook.case_id,
        "type": webhook.type,
        "url": webhook.address,
        "status": "waiting" if webhook.trying_since else "given up",
        "attempts": webhook.attempts,
        "error": webhook.error,
    }
