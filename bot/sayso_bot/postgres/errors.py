"""How the private Postgres says that it cannot run."""

from collections.abc import Iterator
from contextlib import contextmanager


class PostgresUnavailable(Exception):
    """The message is one line: the cause, then the fix."""


def cause_in(output: str) -> str:
    """Return the line of a program's output that best says why it failed."""
    lines = [" ".join(line.split()) for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if any(m in line for m in ("FATAL:", "PANIC:", "error:"))]
    return (errors or lines or ["it gave no reason"])[-1].rstrip(".")


@contextmanager
def explaining_os_errors(fix: str) -> Iterator[None]:
    """Turn a full disk or a read-only folder into a sentence, in place of a traceback."""
    try:
        yield
    except OSError as error:
        raise PostgresUnavailable(
            f"The private Postgres cannot be set up ({error}). {fix}, or set DATABASE_URL."
        ) from error
