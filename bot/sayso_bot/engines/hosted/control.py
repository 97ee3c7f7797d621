"""How the bot asks a run to stop after the step that it is in."""

from langgraph.runtime import RunControl

__all__ = ["RunControl"]
