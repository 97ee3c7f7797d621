-- The Home tabs that people have opened, so that a change to a case can find those that show it.
create table sayso.homes (
    person text primary key,
    team text,
    open_until timestamptz not null,
    stale boolean not null default false,
    drawn text,  -- the fingerprint of what it shows, or null if that is not known
    drawings bigint not null default 0,  -- how often it has been drawn
    names text[] not null default '{}',  -- the person's id and groups
    sections text[] not null default '{}',  -- the graphs whose cases they may see
    cases text[] not null default '{}'  -- those that it shows
);
create index homes_open on sayso.homes (open_until);

-- All replicas share one allowance for redrawing Home tabs. It is used up as far as this moment.
create table sayso.home_allowance (used_until timestamptz not null);
insert into sayso.home_allowance values ('epoch');
