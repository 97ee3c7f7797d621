"""Structured logs: one JSON object a line, with the case's id."""

import json
import logging
import re
from contextvars import ContextVar
from datetime import UTC, datetime

current_case: ContextVar[str | None] = ContextVar("current_case", default=None)

_EXTRAS = ("case", "actor", "traceback")
# Libraries quote these in their errors: tokens, passwords in addresses, and one-time addresses.
_SECRETS = re.compile(
    r"\b(xox[a-z]|xapp)-[\w-]+|(?<=://)[^/\s:@]+:[^/\s@]+(?=@)|(ticket|password)=[^\s&]+"
)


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
        return json.dumps({k: _SECRETS.sub("[redacted]", str(v)) for k, v in line.items() if v})


def configure(level: int = logging.INFO) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("sayso_bot").setLevel(level)
