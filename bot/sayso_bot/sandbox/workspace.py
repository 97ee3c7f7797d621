"""Everything that the workspace holds: people, channels, messages and views."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime

from .errors import Refusal
from .interactions import Interaction
from .model import TEAM_ID, Call, Message, Person, View
from .reading import Json

DEFAULT_SCOPES = (
    "chat:write commands usergroups:read users:read users:read.email channels:read groups:read"
)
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
        self.group_names: dict[str, str] = {}  # handles, where the id's own will not do
        self.disabled_groups: set[str] = set()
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
        self.free_plan = False  # which has no user groups
        self.org_wide = False  # the app is installed for the whole of `enterprise_id`
        self.socket_mode = True  # the switch in the app's settings
        self.shared: set[str] = set()  # channels that are shared with another company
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
        self._not_in: defaultdict[str, set[str]] = defaultdict(set)
        self._notifications: defaultdict[str, list[Message]] = defaultdict(list)
        self._last_microsecond = 0
        self._view_numbers = itertools.count(1)

    def messages(self, channel: str) -> list[Message]:
        """Return a channel's top-level messages, oldest first."""
        return list(self._threads.get((channel, None), ()))

    def replies(self, message: Message) -> list[Message]:
        return list(self._threads.get((message.channel, message.ts), ()))

    def dms(self, user: str) -> list[Message]:
        return self.messages(self.dm_channel(user))

    def private(self, user: str) -> list[Message]:
        """Return the replies that only this person sees, in whichever channel."""
        return list(self._private.get(user, ()))

    def notifications(self, user: str) -> list[Message]:
        """Return the messages that Slack has notified this person of, oldest first.

        Those are new DMs, and new messages that mention the person or one of their groups in a
        channel that they are in. An edit notifies nobody, and neither does a private reply.
        """
        return list(self._notifications.get(user, ()))

    def leave(self, channel: str, *users: str) -> None:
        """Take people out of a channel. Everybody is in every channel until then."""
        self._not_in[channel].update(users)

    def join(self, channel: str, *users: str) -> None:
        self._not_in[channel].difference_update(users)

    def is_in(self, user: str, channel: str) -> bool:
        if self.is_dm(channel):
            return channel == self.dm_channel(user)
        return user not in self._not_in.get(channel, ())

    def group_handle(self, group: str) -> str:
        """Return what follows the @. Unless `group_names` says otherwise, S0SUPPORT is @support."""
        return self.group_names.get(group, group.removeprefix("S0").lower())

    def modal(self, user: str) -> View | None:
        stack = self.modals.get(user)
        return stack[-1] if stack else None

    def home(self, user: str) -> View | None:
        return self.homes.get(user)

    def find(self, channel: str, ts: str) -> Message | None:
        """Return any message that was ever posted, even a deleted or private one."""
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
        for user in self._notified_by(message):
            self._notifications[user].append(message)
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

    def _notified_by(self, message: Message) -> set[str]:
        if message.only_for:
            return set()
        named = {user for name in message.mentions for user in self.groups.get(name, [name])}
        if self.is_dm(message.channel) and not message.thread_ts:
            named.add(message.channel[1:])
        if named & {"here", "channel", "everyone"}:
            named = set(self.people)
        return {user for user in named if user in self.people and self.is_in(user, message.channel)}

    def _home_of(self, message: Message) -> list[Message]:
        if message.only_for:
            return self._private[message.only_for]
        return self._threads[message.channel, message.thread_ts]

    def _thread(self, channel: str, thread_ts: str | None) -> str | None:
        """Find the thread that a reply lands in.

        Slack does not refuse a reply that has lost its parent: it lands in the channel.
        """
        parent = self.find(channel, thread_ts) if thread_ts else None
        if not parent or parent.only_for or (parent.deleted and not self.replies(parent)):
            return None
        return parent.thread_ts or parent.ts
