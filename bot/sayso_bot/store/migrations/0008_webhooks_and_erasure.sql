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
