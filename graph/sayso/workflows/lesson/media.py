"""The lesson's follow-up: a handout, a quiz, and last the package that holds both."""

import io
import os
import re
import secrets
import zipfile
from pathlib import Path
from typing import TypedDict

from langgraph.config import get_config
from langgraph.graph import START, StateGraph

import sayso
from sayso._plain import fingerprint
from sayso.workflows.lesson import _pages
from sayso.workflows.lesson._draft import Draft

__all__ = ["graph"]

_PARTS = {"handout.html": _pages.handout, "quiz.html": _pages.quiz}


class _Media(TypedDict, total=False):
    title: str
    body: str
    quiz: str
    package: str | None  # its path
    sayso_summary: str  # what happened, for the lesson's card


def _handout(state: _Media) -> None:
    _write_part(state, "handout.html")


def _quiz(state: _Media) -> None:
    _write_part(state, "quiz.html")


def _package(state: _Media) -> _Media:
    def pack(key: str) -> str:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in _PARTS:
                archive.writestr(name, _write_part(state, name))
        return str(_write(_folder(state) / "lesson.zip", packed.getvalue()))

    path = sayso.once("package", pack, repeatable=True)
    return {"package": path, "sayso_summary": f"The lesson was delivered to {path}"}


def _write_part(state: _Media, name: str) -> bytes:
    """Write one part, unless it is there already.

    A retry may run on another machine, or after a clean-up.
    """
    path = _folder(state) / name
    page = _PARTS[name](Draft(state["title"], state["body"], state["quiz"])).encode()
    if not path.is_file() or path.read_bytes() != page:
        _write(path, page)
    return page


def _folder(state: _Media) -> Path:
    root = Path(os.environ.get("SAYSO_LESSON_DIR", "").strip() or "lessons").expanduser()
    thread = get_config()["configurable"]["thread_id"]
    mark = fingerprint([thread, state["title"], state["body"], state["quiz"]])[:12]
    name = "-".join(re.findall(r"\w+", state["title"].lower()))[:40].rstrip("-") or "lesson"
    return root.absolute() / f"{name}-{mark}"


def _write(path: Path, data: bytes) -> Path:
    """Write a file. The file is whole or absent, whenever the process dies."""
    unfinished = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with unfinished.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        cause = f"{path} cannot be written: {error.strerror}"
        raise RuntimeError(f"{cause}. Mend that, or set SAYSO_LESSON_DIR, and Retry.") from error
    return path


graph = (
    StateGraph(_Media)
    .add_sequence([("handout", _handout), ("quiz", _quiz), ("package", _package)])
    .add_edge(START, "handout")
    .compile(name="lesson-media")
)
