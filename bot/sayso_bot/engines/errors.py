"""Putting an error from the user's code into words for a card."""

import sysconfig
import traceback
from pathlib import Path

from pydantic import ValidationError

_NOT_THE_USERS = (
    *(sysconfig.get_path(n) for n in ("stdlib", "purelib")),
    str(Path(__file__).parent),
)


def describe(error: BaseException) -> str:
    """Say in one line what was raised, and where in the user's own code."""
    message = str(error)
    if isinstance(error, ValidationError):  # it quotes parts of its input, which no mask would find
        faults = (
            f"{'.'.join(map(str, [error.title, *f['loc']]))}: {f['msg']}." for f in error.errors()
        )
        message = " ".join(faults)
    text = f"{type(error).__name__}: {' '.join(message.split())}".removesuffix(": ")
    if isinstance(error, SyntaxError):
        return f"SyntaxError: {error.msg} ({Path(error.filename or '').name}, line {error.lineno})"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith((*_NOT_THE_USERS, "<")):
            return f"{text} ({Path(frame.filename).name}, line {frame.lineno})"
    return text
