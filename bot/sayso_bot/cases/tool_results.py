"""What an approved tool call did, read from the call's ToolMessage.

A call gets its id when it is asked about. After each run, the calls that were approved and have no
effect on record are looked up by that id. The decision says whether a call ran, because a rejected
call and one that a person answered have ToolMessages too.
"""

import json
from collections.abc import Sequence
from typing import Any

from sayso._plain import plain
from sayso_bot.engines.base import Paused, Result
from sayso_bot.rules.calls import Call
from sayso_bot.rules.case import Case, Effect
from sayso_bot.rules.outcomes import Taken
from sayso_bot.rules.question import CallId, Prompt, Question

# After an edit, LangChain puts a notice for the model in front of the tool's own words.
_NOTICE, _END_OF_NOTICE = " Executed instead: ", "\n\nTool response:"


def identify_calls(paused: Paused, prompts: Sequence[Prompt], state: Any) -> None:
    """Give each prompt the id of the call that it is about, where that can be told."""
    free = [call for call in paused.calls if call.id]
    if isinstance(paused.value, dict) and "tool_call_id" in paused.value:
        free = [call for call in free if call.id == paused.value["tool_call_id"]]
    for prompt in prompts:
        if call := _call_of(prompt, paused.node, free):
            free.remove(call)  # identical calls differ only by their order
            earlier = _results(_messages(state), call.tool, call.id)
            prompt.call = CallId(call.tool, str(call.id), len(earlier))


def _call_of(prompt: Prompt, node: str, calls: list[Call]) -> Call | None:
    shown = prompt.requested.items()  # it may have keys of the state beside the arguments
    if alike := [c for c in calls if c.tool == prompt.tool and c.arguments.items() <= shown]:
        return max(alike, key=lambda call: len(call.arguments))
    # A tool that asks by itself is known only if no other call is under way.
    return calls[0] if node == "tools" and len(calls) == 1 and not prompt.repeats else None


def new_results(result: Result, case: Case) -> list[Effect]:
    """Return an effect for each approved call that has a result now, and no effect so far."""
    by_call: dict[CallId, list[Question]] = {}
    for question in case.this_epoch:
        if question.prompt.call and question.status != "withdrawn":
            by_call.setdefault(question.prompt.call, []).append(question)
    with_own_effect = {effect.tool_call_id for effect in result.effects}
    on_record = {n for effect in case.executed if effect.is_tool_result for n in effect.questions}
    found = []
    for call, questions in by_call.items():
        numbers = [question.number for question in questions]
        if call.id in with_own_effect or on_record.intersection(numbers):
            continue
        if all(_let_it_run(q, result) for q in questions) and (message := _message(call, result)):
            effect = Effect(
                name=call.tool,
                result=_content(message, edited=any(q.edits for q in questions)),
                known=message.get("status") != "error",  # a tool may fail after doing its work
                questions=numbers,
                tool_call_id=call.id,
                is_tool_result=True,
            )
            found.append(effect)
    return found


def _let_it_run(question: Question, result: Result) -> bool:
    is_taken = question.applied or isinstance(result.fates.get(question.pause.key), Taken)
    return is_taken and question.approved is not None


def _message(call: CallId, result: Result) -> dict[str, Any] | None:
    found = _results(_messages(result.state), call.tool, call.id)[call.earlier :]
    if not found and not call.earlier:
        found = _results(result.tool_messages, call.tool, call.id)[-1:]
    return found[0] if found else None


def _messages(state: Any) -> Sequence[Any]:
    messages = state.get("messages") if isinstance(state, dict) else None
    return messages if isinstance(messages, list) else ()


def _results(messages: Sequence[Any], tool: str, call_id: str | None) -> list[dict[str, Any]]:
    with_id = (m for m in messages if isinstance(m, dict) and m.get("tool_call_id") == call_id)
    return [message for message in with_id if message.get("name") in (None, tool)]


def _content(message: dict[str, Any], *, edited: bool) -> Any:
    """Return what the tool returned.

    JSON is read, so that its fields can be labelled and redacted.
    """
    content = message.get("content")
    text = "\n".join(map(_text, content)) if isinstance(content, list) else content
    if not isinstance(text, str):
        return text
    if edited and _NOTICE in text:
        text = text.partition(_END_OF_NOTICE)[2].removeprefix("\n")
    try:
        return plain(json.loads(text)) if text.startswith(("{", "[")) or text == "null" else text
    except (ValueError, RecursionError):
        return text


def _text(block: Any) -> str:
    """Return a block of a message's content.

    One that is not text, such as an image, is only named.
    """
    match block:
        case {"type": "text", "text": str(text)}:
            return text
        case {"type": str(kind)}:
            return f"[{kind}]"
    return str(block)
