"""The nodes, and the ways between them."""

from dataclasses import asdict
from typing import Annotated, Any, Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from pydantic import BaseModel, ConfigDict, Field

import sayso
from sayso.workflows.lesson import _model, _records, _review, _rules
from sayso.workflows.lesson._draft import Draft, changes

_MEDIA = "sayso.workflows.lesson.media:graph"  # stored with each follow-up case
_MOST_REVISIONS = 100
_Text = Annotated[str, Field(min_length=1, pattern=r"\S")]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    topic: Annotated[str, Field(min_length=1, max_length=200)]
    notes: Annotated[str, Field(max_length=20_000)] | None = None
    max_revisions: Annotated[int, Field(ge=0, le=_MOST_REVISIONS)] = 2


class Lesson(TypedDict, total=False):
    topic: str
    notes: str | None
    max_revisions: int
    drafts: list[str]  # their keys in the store; a draft's number is its place here
    shown: int  # the number of the last draft that people replied to
    revisions: int  # that review has asked for since then
    faults: list[str]
    blockers: list[str]
    feedback: list[str]
    outcome: Literal["approved", "edited", "rejected"]
    sayso_summary: str  # what happened, for the card


def prepare(state: Request) -> dict[str, Any]:
    fresh = Lesson(drafts=[], shown=0, revisions=0, faults=[], feedback=[])
    return {**state.model_dump(), **fresh, "topic": " ".join(state.topic.split())}


def generate(state: Lesson) -> Lesson:
    return {"drafts": _write(state, "generate")}


def review(state: Lesson) -> Lesson:
    notes = state["notes"] or ""
    source = "\n".join([state["topic"], notes, *state["feedback"]])
    return {"faults": _review.faults(_draft(state), source), "blockers": _review.blockers(notes)}


def after_review(state: Lesson) -> Literal["revise", "human"]:
    mendable = state["faults"] and not state["blockers"]
    return "revise" if mendable and state["revisions"] < state["max_revisions"] else "human"


def revise(state: Lesson) -> Lesson:
    # Feedback is always acted on, so the draft that follows it is not counted.
    count = 0 if _replied(state) else state["revisions"] + 1
    return {"drafts": _write(state, "revise"), "revisions": count}


def human(state: Lesson) -> Lesson:
    number, record = len(state["drafts"]), _records.fetch("drafts", state["drafts"][-1])
    draft = Draft(**record["draft"])
    about = {
        "draft": number,
        "writer": record["writer"],
        "problems": "\n".join([*state["blockers"], *state["faults"]]),
        "feedback": state["feedback"] and state["feedback"][-1],
        "changes": number > 1 and _changes(state, draft),
    }
    decision = sayso.ask(
        f"Lesson: {state['topic']}",
        {**{name: value for name, value in about.items() if value}, **asdict(draft)},
        editable={"title": _Text, "body": _Text, "quiz": _Text},
        reply=True,
    )
    if decision.action == "reply":
        return {"feedback": [*state["feedback"], decision.reason or ""], "shown": number}
    if not decision:
        return {"outcome": "rejected", "sayso_summary": "Nothing was delivered."}
    final, drafts = {name: decision.values[name] for name in asdict(draft)}, state["drafts"]
    if decision.action == "edit":
        # An edit approves the edited text, so it is not reviewed or revised again.
        key, writer = f"human:{number + 1}", list(decision.who)
        _records.keep("drafts", key, final, lambda: {"draft": final, "writer": writer})
        drafts = [*drafts, key]
    if blank := _review.blank_parts(Draft(**final)):
        refusal = f"Nothing was delivered, because there is no {' and no '.join(blank)}."
        advice = "Edit the draft, reply with what it should say, or reject it."
        return {"drafts": drafts, "blockers": [refusal, advice], "faults": []}
    return {"drafts": drafts, "outcome": "edited" if decision.action == "edit" else "approved"}


def after_human(state: Lesson) -> str:
    if "outcome" not in state:
        return "revise" if _replied(state) else "human"
    return END if state["outcome"] == "rejected" else "produce"


def produce(state: Lesson) -> None:
    sayso.follow_up(_MEDIA, asdict(_draft(state)))


def _write(state: Lesson, node: str) -> list[str]:
    key, feedback = f"{node}:{len(state['drafts']) + 1}", state["feedback"]
    topic, notes = state["topic"], state["notes"] or ""

    def make() -> _records.Record:
        last = _draft(state) if state["drafts"] else None
        if model := _model.name():
            text = _model.request(topic, notes, last, state["faults"], feedback)
            call = _records.keep(
                "calls", key, feedback, lambda: {"model": model, "reply": _model.call(model, text)}
            )
            return {"draft": asdict(_model.read(call["reply"])), "writer": call["model"]}
        if last:
            draft = _rules.revise(last, topic, feedback, replied=_replied(state))
        else:
            draft = _rules.write(topic, notes)
        return {"draft": asdict(draft), "writer": _rules.CREDIT}

    _records.keep("drafts", key, feedback, make)
    return [*state["drafts"], key]


def _replied(state: Lesson) -> bool:
    return state["shown"] == len(state["drafts"])


def _draft(state: Lesson, number: int | None = None) -> Draft:
    key = state["drafts"][-1 if number is None else number - 1]
    return Draft(**_records.fetch("drafts", key)["draft"])


def _changes(state: Lesson, draft: Draft) -> str:
    """Say what has changed since the draft that people last saw, if they saw one.

    They never read those in between.
    """
    since = state["shown"] or len(state["drafts"]) - 1
    lines = changes(_draft(state, since), draft)
    return "\n".join([f"Since draft {since}:", *lines]) if lines else f"None since draft {since}."


builder = StateGraph(Lesson, input_schema=Request)
builder.add_node("prepare", prepare, input_schema=Request)
builder.add_node("generate", generate)
builder.add_node("review", review)
builder.add_node("revise", revise)
builder.add_node("human", human)
builder.add_node("produce", produce)
builder.add_edge(START, "prepare")
builder.add_edge("prepare", "generate")
builder.add_edge("generate", "review")
builder.add_conditional_edges("review", after_review)
builder.add_edge("revise", "review")
builder.add_conditional_edges("human", after_human, ["revise", "human", "produce", END])
builder.add_edge("produce", END)
# The limit counts from each start or resume, and a revision takes two steps.
graph = builder.compile(name="lesson").with_config(recursion_limit=2 * _MOST_REVISIONS + 10)
