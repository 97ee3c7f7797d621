"""Notes of the turns that began while Sayso was away, kept in the application's checkpointer.

Sayso knows nothing of such a turn. If the process then dies before Sayso is back, only its note
says that the thread may have paused. The notes are checkpoints of one thread of their own, since a
checkpointer is the only storage that every application has.
"""

from dataclasses import dataclass

from langgraph.checkpoint.base import CheckpointTuple, empty_checkpoint

from sayso._app.application import Application, at
from sayso._app.link import Json
from sayso._plain import fingerprint


@dataclass(frozen=True)
class Notes:
    application: Application
    graph_name: str

    @property
    def _thread_id(self) -> str:
        return f"sayso-unreported-{self.graph_name}"

    async def add(self, thread_id: str, options: Json) -> None:
        saver, checkpoint = self.application.saver, empty_checkpoint()
        checkpoint["channel_values"] = {"note": {"thread_id": thread_id, "options": options}}
        checkpoint["channel_versions"] = versions = {"note": saver.get_next_version(None, None)}
        # A namespace for each, because some checkpointers keep only the latest checkpoint of one.
        where = at(self._thread_id, checkpoint_ns=fingerprint(thread_id)[:32])
        metadata = {"source": "update", "step": -1, "parents": {}}
        await self.application.use(saver, "put", where, checkpoint, metadata, versions)

    async def read(self) -> dict[str, Json]:
        """Return the notes by their ids, oldest first."""
        return dict(sorted(await self.application.history(self._thread_id, _note)))

    async def clear(self) -> None:
        await self.application.use(self.application.saver, "delete_thread", self._thread_id)


def _note(saved: CheckpointTuple) -> tuple[str, Json]:
    return saved.checkpoint["id"], saved.checkpoint["channel_values"]["note"]
