"""Who is away, and who covers for them."""

from datetime import datetime

from sayso_bot.rules.absences import Absence
from sayso_bot.store.database import Connection, rows, value


async def keep(conn: Connection, absence: Absence) -> None:
    sql = """insert into sayso.absences values (%(person)s, %(until)s, %(cover)s)
        on conflict (person) do update set until = excluded.until, cover = excluded.cover"""
    await conn.execute(sql, vars(absence))


async def remove(conn: Connection, person: str) -> Absence | None:
    sql = "delete from sayso.absences where person = %s returning person, until, cover"
    found = await rows(conn, sql, [person])
    return Absence(*found[0]) if found else None


async def any_ended(conn: Connection, now: datetime) -> bool:
    sql = "select exists (select from sayso.absences where until <= %s)"
    return bool(await value(conn, sql, [now]))


async def take_ended(conn: Connection, now: datetime) -> list[Absence]:
    sql = "delete from sayso.absences where until <= %s returning person, until, cover"
    return [Absence(*row) for row in await rows(conn, sql, [now])]


async def away(conn: Connection, now: datetime) -> dict[str, str | None]:
    """Return everybody who is away, each with their cover."""
    sql = "select person, cover from sayso.absences where until > %s"
    return dict(await rows(conn, sql, [now]))


async def concerning(conn: Connection, person: str, now: datetime) -> list[Absence]:
    """List a person's own absence, and those of the people who have named them as cover."""
    sql = """select person, until, cover from sayso.absences
        where %s in (person, cover) and until > %s order by until, person"""
    return [Absence(*row) for row in await rows(conn, sql, [person, now])]
