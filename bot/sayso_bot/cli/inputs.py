"""JSON from the command line, a file or standard input."""

import contextlib
import sys
from pathlib import Path
from typing import Any

from sayso_bot.rules.errors import SetupError
from sayso_bot.rules.forms import read_json
from sayso_bot.textfiles import read_text


def json_from(source: str | None, name: str) -> Any:
    """Read the JSON that an option gives.

    `source` is a JSON object or list, a file's path, or "-".
    """
    if source is None:
        return None
    try:
        if source == "-":
            text = sys.stdin.buffer.read().decode("utf-8-sig")
        elif source.lstrip().startswith(("{", "[", '"')):
            text = source
        else:
            name = source.removeprefix("@")  # as curl has it
            text = read_text(Path(name))
        return read_json(text)
    except UnicodeDecodeError:
        raise SetupError(f"{name}: not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise SetupError(f"{name}: the JSON is nested too deeply.") from None
    except ValueError as error:
        raise SetupError(f"{name}: not valid JSON: {error}.") from None


def assignments(pairs: list[str], question: Any) -> dict[str, Any]:
    """Read the values of `--set name=value`. Each is read as JSON, unless its field holds text."""
    current = {**question["requested"], **question["edits"]}
    form = (question["form"] or {}).get("properties", {})
    values = {}
    for pair in pairs:
        name, equals, typed = pair.partition("=")
        if not equals:
            raise SetupError("--set takes name=value, as in --set amount=50000")
        name = name.strip()
        values[name] = typed
        asked = form.get(name)
        is_text = asked.get("type") == "string" if asked else isinstance(current.get(name), str)
        if not is_text:
            with contextlib.suppress(ValueError, RecursionError):  # the server says what is wrong
                values[name] = read_json(typed)
    return values
