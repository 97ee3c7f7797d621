"""What people have said about a question, as cards, DMs and inspect all tell it."""

from typing import Any

from sayso_bot.rules.lifecycle import CANCELLED
from sayso_bot.rules.question import CHOICE, Question
from sayso_bot.slack.views import heading
from sayso_bot.slack.views.blocks import Block, date_leaf, labelled, leaf, line, people, quote
from sayso_bot.slack.views.text import clip, visible
from sayso_bot.slack.views.values import brief, literal

ROOM_FOR_REASONS = 3200  # characters; one reason may have 3,000


def so_far(question: Question, room: int = ROOM_FOR_REASONS) -> list[Block]:
    """Say who has edited, voted and decided, and give every reason with its author."""
    lines: list[Block] = []
    decision = question.decision
    editors = [vote.by for vote in question.votes if vote.action == "edit"]
    if editors and not (decision and decision.by == editors and decision.action == "edit"):
        lines.append(line(leaf("Edited", bold=True), " by ", *_voters(question, editors)))
    if question.proposal and question.status == "open":
        author = _voters(question, [question.proposal.by])
        lines.append(line(leaf("Reply proposed", bold=True), " by ", *author))
    if decision:
        verdict = leaf(heading.decision(question).words, bold=True)
        deciders = _voters(question, decision.by)
        lines.append(line(verdict, " by ", *deciders, ", ", date_leaf(decision.at)))
    elif question.votes and question.status == "open":
        lines.append(labelled("Agreed so far", *_voters(question, [v.by for v in question.votes])))
    lines += _reasons(question, room)
    # A cancelled card says so in its first line, and again with who cancelled it.
    if question.withdrawn_because and question.withdrawn_because != CANCELLED:
        lines.append(labelled("Withdrawn", clip(question.withdrawn_because, 400)))
    return lines


def _voters(question: Question, voters: list[str]) -> list[Block]:
    """Name people, each with whomever they have covered for."""
    covered = {vote.by: vote.on_behalf_of for vote in question.votes}
    leaves: list[Block] = []
    for named in people(voters):
        absent = covered.get(named.get("user_id", ""))
        leaves += [named, leaf(" on behalf of "), *people([absent])] if absent else [named]
    return leaves


def _reasons(question: Question, room: int) -> list[Block]:
    """Show the reasons that people gave.

    Each is whole if all fit. Otherwise the longest are cut, and say so.
    """
    said = [(vote.by, vote.reason) for vote in question.votes if vote.reason]
    if question.decision and question.decision.shown_reply is not None:
        reply = _unlabelled(question.decision.shown_reply)
        said.append((question.decision.by[0], brief(reply, room, question.prompt.card)))
    lengths = sorted(len(visible(text)) for _, text in said)
    longest = room
    for place, length in enumerate(lengths):
        longest = room // (len(lengths) - place)
        if length > longest:
            break
        room -= length
    return [quote(*people([author]), ": ", clip(text, longest)) for author, text in said]


def _unlabelled(reply: Any) -> Any:
    """Take the label off what was picked from a menu, since it needs none."""
    if isinstance(reply, dict) and reply.keys() == {CHOICE}:
        picked = reply[CHOICE]
        reply = "; ".join(map(literal, picked)) if isinstance(picked, list) else picked
    return reply
