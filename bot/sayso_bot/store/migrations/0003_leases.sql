-- A lease in a row of its own takes the place of the run's session lock.

drop function sayso.save_case, sayso.lock_case;

-- The schema that holds LangGraph's tables. It is found once, since a search path can change.
create table sayso.graph_schema (name text not null);
create unique index graph_schema_is_one on sayso.graph_schema ((true));

-- When a replica that has this section in its own sayso.toml last said that it is alive.
alter table sayso.sections add column served_at timestamptz;

-- A case has a row here for as long as it has something to run.
create table sayso.leases (
    case_id text primary key references sayso.cases,
    section text not null,
    need text not null check (need in ('start', 'answer', 'stop')),
    -- Null while nobody runs the case. It is unique so that Postgres counts it as a key: changing
    -- it then waits for each write that has checked it, while renewing the lease does not.
    token bigint unique,
    taken_at timestamptz,
    -- When a lease that is held runs out, or from when a free one may be taken.
    until timestamptz not null default now()
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
create index leases_free on sayso.leases (section, need, until) where token is null;
create index leases_stopping on sayso.leases (case_id) where need = 'stop';
create sequence sayso.tokens;

insert into sayso.leases (case_id, section, need)
select c.id, c.section, case
    when c.stopping then 'stop'
    when exists (select from sayso.questions q where q.case_id = c.id) then 'answer'
    else 'start' end
from sayso.cases c where c.status = 'running' or c.stopping;

-- Locks a case and reads it. It is a function so that the questions are read after the lock is won.
create function sayso.lock_case(wanted text)
returns table (body text, revision integer, open_runs integer, questions text[])
language plpgsql as $$
begin
    select c.body::text, c.revision, c.open_runs into body, revision, open_runs
    from sayso.cases c where c.id = wanted for no key update;
    if found then
        questions := array(
            select q.body::text from sayso.questions q where q.case_id = wanted order by q.number);
        return next;
    end if;
end $$;

-- Takes a case's lease if it is free, and counts the run so that a crash leaves a trace.
-- Returns the new token, and the case as it was before.
create function sayso.take_lease(wanted text, length interval)
returns table (token bigint, body text, revision integer, open_runs integer, questions text[])
language plpgsql as $$
begin
    select * into body, revision, open_runs, questions from sayso.lock_case(wanted);
    update sayso.leases l
    set token = nextval('sayso.tokens'), taken_at = now(), until = clock_timestamp() + length
    where l.case_id = wanted and l.token is null and l.until <= clock_timestamp()
    returning l.token into token;
    if found then
        update sayso.cases c set open_runs = c.open_runs + 1 where c.id = wanted;
        return next;
    end if;
end $$;

-- Begins each transaction of a run: it fails unless the lease still has this token, and keeps the
-- token from changing until the transaction ends. The name lets the sweep end a frozen writer.
create function sayso.fence(held bigint, graph_schema text) returns void language plpgsql as $$
begin
    perform from sayso.leases where token = held for key share;
    if not found then
        raise sqlstate 'SY001' using message = 'this run has lost its lease';
    end if;
    perform set_config('search_path', quote_ident(graph_schema), true),
            set_config('application_name', 'sayso-run-' || held, true);
end $$;
