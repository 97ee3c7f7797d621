"""A question: one thing to decide. These models are stored, so fields are only ever added."""

from datetime import datetime
from typing import Any, Literal, NamedTuple

from pydantic import AliasChoices, BaseModel, Field

from sayso._plain import fingerprint
from sayso_bot.rules.appearance import CardConfig
from sayso_bot.rules.calls import Call
from sayso_bot.rules.names import DM

Action = Literal["approve", "edit", "reject", "reply"]
Values = dict[str, Any]
Schema = dict[str, Any]

CHOICE = "choice"  # the one input of a question whose Reply is a menu


class Task(NamedTuple):
    namespace: str
    checkpoint: str
    id: str


class Pause(BaseModel):
    """Where a thread stands still: an interrupt, or a static breakpoint."""

    key: str  # the interrupt's id, or "gate:" and the checkpoint's
    checkpoint: str  # the root graph's
    fingerprint: str = ""  # of the payload, which the id does not cover
    tasks: list[Task] = Field(default_factory=list)  # the one that asked, then its callers
    answers: int = 0  # how many the asking task held already
    # The static breakpoints that it stands at, as "before:x" and "after:y". Format 1 says "gated".
    breakpoints: list[str] = Field(
        default_factory=list, validation_alias=AliasChoices("breakpoints", "gated")
    )


class Turn(BaseModel):
    """One message of the conversation that led to a question."""

    speaker: Literal["person", "agent", "tool"]
    text: str


class CallId(NamedTuple):
    """Which tool call a question is about, so that the call's result can be found."""

    tool: str
    id: str
    earlier: int  # how many results the thread held with this id, since some models reuse ids


class Prompt(BaseModel):
    """What a dialect makes of a payload."""

    title: str
    requested: Values
    actions: list[Action]
    dialect: str = ""
    note: str | None = None
    labels: dict[Action, str] = Field(default_factory=dict)
    edit_form: Schema | None = None
    reply_form: Schema | None = None  # without one, Reply takes free text
    reply_is_a_click: bool = False
    reply_is_feedback: bool | None = None  # a Reply can never mean yes; None in older questions
    needs_setup: str | None = None  # set while the question is held: the config that would lift it
    turns: list[Turn] = Field(default_factory=list)  # shown where the payload says too little
    from_state: list[str] = Field(default_factory=list)  # the fields that `show` has added
    card: CardConfig = CardConfig()  # how config has it shown
    tool: str | None = None
    within: list[str] = Field(default_factory=list)  # tools whose tables apply, outermost first
    made_with: str | None = None  # a fingerprint of the config that says what its buttons send
    calls: list[Call] = Field(default_factory=list)  # for rules, and never shown
    call: CallId | None = None
    covered: list[Values] = Field(default_factory=list)  # if it repeats: the values for rules
    repeats: bool = False  # a yes runs again what earlier answers have approved
    approve_word: str | None = None  # the reply that the graph would take for an approval
    reasons_meaning_yes: list[str] = Field(default_factory=list)  # these would make a Reject act
    stop_on_reject: bool = False
    replaces_last: bool = False  # the graph did not use the last answer, and asks again
    unredacted: Values | None = None  # for rules, where `requested` has masks

    @property
    def reply_may_mean_yes(self) -> bool:
        """Say whether a Reply needs every seat, as an approval does."""
        if self.reply_is_feedback is None:
            return "reply" in self.actions and self.dialect in ("plain", "response_schema")
        return "reply" in self.actions and not self.reply_is_feedback


class Routing(BaseModel):
    """Where a question goes, and who has a say in it. `rules/routing.py` works it out."""

    channels: list[str]  # several after an edit that changed the route; ["dm"] for none
    # The people, groups and channels that may see it. None for those of the graph's section.
    viewers: list[str] | None = None
    approvers: list[str] | None = None  # of its routes, or those named; None for the section's


