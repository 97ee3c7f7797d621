"""What Postgres itself holds to."""

import psycopg
import pytest

from sayso_bot import app
from sayso_bot.rules.errors import SetupError
from sayso_bot.store import database, sections
from tests.support import config, decide, events, refund, sql


def test_the_state_machine_and_the_record_are_guarded(serve, sayso_database):
    bot = serve()
    refund(bot)
    refund(bot, "R-2")
    decide(bot, "R-1", "approve")
    for statement, refusal in [
        ("update sayso.questions set action = 'reject' where case_id = 'R-1'", "decided once"),
        ("update sayso.cases set status = 'cancelled' where id = 'R-1'", "stays done"),
        ("update sayso.cases set due_at = null where id = 'R-2'", "no_case_is_lost"),
        ("update sayso.audit_events set actor = 'U0EVE'", "append-only"),
        ("delete from sayso.audit_events", "append-only"),
        ("truncate sayso.audit_events", "append-only"),
    ]:
        with pytest.raises(psycopg.Error, match=refusal):
            sql(sayso_database, statement)


def test_a_click_its_events_and_its_jobs_stand_or_fall_together(serve, sayso_database):
    bot = serve()
    refund(bot)
    block = "alter table sayso.audit_events add constraint blocked check (kind <> 'decided')"
    sql(sayso_database, block)
    assert "not recorded" in bot.click(bot.card("R-1"), "Approve", user="U0ANA").text
    assert bot.case("R-1")["questions"][0]["votes"] == []
    assert sql(sayso_database, "select count(*) from sayso.audit_events") == [(2,)]


async def test_a_database_from_a_newer_release_is_refused(sayso_database):
    sql(sayso_database, "insert into sayso.migrations values ('9999_future')")
    async with database.first_connection(sayso_database) as conn:
        with pytest.raises(SetupError, match="newer Sayso"):
            await app.install_tables(conn, sayso_database)


@pytest.mark.faults
def test_cases_finish_after_their_section_has_left_the_config(serve):
    bot = serve()
    refund(bot)
    bot.restart_bot({"graphs": {"other": config()["graphs"]["g"]}})
    assert bot.api("POST", "/api/cases", {"graph": "g", "input": {}}).status_code == 422
    bot.click(bot.card("R-1"), "Approve", user="U0ANA")
    assert bot.case("R-1")["status"] == "done"


def test_the_sandbox_refuses_a_database_with_real_cases(serve, sayso_database):
    bot = serve()
    refund(bot)
    sql(sayso_database, "update sayso.sections set sandbox = false")
    with pytest.raises(SetupError, match="real workspace"):
        bot.restart_bot()


def test_a_real_workspace_refuses_a_database_with_sandbox_cases(serve, sayso_database):
    bot = serve()
    refund(bot)
    assert all(event["details"]["sandbox"] for event in events(bot, "R-1"))

    async def check():
        async with database.first_connection(sayso_database) as conn:
            await sections.check_owner(conn, sandbox=False)

    with pytest.raises(SetupError, match="from the sandbox"):
        bot.run(check())
    bot.api("POST", "/api/cases/R-1/cancel", {})
    bot.run(check())
