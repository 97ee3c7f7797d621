import psycopg
import pytest

from sayso_bot.testing import Client
from tests.support import config, refund, sql

EVENTS = "sayso.audit_events"
UNGUARDED = "set session_replication_role = replica;"  # as the database's owner can


def without_case(id):
    tables = {"audit_events": "case_id", "questions": "case_id", "cases": "id"}
    return ";".join(f"delete from sayso.{t} where {key} = '{id}'" for t, key in tables.items())


def verify(sayso, *options):
    ran = sayso("audit", "verify", "--json", *options)
    assert ran.code == (0 if ran.json["ok"] else 1)
    return ran.json


@pytest.mark.parametrize(
    ("tampering", "place"),
    [
        (
            f"update {EVENTS} set data = replace(data::text, 'edit', 'approve')::json "
            "where case_id = 'R-1' and kind = 'decided'",
            "(case R-1, decided) was changed",
        ),
        (
            f"update {EVENTS} set actor = 'U0BEN' where kind = 'refused'",
            "R-1, refused) was changed",
        ),
        (f"update {EVENTS} set at = at - interval '1s' where id = 2", "Event 2 (case R-1"),
        (f"delete from {EVENTS} where kind = 'refused'", "Case R-1 should have"),
        (f"delete from {EVENTS} where case_id = '-R3' and seq > 1", "Case -R3 should have"),
        (f"update {EVENTS} set id = -id where id in (2, 3)", "reordered between"),
        (without_case("R-2"), "removed or reordered between event"),
        (without_case("-R3"), "at the end of chain 1"),
        ("delete from sayso.cases where id = 'R-2'", "Case R-2 was removed"),
    ],
)
def test_tampering_is_found_and_its_place_named(sayso, record, tampering, place):
    sql(record, UNGUARDED + tampering)
    assert verify(sayso)["head"] is None
    assert place in sayso("audit", "verify").out


@pytest.mark.faults
def test_a_kept_head_holds_as_the_record_grows_and_shows_a_cut_end(sayso, record):
    with pytest.raises(psycopg.errors.RaiseException, match="append-only"):
        sql(record, f"delete from {EVENTS}")
    before = verify(sayso)
    assert [(before["events"],)] == sql(record, f"select count(*) from {EVENTS}")
    assert f"Head: {before['head']}" in sayso("audit", "verify").out
    with Client(config(), record) as bot:
        for number in range(4, 12):  # their runs overlap, so several chains are in use
            refund(bot, f"R-{number}", settle=False)
        meanwhile = verify(sayso, "--head", before["head"].upper())
        bot.settle()
    after = verify(sayso, "--head", meanwhile["head"])
    assert after["ok"]
    assert after["head"] != before["head"]

    # Someone who knows the scheme cuts the end off, and mends the counts.
    mended = f"""update sayso.audit_lanes l set (length, hash) = (
        select coalesce(max(position), 0), coalesce((array_agg(hash order by id desc))[1], '')
        from {EVENTS} e where e.lane = l.lane)"""
    sql(record, ";".join([UNGUARDED, *(without_case(f"R-{n}") for n in range(4, 12)), mended]))
    assert verify(sayso) == before
    assert "--head" in verify(sayso, "--head", after["head"])["faults"][0]
    assert sayso("audit", "verify", "--head", "").code == 2
