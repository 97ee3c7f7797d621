"""SIGKILL before and after each write of a case, and again during its recovery."""

import itertools
from dataclasses import dataclass

import pytest
from langgraph.types import Command

from sayso_bot.engines.hosted import run
from sayso_bot.rules.outcomes import Taken
from tests.faults import shapes
from tests.faults.matrix import Matrix
from tests.faults.shapes import SHAPES
from tests.faults.tripwire import ANY, ROOM

SIDES = "before", "after"
KINDS = {"save_case", "take_lease", "sayso.cards", "chat.postMessage", "chat.update"}


@pytest.fixture
def matrix(fleet):
    def start(name):
        shape = SHAPES[name]
        return Matrix(fleet(f"shapes:{name}", shape.settings, approvers=["anyone"]), shape)

    return start


def points(writes):
    """Every point, each with one of the first writes of its recovery."""
    first = [(k, n, s) for k in sorted(writes) for n in range(1, writes[k] + 1) for s in SIDES]
    second = [(ANY, n, side) for side in SIDES for n in range(1, 7)][1:]
    return list(zip(first, itertools.cycle(second)))


def run_all(matrix, chosen, sabotage=None):
    for start in range(0, len(chosen), ROOM - 10):
        matrix.check(matrix.crash(chosen[start : start + ROOM - 10], sabotage))
    return [stop for stops in matrix.stops[::2] for stop in stops.values()]


@pytest.mark.faults
@pytest.mark.timeout(900)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_crash_point(matrix, shape):
    matrix = matrix(shape)
    writes = matrix.writes()
    assert writes.keys() >= KINDS and any("checkpoint" in kind for kind in writes)
    chosen = points(writes)

    stops = run_all(matrix, chosen)
    again = sum(map(len, matrix.stops[1::2]))
    print(f"{shape}: {len(stops)} of {len(chosen)} points reached, and {again} during recovery")
    assert set(stops) == set(itertools.product(writes, SIDES))
    # Not all: how many redraws and runs a case takes depends on timing.
    assert len(stops) > len(chosen) * 0.7 and again > len(chosen) * 0.5


@pytest.mark.timeout(600)
def test_a_slice_of_the_crash_points(matrix):
    matrix = matrix("once")
    chosen = points({"save_case": 4, "store": 2, "chat.postMessage": 1})
    assert len(run_all(matrix, chosen)) == len(chosen)


@dataclass
class Unguarded:
    """Recovers as a direct handler would: it sends the same answer again, by interrupt id."""

    wire: object

    def __call__(self):
        async def nothing(this, answers):
            pass

        async def resend(this, position, answer):
            # Not `answer.resume`, which is a guard too: it refuses a question that has changed.
            value = not this._run.thread.answered  # the first is approved, and the second rejected
            await this._invoke(Command(resume={answer.pause.key: value}))
            this.fates[answer.pause.key] = Taken()
            return run._stand(await this._look())

        assert run.ThreadRun._note_taken and run.ThreadRun._answer
        run.ThreadRun._note_taken, run.ThreadRun._answer = nothing, resend
        self.wire()


@pytest.mark.faults
@pytest.mark.timeout(900)
def test_the_matrix_fails_without_the_guard(matrix):
    matrix = matrix("subgraph")
    writes = matrix.writes()
    matrix.check(matrix.crash([((ANY, 0, "never"),) * 2], Unguarded))  # it is the crash that tells
    chosen = points({kind: count for kind, count in writes.items() if "checkpoint" in kind})
    with pytest.raises(AssertionError, match=shapes.APPROVED_TWICE):
        run_all(matrix, chosen, Unguarded)
