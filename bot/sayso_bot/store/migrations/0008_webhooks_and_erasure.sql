-- Webhooks that no receiver has taken yet. A row goes once it is delivered.
create table sayso.webhooks (
    id text primary key,
    ordinal bigint generated always as identity,
    receiver text not null,  -- a digest of the address, which only config can turn into one
    address text not null,  -- for people to read; nothing is ever sent to it
    case_id text not null,
    revision integer not null,
    type text not null,
    question integer,
    at timestamptz not null,
    trying_since timestamptz,  -- null once it has been given up
    attempts integer not null default 0,
    error text
);
create index webhooks_in_order on sayso.webhooks (case_id, receiver, ordinal);

-- A case as one change left it, stored once for all the webhooks of that change.
create table sayso.webhook_cases (
    case_id text not null,
    revision integer not null,
    content text not null,
    primary key (case_id, revision)
);

-- Messages of a case that someone asked to erase go before those that have only grown old.
alter table sayso.shown add column urgent boolean not null default false;
drop index sayso.shown_due;
create index shown_due on sayso.shown (urgent desc, due_at) where due_at is not null;

-- A borrowed thread had been run by another program when this case began on it. Its checkpoints
-- are that program's, so no erasure removes them.
alter table sayso.threads add column borrowed boolean not null default false;
update sayso.threads t set borrowed = true from sayso.audit_record e
where e.case_id = t.case_id and e.seq = 1 and e.kind = 'adopted'
  and t.thread_id = (e.data->>'thread_id');

-- A card that is replaced, such as one that Slack will not edit any more, may still be in Slack.
create function sayso.note_old_card() returns trigger language plpgsql as $$
begin
    insert into sayso.shown (case_id, channel, ts, due_at)
    select id, old.channel, old.ts, case when erased = 'values' then now() end
    from sayso.cases where id = old.case_id on conflict do nothing;
    return null;
end $$;
create trigger replaced after update of ts on sayso.cards for each row
    when (old.ts is not null and new.ts is distinct from old.ts)
    execute function sayso.note_old_card();
create trigger removed after delete on sayso.cards for each row when (old.ts is not null)
    execute function sayso.note_old_card();

-- A long question that is settled moves here, and leaves an abridged `body`. So a click does not
-- read the payloads of all that its case has asked before.
alter table sayso.questions add column whole json;

-- People's names and addresses, with a row for each change. store/identities.py explains them.
create table sayso.audit_identities (
    position integer primary key,
    after_event bigint not null,
    person text not null,
    sandbox boolean not null,
    since timestamptz not null,
    name text not null,
    email text,
    hash text not null
);
create index audit_identities_of on sayso.audit_identities (person, since);
create trigger append_only before update or delete or truncate on sayso.audit_identities
    execute function sayso.refuse('sayso.audit_identities is append-only');
