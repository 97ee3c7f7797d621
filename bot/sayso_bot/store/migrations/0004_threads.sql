-- A thread has many cases, one after another. `turn` numbers them from 1.
-- `home` is empty for the threads in Sayso's own database. For a graph that runs elsewhere it is
-- the section's name, since two applications may use the same thread id.
alter table sayso.threads
    add column turn integer not null default 1,
    add column home text not null default '',
    drop constraint threads_pkey,
    add primary key (thread_id, home, turn);
create index threads_of_case on sayso.threads (case_id);
