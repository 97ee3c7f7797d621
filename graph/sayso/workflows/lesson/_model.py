"""The writer that asks a chat model."""

import os
import re

from sayso._plain import plain
from sayso.workflows.lesson._draft import QUIZ_LINE, Draft
from sayso.workflows.lesson._review import LONGEST_BODY, LONGEST_SENTENCE, LONGEST_TITLE, QUESTIONS

_RULES = f"""You write a short lesson from source notes. State no fact or figure that they lack.
Write in the language of the notes, in plain text with no Markdown, and in exactly this form:

Title: at most {LONGEST_TITLE} characters

The body: at most {LONGEST_BODY} characters, in sentences of at most {LONGEST_SENTENCE} words.

Q: a question that the body answers
A: its answer, in the body's own words

Ask {QUESTIONS} questions. Reply with the whole lesson and nothing else."""

_TITLE = re.compile(r"\s*(?:title\s*:|#+ )\s*(.*)", re.IGNORECASE)
_FENCED = re.compile(r"```\w*\n(.*)\n```", re.DOTALL)


def name() -> str:
    """Return the name of the model, which is empty if none is set."""
    return os.environ.get("SAYSO_LESSON_MODEL", "").strip()


def request(
    topic: str, notes: str, draft: Draft | None, faults: list[str], feedback: list[str]
) -> str:
    parts = {
        "Topic": topic,
        "Source notes": notes or "There are none.",
        "The draft to revise": draft and f"Title: {draft.title}\n\n{draft.body}\n\n{draft.quiz}",
        "Faults to mend": "\n".join(faults),
        "Feedback from the reviewers, oldest first": "\n".join(feedback),
    }
    return "\n\n".join(f"{heading}:\n{text}" for heading, text in parts.items() if text)


def call(model: str, text: str) -> str:
    try:
        from langchain.chat_models import init_chat_model
    except ImportError:
        raise RuntimeError(
            "SAYSO_LESSON_MODEL names a model, but LangChain is not installed. "
            "Install Sayso with its langchain extra, or unset the variable."
        ) from None
    try:
        chat = init_chat_model(model)
    except (ImportError, ValueError) as error:
        raise RuntimeError(f"SAYSO_LESSON_MODEL cannot be used. {error}") from error
    reply: str = plain(chat.invoke([("system", _RULES), ("human", text)]).text)
    return reply


def read(reply: str) -> Draft:
    """Read the model's reply as a draft.

    This never fails, since the reply is cached and a retry would fail alike. Review finds what is
    amiss.
    """
    fenced = _FENCED.fullmatch(reply.strip())
    lines = (fenced[1] if fenced else reply).strip().splitlines()
    title = _TITLE.fullmatch(lines[0]) if lines else None
    lines = lines[1:] if title else lines
    marks = (QUIZ_LINE.fullmatch(line) for line in lines)
    quiz = next((n for n, mark in enumerate(marks) if mark and mark[1] in "Qq"), len(lines))
    body, questions = "\n".join(lines[:quiz]), "\n".join(lines[quiz:])
    return Draft(title[1].strip() if title else "", body.strip(), questions.strip())
