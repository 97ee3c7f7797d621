"""What a graph author may import. None of it is needed: a plain `interrupt()` works too."""

from sayso._app.approvals import Approvals, connect
from sayso._app.hooks import Resumed
from sayso._app.link import Refused
from sayso._ask import Decision, ask
from sayso._follow_up import follow_up
from sayso._once import aonce, once

__all__ = [
    "Approvals",
    "Decision",
    "Refused",
    "Resumed",
    "aonce",
    "ask",
    "connect",
    "follow_up",
    "once",
]
