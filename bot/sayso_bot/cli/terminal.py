"""Writing to the terminal, where other people's text must stay text, and leaving it."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import Any

from rich.console import Console, RenderableType
from rich.text import Text

from sayso_bot.slack.views.text import visible

_PIPE_WIDTH = 400  # so that a row stays on one line for grep


class Exit(IntEnum):
    FAULT = 1  # a check found one, or the awaited case failed or was cancelled
    MISTAKE = 2  # in the command, a setting or the values
    NOT_ALLOWED = 3
    NOT_FOUND = 4
    CONFLICT = 5
    UNAVAILABLE = 6
    UNFINISHED = 7


class Failure(Exception):
    def __init__(self, code: Exit, message: str, error: str | None = None) -> None:
        super().__init__(message)
        self.code, self.error = code, error or code.name.lower()


def text(value: object, style: str = "") -> Text:
    """Make a value safe to print. No markup is read, and escape sequences are spelt out."""
    return Text(visible(str(value)), style, overflow="fold")


def say(message: str) -> None:
    """Print a message on stderr, so that it stays apart from the result."""
    print(visible(message), file=sys.stderr, flush=True)


def show(*parts: RenderableType) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    if not sys.stdout.isatty():
        console.width = _PIPE_WIDTH
    with console.capture() as drawn:
        for part in parts:
            console.print(part)
    print(*(line.rstrip(" ") for line in drawn.get().splitlines()), sep="\n", flush=True)


def show_json(data: Any) -> None:
    print(json.dumps(data, indent=2), flush=True)  # ASCII, so no control character is left raw


@contextlib.contextmanager
def progress(message: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner if stderr is a terminal, and yield a function that changes its words."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.live import Live
    from rich.spinner import Spinner

    spinner = Spinner("dots", text(message))
    with Live(spinner, console=Console(stderr=True), transient=True, redirect_stdout=False):
        yield lambda words: spinner.update(text=text(words))
