-- What Sayso keeps for graphs that run in the user's application.

-- Who may run a thread now. rules/thread_holds.py explains the columns.
create table sayso.holds (
    section text not null,
    thread_id text not null,
    holder text unique,
    until timestamptz,
    turn json,
    case_id text,
    revoked boolean not null default false,
    turns_wait_until timestamptz,
    unreported json,
    last_claim text unique,
    recheck boolean not null default false,
    primary key (section, thread_id)
);
create index holds_unreported on sayso.holds (section)
    where turn is not null or unreported is not null or recheck;

-- What the application last said about an unfinished case. Sayso cannot read the thread, and needs
-- the payloads whole to make an answer from them, so nothing here is redacted.
create table sayso.reported (
    case_id text primary key references sayso.cases,
    body json not null
);

create function sayso.forget_reported() returns trigger language plpgsql as $$
begin
    delete from sayso.reported where case_id = new.id;
    return null;
end $$;

create trigger reported_ends_with_its_case after update of status on sayso.cases for each row
    when (new.status in ('done', 'cancelled') and old.status <> new.status)
    execute function sayso.forget_reported();
