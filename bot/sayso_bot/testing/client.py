"""The test client."""

import asyncio
import contextlib
import re
import secrets
import threading
from collections.abc import Coroutine, Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import quote

import httpx

from sayso import Approvals, connect
from sayso._plain import plain
from sayso_bot import app, settings, trial
from sayso_bot.clock import Clock
from sayso_bot.config import Config, load_config, parse_config
from sayso_bot.rules.durations import parse_duration
from sayso_bot.sandbox import Message, Person, Response, Sandbox, View
from sayso_bot.settings import Keys

T = TypeVar("T")
ConfigSource = str | Path | Mapping[str, Any]

_PATIENCE = 60  # seconds
_FIRST_FOOTER = re.compile(r"Case `(\S+)`(?: · version (\d+))? · ")


class Client:
    """The real bot and a sandbox, on a thread of their own.

    Each action returns once the bot has settled, unless it is given `settle=False`.
    """

    slack: Sandbox
    url: str

    def __init__(
        self,
        config: ConfigSource,
        database_url: str,
        *,
        groups: Mapping[str, Iterable[str]] | None = None,
        http: bool = False,
        **sandbox_options: Any,
    ) -> None:
        """`config` is the path of a sayso.toml, or its contents as a dict."""
        self._config, self._database_url, self._http_mode = _config(config), database_url, http
        self._clock = Clock()
        self._approver_keys: dict[str, str] = {}
        self._keys = Keys(secrets.token_hex(16), self._approver_keys)
        self.slack = trial.sandbox_for(self._config, self._clock, groups=groups, **sandbox_options)
        self._bot = contextlib.AsyncExitStack()
        self._applications = contextlib.ExitStack()
        self._listened_to: list[str] = []
        self._port = 0  # fixed once an application has connected, which must find the bot again

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            self._loop = asyncio.new_event_loop()
            thread = threading.Thread(target=self._loop.run_forever, daemon=True)
            thread.start()
            stack.callback(self._loop.close)
            stack.callback(thread.join)
            stack.callback(self._loop.call_soon_threadsafe, self._loop.stop)
            self._session = stack.enter_context(httpx.Client(trust_env=False, timeout=_PATIENCE))
            self.run(self.slack.start())
            stack.callback(lambda: self.run(self.slack.stop()))
            stack.callback(lambda: self.run(self._bot.aclose()))
            self.restart_bot()
            stack.enter_context(self._applications)
            self._exit = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._exit.close()

    def restart_bot(self, config: ConfigSource | None = None) -> None:
        """Restart the bot as a deploy does.

        It keeps its database and its Slack, and may get another config.
        """
        self.run(self._bot.aclose())
        self._config = self._config if config is None else _config(config)
        self._keys = replace(self._keys, services=settings.api_keys(self._config.keys).services)
        graphs, listener = app.import_graphs(self._config), app.listen("127.0.0.1", self._port)
        self._bot.callback(listener.close)
        setup = app.Setup(
            self._config, graphs, self._database_url, self._keys, listener, clock=self._clock
        )
        setup = replace(setup, webhook_secrets=settings.webhook_secrets(self._config.webhooks))
        bot = trial.running(setup, self.slack, http=self._http_mode)
        self._trial = self.run(self._bot.enter_async_context(bot))
        self.url = self._trial.service.url

    def start(self, graph: str, input: Any = None, *, settle: bool = True, **options: Any) -> Any:
        """Start a case and return it. `options` are the API's, such as id and requester."""
        for name in options.get("requester"), *(options.get("approvers") or ()):
            if name and name[0] not in "@S":  # those are groups
                self._know(name)
        answer = self.api("POST", "/api/cases", {"graph": graph, "input": plain(input), **options})
        case_id = _checked(answer)["id"]
        self._settled(None, settle)
        return self.case(case_id)

    def discover(self, *, settle: bool = True) -> None:
        """Look at the threads on each Agent Server now, without waiting for `discover_every`.

        A thread that has paused then has a case, whose id is the thread's.
        """
        self.run(self._trial.service.discovery.look_now())
        self._settled(None, settle)

    def connect(self, name: str, graph: Any, *, listen: bool = True, **options: Any) -> Approvals:
        """Call `sayso.connect` against this bot, for a graph with `runs_in = "app"`.

        A listener resumes its threads, sync or async, until the test ends, and `settle` waits
        for it. With `listen=False` there is none, and answers stay unclaimed.
        """
        approvals = connect(name, graph, url=self.url, api_key=self.api_key, **options)
        self._applications.callback(approvals.close)
        self._port = httpx.URL(self.url).port or 0
        if listen:
            listener = self.run(_started(approvals.listen()))
            self._applications.callback(lambda: self.run(_cancelled(listener)))
            self._listened_to.append(name)
        return approvals

    @property
    def api_key(self) -> str:
        """Return the bot's SAYSO_API_KEY, for an application that connects to `url` by itself."""
        return self._keys.application or ""

    def case(self, case_id: str) -> Any:
        """Return a case as the API gives it."""
        return _checked(self.api("GET", f"/api/cases/{quote(case_id)}"))

    def cards(self, case_id: str) -> list[Message]:
        """Return a case's cards in all channels, oldest first.

        Each changes as the bot redraws it.
        """
        posted = (m for channel in list(self.slack.channels) for m in self.slack.messages(channel))
        return sorted((m for m in posted if _footer(m)[0] == case_id), key=lambda m: m.ts)

    def card(self, case_id: str, version: int | None = None) -> Message:
        """Return the card with this version; else the oldest that has buttons; else the newest."""
        cards = [m for m in self.cards(case_id) if version in (None, _footer(m)[1])]
        if not cards:
            raise AssertionError(f"There is no such card. The case is: {self.case(case_id)}")
        waiting = sorted((m for m in cards if m.buttons), key=lambda m: _footer(m)[1] or 0)
        return waiting[0] if waiting else cards[-1]

    def click(
        self, where: Message | View, label: str, *, user: str, settle: bool = True
    ) -> Response:
        """Press the button whose label begins with `label`."""
        return self._settled(self.run(self.slack.click(self._know(user), where, label)), settle)

    def submit(
        self, values: Mapping[str, Any] | None = None, *, user: str, settle: bool = True
    ) -> Response:
        """Fill in this person's open modal, by label, and submit it."""
        return self._settled(self.run(self.slack.submit(self._know(user), values or {})), settle)

    def command(self, text: str = "", *, user: str, channel: str | None = None) -> Response:
        """Type `/approvals text`."""
        return self.run(self.slack.command(self._know(user), text, channel=channel))

    def home(self, user: str) -> View:
        user = self._know(user)
        self.run(self.slack.open_home(user))
        self.settle()
        view = self.slack.home(user)
        assert view
        return view

    def advance_clock(self, length: str | timedelta, *, settle: bool = True) -> None:
        """Move the clock on by "4h", "1d" or a timedelta. Reminders that fall due go out."""
        self.run(
            self._trial.skip(length if isinstance(length, timedelta) else parse_duration(length))
        )
        self._settled(None, settle)

    def settle(self) -> None:
        """Return when no job is left to run."""
        self.run(self._trial.settle(self._listened_to))

    def api(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        user: str | None = None,
        key: str | None = None,
    ) -> httpx.Response:
        """Call the API. It uses the application's key, the approver's key of `user`, or `key`.

        The keys of [keys.<name>] tables are read from the environment when the bot starts.
        """
        if user is not None:
            key = f"key-of-{user}"
            self._approver_keys[key] = self._know(user) if "@" in user else user
        key = self._keys.application if key is None else key
        return self._session.request(
            method, self.url + path, json=body, headers={"X-API-Key": key or ""}
        )

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Await something on the sandbox's loop, such as several of its clicks at once."""
        return asyncio.run_coroutine_threadsafe(
            asyncio.wait_for(work, _PATIENCE), self._loop
        ).result()

    def _settled(self, result: T, settle: bool) -> T:
        if settle:
            self.settle()
        return result

    def _know(self, user: str) -> str:
        """Add someone to the sandbox, if they are new. Returns their id."""
        if "@" not in user:
            return self.slack.people.setdefault(user, Person(user, user)).id
        email = user.strip().lower()
        found = [p for p in self.slack.people.values() if (p.email or "").lower() == email]
        id = found[0].id if found else trial.sample_id(email)
        person = self.slack.people.get(id, Person(id, email))
        self.slack.people[id] = replace(person, email=person.email or email)
        return id


async def _started(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    return asyncio.create_task(work)


async def _cancelled(task: asyncio.Task[None]) -> None:
    task.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await task


def _config(source: ConfigSource) -> Config:
    return (
        parse_config(source, Path.cwd())
        if isinstance(source, Mapping)
        else load_config(Path(source))
    )


def _checked(answer: httpx.Response) -> Any:
    if not answer.is_success:
        raise AssertionError(f"{answer.status_code}: {answer.json()['message']}")
    return answer.json()


def _footer(message: Message) -> tuple[str | None, int | None]:
    """Return a card's case and version, from the id of its footer's block.

    Cards that the first release posted have them in the footer's text.
    """
    for block in message.blocks:
        if block["type"] != "context":
            continue
        match block["block_id"].split(" "):
            case ["card", version, case_id]:
                return case_id, int(version) or None
        if found := _FIRST_FOOTER.match(block["elements"][0]["text"]):
            return found[1], int(found[2] or 0) or None
    return None, None
