"""What one person sees right now, as JSON for the page to draw."""

from ..model import Message, View
from ..reading import Json
from ..sandbox import Sandbox


def snapshot(sandbox: Sandbox, user: str, place: str, thread_ts: str, limit: int) -> Json:
    """Describe one place of the workspace as a person sees it.

    `place` is a channel id, `dm` or `home`. An unknown person or place gives the first one.
    """
    present = [id for id, person in sandbox.people.items() if not person.deleted]
    if user not in present:
        user = next(iter(present), "")
    places = {**{id: id for id in sandbox.channels}, "dm": sandbox.dm_channel(user)}
    if place != "home" and place not in places:
        place = next(iter(places))
    channel = places.get(place, "")
    visible = {name: _visible(sandbox, user, id) for name, id in places.items()}
    messages = visible.get(place, [])
    parent = sandbox.find(channel, thread_ts)
    return {
        "now": sandbox.now().timestamp(),
        "connected": bool(sandbox.sockets or sandbox.request_urls),
        "archives": f"{sandbox.url}archives/",
        "people": [
            {"id": person.id, "name": person.name, "title": person.title, "gone": person.deleted}
            for person in sandbox.people.values()
        ],
        "groups": {id: sandbox.group_handle(id) for id in sandbox.groups},
        "channels": [{"id": id, "name": name} for id, name in sandbox.channels.items()],
        "counts": {name: len(each) for name, each in visible.items()},
        "user": user,
        "place": place,
        "channel": channel,
        "earlier": max(0, len(messages) - limit),
        "messages": [_message(sandbox, each) for each in messages[-limit:]],
        "thread": _thread(sandbox, user, parent) if parent and not parent.only_for else None,
        "modal": _view(sandbox.modal(user)),
        "home": _view(sandbox.home(user)) if place == "home" else None,
    }


def _visible(
    sandbox: Sandbox, user: str, channel: str, parent: Message | None = None
) -> list[Message]:
    public = sandbox.replies(parent) if parent else sandbox.messages(channel)
    spot = (channel, parent.ts if parent else None)
    private = [each for each in sandbox.private(user) if (each.channel, each.thread_ts) == spot]
    return sorted(public + private, key=lambda each: (len(each.ts), each.ts))


def _thread(sandbox: Sandbox, user: str, parent: Message) -> list[Json]:
    messages = [parent, *_visible(sandbox, user, parent.channel, parent)]
    return [_message(sandbox, each) for each in messages if not each.deleted]


def _message(sandbox: Sandbox, message: Message) -> Json:
    replies = sandbox.replies(message)
    return {
        "channel": message.channel,
        "ts": message.ts,
        "blocks": message.shown,
        "private": message.only_for is not None,
        "replies": len(replies),
        "lastReply": replies[-1].ts if replies else None,
    }


def _view(view: View | None) -> Json | None:
    return {**view.definition, "id": view.id} if view else None
