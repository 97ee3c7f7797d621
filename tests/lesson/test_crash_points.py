"""The crash matrix of tests/faults, in the two modes that save less."""

from dataclasses import replace

import pytest

from tests.faults import conftest
from tests.faults.matrix import Matrix
from tests.faults.shapes import SHAPES
from tests.faults.test_crashes import points, run_all

fleet = conftest.fleet

# "exit" is refused with an editable breakpoint.
_UNEDITED = replace(
    SHAPES["gate"],
    answers={"settle": "Approve", "end": "Approve"},
    got=["500", "draft", "end"],
    settings="",
)


@pytest.mark.faults
@pytest.mark.timeout(900)
@pytest.mark.parametrize("mode", ["async", "exit"])
@pytest.mark.parametrize("name", SHAPES)
def test_a_kill_at_any_write_of_a_run_misplaces_no_answer(fleet, name, mode):
    shape = _UNEDITED if (name, mode) == ("gate", "exit") else SHAPES[name]
    bot = fleet(f"shapes:{name}", f'durability = "{mode}"\n{shape.settings}', approvers=["anyone"])
    matrix = Matrix(bot, shape)
    writes = {k: n for k, n in matrix.writes().items() if k.startswith(("checkpoint", "store"))}
    chosen = points(writes)
    assert len(run_all(matrix, chosen)) > len(chosen) / 2
