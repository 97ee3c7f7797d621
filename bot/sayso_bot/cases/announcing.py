"""Queueing the webhooks that a change to a case calls for, and queueing them again."""

import secrets
from collections.abc import Iterable, Sequence
from datetime import datetime

from pydantic_core import to_json

from sayso_bot.cases import public, work
from sayso_bot.cases.masking import off_the_loop
from sayso_bot.rules import events
from sayso_bot.rules.case import Case
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.webhooks import TYPES, Receiver
from sayso_bot.store import cases, webhooks
from sayso_bot.store.database import Connection, transaction
from sayso_bot.store.webhooks import Webhook

TASK = "webhook"
QUEUE_PREFIX = "webhooks."  # each receiver has a queue, so that a slow one holds up no other


async def announce(
    conn: Connection, receivers: Sequence[Receiver], case: Case, policy: Policy
) -> list[work.Job]:
    """Store a webhook for each new event that a receiver wants, and return the jobs that send them.

    Call it in the transaction that saves the case.
    """
    new = [
        _webhook(receiver, case, event)
        for event in case.unsaved.events
        for receiver in receivers
        if receiver.wants(case.section, TYPES.get(type(event), ""))
    ]
    if new:
        await cases.make_whole(conn, case)
        state = case.unsaved.state
        state = await cases.state(conn, case.id) if state is None else state
        await webhooks.add(conn, new, await off_the_loop(policy, content_of, case, policy, state))
    return _jobs((webhook.receiver, case.id) for webhook in new)


def content_of(case: Case, policy: Policy, state: object) -> str:
    return to_json(public.case_json(case, policy, state)).decode()


async def resend(
    conn: Connection,
    queue: work.Queue,
    chosen: Sequence[Webhook],
    now: datetime,
    to: Receiver | None = None,
) -> None:
    """Try these webhooks at once, and for three more days. They keep their ids."""
    async with transaction(conn):
        ids = [webhook.id for webhook in chosen]
        await webhooks.try_again(conn, ids, now, (to.id, to.address) if to else None)
        await queue.add(conn, _jobs((to.id if to else w.receiver, w.case_id) for w in chosen))


async def discard(conn: Connection, chosen: Sequence[Webhook]) -> None:
    await webhooks.remove(conn, [webhook.id for webhook in chosen])
    await webhooks.remove_unused_content(conn, {webhook.case_id for webhook in chosen})


def _webhook(receiver: Receiver, case: Case, event: events.Event) -> Webhook:
    question = case.question(event.question) if isinstance(event, events.QuestionEvent) else None
    return Webhook(
        id=f"msg_{secrets.token_hex(16)}",
        receiver=receiver.id,
        address=receiver.address,
        case_id=case.id,
        revision=case.unsaved.revision,
        type=TYPES[type(event)],
        question=question.version if question else None,
        at=event.at,
        trying_since=event.at,
    )


def _jobs(wanted: Iterable[tuple[str, str]]) -> list[work.Job]:
    """Return one job for each pair of a receiver and a case. Its key keeps the pair in order."""
    return [
        work.Job(
            TASK,
            {"receiver": receiver, "case_id": case_id},
            queue=QUEUE_PREFIX + receiver,
            key=f"webhook/{receiver}/{case_id}",
        )
        for receiver, case_id in dict.fromkeys(wanted)
    ]
