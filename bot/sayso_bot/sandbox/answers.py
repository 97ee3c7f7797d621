"""The bot's answers to an interaction: the body of its ack, and posts to the response URL."""

from . import checks, forms
from .errors import Violation
from .interactions import Interaction
from .model import View
from .reading import Json
from .workspace import Workspace


def reply(space: Workspace, action: Interaction, body: Json) -> None:
    """Show a slash command's ack, or a post to a response URL."""
    assert action.channel is not None  # only interactions in a channel are given a response URL
    source = action.source
    if source and body.get("delete_original"):
        space.delete(source)
        return
    # Unless told otherwise, Slack overwrites the message that was clicked.
    if source and body.get("replace_original", True):
        source.fallback, source.blocks = checks.update(body, source.blocks)
        source.updates += 1
        message = source
    else:
        text, blocks = checks.message(body)
        only_for = None if body.get("response_type") == "in_channel" else action.user
        thread_ts = body.get("thread_ts")  # Slack does not take it from the clicked message
        message = space.post(action.channel, text, blocks, thread_ts=thread_ts, only_for=only_for)
    if message.only_for and message not in action.private:
        action.private.append(message)


def settle_modal(space: Workspace, view: View, ack: Json) -> dict[str, str]:
    """Apply the ack of a submission, and return its errors by block id."""
    stack = space.modals[view.user]
    live = space.views[view.id]
    match ack.get("response_action"):
        case None if not ack:
            if live in stack:
                stack.remove(live)
        case "clear":
            stack.clear()
        case "update":
            live.redraw(checks.view(ack.get("view"), "modal"))
            if live not in stack:  # submitted from another device, where it is still open
                stack[:] = [live]
        case "push":
            space.push_modal(view.user, checks.view(ack.get("view"), "modal"))
        case "errors":
            return _errors(view, ack.get("errors"))
        case other:
            raise Violation("invalid_arguments", f"unknown response_action {other!r}")
    return {}


def _errors(view: View, errors: object) -> dict[str, str]:
    if not isinstance(errors, dict) or not errors:
        raise Violation("invalid_arguments", "errors must map block ids to messages")
    known = {block["block_id"] for block in forms.inputs(view.blocks)}
    for block_id, message in errors.items():
        if block_id not in known:
            raise Violation("invalid_arguments", f"errors names {block_id!r}, not an input block")
        if not message or not isinstance(message, str):
            raise Violation("invalid_arguments", f"the error for {block_id!r} must be some text")
    return errors
