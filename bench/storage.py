"""The bytes that a finished case keeps in the database, before and after each erasure."""

import psycopg
from psycopg.sql import SQL, Identifier

from sayso_bot.postgres import throwaway_cluster
from sayso_bot.testing import Client

CASES = 10
_APPROVER, _REQUESTER = "U0ANA", "U0DANA"
_SECTION = {
    "graph": "sayso.workflows.refund:graph",
    "channel": "C0APPROVALS",
    "approvers": [_APPROVER],
    "keep": {"state": "1d", "values": "2d"},
}
# Jobs are left out, since each is deleted once it has run.
_TABLES = """select table_schema, table_name from information_schema.tables
    where table_type = 'BASE TABLE' and table_schema in ('sayso', 'public')"""
_PARTS = "LangGraph", "record", "cases"


def row_bytes(url: str) -> dict[str, int]:
    """Add up the sizes of all rows as Postgres stores them, without indexes."""
    sizes = dict.fromkeys(_PARTS, 0)
    measure = SQL("select coalesce(sum(pg_column_size(t.*)), 0) from {} t")
    with psycopg.connect(url) as conn:
        for schema, table in conn.execute(_TABLES).fetchall():
            ours = "record" if table.startswith("audit_") else "cases"
            [(size,)] = conn.execute(measure.format(Identifier(schema, table)))
            sizes["LangGraph" if schema == "public" else ours] += size
    return sizes


def refund(bot: Client, number: int) -> None:
    order = {"order": f"882{number:02}", "amount": 500_000}
    case = bot.start("refund", order, requester=_REQUESTER)
    bot.click(bot.card(case["id"]), "Approve", user=_APPROVER)


def main() -> None:
    with throwaway_cluster(print) as cluster:
        url = cluster.ensure_database("storage")
        with Client({"graphs": {"refund": _SECTION}}, url) as bot:
            empty = row_bytes(url)
            for number in range(CASES):
                refund(bot, number)
            print(f"{'Bytes a case':<16}", *(f"{name:>10}" for name in (*_PARTS, "all")))
            for stage in "finished", "state erased", "values erased":
                each = [(size - empty[part]) // CASES for part, size in row_bytes(url).items()]
                print(f"{stage:<16}", *(f"{size:>10,}" for size in (*each, sum(each))))
                bot.advance_clock("1d")


if __name__ == "__main__":
    main()
