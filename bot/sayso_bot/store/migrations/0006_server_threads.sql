-- The stopped threads on Agent Servers that Sayso has read, so that it reads each again only after
-- a change. `changed` is the server's own time of that change, which is only ever compared.
create table sayso.server_threads (
    section text not null,
    thread_id text not null,
    changed text not null,
    primary key (section, thread_id)
);
