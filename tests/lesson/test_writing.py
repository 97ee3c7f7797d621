"""Review's checks and the rule-based writer, without a bot."""

import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.workflows.lesson import _model, _rules
from sayso.workflows.lesson._draft import Draft, changes, words
from sayso.workflows.lesson._review import faults
from tests.lesson.support import NOTES, SOUND

DRAFT = _model.read(SOUND)
TEXT = st.lists(
    st.sampled_from([*"aB1 \n.;,。_ßİ", ", and ", "Q:", "A:", "add:", "remove:", "word " * 31])
).map("".join)


@pytest.mark.parametrize(
    ("part", "text", "fault"),
    [
        ("title", "", "The title is missing."),
        ("title", "x" * 81, "The title has 81 characters"),
        ("title", "The 7 steps", "A figure is not in the notes: “7”"),
        ("body", f"{NOTES} {'X' * 1500}", "the most is 1,500"),
        ("body", f"{NOTES} {'Word ' * 31}", "over 30 words"),
        ("body", f"{NOTES} CHLOROPHYLL absorbs the light!", "is repeated"),
        ("quiz", "Q: What do plants make?\nA: Sugar", "too few questions: 1 of 3"),
        ("quiz", f"{DRAFT.quiz}\nQ: Why?", "answer is missing (question 4)"),
        ("quiz", f"{DRAFT.quiz}\nQ: Is it sugar?\nA: Sugar", "gives its answer away"),
        ("quiz", DRAFT.quiz.replace("Sugar", "Honey"), "does not teach an answer (question 1)"),
    ],
)
def test_each_check_finds_its_fault_and_no_other(part, text, fault):
    [found] = faults(replace(DRAFT, **{part: text}), NOTES)
    assert fault in found


def test_a_numbered_list_and_a_thousands_separator_are_no_inventions():
    body = f"{NOTES}\n1. Count 1,000 leaves.\n2. Rest."
    assert faults(replace(DRAFT, body=body), f"{NOTES} 1000") == []


@pytest.mark.parametrize(
    "notes",
    [
        NOTES * 2,
        " ".join(f"Fact number {n} is about leaves." for n in range(500)),
        "; ".join(f"leaf {n} is green" for n in range(40)),
        "식물은 빛으로 양분을 만든다. 엽록소는 빛을 흡수한다. 잎은 이산화탄소를 들이마신다.",
        "植物利用光，制造养分。叶绿素，吸收光。",
        "पौधे प्रकाश से भोजन बनाते हैं।",
        "Steps:\n1. Light hits the leaf.\n2. Sugar is made.\n- Oxygen leaves.",
    ],
)
def test_one_revision_by_rules_gives_a_sound_draft(notes):
    topic = "A long topic " * 10
    draft = _rules.revise(_rules.write(topic, notes), topic, [], replied=False)
    assert faults(draft, notes) == []
    assert set(words(draft.body.casefold())) <= set(words(notes.casefold()))


def test_what_a_person_adds_survives_the_cut_to_length():
    full = _rules.write("T", " ".join(f"Fact number {n} is true." for n in range(500)))
    assert _rules.revise(full, "T", ["add: Keep me."], replied=True).body.endswith("Keep me.")


@given(TEXT, TEXT)
def test_no_text_breaks_a_writer_or_review(notes, feedback):
    for draft in _rules.write("T", notes), _model.read(notes):
        revised = _rules.revise(draft, "T", [feedback], replied=True)
        assert bool(changes(draft, revised)) == (draft != revised)
        assert words(revised.body) or "The body is empty." in faults(revised, notes)


def test_an_edited_quiz_loses_no_line():
    quiz = "Warm up\n\nq2: Which?\n- this\n- that\nA: This,\nof course"
    assert Draft("", "", quiz).items == [
        ("Warm up", ""),
        ("Which?\n- this\n- that", "This,\nof course"),
    ]


def test_the_workflow_imports_without_the_extras():
    absent = ["langchain", "sayso_bot", "psycopg", "slack_sdk", "fastapi"]
    code = (
        f"import sys; sys.modules.update(dict.fromkeys({absent}));"
        "import sayso.workflows.lesson.media"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_wrapped_notes_give_the_same_draft_and_a_list_stays_a_list():
    wrapped = (
        "Plants make their own food from\r\nlight and water. Roots draw water from\r\nthe soil."
    )
    assert _rules.write("Plants", wrapped) == _rules.write("Plants", wrapped.replace("\r\n", " "))
    listed = "Plants need all of these things\n- light\n- water\nsoil\nair"
    assert _rules.write("Plants", listed).body == listed
