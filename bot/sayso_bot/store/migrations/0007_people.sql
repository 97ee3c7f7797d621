-- The id that Slack last gave for an e-mail address, a @group or a #channel.
create table sayso.names (
    name text not null,
    sandbox boolean not null,
    id text not null,
    seen_at timestamptz not null,
    primary key (name, sandbox)
);

-- Who is away, and who covers for them.
create table sayso.absences (person text primary key, until timestamptz not null, cover text);

-- Who may see a case that has taken a route. It is null for those who may see the graph's others.
alter table sayso.cases add column viewers text[];
create index cases_viewers on sayso.cases using gin (viewers) where viewers is not null;

-- For each copy of a card: where it was meant to go, whom it has notified and on which occasion,
-- and how many of its question's remarks are in its thread.
alter table sayso.cards
    add column sent_to text,
    add column occasion text,
    add column told text[] not null default '{}',
    add column relayed integer not null default 0;
update sayso.cards k set occasion = 'version ' || k.slot, told = c.audience
from sayso.cases c where c.id = k.case_id and c.due_at is not null and k.ts is not null;
