"""The hosted engine, which runs graphs in Sayso's own process."""

import dataclasses
from typing import Any

from langgraph.runtime import RunControl

from sayso._host import FOLLOW_UP_PREFIX, SCOPE_KEY, effect_facts, effect_prefix, namespace
from sayso._plain import plain
from sayso_bot.config import GraphConfig
from sayso_bot.engines.base import Look, Result, Run, Start, Thread, Waits
from sayso_bot.engines.hosted import internals, schemas
from sayso_bot.engines.hosted.garbage import Garbage
from sayso_bot.engines.hosted.loading import Graphs, LoadedGraph
from sayso_bot.engines.hosted.loop import GraphLoop
from sayso_bot.engines.hosted.position import look
from sayso_bot.engines.hosted.run import ThreadRun
from sayso_bot.engines.hosted.saver import GuardedSaver
from sayso_bot.engines.hosted.serde import BlockedType
from sayso_bot.engines.hosted.surroundings import with_surroundings
from sayso_bot.rules import forms
from sayso_bot.rules.case import Effect
from sayso_bot.rules.errors import Invalid
from sayso_bot.rules.outcomes import Ended
from sayso_bot.store.fence import Fence, GraphTables


@dataclasses.dataclass(frozen=True)
class HostedEngines:
    """Makes the engine of each hosted graph. They share one event loop and one pool."""

    graphs: Graphs
    loop: GraphLoop
    tables: GraphTables
    garbage: Garbage = dataclasses.field(default_factory=Garbage)

    async def get(self, name: str, config: GraphConfig) -> "HostedEngine":
        # Loading calls the graph's factory, whose clients may belong to the loop that made them.
        loaded = self.graphs.ready(name, config)
        loaded = loaded or await self.loop.run(self.graphs.get(name, config))
        return HostedEngine(loaded, self.loop, self.tables, self.garbage)


class HostedEngine:
    """Runs the threads of one graph that Sayso has loaded. `Engine` describes its methods."""

    def __init__(
        self, loaded: LoadedGraph, loop: GraphLoop, tables: GraphTables, garbage: Garbage
    ) -> None:
        self._loaded, self._loop, self._tables, self._garbage = loaded, loop, tables, garbage

    def check(self, start: Start | None, context: Any) -> None:
        shape = self._loaded.shape
        schemas.typed_context(shape, context)
        if start is None:
            return
        if isinstance(start.input, dict):  # LangGraph keeps a state's top-level text in jsonb
            texts = {f"input.{k}": v for k, v in start.input.items() if isinstance(v, str)}
            forms.check_storable(texts)
        typed = schemas.typed_input(shape, start.input)
        try:
            self._loaded.serde.dumps_typed(typed)
        except (TypeError, UnicodeError) as error:
            message = f"input cannot be stored in a checkpoint: {error}."
            raise Invalid(message, "bad_input") from None

    async def look(self, thread_id: str) -> Look:
        return await look_at(self._loaded, self._tables, thread_id)

    async def run(self, run: Run) -> Result:
        control, fence = RunControl(), Fence(self._tables, run.token)
        run.drain.add_done_callback(lambda _: control.request_drain())
        work = self._run(run, fence, control)
        try:
            # A look runs no node, so it need not wait for the loop, which a node may be blocking.
            return await (work if run.only_look else self._loop.run(work))
        finally:
            fence.close()

    async def _run(self, run: Run, fence: Fence, control: RunControl) -> Result:
        """Run the thread, then gather its state, its questions, its effects and its follow-ups."""
        saver = GuardedSaver(fence, self._loaded.serde, run.thread.id)
        saver.seen = [] if self._loaded.config.redact else None  # no snapshot has a subgraph's
        saver.case_id, saver.host.scope = run.thread.case_id, run.thread.scope
        this = ThreadRun(self._loaded, saver, run, control)
        stand = await this.go()
        if this.is_foreign:
            return Result(stand)
        position = this.position
        state = plain(position.state.values) if position and position.head else None
        self._garbage.note(state)
        if isinstance(stand, Waits) and position:
            around = saver, this.sources, position.state, state
            stand = Waits([await with_surroundings(paused, *around) for paused in stand.pauses])
        # An earlier run may have stored effects and follow-ups that were never recorded.
        stored = await internals.stored_under(saver, namespace(run.thread.id))
        if isinstance(stand, Ended) and (run.thread.is_shared or stored):
            # A turn that the user's own process runs next must not find this case's names used.
            scope = {"scope": f"after {run.thread.case_id}"}
            await saver.host.store.aput(namespace(run.thread.id), SCOPE_KEY, scope, index=False)
        effects = effect_prefix(saver.host.scope)
        return Result(
            stand,
            this.fates,
            state,
            seen=plain(saver.seen),
            effects=[Effect(**effect_facts(v)) for k, v in stored.items() if k.startswith(effects)],
            follow_ups=_follow_ups(stored, run.thread),
            rerouted=this.rerouted,
            tool_messages=await _messages_of_subgraphs(saver, run),
        )


async def look_at(loaded: LoadedGraph, tables: GraphTables, thread_id: str) -> Look:
    """Say where a thread stands, without waiting for the loop that graphs run on."""
    saver = GuardedSaver(Fence(tables, None), loaded.serde, thread_id)
    try:
        position = await look(
            loaded.shape.copy({"checkpointer": saver}), saver, loaded.config, loaded.sources
        )
    except BlockedType as error:
        return Look(exists=True, obstacle=str(error))
    coming = [paused.node for paused in position.pauses] + position.runnable
    stored = await internals.stored_under(saver, namespace(thread_id))
    state = plain(position.state.values)
    around = saver, loaded.sources, position.state, state
    return Look(
        exists=position.head is not None,
        pauses=[await with_surroundings(paused, *around) for paused in position.pauses],
        next=list(dict.fromkeys(coming)),
        state=state,
        obstacle=position.obstacle,
        scope=stored[SCOPE_KEY]["scope"] if SCOPE_KEY in stored else "",
        has_records=bool(stored),
    )


def _follow_ups(stored: dict[str, Any], thread: Thread) -> dict[str, dict[str, Any]]:
    """Pick out this case's follow-ups. Those of format 1 name no case, and are the first one's."""
    unnamed = thread.case_id if thread.is_first_case else None
    return {
        key: item
        for key, item in stored.items()
        if key.startswith(FOLLOW_UP_PREFIX) and item.get("case", unnamed) == thread.case_id
    }


async def _messages_of_subgraphs(saver: GuardedSaver, run: Run) -> list[Any]:
    """Read the messages of each subgraph that was answered. The root's state may not have them."""
    messages: list[Any] = []
    for place in run.subgraphs:
        where = {"thread_id": saver.thread_id, "checkpoint_ns": place}
        saved = await saver.aget_tuple({"configurable": where})
        found = saved and plain(saved.checkpoint["channel_values"].get("messages"))
        messages += found if isinstance(found, list) else []
    return messages
