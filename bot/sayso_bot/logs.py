"""Structured logs: one JSON object a line, with the case's id."""

import json
import logging
import secrets
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

from sayso_bot.rules.errors import Outage
from sayso_bot.rules.redaction import without_credentials

current_case: ContextVar[str | None] = ContextVar("current_case", default=None)

_EXTRAS = ("case", "actor", "traceback")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            "case": current_case.get(),
            "traceback": record.exc_info and self.formatException(record.exc_info),
            **{name: vars(record)[name] for name in _EXTRAS if name in vars(record)},
        }
        return json.dumps({k: without_credentials(str(v)) for k, v in line.items() if v})


def configure(level: int = logging.INFO) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("sayso_bot").setLevel(level)


def unexpected(
    log: logging.Logger, what: str, error: BaseException, *, level: int = logging.ERROR
) -> str:
    """Log a fault with its traceback, and return a reference by which a user can point to it.

    The error's message is left out, because it may quote a payload. An outage is the exception:
    Sayso wrote its message, and a traceback would add nothing.
    """
    reference = f"ref-{secrets.token_hex(4)}"
    if isinstance(error, Outage):
        log.warning("%s failed (%s): %s", what, reference, error)
    else:
        frames = {"traceback": "".join(traceback.format_tb(error.__traceback__))}
        log.log(level, "%s failed (%s): %s", what, reference, type(error).__name__, extra=frames)
    return reference


def first_line(error: BaseException) -> str:
    """Return an error's first line. Postgres puts the statement and its values on later ones."""
    return str(error).partition("\n")[0] or type(error).__name__
