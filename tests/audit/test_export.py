import csv
import io
import json

import pytest

from sayso_bot.cli.spreadsheet import csv_line
from tests.support import ANA, BEN, DANA, sql


def exported(sayso, *options):
    ran = sayso("audit", "export", *options)
    assert ran.code == 0, ran.err
    return [json.loads(line) for line in ran.out.splitlines()]


def test_a_decision_has_requested_approved_and_executed_side_by_side(sayso, record):
    rows = exported(sayso)
    assert [(row["id"],) for row in rows] == sql(
        record, "select id from sayso.audit_events order by id"
    )
    edited, rejected = (row for row in rows if row["kind"] == "decided")
    assert (edited["requested"]["amount"], edited["approved"]["amount"]) == (500_000, 50_000)
    assert [effect["result"]["amount"] for effect in edited["executed"]] == [50_000]
    assert (edited["changed"], edited["actor"], edited["route"]) == (True, ANA, "modal")
    assert edited["policy"]["approvers"] == [ANA, BEN]
    assert (rejected["approved"], rejected["changed"]) == (None, False)
    assert rejected["executed"] == "not reported"
    assert [row["actor"] for row in rows if row["kind"] == "refused"] == [DANA]


def test_filters(sayso, record):
    def cases(*options):
        return {row["case"] for row in exported(sayso, *options)}

    rows = exported(sayso)
    first, second = (next(r["at"] for r in rows if r["case"] == id) for id in ("R-1", "R-2"))
    assert cases("--case", " r-2 ") == {"R-2"}
    assert cases("--graph", "g", "--until", first[:10]) == {"R-1"}
    assert cases("--until", second) == {"R-1"}
    assert cases("--since", second) == cases("--since", second[:10]) == {"R-2", "-R3"}
    for option, value, code in ("--case", "R-9", 4), ("--graph", "G", 4), ("--since", "1/2/27", 2):
        ran = sayso("audit", "export", "--format", "csv", option, value)
        assert (ran.code, ran.out) == (code, "")


def test_csv_has_the_same_rows_and_no_formula(sayso, record):
    text = sayso("audit", "export", "--format", "CSV").out
    assert text.startswith("\ufeffid,at,case,")
    rows, exact = list(csv.DictReader(io.StringIO(text[1:]))), exported(sayso)
    assert [row["hash"] for row in rows] == [row["hash"] for row in exact]
    edited = next(row for row in rows if row["kind"] == "decided")
    assert edited["reason"] == "'=1+1;'@배송⏎⟨U+001B⟩[2J"
    assert (json.loads(edited["approved"])["amount"], edited["changed"]) == (50_000, "true")
    assert rows[-1]["case"] == "'-R3"


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@A", " =1", "\t=1", "\r=1", "＝1", 'a;"=1'])
@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_begins_a_formula_whatever_the_separator(text, separator):
    [cells] = csv.reader([csv_line(["x", text])], delimiter=separator)
    assert not [cell for cell in cells if cell.strip(' \t\r"').startswith(tuple("=+-@＝"))]


def test_without_a_record_nothing_is_made(sayso, tmp_path, sayso_cluster):
    for url in "", sayso_cluster.url():
        for command in "export", "verify":
            ran = sayso("audit", command, DATABASE_URL=url)
            assert (ran.code, "There is no record here" in ran.err) == (2, True)
    assert list(tmp_path.iterdir()) == []
