"""Everything that the workspace holds: people, channels, messages and views."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime

from .errors import Refusal
from .interactions import Interaction
from .model import TEAM_ID, Call, Message, Person, View
from .reading import Json

DEFAULT_SCOPES = "chat:write commands usergroups:read users:read channels:read groups:read"
MODAL_STACK = 3


class Workspace:
    def __init__(
        self,
        people: Iterable[Person],
        groups: Mapping[str, Iterable[str]],
        channels: Mapping[str, str],
        now: Callable[[], datetime],
        enterprise_id: str | None,
    ) -> None:
        self.people = {person.id: person for person in people}
        self.groups = {id: list(members) for id, members in groups.items()}
        self.group_names: dict[str, str] = {}  # handles for the page, which else derives them
        self.channels = dict(channels)
        self.now = now
        self.team_id = TEAM_ID
        self.enterprise_id = enterprise_id
        self.url = ""
        self.bot_token = "xoxb-sandbox"
        self.app_token = "xapp-sandbox"
        self.signing_secret = "sandbox-signing-secret"
        self.scopes = set(DEFAULT_SCOPES.split())
        self.revoked = False
        self.archived: set[str] = set()
        self.left: set[str] = set()
        self.calls: list[Call] = []
        self.violations: list[str] = []
        self.interactions: dict[str, Interaction] = {}
        self.unacked: list[Interaction] = []
        self.views: dict[str, View] = {}
        self.modals: defaultdict[str, list[View]] = defaultdict(list)
        self.homes: dict[str, View] = {}
        self._by_ts: dict[str, Message] = {}
        self._threads: defaultdict[tuple[str, str | None], list[Message]] = defaultdict(list)
        self._private: defaultdict[str, list[Message]] = defaultdict(list)
        self._last_microsecond = 0
        self._view_numbers = itertools.count(1)

    def messages(self, channel: str) -> list[Message]:
        """A channel's top-level messages, oldest first."""
        return list(self._threads.get((channel, None), ()))

    def replies(self, message: Message) -> list[Message]:
        return list(self._threads.get((message.channel, message.ts), ()))

    def dms(self, user: str) -> list[Message]:
        return self.messages(self.dm_channel(user))

    def private(self, user: str) -> list[Message]:
        """The replies that only this person sees, in whichever channel."""
        return list(self._private.get(user, ()))

    def modal(self, user: str) -> View | None:
        stack = self.modals.get(user)
        return stack[-1] if stack else None

    def home(self, user: str) -> View | None:
        return self.homes.get(user)

    def find(self, channel: str, ts: str) -> Message | None:
        """Any message that was ever posted, even a deleted or private one."""
        message = self._by_ts.get(ts)
        return message if message and message.channel == channel else None

    def dm_channel(self, user: str) -> str:
        return f"D{user}"

    def is_dm(self, channel: str) -> bool:
        return channel.startswith("D") and channel[1:] in self.people

    def enterprise_of(self, person: Person) -> str | None:
        at_home = person.team_id == self.team_id
        return person.enterprise_id or (self.enterprise_id if at_home else None)

    def is_outsider(self, person: Person) -> bool:
        colleague = self.enterprise_id and person.enterprise_id == self.enterprise_id
        return person.team_id != self.team_id and not colleague

    def next_ts(self) -> str:
        microsecond = int(self.now().timestamp() * 1_000_000)
        self._last_microsecond = max(microsecond, self._last_microsecond + 1)
        seconds, rest = divmod(self._last_microsecond, 1_000_000)
        return f"{seconds}.{rest:06}"

    def post(
        self,
        channel: str,
        text: str,
        blocks: list[Json],
        *,
        thread_ts: str | None = None,
        only_for: str | None = None,
    ) -> Message:
        thread_ts = self._thread(channel, thread_ts)
        message = Message(channel, self.next_ts(), thread_ts, blocks, text, only_for)
        self._by_ts[message.ts] = message
        self._home_of(message).append(message)
        return message

    def delete(self, message: Message) -> None:
        live = self._by_ts[message.ts]
        if not live.deleted:
            live.deleted = True
            self._home_of(live).remove(live)

    def archive(self, channel: str) -> None:
        self.archived.add(channel)

    def remove_bot(self, channel: str) -> None:
        self.left.add(channel)

    def restore(self, channel: str) -> None:
        """Undo `archive` and `remove_bot`."""
        self.archived.discard(channel)
        self.left.discard(channel)

    def new_view(self, user: str, definition: Json, over: View | None = None) -> View:
        id = f"V{next(self._view_numbers):08}"
        view = View(id, user, definition, over.root_id if over else id, over.id if over else None)
        self.views[id] = view
        return view

    def push_modal(self, user: str, definition: Json) -> View:
        if len(self.modals[user]) >= MODAL_STACK:
            raise Refusal("push_limit_reached")
        view = self.new_view(user, definition, self.modal(user))
        self.modals[user].append(view)
        return view

    def close_modal(self, user: str) -> None:
        """Close the top modal, which uncovers the one that it was pushed over."""
        if view := self.modal(user):
            del self.modals[user][0 if view.definition.get("clear_on_close") else -1 :]

    def _home_of(self, message: Message) -> list[Message]:
        if message.only_for:
            return self._private[message.only_for]
        return self._threads[message.channel, message.thread_ts]

    def _thread(self, channel: str, thread_ts: str | None) -> str | None:
        """Slack does not refuse a reply that has lost its parent: it lands in the channel."""
        parent = self.find(channel, thread_ts) if thread_ts else None
        if not parent or parent.only_for or (parent.deleted and not self.replies(parent)):
            return None
        return parent.thread_ts or parent.ts
