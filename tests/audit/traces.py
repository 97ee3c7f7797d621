"""Looking for a value everywhere: in every table of the database, and in all that Slack shows."""

import json

import psycopg
from psycopg.sql import SQL, Identifier

_TABLES = """select table_schema, table_name from information_schema.tables
    where table_type = 'BASE TABLE' and table_schema not in ('pg_catalog', 'information_schema')"""


def tables_with(url, marker):
    """The tables that hold `marker`, as text or as bytes, whoever made them."""
    search = SQL("select from {} t where strpos(t::text, %s) > 0 or strpos(t::text, %s) > 0")
    with psycopg.connect(url) as conn:
        return {
            name
            for schema, name in conn.execute(_TABLES).fetchall()
            if conn.execute(
                search.format(Identifier(schema, name)), [marker, marker.encode().hex()]
            ).rowcount
        }


def slack_with(slack, marker):
    """The messages, replies, DMs and Home tabs that hold `marker`, in any part of their JSON."""
    posted = [m for channel in slack.channels for m in slack.messages(channel)]
    posted += [m for person in slack.people for m in slack.dms(person)]
    posted += [reply for m in posted for reply in slack.replies(m)]
    shown = [m for m in posted if marker in json.dumps([m.fallback, m.blocks])]
    return shown + [home for home in slack.homes.values() if marker in json.dumps(home.blocks)]
