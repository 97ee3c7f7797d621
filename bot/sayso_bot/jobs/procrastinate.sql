-- Run once, after Procrastinate 3.10's own schema and in the same search path.

-- Its log of job events is never read, and cost more than the jobs. Ours is sayso.audit_events.
drop trigger procrastinate_trigger_status_events_insert_v1 on procrastinate_jobs;
drop trigger procrastinate_trigger_status_events_update_v1 on procrastinate_jobs;
drop trigger procrastinate_trigger_scheduled_events_v1 on procrastinate_jobs;

-- Workers poll for jobs that are held back, so those need wake nobody.
create or replace trigger procrastinate_jobs_notify_queue_job_inserted_v1
    after insert on procrastinate_jobs for each row when (new.scheduled_at is null)
    execute procedure procrastinate_notify_queue_job_inserted_v1();

-- The table swings between empty and a burst, so its statistics always mislead, and planning each
-- fetch anew costs more than the fetch. This picks the job that Procrastinate's own fetch would,
-- with no join to get wrong: down the priority index, and one look-up by lock for each candidate.
drop index procrastinate_jobs_id_lock_idx_v1, procrastinate_jobs_queue_name_idx_v1;
create index unfinished_by_lock on procrastinate_jobs (lock)
    where lock is not null and status in ('todo', 'doing');
create or replace function procrastinate_fetch_job_v2(
    target_queue_names varchar[], p_worker_id bigint
) returns procrastinate_jobs language plpgsql
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off
set enable_sort = off as $$
declare
    chosen bigint;
    job procrastinate_jobs;
begin
    select this.id into chosen from procrastinate_jobs this
    where this.status = 'todo' and coalesce(this.scheduled_at <= now(), true)
      and coalesce(this.queue_name = any(target_queue_names), true)
      and (this.lock is null or not exists (
          select from procrastinate_jobs ahead
          where ahead.lock = this.lock and ahead.status in ('todo', 'doing')
            and (ahead.status = 'doing' or (ahead.priority, this.id) > (this.priority, ahead.id))))
    order by this.priority desc, this.id limit 1 for update skip locked;
    if found then
        update procrastinate_jobs set status = 'doing', worker_id = p_worker_id where id = chosen
        returning * into job;
    end if;
    return job;
end $$;
alter function procrastinate_finish_job_v1 set plan_cache_mode = force_generic_plan
    set enable_seqscan = off;

-- A job with a key replaces those with that key that still wait.
create function add_jobs(jobs json) returns void language plpgsql
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off as $$
declare
    job record;
begin
    for job in select * from json_to_recordset(jobs)
        as j (task text, args jsonb, queue text, key text, delay real)
    loop
        if job.key is not null then
            delete from procrastinate_jobs where id = any(array(
                select id from procrastinate_jobs
                where lock = job.key and status in ('todo', 'doing') and status::text = 'todo'
                for update skip locked));
        end if;
        continue when job.task is null;
        insert into procrastinate_jobs (queue_name, task_name, lock, args, scheduled_at)
        values (job.queue, job.task, job.key, job.args,
                case when job.delay > 0 then now() + make_interval(secs => job.delay) end);
    end loop;
end $$;
