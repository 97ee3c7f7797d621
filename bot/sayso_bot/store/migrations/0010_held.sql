-- How many of a case's questions are held until config says how to answer them.
alter table sayso.cases add column held integer not null default 0;
create index cases_held on sayso.cases (section) where held > 0;