class Vote(BaseModel):
    by: str
    action: Action
    at: datetime
    route: str
    names: list[str]  # the ground of the vote: what its owner went by at that moment
    reason: str | None = None
    on_behalf_of: str | None = None  # the owner of a vote that their cover has cast
    cover_names: list[str] = Field(default_factory=list)  # what that cover went by

    @property
    def people(self) -> set[str]:
        """Return those who can fill no other seat while this vote counts."""
        return {self.by, self.on_behalf_of or self.by}


class Proposal(BaseModel):
    """A reply that waits for others to approve it."""

    by: str
    reply: Any  # text, or a form's values
    shown: Any


class Remark(BaseModel):
    """An approver's question to the requester, or the answer to one. It decides nothing."""

    by: str
    at: datetime
    text: str
    answers: int | None = None  # for an answer, the place of its question among the remarks


class Decision(BaseModel):
    action: Action
    by: list[str]
    at: datetime
    reason: str | None = None
    reply: Any = None  # text, or a form's values
    shown_reply: Any = None


class Wait(BaseModel):
    """How long a question or a case has waited, and what has been done to get it attention."""

    since: datetime
    next_reminder: datetime
    reminders: int = 0
    escalated: bool = False
    escalation_told: bool = False
    told_of_escalation: list[str] = Field(default_factory=list)
    unfillable: bool = False
    all_away: bool = False  # it would be fillable if nobody were away
    covers: dict[str, str] = Field(default_factory=dict)  # for each who is away, who is asked


class Question(BaseModel):
    versions: list[int]
    epoch: int
    node: str
    pause: Pause
    prompt: Prompt
    wait: Wait = Field(validation_alias=AliasChoices("wait", "chase"))  # as format 1 names it
    status: Literal["open", "decided", "withdrawn"] = "open"
    edits: Values = Field(default_factory=dict)
    shown_edits: Values = Field(default_factory=dict)
    votes: list[Vote] = Field(default_factory=list)
    decision: Decision | None = None
    applied: bool = False
    withdrawn_because: str | None = None
    routing: Routing | None = None  # None in questions that the first release has closed
    proposal: Proposal | None = None
    remarks: list[Remark] = Field(default_factory=list)
    abridged: bool = False  # it is settled, and was read without its payload

    def without_payload(self) -> "Question":
        """Return an abridged copy. It has all that the rules need to know of a settled question."""
        empty: Values = {"requested": {}, "turns": [], "calls": [], "covered": []}
        empty |= dict.fromkeys(("unredacted", "note", "edit_form", "reply_form"))
        prompt = self.prompt.model_copy(update=empty)
        return self.model_copy(update={"prompt": prompt, "abridged": True})

    @property
    def number(self) -> int:
        """Return its first version, which names it for good."""
        return self.versions[0]

    @property
    def version(self) -> int:
        return self.versions[-1]

    @property
    def current(self) -> Values:
        """Return the values that a vote is for, as shown."""
        return {**self.prompt.requested, **self.shown_edits}

    @property
    def seal(self) -> str:
        """Return a fingerprint of what the card shows, which travels with each button.

        Ids alone could match a card drawn from another database.
        """
        proposed = [self.proposal.shown] if self.proposal else []
        return fingerprint([self.prompt.title, self.current, *proposed])[:12]

    @property
    def actions(self) -> list[Action]:
        """Return what can be done with it now. A proposed reply can always be approved."""
        offered = self.prompt.actions
        return ["approve", *offered] if self.proposal and "approve" not in offered else offered

    @property
    def is_private(self) -> bool:
        """Say whether its stored routing keeps it out of every channel."""
        return self.routing is not None and self.routing.channels == [DM]

    @property
    def unanswered(self) -> list[int]:
        """Return the places of the remarks that wait for the requester's answer."""
        answered = {remark.answers for remark in self.remarks}
        return [n for n, r in enumerate(self.remarks) if r.answers is None and n not in answered]

    @property
    def approved(self) -> Values | None:
        approving = self.decision and self.decision.action in ("approve", "edit")
        return self.current if approving else None

    @property
    def live(self) -> bool:
        """Say whether the thread still waits for this question's answer."""
        return self.status != "withdrawn" and not self.applied
