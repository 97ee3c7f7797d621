"""The API's requests, and the replies that are not a case. cases/public.py has those that are."""

from typing import Annotated, Any, NotRequired

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from typing_extensions import TypedDict

from sayso_bot.cases.public import CaseReply, EventReply
from sayso_bot.rules.question import Action

Json = dict[str, Any]
Lowered = BeforeValidator(lambda v: v.strip().lower() if isinstance(v, str) else v)


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Start(Body):
    graph: str
    input: Any = None
    thread_id: Annotated[str | None, Field(min_length=1, max_length=500)] = None
    id: str | None = None
    requester: str | None = None
    approvers: list[str] | None = None
    context: Any = None
    subject: str | None = None
    configurable: Json | None = None


class Decide(Body):
    action: Annotated[Action, Lowered]
    expected_version: int
    values: Json | None = None
    reason: str | None = None
    text: str | None = None


class InEpoch(Body):
    expected_epoch: int | None = None


class Restart(InEpoch):
    input: Any = None


class CasePage(TypedDict):
    """Cases, newest first. `next` is the cursor of the following page, if there is one.

    `mistake` says why the page is empty when the graph that was asked for does not exist.
    """

    cases: list[CaseReply]
    next: str | None
    mistake: NotRequired[str]


class Timeline(TypedDict):
    """A case's latest events, oldest first. `earlier` counts those that are left out."""

    events: list[EventReply]
    earlier: int


class Health(TypedDict):
    """Whether each part of this replica works."""

    ok: bool
    database: bool
    worker: bool
    slack: bool


class Error(TypedDict):
    """The body of every refusal.

    `error` is a code for programs. `message` gives the cause, and what to do.
    """

    error: str
    message: str


# Every route under /api can give these.
ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": Error, "description": description}
    for status, description in {
        401: "The key is missing or wrong",
        403: "The key or the person may not do this",
        404: "There is no such thing that this key can see",
        409: "The version is stale, or the case is in another state",
        413: "The body is over 1 MiB",
        422: "The request is not valid",
        503: "The database does not answer",
    }.items()
}
