"""What a graph author may import. None of it is needed: a plain `interrupt()` works too."""

from sayso._ask import Decision, ask
from sayso._follow_up import follow_up
from sayso._once import aonce, once

__all__ = ["Decision", "aonce", "ask", "follow_up", "once"]
