"""`sayso serve` is killed with SIGKILL, and another is started."""

import contextlib
import shutil
from pathlib import Path

import psycopg
import pytest

from tests.lesson.support import INVENTED, LESSON, MODES, SOUND, asked, lesson, package, stored
from tests.processes import Fleet
from tests.support import ANA, CHANNEL, decide, eventually, kinds, sql


@pytest.fixture
def fleet(tmp_path, sayso_database):
    """With the lesson as "lesson-<mode>", and steps.py as "steps-<mode>"."""
    shutil.copy(Path(__file__).with_name("steps.py"), tmp_path)
    sections = (
        f'[graphs.{name}-{mode}]\ngraph = "{graph}"\nchannel = "{CHANNEL}"\n'
        f'approvers = ["{ANA}"]\ndurability = "{mode}"\n'
        for name, graph in [("lesson", LESSON), ("steps", "./steps.py:graph")]
        for mode in MODES
    )
    (tmp_path / "sayso.toml").write_text("".join(sections))
    with Fleet(tmp_path / "sayso.toml", sayso_database) as bot:
        yield bot
        assert bot.slack.violations == []


@contextlib.contextmanager
def stalled(url, table, condition):
    """Inserts that meet the condition wait, and are lost. Yields a check that one is waiting."""
    waiting = """select pid from pg_stat_activity
        where wait_event = 'advisory' and datname = current_database()"""
    with psycopg.connect(url, autocommit=True) as conn:
        conn.execute(
            f"""select pg_advisory_lock(7);
            create function stall() returns trigger language plpgsql
                as 'begin perform pg_advisory_xact_lock(7); return new; end';
            create trigger stall before insert on {table} for each row when ({condition})
                execute function stall()"""
        )
        yield lambda: sql(url, waiting)
        conn.execute(f"select pg_terminate_backend(pid, 30000) from ({waiting}) stuck")


def approve(bot, case_id):
    body = {"action": "approve", "expected_version": 1}
    assert bot.api("POST", f"/api/cases/{case_id}/decision", body, user=ANA).status_code == 200


@pytest.mark.faults
def test_a_waiting_lesson_keeps_its_version_and_a_running_one_its_finished_calls(
    fleet, model, sayso_database
):
    script = model(SOUND, INVENTED, INVENTED, "HANG", SOUND)
    first = fleet.launch()
    before = lesson(fleet, "waits", graph="lesson-sync")
    # With "exit" the whole run is repeated, so only the store can spare the calls.
    lesson(fleet, "runs", graph="lesson-exit", settle=False)
    eventually(lambda: len(script.calls) == 4)
    first.kill()
    assert sql(sayso_database, "select 1 from checkpoints where thread_id = 'runs:1'") == []

    fleet.launch()
    fleet.settle()
    assert fleet.case("waits") == before
    assert (len(fleet.cards("waits")), stored(sayso_database, "waits:1")) == (1, ["generate:1"])
    assert (len(script.calls), script.calls[4]) == (5, script.calls[3])
    assert stored(sayso_database, "runs:1") == ["generate:1", "revise:2", "revise:3"]
    assert asked(fleet.case("runs"))["draft"] == 3

    assert decide(fleet, "waits", "approve", 2).status_code == 409
    assert decide(fleet, "waits", "approve", 1).status_code == 200
    assert (package(fleet, "waits").is_file(), len(script.calls)) == (True, 5)


@pytest.mark.faults
def test_what_a_kill_repeats_in_each_mode(fleet, tmp_path, sayso_database):
    repeats = {
        "sync": ["slow"],
        "async": ["slow"],
        "async.behind": ["work", "slow"],
        "exit": ["work", "slow"],
    }
    first = fleet.launch(env={"SLOW_HANGS": "1"})
    for case_id in repeats:
        (tmp_path / case_id).touch()
        fleet.start(f"steps-{case_id.partition('.')[0]}", {"log": case_id}, id=case_id)

    def log(case_id):
        return (tmp_path / case_id).read_text().split()

    behind = "new.thread_id = 'async.behind:1' and new.task_path like '%work'"
    with stalled(sayso_database, "checkpoint_writes", behind):
        for case_id in repeats:
            approve(fleet, case_id)
        eventually(lambda: all("slow" in log(case_id) for case_id in repeats))
        caught_up = (
            "select 1 from checkpoints where thread_id = 'async:1' and metadata->>'step' = '2'"
        )
        eventually(lambda: sql(sayso_database, caught_up))
        first.kill()

    fleet.launch()
    fleet.settle()
    assert {case_id: log(case_id)[3:] for case_id in repeats} == repeats
    for case_id in repeats:
        case = fleet.case(case_id)
        assert [q["status"] for q in case["questions"]] == ["decided", "open"]
        assert case["values"] == {"log": case_id, "first": True}
        assert kinds(fleet, case_id).count("resumed") == 1


@pytest.mark.faults
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("lost", "calls"), [("calls", 3), ("drafts", 2)])
def test_a_call_repeats_only_if_it_was_not_recorded(
    fleet, model, sayso_database, mode, lost, calls
):
    script = model(INVENTED, SOUND)
    first = fleet.launch()
    condition = f"new.prefix like '%.{lost}' and new.key = 'revise:2'"
    with stalled(sayso_database, "store", condition) as is_waiting:
        lesson(fleet, graph=f"lesson-{mode}", settle=False)
        eventually(is_waiting)
        first.kill()

    fleet.launch()
    fleet.settle()
    assert (len(script.calls), asked(fleet.case("L-1"))["draft"]) == (calls, 2)
    for kind in "calls", "drafts":
        assert stored(sayso_database, "L-1:1", kind) == ["generate:1", "revise:2"]


@pytest.mark.faults
@pytest.mark.parametrize("mode", MODES)
def test_kills_around_the_follow_up_give_one_package(fleet, sayso_database, media, mode):
    first = fleet.launch()
    lesson(fleet, graph=f"lesson-{mode}")
    last = "new.thread_id = 'L-1:1' and new.metadata->>'step' = '5'"
    with stalled(sayso_database, "checkpoints", last) as is_waiting:
        approve(fleet, "L-1")
        eventually(is_waiting)
        first.kill()
    sql(sayso_database, "drop function stall cascade")

    with stalled(sayso_database, "store", "new.key = 'once:package'") as is_waiting:
        second = fleet.launch()
        eventually(is_waiting, 60)
        second.kill()
    assert sorted(path.name for path in media.glob("*/*")) == ["handout.html", "quiz.html"]

    fleet.launch()
    fleet.settle()
    assert list(media.glob("*/*.zip")) == [package(fleet, "L-1")]
    assert "The lesson was delivered" in fleet.card("L-1").text
