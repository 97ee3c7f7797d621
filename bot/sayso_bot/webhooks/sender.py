"""Signing webhooks, and posting them in order."""

import json
import logging
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

import aiohttp
import standardwebhooks

from sayso_bot.cases.announcing import QUEUE_PREFIX
from sayso_bot.cases.desk import Desk
from sayso_bot.cases.public import time_text
from sayso_bot.rules.errors import NotNow
from sayso_bot.rules.webhooks import TRIED_FOR, wait_after
from sayso_bot.store import job_tables, webhooks
from sayso_bot.store.webhooks import Webhook

log = logging.getLogger(__name__)

_PATIENCE = 15  # seconds that a receiver has for its answer
_AT_ONCE = 16  # requests to one receiver from one replica


class Sender:
    def __init__(self, desk: Desk, secrets: Mapping[str, Sequence[str]]) -> None:
        """`secrets` holds those of each receiver, by its id."""
        self._desk = desk
        self._urls = {receiver.id: receiver.url for receiver in desk.receivers}
        self._signers = {id: list(map(standardwebhooks.Webhook, secrets[id])) for id in self._urls}
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),  # a shared limit would let one hog them all
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=_PATIENCE),
        )

    async def close(self) -> None:
        await self._session.close()

    async def queues(self) -> dict[str, int]:
        """Return the queues that need a worker, and how many jobs each may run at once.

        A receiver that has left the config keeps its worker while it has jobs, so that its
        webhooks are given up in the usual way.
        """
        async with self._desk.pool.connection() as conn:
            in_use = await job_tables.queues(conn)
        left = [name for name in in_use if name.startswith(QUEUE_PREFIX)]
        return dict.fromkeys([*left, *(QUEUE_PREFIX + id for id in self._urls)], _AT_ONCE)

    async def webhook(self, receiver: str, case_id: str) -> None:
        """Send a case's waiting webhooks, oldest first. One that fails holds back the rest."""
        while True:
            async with self._desk.pool.connection() as conn:
                found = await webhooks.next_for(conn, receiver, case_id)
                if found is None:
                    await webhooks.remove_unused_content(conn, [case_id])
                    return
            webhook, content = found
            if error := await self._post(webhook, _body(webhook, content)):
                await self._failed(webhook, error)
            else:
                async with self._desk.pool.connection() as conn:
                    await webhooks.remove(conn, [webhook.id])

    async def _post(self, webhook: Webhook, body: str) -> str | None:
        """Make one attempt. Returns what went wrong, in words that quote nothing of the reply."""
        if webhook.receiver not in self._urls:
            return "its address is no longer in sayso.toml"
        try:
            async with self._session.post(
                self._urls[webhook.receiver],
                data=body.encode(),
                headers=self._headers(webhook, body),
                allow_redirects=False,
            ) as reply:
                status = reply.status
        except TimeoutError:
            return f"no answer within {_PATIENCE} seconds"
        except (aiohttp.ClientError, OSError, UnicodeError) as error:
            return f"no answer ({type(error).__name__})"
        if 300 <= status < 400:
            return f"HTTP {status}, and redirects are not followed"
        return None if 200 <= status < 300 else f"HTTP {status}"

    def _headers(self, webhook: Webhook, body: str) -> dict[str, str]:
        now = datetime.now(UTC)  # receivers compare it with their clock, so never the sandbox's
        signers = self._signers[webhook.receiver]
        return {
            "content-type": "application/json",
            "user-agent": "Sayso",
            "webhook-id": webhook.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(each.sign(webhook.id, now, body) for each in signers),
            **({"sayso-sandbox": "true"} if self._desk.sandbox else {}),
        }

    async def _failed(self, webhook: Webhook, error: str) -> None:
        """Note a failed attempt. Raises NotNow, unless it was the last."""
        assert webhook.trying_since
        give_up = self._desk.clock.now() - webhook.trying_since >= TRIED_FOR
        async with self._desk.pool.connection() as conn:
            await webhooks.note_failure(conn, webhook.id, error, give_up=give_up)
        if give_up:
            log.error("webhook %s is given up: %s. See `sayso webhooks list`.", webhook.id, error)
            return
        if not webhook.attempts:
            log.warning("webhook %s will be retried: %s", webhook.id, error)
        raise NotNow(wait_after(webhook.attempts + 1))


def _body(webhook: Webhook, content: str) -> str:
    data = {"case": json.loads(content)}
    if webhook.question is not None:
        data["question"] = webhook.question
    return json.dumps({"type": webhook.type, "timestamp": time_text(webhook.at), "data": data})
