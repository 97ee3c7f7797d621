-- An event's values move out of the hash chain, so that they can be erased. The chain covers their
-- salted digest instead. An event without a digest has no values, or is in the first format, whose
-- `data` holds them.
alter table sayso.audit_events add column digest text;
create index audit_erasures on sayso.audit_events (case_id, seq) where kind in ('erased', 'anchored');

-- Joined together, `pieces` are the JSON of an event's values. Each is text, or the name of a part.
create table sayso.audit_values (
    case_id text not null,
    seq integer not null,
    salt text not null,
    pieces text[] not null,
    primary key (case_id, seq)
);

-- Long stretches of that JSON, stored once for a case however many of its events repeat them.
create table sayso.audit_parts (
    case_id text not null,
    name text not null,
    content text not null,
    primary key (case_id, name)
);

-- The first format's head as it stood after each event. It is noted before the first erasure, after
-- which it cannot be computed any more.
create table sayso.audit_old_heads (event_id bigint primary key, head text not null);

-- The record as people read it: each event with its values, which are null once they are erased.
create view sayso.audit_record as
select e.*, v.salt, (
    select string_agg(coalesce(
        (select p.content from sayso.audit_parts p where p.case_id = v.case_id and p.name = piece),
        piece), '' order by place)
    from unnest(v.pieces) with ordinality pieces (piece, place)) as event_values
from sayso.audit_events e left join sayso.audit_values v using (case_id, seq);

-- The `seq` of the event that erased a case's values, or null.
create function sayso.erased_at(wanted text) returns integer language sql stable as $$
    select max(seq) from sayso.audit_events
    where case_id = wanted and kind = 'erased' and data->>'what' = 'values'
$$;

-- The record still only grows, except that values may go once an event says so.
drop trigger append_only on sayso.audit_events;
create trigger append_only before delete or truncate on sayso.audit_events
    execute function sayso.refuse('sayso.audit_events is append-only');
create trigger only_erased before update on sayso.audit_events for each row
    when (old.digest is not null or sayso.erased_at(old.case_id) is null
        or (new.id, new.lane, new.position, new.case_id, new.seq, new.graph, new.at, new.kind,
            new.actor, new.hash, new.digest) is distinct from
           (old.id, old.lane, old.position, old.case_id, old.seq, old.graph, old.at, old.kind,
            old.actor, old.hash, old.digest))
    execute function sayso.refuse('sayso.audit_events is append-only');
create trigger unchanged before update or truncate on sayso.audit_values
    execute function sayso.refuse('sayso.audit_values is append-only');
create trigger only_erased before delete on sayso.audit_values for each row
    when (sayso.erased_at(old.case_id) is null)
    execute function sayso.refuse('sayso.audit_values is append-only, except for `sayso erase`');
create trigger unchanged before update or truncate on sayso.audit_parts
    execute function sayso.refuse('sayso.audit_parts is append-only');
create trigger only_erased before delete on sayso.audit_parts for each row
    when (sayso.erased_at(old.case_id) is null)
    execute function sayso.refuse('sayso.audit_parts is append-only, except for `sayso erase`');

-- Appends a case's new events to a free chain. It is a function because each hash needs the last.
create function sayso.append_events(this text, its_graph text, events jsonb, parts jsonb)
returns void language plpgsql as $$
declare
    chain sayso.audit_lanes;
    event record;
    event_id bigint;
begin
    if parts <> '{}' then
        insert into sayso.audit_parts select this, key, value from jsonb_each_text(parts)
        on conflict do nothing;
    end if;
    select * into chain from sayso.audit_lanes order by lane limit 1 for update skip locked;
    if not found then
        select * into chain from sayso.audit_lanes where lane = 1 for update;
    end if;
    -- Taken before an id is drawn, so that `sayso audit verify` can wait for every id in flight.
    perform pg_advisory_xact_lock_shared(1935767923, 2);
    for event in select * from jsonb_to_recordset(events) e (seq integer, at text, kind text,
        actor text, data text, digest text, salt text, pieces text[])
    loop
        event_id := nextval('sayso.audit_events_id_seq');
        chain.length := chain.length + 1;
        -- concat_ws leaves out a digest that is null.
        chain.hash := encode(sha256(convert_to(concat_ws(E'\n',
            chain.hash, event_id, chain.lane, chain.length, this, event.seq, its_graph,
            event.at, event.kind, coalesce(event.actor, ''), event.data, event.digest
        ), 'UTF8')), 'hex');
        insert into sayso.audit_events values (
            event_id, chain.lane, chain.length, this, event.seq, its_graph, event.at::timestamptz,
            event.kind, event.actor, event.data::json, chain.hash, event.digest);
        if event.digest is not null then
            insert into sayso.audit_values values (this, event.seq, event.salt, event.pieces);
        end if;
    end loop;
    update sayso.audit_lanes set length = chain.length, hash = chain.hash where lane = chain.lane;
end $$;

-- What an erasure goes by. `erased` is null, 'state' or 'values', as in the case's body.
alter table sayso.cases add column subject text, add column ended_at timestamptz,
    add column erased text check (erased in ('state', 'values'));
update sayso.cases c set ended_at = (
    select max(at) from sayso.audit_events where case_id = c.id and kind in ('done', 'cancelled'))
where status in ('done', 'cancelled');
create index cases_subject on sayso.cases (subject) where subject is not null;
create index cases_with_state on sayso.cases (section, ended_at)
    where ended_at is not null and erased is null;
create index cases_with_values on sayso.cases (section, ended_at)
    where ended_at is not null and erased is distinct from 'values';

-- Slack messages that show a case's values. A person's Home tab has their id as its channel, and
-- an empty `ts`. An erasure sets `due_at`, and the row goes once Slack shows the values no more.
create table sayso.shown (
    case_id text not null references sayso.cases,
    channel text not null,
    ts text not null,
    card integer,
    due_at timestamptz,
    trouble text,
    primary key (case_id, channel, ts)
);
create index shown_due on sayso.shown (due_at) where due_at is not null;
create index shown_at_home on sayso.shown (channel) where ts = '';
