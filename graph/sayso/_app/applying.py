"""Giving one answer to its question, once, although Sayso may hand it over many times.

Sending `Command(resume=...)` a second time is not harmless: if the node has taken the answer and
asks something else, LangGraph gives the same answer to that question too. So every attempt first
reads from the checkpoints what has become of the question, and resumes only one that is open.
"""

import logging
from dataclasses import dataclass, field
from typing import Any, Literal

from langgraph.checkpoint.serde.types import INTERRUPT
from langgraph.types import Command

from sayso._app.application import Application
from sayso._app.checkpoints import RECEIPT, Mark, Verdict, receipt
from sayso._app.hooks import Hooks
from sayso._app.link import ClaimLost, Hold, Json
from sayso._app.position import NO_THREAD, Position, has_breakpoints, look
from sayso._host import CLAIM_CHECK_KEY

log = logging.getLogger("sayso")

_MOVED = "The thread was changed or answered in the application, so the answer was not used."
_NO_TRACE = (
    "An earlier attempt to give this answer was cut off, and the thread has changed since. "
    "Nothing shows whether the node acted on the answer."
)
_BY_WHOM = (
    "An earlier attempt to give this answer was cut off. The question has been answered, "
    "but the checkpoints do not show whether by that attempt."
)
_BARE = (
    "The application has sent Command(resume=x) in this step, and LangGraph would give that "
    "answer to this question too. Send Command(resume={interrupt_id: x}) instead."
)
_NOT_TAKEN = "The graph ran, but did not take the answer. Its code may have changed."
_STUCK = (
    "The run stopped half way. Carrying on could pass one of the graph's static breakpoints, "
    "so Sayso will not."
)
_STALLED = "The graph stopped without ending or asking anything, as at a static breakpoint."


@dataclass(frozen=True)
class Applied:
    result: Literal["taken", "void", "unsure", "failed"]
    position: Position
    error: str | None = None  # why the thread has come to neither a question nor its end
    reason: str | None = None  # why the answer is void or unsure


@dataclass
class Resume:
    """One attempt to apply a claimed answer. The caller holds the thread."""

    application: Application
    hooks: Hooks
    claim: Json
    hold: Hold
    graph_name: str
    _raised: set[str] = field(default_factory=set)  # the ids of the interrupts that the run met

    @property
    def _thread_id(self) -> str:
        return str(self.claim["thread_id"])

    async def apply(self) -> Applied:
        now = await look(self.application, self._thread_id, whole=True)
        if not now.exists:
            if self.claim["attempt"] == 1:
                return Applied("failed", now, NO_THREAD)
            return Applied("unsure", now, reason=NO_THREAD)
        verdict = self._judge(now)
        if now.broken:
            return Applied("taken" if verdict is Verdict.OURS else "failed", now, now.broken)
        if verdict is Verdict.OPEN:
            return await self._answer(now)
        if verdict is Verdict.THEIRS or self.claim["attempt"] == 1:
            return Applied("void", now, reason=_MOVED)
        if verdict is Verdict.GONE:
            return Applied("unsure", now, reason=_NO_TRACE)
        return await self._carry_on(now, ours=verdict is Verdict.OURS)

    async def _answer(self, before: Position) -> Applied:
        assert before.history
        if before.history.head.has_bare_answer:
            return Applied("failed", before, _BARE)
        now, error = await self._run(self._command())
        if self._judge(now) not in (Verdict.OPEN, Verdict.GONE):
            return Applied("taken", now, error)
        return Applied("failed", now, error or _NOT_TAKEN)

    async def _carry_on(self, now: Position, *, ours: bool) -> Applied:
        """Finish a run that was cut off after an earlier attempt had got its question answered."""
        assert now.history
        error = None
        if (now.doubtful or not now.at_rest) and now.history.only_stepped_since(self._mark):
            if has_breakpoints(self.application.graph):
                error = _STUCK
            else:
                # Old versions run a subgraph's finished task again, which then needs its answer.
                now, error = await self._run(None if ours else self._command())
        if ours:
            return Applied("taken", now, error)
        return Applied("unsure", now, error, _BY_WHOM)

    async def _run(self, command: Command[Any] | None) -> tuple[Position, str | None]:
        """Run the graph until it stops. Returns where it stands then, and its error if any."""
        try:
            await self._stream(command)
        except ClaimLost:
            raise
        except (Exception, SystemExit) as error:
            log.exception("The resume of thread %s raised.", self._thread_id)
            now = await look(self.application, self._thread_id, whole=True)
            return now, f"{type(error).__name__}: {error}"
        now = await look(
            self.application, self._thread_id, just_ran=True, raised=self._raised, whole=True
        )
        return now, now.broken or (None if now.ended or now.questions else _STALLED)

    async def _stream(self, command: Command[Any] | None) -> None:
        application, hooks, thread_id = self.application, self.hooks, self._thread_id
        config = await hooks.config_for(application, thread_id)
        config["configurable"][CLAIM_CHECK_KEY] = self.hold.check
        config["metadata"][RECEIPT] = receipt(self.claim["interrupt"]["id"], self._mark)
        case_id, name = self.claim["case"], self.graph_name
        config["metadata"] |= {"sayso_case": case_id, "sayso_graph": name}
        tags = ["sayso", f"sayso:graph:{name}", f"sayso:case:{case_id}"]
        config["tags"] = [*(config.get("tags") or ()), *tags]

        async def each(part: tuple[str, Any]) -> None:
            mode, chunk = part
            if mode == "updates":
                self._raised.update(interrupt.id for interrupt in chunk.get(INTERRUPT, ()))
            await hooks.pass_chunk(application, thread_id, mode, chunk)

        await application.stream(
            command,
            each,
            before_write=self.hold.check,
            config=config,
            context=await hooks.context_for(application, thread_id),
            stream_mode=list({"updates", *hooks.modes}),
            durability="sync",  # with "exit", a crash loses answers or gives them twice
        )

    @property
    def _mark(self) -> Mark:
        mark: Mark = self.claim["interrupt"]["mark"]
        return mark

    def _command(self) -> Command[Any]:
        return Command(resume={self.claim["interrupt"]["id"]: self.claim["resume"]})

    def _judge(self, position: Position) -> Verdict:
        if position.history is None:
            return Verdict.GONE
        interrupt_id = self.claim["interrupt"]["id"]
        return position.history.judge(interrupt_id, self._mark, self.claim["resume"])
