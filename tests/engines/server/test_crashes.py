"""SIGKILL for Sayso before and after each of its writes, while the Agent Server lives on."""

import itertools
import secrets
from dataclasses import dataclass

import pytest

from sayso_bot.cases import discovering
from sayso_bot.engines.server import run
from sayso_bot.rules.outcomes import Taken
from tests.faults import shapes
from tests.faults.conftest import fleet  # noqa: F401
from tests.faults.matrix import Matrix
from tests.faults.shapes import SHAPES, Shape
from tests.faults.test_crashes import SIDES, points, run_all
from tests.faults.tripwire import ROOM
from tests.support import sql

pytestmark = [pytest.mark.faults, pytest.mark.timeout(900)]

# Cards are posted alike for every engine, so Slack's writes are left to the matrix in faults/.
KINDS = "save_case", "take_lease", "resume", "server_store", "sayso.server_threads"
ON_A_SERVER = {
    **SHAPES,
    "gate": Shape({"settle": "Approve", "end": "Approve"}, ["500", "draft", "end"]),  # no Edit
}
ANSWERS = "answers = { approve = true, reject = false }"


class OnAServer(Matrix):
    """Threads are started on the server, and it is up to Sayso to find them."""

    def __init__(self, bot, shape, server, assistant):
        super().__init__(bot, shape)
        self.server, self.assistant = server, assistant
        self._prefix, self._paused = secrets.token_hex(4), set()

    def _id(self, number):
        return f"{self._prefix}-dead-4000-8000-{number:012}"

    def _life(self, cases, plan, sabotage=None):
        self.server.start_many(self.assistant, set(cases) - self._paused, self.shape.input)
        self._paused |= set(cases)
        return super()._life(cases, plan, sabotage or AllAtOnce)

    async def _start(self, case):
        if sql(self.bot.database_url, "select from sayso.cases where id = %s", [case]):
            self.started.add(case)

    def _payments(self, case):
        ledger = self.server.folder / shapes.LEDGER
        return ledger.read_text().split().count(case) if ledger.exists() else 0

    def _check_case(self, case_id):
        super()._check_case(case_id)
        assert len(self.server.runs(case_id)) == 1 + len(self.shape.answers), "a resume too many"
        assert not sql(self.bot.database_url, "select from sayso.cases where id like '%.2'")


@dataclass
class AllAtOnce:
    """Reads all threads side by side, so that one which is stopped keeps no other waiting."""

    wire: object

    def __call__(self):
        discovering.AT_ONCE = ROOM
        self.wire()


class Unguarded(AllAtOnce):
    """Recovers as a direct handler would: it sends the same answer again, by interrupt id."""

    def __call__(self):
        async def resend(this, now):
            for answer in this._run.answers[:1]:
                key = answer.pause.key
                if now.pauses:  # the shape approves its first question and rejects its second
                    value = not this._run.thread.answered
                    await this._send(now, key, 0, {"resume": {key: value}})
                this.fates[key] = Taken()
            return run._stand(await this._at_rest())

        assert run.ServerRun._advance
        run.ServerRun._advance = resend
        super().__call__()


@pytest.fixture
def matrix(fleet, server):  # noqa: F811
    def start(name):
        assistant = server.assistant(name)
        place = f'server = {{ url = "{server.url}", assistant = "{assistant}" }}'
        bot = fleet(None, ANSWERS, approvers=["anyone"], place=place)
        return OnAServer(bot, ON_A_SERVER[name], server, assistant)

    return start


@pytest.mark.parametrize(
    ("server", "shape"),
    [("python", "once"), ("python", "gate"), ("typescript", "twice")],
    indirect=["server"],
)
def test_every_crash_point(matrix, shape):
    matrix = matrix(shape)
    writes = {kind: count for kind, count in matrix.writes().items() if kind in KINDS}
    assert writes["resume"] == 2
    chosen = points(writes)
    stops = run_all(matrix, chosen)
    again = sum(map(len, matrix.stops[1::2]))
    print(f"{shape}: {len(stops)} of {len(chosen)} points reached, and {again} during recovery")
    assert set(stops) == set(itertools.product(writes, SIDES))
    assert len(stops) > len(chosen) * 0.7 and again > len(chosen) * 0.5


@pytest.mark.parametrize("server", ["python"], indirect=True)
def test_the_matrix_fails_without_the_receipts(matrix):
    """The TypeScript server would refuse the repeat by itself, because of `strict_resume`."""
    matrix = matrix("twice")
    before, after = matrix.crash(points({"resume": 1}), Unguarded)
    matrix.check([before])  # so it is the crash after a resume that tells
    with pytest.raises(AssertionError, match=shapes.APPROVED_TWICE):
        matrix.check([after])
