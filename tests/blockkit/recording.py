"""Keeps one example of each shape that the bot sends during the tests, for `make slack-types`."""

import hashlib
import json
from pathlib import Path

# The type that each call's arguments must have. `check.js` declares them.
TYPES = {
    "chat.postMessage": "Posted",
    "chat.postEphemeral": "Posted",
    "chat.update": "Posted",
    "views.open": "Shown",
    "views.update": "Shown",
    "views.publish": "Shown",
}
MEANINGFUL = {"type", "style", "align"}  # keys whose text a type can constrain


def record(slack, folder):
    """Private replies and a submission's new view travel in acks, and are not among the calls."""
    sent = [(TYPES[call.method], call.args) for call in slack.calls if call.method in TYPES]
    private = [message for person in slack.people for message in slack.private(person)]
    sent += [("Posted", {"blocks": message.blocks}) for message in private]
    sent += [("Shown", {"view": view.definition}) for view in slack.views.values()]
    Path(folder).mkdir(parents=True, exist_ok=True)
    for kind, args in sent:
        text = json.dumps(shape({key: args[key] for key in ("blocks", "view") if key in args}))
        name = f"{kind}-{hashlib.sha256(text.encode()).hexdigest()[:16]}.json"
        Path(folder, name).write_text(text)


def shape(value, key=None):
    """The value without its wording, and without the repeats in its lists."""
    if isinstance(value, dict):
        return {name: shape(part, name) for name, part in value.items()}
    if isinstance(value, list):
        return list({json.dumps(part): part for part in map(shape, value)}.values())
    if isinstance(value, str):
        return value if key in MEANINGFUL else ""
    return 0 if type(value) in (int, float) else value
