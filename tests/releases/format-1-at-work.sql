SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA sayso;
CREATE SCHEMA sayso_jobs;
CREATE TYPE sayso_jobs.procrastinate_job_event_type AS ENUM (
    'deferred',
    'started',
    'deferred_for_retry',
    'failed',
    'succeeded',
    'cancelled',
    'abort_requested',
    'aborted',
    'scheduled',
    'retried'
);
CREATE TYPE sayso_jobs.procrastinate_job_status AS ENUM (
    'todo',
    'doing',
    'succeeded',
    'failed',
    'cancelled',
    'aborting',
    'aborted'
);
CREATE TYPE sayso_jobs.procrastinate_job_to_defer_v1 AS (
	queue_name character varying,
	task_name character varying,
	priority integer,
	lock text,
	queueing_lock text,
	args jsonb,
	scheduled_at timestamp with time zone
);
CREATE FUNCTION sayso.lock_case(wanted text, for_run boolean) RETURNS TABLE(body text, revision integer, open_runs integer, questions text[])
    LANGUAGE plpgsql
    AS $$
begin
    if not for_run then
        select c.body::text, c.revision, c.open_runs into body, revision, open_runs
        from sayso.cases c where c.id = wanted for no key update;
    elsif pg_try_advisory_lock(hashtextextended('sayso:' || wanted, 0)) then
        update sayso.cases c set open_runs = c.open_runs + 1
        where c.id = wanted and (c.status = 'running' or c.stopping)
        returning c.body::text, c.revision, c.open_runs - 1 into body, revision, open_runs;
        if not found then
            perform pg_advisory_unlock_all();
        end if;
    else
        return next;
    end if;
    if body is not null then
        questions := array(
            select q.body::text from sayso.questions q where q.case_id = wanted order by q.number);
        return next;
    end if;
end $$;
CREATE FUNCTION sayso.refuse() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
    raise exception '%', tg_argv[0];
end $$;
CREATE FUNCTION sayso.save_case(c jsonb, is_new boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
    this text := c->>'id';
    people text[] := array(select jsonb_array_elements_text(c->'audience'));
    chain sayso.audit_lanes;
    event jsonb;
    event_id bigint;
begin
    if is_new then
        insert into sayso.cases (id, folded, graph, section, requester, status, revision, events,
                                 due_at, audience, body)
        values (this, c->>'folded', c->>'graph', c->>'section', c->>'requester', c->>'status', 1,
                (c->>'events')::integer, (c->>'due_at')::timestamptz, people, (c->>'body')::json);
    else
        update sayso.cases set
            status = c->>'status', revision = revision + 1, events = (c->>'events')::integer,
            due_at = (c->>'due_at')::timestamptz, audience = people,
            stopping = (c->>'stopping')::boolean, open_runs = (c->>'open_runs')::integer,
            waiting_since = (c->>'waiting_since')::timestamptz,
            body = (c->>'body')::json, state = coalesce((c->>'state')::json, state)
        where id = this and revision = (c->>'revision')::integer;
        if not found then
            raise serialization_failure using message = 'the case has changed since it was read';
        end if;
    end if;
    if c->>'new_thread' is not null then
        insert into sayso.threads values (c->>'new_thread', this);
    end if;
    if c->'questions' <> '[]' then
        insert into sayso.questions
        select this, q.number, q.status, q.action, q.asked_at, q.decided_at, q.body::json
        from jsonb_to_recordset(c->'questions') q (number integer, status text, action text,
            asked_at timestamptz, decided_at timestamptz, body text)
        on conflict (case_id, number) do update set status = excluded.status,
            action = excluded.action, decided_at = excluded.decided_at, body = excluded.body;
    end if;
    if c->'new_events' = '[]' then
        return;
    end if;
    select * into chain from sayso.audit_lanes order by lane limit 1 for update skip locked;
    if not found then
        select * into chain from sayso.audit_lanes where lane = 1 for update;
    end if;
    -- Taken before an id is drawn, so that `sayso audit verify` can wait for every id in flight.
    perform pg_advisory_xact_lock_shared(1935767923, 2);
    for event in select jsonb_array_elements(c->'new_events') loop
        event_id := nextval('sayso.audit_events_id_seq');
        chain.length := chain.length + 1;
        chain.hash := encode(sha256(convert_to(concat_ws(E'\n',
            chain.hash, event_id, chain.lane, chain.length, this, event->>'seq', c->>'graph',
            event->>'at', event->>'kind', coalesce(event->>'actor', ''), event->>'data'
        ), 'UTF8')), 'hex');
        insert into sayso.audit_events values (
            event_id, chain.lane, chain.length, this, (event->>'seq')::integer, c->>'graph',
            (event->>'at')::timestamptz, event->>'kind', event->>'actor', (event->>'data')::json,
            chain.hash);
    end loop;
    update sayso.audit_lanes set length = chain.length, hash = chain.hash where lane = chain.lane;
end $$;
CREATE FUNCTION sayso_jobs.add_jobs(jobs json) RETURNS void
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    AS $$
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
CREATE FUNCTION sayso_jobs.procrastinate_cancel_job_v1(job_id bigint, abort boolean, delete_job boolean) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
BEGIN
    IF delete_job THEN
        DELETE FROM procrastinate_jobs
        WHERE id = job_id AND status = 'todo'
        RETURNING id INTO _job_id;
    END IF;
    IF _job_id IS NULL THEN
        IF abort THEN
            UPDATE procrastinate_jobs
            SET abort_requested = true,
                status = CASE status
                    WHEN 'todo' THEN 'cancelled'::procrastinate_job_status ELSE status
                END
            WHERE id = job_id AND status IN ('todo', 'doing')
            RETURNING id INTO _job_id;
        ELSE
            UPDATE procrastinate_jobs
            SET status = 'cancelled'::procrastinate_job_status
            WHERE id = job_id AND status = 'todo'
            RETURNING id INTO _job_id;
        END IF;
    END IF;
    RETURN _job_id;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_defer_jobs_v1(jobs sayso_jobs.procrastinate_job_to_defer_v1[]) RETURNS bigint[]
    LANGUAGE plpgsql
    AS $$
DECLARE
    job_ids bigint[];
BEGIN
    WITH inserted_jobs AS (
        INSERT INTO procrastinate_jobs (queue_name, task_name, priority, lock, queueing_lock, args, scheduled_at)
        SELECT (job).queue_name,
               (job).task_name,
               (job).priority,
               (job).lock,
               (job).queueing_lock,
               (job).args,
               (job).scheduled_at
        FROM unnest(jobs) AS job
        RETURNING id
    )
    SELECT array_agg(id) FROM inserted_jobs INTO job_ids;
    RETURN job_ids;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_defer_periodic_job_v2(_queue_name character varying, _lock character varying, _queueing_lock character varying, _task_name character varying, _priority integer, _periodic_id character varying, _defer_timestamp bigint, _args jsonb) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
	_job_id bigint;
	_defer_id bigint;
BEGIN
    INSERT
        INTO procrastinate_periodic_defers (task_name, periodic_id, defer_timestamp)
        VALUES (_task_name, _periodic_id, _defer_timestamp)
        ON CONFLICT DO NOTHING
        RETURNING id into _defer_id;
    IF _defer_id IS NULL THEN
        RETURN NULL;
    END IF;
    UPDATE procrastinate_periodic_defers
        SET job_id = (
            SELECT COALESCE((
                SELECT unnest(procrastinate_defer_jobs_v1(
                    ARRAY[
                        ROW(
                            _queue_name,
                            _task_name,
                            _priority,
                            _lock,
                            _queueing_lock,
                            _args,
                            NULL::timestamptz
                        )
                    ]::procrastinate_job_to_defer_v1[]
                ))
            ), NULL)
        )
        WHERE id = _defer_id
        RETURNING job_id INTO _job_id;
    DELETE
        FROM procrastinate_periodic_defers
        USING (
            SELECT id
            FROM procrastinate_periodic_defers
            WHERE procrastinate_periodic_defers.task_name = _task_name
            AND procrastinate_periodic_defers.periodic_id = _periodic_id
            AND procrastinate_periodic_defers.defer_timestamp < _defer_timestamp
            ORDER BY id
            FOR UPDATE
        ) to_delete
        WHERE procrastinate_periodic_defers.id = to_delete.id;
    RETURN _job_id;
END;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE sayso_jobs.procrastinate_jobs (
    id bigint NOT NULL,
    queue_name character varying(128) NOT NULL,
    task_name character varying(128) NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    lock text,
    queueing_lock text,
    args jsonb DEFAULT '{}'::jsonb NOT NULL,
    status sayso_jobs.procrastinate_job_status DEFAULT 'todo'::sayso_jobs.procrastinate_job_status NOT NULL,
    scheduled_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    abort_requested boolean DEFAULT false NOT NULL,
    worker_id bigint,
    CONSTRAINT check_not_todo_abort_requested CHECK ((NOT ((status = 'todo'::sayso_jobs.procrastinate_job_status) AND (abort_requested = true))))
);
CREATE FUNCTION sayso_jobs.procrastinate_fetch_job_v2(target_queue_names character varying[], p_worker_id bigint) RETURNS sayso_jobs.procrastinate_jobs
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    AS $$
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
CREATE FUNCTION sayso_jobs.procrastinate_finish_job_v1(job_id bigint, end_status sayso_jobs.procrastinate_job_status, delete_job boolean) RETURNS void
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
    _job_id bigint;
BEGIN
    IF end_status NOT IN ('succeeded', 'failed', 'aborted') THEN
        RAISE 'End status should be either "succeeded", "failed" or "aborted" (job id: %)', job_id;
    END IF;
    IF delete_job THEN
        DELETE FROM procrastinate_jobs
        WHERE id = job_id AND status IN ('todo', 'doing')
        RETURNING id INTO _job_id;
    ELSE
        UPDATE procrastinate_jobs
        SET status = end_status,
            abort_requested = false,
            attempts = CASE status
                WHEN 'doing' THEN attempts + 1 ELSE attempts
            END
        WHERE id = job_id AND status IN ('todo', 'doing')
        RETURNING id INTO _job_id;
    END IF;
    IF _job_id IS NULL THEN
        RAISE 'Job was not found or not in "doing" or "todo" status (job id: %)', job_id;
    END IF;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_notify_queue_abort_job_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    payload TEXT;
BEGIN
    SELECT json_build_object('type', 'abort_job_requested', 'job_id', NEW.id)::text INTO payload;
	PERFORM pg_notify('procrastinate_queue_v1#' || NEW.queue_name, payload);
	PERFORM pg_notify('procrastinate_any_queue_v1', payload);
	RETURN NEW;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_notify_queue_job_inserted_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    payload TEXT;
BEGIN
    SELECT json_build_object('type', 'job_inserted', 'job_id', NEW.id)::text INTO payload;
	PERFORM pg_notify('procrastinate_queue_v1#' || NEW.queue_name, payload);
	PERFORM pg_notify('procrastinate_any_queue_v1', payload);
	RETURN NEW;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_prune_stalled_workers_v1(seconds_since_heartbeat double precision) RETURNS TABLE(worker_id bigint)
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN QUERY
    DELETE FROM procrastinate_workers
    WHERE last_heartbeat < NOW() - (seconds_since_heartbeat || 'SECOND')::INTERVAL
    RETURNING procrastinate_workers.id;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_register_worker_v1() RETURNS TABLE(worker_id bigint)
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN QUERY
    INSERT INTO procrastinate_workers DEFAULT VALUES
    RETURNING procrastinate_workers.id;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_retry_job_v1(job_id bigint, retry_at timestamp with time zone, new_priority integer, new_queue_name character varying, new_lock character varying) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
    _abort_requested boolean;
BEGIN
    SELECT abort_requested FROM procrastinate_jobs
    WHERE id = job_id AND status = 'doing'
    FOR UPDATE
    INTO _abort_requested;
    IF _abort_requested THEN
        UPDATE procrastinate_jobs
        SET status = 'failed'::procrastinate_job_status
        WHERE id = job_id AND status = 'doing'
        RETURNING id INTO _job_id;
    ELSE
        UPDATE procrastinate_jobs
        SET status = 'todo'::procrastinate_job_status,
            attempts = attempts + 1,
            scheduled_at = retry_at,
            priority = COALESCE(new_priority, priority),
            queue_name = COALESCE(new_queue_name, queue_name),
            lock = COALESCE(new_lock, lock)
        WHERE id = job_id AND status = 'doing'
        RETURNING id INTO _job_id;
    END IF;
    IF _job_id IS NULL THEN
        RAISE 'Job was not found or not in "doing" status (job id: %)', job_id;
    END IF;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_retry_job_v2(job_id bigint, retry_at timestamp with time zone, new_priority integer, new_queue_name character varying, new_lock character varying) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
    _abort_requested boolean;
    _current_status procrastinate_job_status;
BEGIN
    SELECT status, abort_requested FROM procrastinate_jobs
    WHERE id = job_id AND status IN ('doing', 'failed')
    FOR UPDATE
    INTO _current_status, _abort_requested;
    IF _current_status = 'doing' AND _abort_requested THEN
        UPDATE procrastinate_jobs
        SET status = 'failed'::procrastinate_job_status
        WHERE id = job_id AND status = 'doing'
        RETURNING id INTO _job_id;
    ELSE
        UPDATE procrastinate_jobs
        SET status = 'todo'::procrastinate_job_status,
            attempts = attempts + 1,
            scheduled_at = retry_at,
            priority = COALESCE(new_priority, priority),
            queue_name = COALESCE(new_queue_name, queue_name),
            lock = COALESCE(new_lock, lock)
        WHERE id = job_id AND status IN ('doing', 'failed')
        RETURNING id INTO _job_id;
    END IF;
    IF _job_id IS NULL THEN
        RAISE 'Job was not found or has an invalid status to retry (job id: %)', job_id;
    END IF;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_trigger_abort_requested_events_procedure_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO procrastinate_events(job_id, type)
        VALUES (NEW.id, 'abort_requested'::procrastinate_job_event_type);
    RETURN NEW;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_trigger_function_scheduled_events_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO procrastinate_events(job_id, type, at)
        VALUES (NEW.id, 'scheduled'::procrastinate_job_event_type, NEW.scheduled_at);
	RETURN NEW;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_trigger_function_status_events_insert_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO procrastinate_events(job_id, type)
        VALUES (NEW.id, 'deferred'::procrastinate_job_event_type);
	RETURN NEW;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_trigger_function_status_events_update_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    WITH t AS (
        SELECT CASE
            WHEN OLD.status = 'todo'::procrastinate_job_status
                AND NEW.status = 'doing'::procrastinate_job_status
                THEN 'started'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'todo'::procrastinate_job_status
                THEN 'deferred_for_retry'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'failed'::procrastinate_job_status
                THEN 'failed'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'succeeded'::procrastinate_job_status
                THEN 'succeeded'::procrastinate_job_event_type
            WHEN OLD.status = 'todo'::procrastinate_job_status
                AND (
                    NEW.status = 'cancelled'::procrastinate_job_status
                    OR NEW.status = 'failed'::procrastinate_job_status
                    OR NEW.status = 'succeeded'::procrastinate_job_status
                )
                THEN 'cancelled'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'aborted'::procrastinate_job_status
                THEN 'aborted'::procrastinate_job_event_type
            WHEN OLD.status = 'failed'::procrastinate_job_status
                AND NEW.status = 'todo'::procrastinate_job_status
                THEN 'retried'::procrastinate_job_event_type
            ELSE NULL
        END as event_type
    )
    INSERT INTO procrastinate_events(job_id, type)
        SELECT NEW.id, t.event_type
        FROM t
        WHERE t.event_type IS NOT NULL;
	RETURN NEW;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_unlink_periodic_defers_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE procrastinate_periodic_defers
    SET job_id = NULL
    WHERE job_id = OLD.id;
    RETURN OLD;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_unregister_worker_v1(worker_id bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    DELETE FROM procrastinate_workers
    WHERE id = worker_id;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_update_heartbeat_v1(worker_id bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE procrastinate_workers
    SET last_heartbeat = NOW()
    WHERE id = worker_id;
END;
$$;
CREATE TABLE public.checkpoint_blobs (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    channel text NOT NULL,
    version text NOT NULL,
    type text NOT NULL,
    blob bytea
);
CREATE TABLE public.checkpoint_migrations (
    v integer NOT NULL
);
CREATE TABLE public.checkpoint_writes (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    checkpoint_id text NOT NULL,
    task_id text NOT NULL,
    idx integer NOT NULL,
    channel text NOT NULL,
    type text,
    blob bytea NOT NULL,
    task_path text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.checkpoints (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    checkpoint_id text NOT NULL,
    parent_checkpoint_id text,
    type text,
    checkpoint jsonb NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL
);
CREATE TABLE public.store (
    prefix text NOT NULL,
    key text NOT NULL,
    value jsonb NOT NULL,
    created_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP,
    expires_at timestamp with time zone,
    ttl_minutes integer
);
CREATE TABLE public.store_migrations (
    v integer NOT NULL
);
CREATE TABLE sayso.audit_events (
    id bigint NOT NULL,
    lane integer NOT NULL,
    "position" bigint NOT NULL,
    case_id text NOT NULL,
    seq integer NOT NULL,
    graph text NOT NULL,
    at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    actor text,
    data json NOT NULL,
    hash text NOT NULL
);
ALTER TABLE sayso.audit_events ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME sayso.audit_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE sayso.audit_lanes (
    lane integer NOT NULL,
    length bigint NOT NULL,
    hash text NOT NULL
);
CREATE TABLE sayso.cards (
    case_id text NOT NULL,
    slot text NOT NULL,
    recipient text NOT NULL,
    channel text,
    ts text,
    drawn text,
    trouble text
);
CREATE TABLE sayso.cases (
    id text NOT NULL,
    ordinal bigint NOT NULL,
    folded text NOT NULL COLLATE pg_catalog."C",
    graph text NOT NULL,
    section text NOT NULL,
    requester text,
    status text NOT NULL,
    stopping boolean DEFAULT false NOT NULL,
    open_runs integer DEFAULT 0 NOT NULL,
    revision integer NOT NULL,
    events integer NOT NULL,
    due_at timestamp with time zone,
    waiting_since timestamp with time zone,
    audience text[] NOT NULL,
    body json NOT NULL,
    state json,
    CONSTRAINT cases_status_check CHECK ((status = ANY (ARRAY['running'::text, 'waiting'::text, 'done'::text, 'failed'::text, 'cancelled'::text]))),
    CONSTRAINT no_case_is_lost CHECK (((status = ANY (ARRAY['done'::text, 'cancelled'::text])) = (due_at IS NULL)))
);
ALTER TABLE sayso.cases ALTER COLUMN ordinal ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME sayso.cases_ordinal_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE sayso.digests (
    recipient text NOT NULL,
    quiet_until timestamp with time zone NOT NULL
);
CREATE TABLE sayso.migrations (
    name text NOT NULL,
    at timestamp with time zone DEFAULT now()
);
CREATE TABLE sayso.nudges (
    recipient text NOT NULL,
    case_id text NOT NULL,
    number integer NOT NULL,
    since timestamp with time zone NOT NULL,
    escalation boolean NOT NULL
);
CREATE TABLE sayso.questions (
    case_id text NOT NULL,
    number integer NOT NULL,
    status text NOT NULL,
    action text,
    asked_at timestamp with time zone NOT NULL,
    decided_at timestamp with time zone,
    body json NOT NULL,
    CONSTRAINT questions_action_check CHECK ((action = ANY (ARRAY['approve'::text, 'edit'::text, 'reject'::text, 'reply'::text]))),
    CONSTRAINT questions_check CHECK (((status = 'withdrawn'::text) OR ((status = 'decided'::text) = (action IS NOT NULL)))),
    CONSTRAINT questions_status_check CHECK ((status = ANY (ARRAY['open'::text, 'decided'::text, 'withdrawn'::text])))
);
CREATE TABLE sayso.sections (
    name text NOT NULL,
    config json NOT NULL,
    sandbox boolean NOT NULL
);
CREATE TABLE sayso.slack_pauses (
    scope text NOT NULL,
    until timestamp with time zone NOT NULL,
    queued_until timestamp with time zone NOT NULL
);
CREATE TABLE sayso.snoozes (
    person text NOT NULL,
    until timestamp with time zone NOT NULL
);
CREATE TABLE sayso.threads (
    thread_id text NOT NULL,
    case_id text NOT NULL
);
CREATE TABLE sayso_jobs.procrastinate_events (
    id bigint NOT NULL,
    job_id bigint NOT NULL,
    type sayso_jobs.procrastinate_job_event_type,
    at timestamp with time zone DEFAULT now()
);
CREATE SEQUENCE sayso_jobs.procrastinate_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE sayso_jobs.procrastinate_events_id_seq OWNED BY sayso_jobs.procrastinate_events.id;
CREATE SEQUENCE sayso_jobs.procrastinate_jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE sayso_jobs.procrastinate_jobs_id_seq OWNED BY sayso_jobs.procrastinate_jobs.id;
CREATE TABLE sayso_jobs.procrastinate_periodic_defers (
    id bigint NOT NULL,
    task_name character varying(128) NOT NULL,
    defer_timestamp bigint,
    job_id bigint,
    periodic_id character varying(128) DEFAULT ''::character varying NOT NULL
);
CREATE SEQUENCE sayso_jobs.procrastinate_periodic_defers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE sayso_jobs.procrastinate_periodic_defers_id_seq OWNED BY sayso_jobs.procrastinate_periodic_defers.id;
CREATE TABLE sayso_jobs.procrastinate_workers (
    id bigint NOT NULL,
    last_heartbeat timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE sayso_jobs.procrastinate_workers ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME sayso_jobs.procrastinate_workers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE ONLY sayso_jobs.procrastinate_events ALTER COLUMN id SET DEFAULT nextval('sayso_jobs.procrastinate_events_id_seq'::regclass);
ALTER TABLE ONLY sayso_jobs.procrastinate_jobs ALTER COLUMN id SET DEFAULT nextval('sayso_jobs.procrastinate_jobs_id_seq'::regclass);
ALTER TABLE ONLY sayso_jobs.procrastinate_periodic_defers ALTER COLUMN id SET DEFAULT nextval('sayso_jobs.procrastinate_periodic_defers_id_seq'::regclass);
INSERT INTO public.checkpoint_blobs VALUES ('R-untold:1', '', '__start__', '00000000000000000000000000000001.0.8670353333859272', 'msgpack', '\x82a56f72646572a53838323133a6616d6f756e74c7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-untold:1', '', 'amount', '00000000000000000000000000000002.0.19301571591536992', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-untold:1', '', 'amount', '00000000000000000000000000000003.0.4591451526138226', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-untold:1', '', 'requested', '00000000000000000000000000000003.0.4591451526138226', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('S-answered:1', '', '__start__', '00000000000000000000000000000001.0.8181409831741988', 'msgpack', '\x81a57374616c6ca56166746572');
INSERT INTO public.checkpoint_blobs VALUES ('R-untold:1', '', 'approved', '00000000000000000000000000000004.0.4184991077758219', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-untold:1', '', 'paid', '00000000000000000000000000000005.0.5289840999218098', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-no-card:1', '', '__start__', '00000000000000000000000000000001.0.06701053928815404', 'msgpack', '\x82a56f72646572a53838323133a6616d6f756e74c7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-no-card:1', '', 'amount', '00000000000000000000000000000002.0.19885215609603069', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-no-card:1', '', 'amount', '00000000000000000000000000000003.0.8928107590394256', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-no-card:1', '', 'requested', '00000000000000000000000000000003.0.8928107590394256', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('S-starting:1', '', '__start__', '00000000000000000000000000000001.0.10306756844786225', 'msgpack', '\x81a57374616c6ca66265666f7265');
INSERT INTO public.checkpoint_blobs VALUES ('S-cancelled:1', '', '__start__', '00000000000000000000000000000001.0.9459137790483643', 'msgpack', '\x81a57374616c6ca66265666f7265');
INSERT INTO public.checkpoint_migrations VALUES (0);
INSERT INTO public.checkpoint_migrations VALUES (1);
INSERT INTO public.checkpoint_migrations VALUES (2);
INSERT INTO public.checkpoint_migrations VALUES (3);
INSERT INTO public.checkpoint_migrations VALUES (4);
INSERT INTO public.checkpoint_migrations VALUES (5);
INSERT INTO public.checkpoint_migrations VALUES (6);
INSERT INTO public.checkpoint_migrations VALUES (7);
INSERT INTO public.checkpoint_migrations VALUES (8);
INSERT INTO public.checkpoint_migrations VALUES (9);
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-756e-62c9-bfff-29aa4bb2538d', '40c67dcf-be35-48d8-e2ca-968251b03441', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-756e-62c9-bfff-29aa4bb2538d', '40c67dcf-be35-48d8-e2ca-968251b03441', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-756e-62c9-bfff-29aa4bb2538d', '40c67dcf-be35-48d8-e2ca-968251b03441', 2, 'branch:to:assess', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-756f-675b-8000-75e4de15b682', '4529a51e-d2bd-5fcc-e65c-f490581c97b2', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-756f-675b-8000-75e4de15b682', '4529a51e-d2bd-5fcc-e65c-f490581c97b2', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-756f-675b-8000-75e4de15b682', '4529a51e-d2bd-5fcc-e65c-f490581c97b2', 2, 'currency', 'msgpack', '\xa34b5257', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-756f-675b-8000-75e4de15b682', '4529a51e-d2bd-5fcc-e65c-f490581c97b2', 3, 'customer', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-756f-675b-8000-75e4de15b682', '4529a51e-d2bd-5fcc-e65c-f490581c97b2', 4, 'reason', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-756f-675b-8000-75e4de15b682', '4529a51e-d2bd-5fcc-e65c-f490581c97b2', 5, 'requested', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-756f-675b-8000-75e4de15b682', '4529a51e-d2bd-5fcc-e65c-f490581c97b2', 6, 'branch:to:approve', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-759b-6d9f-8001-bfdfc5081fb6', 'c37eea0e-ff2c-2db8-35d1-53341ef40e91', -3, '__interrupt__', 'msgpack', '\x91c801700293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756587a5736179736fa561736b2f31a57469746c65b2526566756e64206f72646572203838323133a66669656c647383a56f72646572a53838323133a6616d6f756e74ce0007a120a863757272656e6379a34b5257a86564697461626c6581a6616d6f756e7481a5616e794f669283b06578636c75736976654d6178696d756dcb430c6bf526340000b06578636c75736976654d696e696d756dcb0000000000000000a474797065a66e756d62657281a474797065a6737472696e67a57265706c79c2ab66696e6765727072696e74d94061623365353534313635636263386165623764313733373563303733653337613235333330663537383964356435336537646164363665366334383835623162a770726f626c656dc0a26964d9206266303266376234323261373432646238336634306536323862313735396266af726573706f6e73655f736368656d61c0', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('S-answered:1', '', '1f201b6a-7672-6ed9-bfff-467b675ba109', 'dfa406c0-6b9d-4c31-87cb-5f119ebb70a5', 0, 'stall', 'msgpack', '\xa56166746572', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('S-answered:1', '', '1f201b6a-7672-6ed9-bfff-467b675ba109', 'dfa406c0-6b9d-4c31-87cb-5f119ebb70a5', 1, 'branch:to:confirm_slowly', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('S-answered:1', '', '1f201b6a-7674-64db-8000-6ea36d73ba33', '50120931-ac0d-01c1-304c-9952417f29b6', -3, '__interrupt__', 'msgpack', '\x91c7610293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c7565a853656e642069743fa26964d9203963616362303531303661636466376431666532626165343561393434623765af726573706f6e73655f736368656d61c0', '~__pregel_pull, confirm_slowly');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-759b-6d9f-8001-bfdfc5081fb6', 'c37eea0e-ff2c-2db8-35d1-53341ef40e91', -4, '__resume__', 'msgpack', '\x9185ab66696e6765727072696e74d94061623365353534313635636263386165623764313733373563303733653337613235333330663537383964356435336537646164363665366334383835623162a6616374696f6ea7617070726f7665a676616c75657380a6726561736f6ec0a377686f91a55530414e41', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-759b-6d9f-8001-bfdfc5081fb6', 'c37eea0e-ff2c-2db8-35d1-53341ef40e91', 1, 'approved', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-759b-6d9f-8001-bfdfc5081fb6', 'c37eea0e-ff2c-2db8-35d1-53341ef40e91', 2, 'outcome', 'msgpack', '\xa8617070726f766564', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-759b-6d9f-8001-bfdfc5081fb6', 'c37eea0e-ff2c-2db8-35d1-53341ef40e91', 3, 'branch:to:settle', 'null', '\x', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-779c-67c4-8002-8391e9da4307', '7bf76263-6a82-5b43-2b38-8eca38cefa37', 0, 'paid', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, settle');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201b6a-779c-67c4-8002-8391e9da4307', '7bf76263-6a82-5b43-2b38-8eca38cefa37', 1, 'outcome', 'msgpack', '\xa8617070726f766564', '~__pregel_pull, settle');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201b6a-78fe-6b6d-bfff-89ea070cb176', '447b5748-14fe-ef97-56ac-979a49a72f51', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201b6a-78fe-6b6d-bfff-89ea070cb176', '447b5748-14fe-ef97-56ac-979a49a72f51', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201b6a-78fe-6b6d-bfff-89ea070cb176', '447b5748-14fe-ef97-56ac-979a49a72f51', 2, 'branch:to:assess', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201b6a-78ff-6f0f-8000-4c3f159d12db', 'd136f098-9b89-c44f-33ce-6e361e7bf753', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201b6a-78ff-6f0f-8000-4c3f159d12db', 'd136f098-9b89-c44f-33ce-6e361e7bf753', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201b6a-78ff-6f0f-8000-4c3f159d12db', 'd136f098-9b89-c44f-33ce-6e361e7bf753', 2, 'currency', 'msgpack', '\xa34b5257', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201b6a-78ff-6f0f-8000-4c3f159d12db', 'd136f098-9b89-c44f-33ce-6e361e7bf753', 3, 'customer', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201b6a-78ff-6f0f-8000-4c3f159d12db', 'd136f098-9b89-c44f-33ce-6e361e7bf753', 4, 'reason', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201b6a-78ff-6f0f-8000-4c3f159d12db', 'd136f098-9b89-c44f-33ce-6e361e7bf753', 5, 'requested', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201b6a-78ff-6f0f-8000-4c3f159d12db', 'd136f098-9b89-c44f-33ce-6e361e7bf753', 6, 'branch:to:approve', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201b6a-793a-67fd-8001-113259ad4c1f', '5d11feb1-f26c-f772-0f7b-24f2c0e59ef5', -3, '__interrupt__', 'msgpack', '\x91c801700293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756587a5736179736fa561736b2f31a57469746c65b2526566756e64206f72646572203838323133a66669656c647383a56f72646572a53838323133a6616d6f756e74ce0007a120a863757272656e6379a34b5257a86564697461626c6581a6616d6f756e7481a5616e794f669283b06578636c75736976654d6178696d756dcb430c6bf526340000b06578636c75736976654d696e696d756dcb0000000000000000a474797065a66e756d62657281a474797065a6737472696e67a57265706c79c2ab66696e6765727072696e74d94061623365353534313635636263386165623764313733373563303733653337613235333330663537383964356435336537646164363665366334383835623162a770726f626c656dc0a26964d9203533343631356361636465366430383361326230613764656334613639623164af726573706f6e73655f736368656d61c0', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('S-starting:1', '', '1f201b6a-79ce-6b20-bfff-3ff1a6c42fa6', '408d1119-064e-8a0f-f55f-ac5596a37d44', 0, 'stall', 'msgpack', '\xa66265666f7265', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('S-starting:1', '', '1f201b6a-79ce-6b20-bfff-3ff1a6c42fa6', '408d1119-064e-8a0f-f55f-ac5596a37d44', 1, 'branch:to:confirm_slowly', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('S-cancelled:1', '', '1f201b6a-7ac6-6e81-bfff-2a9eb45072cb', 'f4747970-8ede-d128-d9d6-73160d330c11', 0, 'stall', 'msgpack', '\xa66265666f7265', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('S-cancelled:1', '', '1f201b6a-7ac6-6e81-bfff-2a9eb45072cb', 'f4747970-8ede-d128-d9d6-73160d330c11', 1, 'branch:to:confirm_slowly', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoints VALUES ('R-untold:1', '', '1f201b6a-756e-62c9-bfff-29aa4bb2538d', NULL, NULL, '{"v": 4, "id": "1f201b6a-756e-62c9-bfff-29aa4bb2538d", "ts": "2026-12-27T05:30:40.507146+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.8670353333859272"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('R-untold:1', '', '1f201b6a-756f-675b-8000-75e4de15b682', '1f201b6a-756e-62c9-bfff-29aa4bb2538d', NULL, '{"v": 4, "id": "1f201b6a-756f-675b-8000-75e4de15b682", "ts": "2026-12-27T05:30:40.507672+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.8670353333859272"}}, "channel_values": {"order": "88213", "branch:to:assess": null}, "channel_versions": {"order": "00000000000000000000000000000002.0.19301571591536992", "amount": "00000000000000000000000000000002.0.19301571591536992", "__start__": "00000000000000000000000000000002.0.19301571591536992", "branch:to:assess": "00000000000000000000000000000002.0.19301571591536992"}, "updated_channels": ["amount", "branch:to:assess", "order"]}', '{"step": 0, "source": "loop", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('R-untold:1', '', '1f201b6a-759b-6d9f-8001-bfdfc5081fb6', '1f201b6a-756f-675b-8000-75e4de15b682', NULL, '{"v": 4, "id": "1f201b6a-759b-6d9f-8001-bfdfc5081fb6", "ts": "2026-12-27T05:30:40.525840+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.19301571591536992"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.8670353333859272"}}, "channel_values": {"order": "88213", "reason": null, "currency": "KRW", "customer": null, "branch:to:approve": null}, "channel_versions": {"order": "00000000000000000000000000000003.0.4591451526138226", "amount": "00000000000000000000000000000003.0.4591451526138226", "reason": "00000000000000000000000000000003.0.4591451526138226", "currency": "00000000000000000000000000000003.0.4591451526138226", "customer": "00000000000000000000000000000003.0.4591451526138226", "__start__": "00000000000000000000000000000002.0.19301571591536992", "requested": "00000000000000000000000000000003.0.4591451526138226", "branch:to:assess": "00000000000000000000000000000003.0.4591451526138226", "branch:to:approve": "00000000000000000000000000000003.0.4591451526138226"}, "updated_channels": ["amount", "branch:to:approve", "currency", "customer", "order", "reason", "requested"]}', '{"step": 1, "source": "loop", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('S-answered:1', '', '1f201b6a-7672-6ed9-bfff-467b675ba109', NULL, NULL, '{"v": 4, "id": "1f201b6a-7672-6ed9-bfff-467b675ba109", "ts": "2026-12-27T05:30:40.613952+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.8181409831741988"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('S-answered:1', '', '1f201b6a-7674-64db-8000-6ea36d73ba33', '1f201b6a-7672-6ed9-bfff-467b675ba109', NULL, '{"v": 4, "id": "1f201b6a-7674-64db-8000-6ea36d73ba33", "ts": "2026-12-27T05:30:40.614513+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.8181409831741988"}}, "channel_values": {"stall": "after", "branch:to:confirm_slowly": null}, "channel_versions": {"stall": "00000000000000000000000000000002.0.3114619394938143", "__start__": "00000000000000000000000000000002.0.3114619394938143", "branch:to:confirm_slowly": "00000000000000000000000000000002.0.3114619394938143"}, "updated_channels": ["branch:to:confirm_slowly", "stall"]}', '{"step": 0, "source": "loop", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('R-untold:1', '', '1f201b6a-779c-67c4-8002-8391e9da4307', '1f201b6a-759b-6d9f-8001-bfdfc5081fb6', NULL, '{"v": 4, "id": "1f201b6a-779c-67c4-8002-8391e9da4307", "ts": "2026-12-27T05:30:40.735816+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.19301571591536992"}, "approve": {"branch:to:approve": "00000000000000000000000000000003.0.4591451526138226"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.8670353333859272"}, "__interrupt__": {"order": "00000000000000000000000000000003.0.4591451526138226", "amount": "00000000000000000000000000000003.0.4591451526138226", "reason": "00000000000000000000000000000003.0.4591451526138226", "currency": "00000000000000000000000000000003.0.4591451526138226", "customer": "00000000000000000000000000000003.0.4591451526138226", "__start__": "00000000000000000000000000000002.0.19301571591536992", "requested": "00000000000000000000000000000003.0.4591451526138226", "branch:to:assess": "00000000000000000000000000000003.0.4591451526138226", "branch:to:approve": "00000000000000000000000000000003.0.4591451526138226"}}, "channel_values": {"order": "88213", "reason": null, "outcome": "approved", "currency": "KRW", "customer": null, "branch:to:settle": null}, "channel_versions": {"order": "00000000000000000000000000000003.0.4591451526138226", "amount": "00000000000000000000000000000003.0.4591451526138226", "reason": "00000000000000000000000000000003.0.4591451526138226", "outcome": "00000000000000000000000000000004.0.4184991077758219", "approved": "00000000000000000000000000000004.0.4184991077758219", "currency": "00000000000000000000000000000003.0.4591451526138226", "customer": "00000000000000000000000000000003.0.4591451526138226", "__start__": "00000000000000000000000000000002.0.19301571591536992", "requested": "00000000000000000000000000000003.0.4591451526138226", "branch:to:assess": "00000000000000000000000000000003.0.4591451526138226", "branch:to:settle": "00000000000000000000000000000004.0.4184991077758219", "branch:to:approve": "00000000000000000000000000000004.0.4184991077758219"}, "updated_channels": ["approved", "branch:to:settle", "outcome"]}', '{"step": 2, "source": "loop", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('R-untold:1', '', '1f201b6a-77c7-6d39-8003-4956f10f88d6', '1f201b6a-779c-67c4-8002-8391e9da4307', NULL, '{"v": 4, "id": "1f201b6a-77c7-6d39-8003-4956f10f88d6", "ts": "2026-12-27T05:30:40.753566+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.19301571591536992"}, "settle": {"branch:to:settle": "00000000000000000000000000000004.0.4184991077758219"}, "approve": {"branch:to:approve": "00000000000000000000000000000003.0.4591451526138226"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.8670353333859272"}, "__interrupt__": {"order": "00000000000000000000000000000003.0.4591451526138226", "amount": "00000000000000000000000000000003.0.4591451526138226", "reason": "00000000000000000000000000000003.0.4591451526138226", "currency": "00000000000000000000000000000003.0.4591451526138226", "customer": "00000000000000000000000000000003.0.4591451526138226", "__start__": "00000000000000000000000000000002.0.19301571591536992", "requested": "00000000000000000000000000000003.0.4591451526138226", "branch:to:assess": "00000000000000000000000000000003.0.4591451526138226", "branch:to:approve": "00000000000000000000000000000003.0.4591451526138226"}}, "channel_values": {"order": "88213", "reason": null, "outcome": "approved", "currency": "KRW", "customer": null}, "channel_versions": {"paid": "00000000000000000000000000000005.0.5289840999218098", "order": "00000000000000000000000000000003.0.4591451526138226", "amount": "00000000000000000000000000000003.0.4591451526138226", "reason": "00000000000000000000000000000003.0.4591451526138226", "outcome": "00000000000000000000000000000005.0.5289840999218098", "approved": "00000000000000000000000000000004.0.4184991077758219", "currency": "00000000000000000000000000000003.0.4591451526138226", "customer": "00000000000000000000000000000003.0.4591451526138226", "__start__": "00000000000000000000000000000002.0.19301571591536992", "requested": "00000000000000000000000000000003.0.4591451526138226", "branch:to:assess": "00000000000000000000000000000003.0.4591451526138226", "branch:to:settle": "00000000000000000000000000000005.0.5289840999218098", "branch:to:approve": "00000000000000000000000000000004.0.4184991077758219"}, "updated_channels": ["outcome", "paid"]}', '{"step": 3, "source": "loop", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('R-no-card:1', '', '1f201b6a-78fe-6b6d-bfff-89ea070cb176', NULL, NULL, '{"v": 4, "id": "1f201b6a-78fe-6b6d-bfff-89ea070cb176", "ts": "2026-12-27T05:30:40.880923+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.06701053928815404"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('R-no-card:1', '', '1f201b6a-78ff-6f0f-8000-4c3f159d12db', '1f201b6a-78fe-6b6d-bfff-89ea070cb176', NULL, '{"v": 4, "id": "1f201b6a-78ff-6f0f-8000-4c3f159d12db", "ts": "2026-12-27T05:30:40.881425+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.06701053928815404"}}, "channel_values": {"order": "88213", "branch:to:assess": null}, "channel_versions": {"order": "00000000000000000000000000000002.0.19885215609603069", "amount": "00000000000000000000000000000002.0.19885215609603069", "__start__": "00000000000000000000000000000002.0.19885215609603069", "branch:to:assess": "00000000000000000000000000000002.0.19885215609603069"}, "updated_channels": ["amount", "branch:to:assess", "order"]}', '{"step": 0, "source": "loop", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('R-no-card:1', '', '1f201b6a-793a-67fd-8001-113259ad4c1f', '1f201b6a-78ff-6f0f-8000-4c3f159d12db', NULL, '{"v": 4, "id": "1f201b6a-793a-67fd-8001-113259ad4c1f", "ts": "2026-12-27T05:30:40.905396+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.19885215609603069"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.06701053928815404"}}, "channel_values": {"order": "88213", "reason": null, "currency": "KRW", "customer": null, "branch:to:approve": null}, "channel_versions": {"order": "00000000000000000000000000000003.0.8928107590394256", "amount": "00000000000000000000000000000003.0.8928107590394256", "reason": "00000000000000000000000000000003.0.8928107590394256", "currency": "00000000000000000000000000000003.0.8928107590394256", "customer": "00000000000000000000000000000003.0.8928107590394256", "__start__": "00000000000000000000000000000002.0.19885215609603069", "requested": "00000000000000000000000000000003.0.8928107590394256", "branch:to:assess": "00000000000000000000000000000003.0.8928107590394256", "branch:to:approve": "00000000000000000000000000000003.0.8928107590394256"}, "updated_channels": ["amount", "branch:to:approve", "currency", "customer", "order", "reason", "requested"]}', '{"step": 1, "source": "loop", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('S-starting:1', '', '1f201b6a-79ce-6b20-bfff-3ff1a6c42fa6', NULL, NULL, '{"v": 4, "id": "1f201b6a-79ce-6b20-bfff-3ff1a6c42fa6", "ts": "2026-12-27T05:30:40.966116+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.10306756844786225"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('S-starting:1', '', '1f201b6a-79cf-69b9-8000-2f2235769a45', '1f201b6a-79ce-6b20-bfff-3ff1a6c42fa6', NULL, '{"v": 4, "id": "1f201b6a-79cf-69b9-8000-2f2235769a45", "ts": "2026-12-27T05:30:40.966489+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.10306756844786225"}}, "channel_values": {"stall": "before", "branch:to:confirm_slowly": null}, "channel_versions": {"stall": "00000000000000000000000000000002.0.016572251374984193", "__start__": "00000000000000000000000000000002.0.016572251374984193", "branch:to:confirm_slowly": "00000000000000000000000000000002.0.016572251374984193"}, "updated_channels": ["branch:to:confirm_slowly", "stall"]}', '{"step": 0, "source": "loop", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('S-cancelled:1', '', '1f201b6a-7ac6-6e81-bfff-2a9eb45072cb', NULL, NULL, '{"v": 4, "id": "1f201b6a-7ac6-6e81-bfff-2a9eb45072cb", "ts": "2026-12-27T05:30:41.067783+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.9459137790483643"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('S-cancelled:1', '', '1f201b6a-7ac8-6da5-8000-26e9aac199a7', '1f201b6a-7ac6-6e81-bfff-2a9eb45072cb', NULL, '{"v": 4, "id": "1f201b6a-7ac8-6da5-8000-26e9aac199a7", "ts": "2026-12-27T05:30:41.068576+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.9459137790483643"}}, "channel_values": {"stall": "before", "branch:to:confirm_slowly": null}, "channel_versions": {"stall": "00000000000000000000000000000002.0.863386740970355", "__start__": "00000000000000000000000000000002.0.863386740970355", "branch:to:confirm_slowly": "00000000000000000000000000000002.0.863386740970355"}, "updated_channels": ["branch:to:confirm_slowly", "stall"]}', '{"step": 0, "source": "loop", "parents": {}}');
INSERT INTO public.store VALUES ('sayso.99a86862ac0e5cc43a4057e485eef433', 'once:payout', '{"name": "payout", "typed": ["msgpack", "hKZhbW91bnTHGACTp2RlY2ltYWynRGVjaW1hbKY1MDAwMDCoY3VycmVuY3mjS1JXp2RyeV9ydW7DpG5vdGXZJURyeSBydW46IFNBWVNPX1JFRlVORF9VUkwgaXMgbm90IHNldC4="], "result": "{\"amount\": 500000, \"currency\": \"KRW\", \"dry_run\": true, \"note\": \"Dry run: SAYSO_REFUND_URL is not set.\"}", "attempts": [{"at": "2026-12-27T05:30:40.749513+00:00", "number": 1}]}', '2026-12-27 05:30:40.749898+00', '2026-12-27 05:30:40.752659+00', NULL, NULL);
INSERT INTO public.store_migrations VALUES (0);
INSERT INTO public.store_migrations VALUES (1);
INSERT INTO public.store_migrations VALUES (2);
INSERT INTO public.store_migrations VALUES (3);
INSERT INTO sayso.audit_events VALUES (1, 1, 1, 'R-untold', 1, 'refund', '2026-12-27 05:30:40.454312+00', 'started', 'U0DANA', '{"epoch":1,"route":"api","thread_id":"R-untold:1","input":{"order":"88213","amount":500000},"sandbox":true}', '76822986593a0e98527288b17f1545e5d47c162e0b4fda6b014e8093d4583fcb');
INSERT INTO sayso.audit_events VALUES (2, 1, 2, 'R-untold', 2, 'refund', '2026-12-27 05:30:40.538093+00', 'asked', NULL, '{"epoch":1,"question":1,"node":"approve","title":"Refund order 88213","requested":{"order":"88213","amount":500000,"currency":"KRW"},"sandbox":true}', 'cb80af9be806e807973088c3be63dff41450055c52759865a6f28f0f4ff9b33f');
INSERT INTO sayso.audit_events VALUES (3, 1, 3, 'S-answered', 1, 'slow', '2026-12-27 05:30:40.597536+00', 'started', NULL, '{"epoch":1,"route":"api","thread_id":"S-answered:1","input":{"stall":"after"},"sandbox":true}', 'ae90c434c0a323d80c4fd3cc2175413592982f1db8dfd03ed8f3349028a91575');
INSERT INTO sayso.audit_events VALUES (4, 1, 4, 'S-answered', 2, 'slow', '2026-12-27 05:30:40.62844+00', 'asked', NULL, '{"epoch":1,"question":1,"node":"confirm_slowly","title":"Send it?","requested":{"value":"Send it?"},"sandbox":true}', 'c93c392567b8e365f87931b4b819167e5820ae2489bbecff3bbb7e99826c3c01');
INSERT INTO sayso.audit_events VALUES (5, 1, 5, 'R-untold', 3, 'refund', '2026-12-27 05:30:40.711484+00', 'voted', 'U0ANA', '{"epoch":1,"question":1,"version":1,"route":"api","action":"approve","reason":null,"values":{"order":"88213","amount":500000,"currency":"KRW"},"sandbox":true}', '5c8a5f9eb5b7897e1c880f5e5005a448b80aa57ed699858cfb71cfb6858464e7');
INSERT INTO sayso.audit_events VALUES (6, 1, 6, 'R-untold', 4, 'refund', '2026-12-27 05:30:40.711484+00', 'decided', 'U0ANA', '{"epoch":1,"question":1,"version":1,"title":"Refund order 88213","action":"approve","by":["U0ANA"],"reason":null,"reply":null,"requested":{"order":"88213","amount":500000,"currency":"KRW"},"approved":{"order":"88213","amount":500000,"currency":"KRW"},"changed":false,"route":"api","policy":{"approvers":["U0ANA","U0BEN"],"quorum":1,"channel":"C0APPROVALS","rules":[],"self_approval":false,"remind_every":"14400s","escalate_to":[],"redact":[]},"sandbox":true}', 'fe73616e9a080be5134e08076ac260690d1d126a88c99f2efe7a47d4c684d9f4');
INSERT INTO sayso.audit_events VALUES (7, 1, 7, 'R-untold', 5, 'refund', '2026-12-27 05:30:40.764735+00', 'resumed', NULL, '{"epoch":1,"question":1,"sandbox":true}', 'd15a95a48b9478389162fd22e3401fee839a7d5116fa0263379ff14a9d28acbb');
INSERT INTO sayso.audit_events VALUES (8, 1, 8, 'R-untold', 6, 'refund', '2026-12-27 05:30:40.764735+00', 'executed', NULL, '{"epoch":1,"name":"payout","result":{"amount":500000,"currency":"KRW","dry_run":true,"note":"Dry run: SAYSO_REFUND_URL is not set."},"confirmed_by":[],"questions":[1],"sandbox":true}', '0927eaafb6ecf88e2bb186362afe53f23726a58c8dadc7fb9fd16dc424ca6023');
INSERT INTO sayso.audit_events VALUES (9, 1, 9, 'R-untold', 7, 'refund', '2026-12-27 05:30:40.764735+00', 'done', NULL, '{"epoch":1,"executed":[{"name":"payout","result":{"amount":500000,"currency":"KRW","dry_run":true,"note":"Dry run: SAYSO_REFUND_URL is not set."}}],"sandbox":true}', '2e7e3ee92b12848573071d74a28181d8b2bb67be99c0c123afdcdba1d38c952c');
INSERT INTO sayso.audit_events VALUES (10, 1, 10, 'S-answered', 3, 'slow', '2026-12-27 05:30:40.774857+00', 'voted', 'U0ANA', '{"epoch":1,"question":1,"version":1,"route":"api","action":"approve","reason":null,"values":{"value":"Send it?"},"sandbox":true}', '60443aad98ab4d740f38d84369a2c539d5c11b03751d80aaca528bb5d6cb17c1');
INSERT INTO sayso.audit_events VALUES (11, 1, 11, 'S-answered', 4, 'slow', '2026-12-27 05:30:40.774857+00', 'decided', 'U0ANA', '{"epoch":1,"question":1,"version":1,"title":"Send it?","action":"approve","by":["U0ANA"],"reason":null,"reply":null,"requested":{"value":"Send it?"},"approved":{"value":"Send it?"},"changed":false,"route":"api","policy":{"approvers":["U0ANA","U0BEN"],"quorum":1,"channel":"C0APPROVALS","rules":[],"self_approval":false,"remind_every":"14400s","escalate_to":[],"redact":[]},"sandbox":true}', '18f09aca718e684bd21219e762a8c58f3f902078da2ab2f7d544e0edc2c0c387');
INSERT INTO sayso.audit_events VALUES (12, 1, 12, 'R-no-card', 1, 'refund', '2026-12-27 05:30:40.842372+00', 'started', NULL, '{"epoch":1,"route":"api","thread_id":"R-no-card:1","input":{"order":"88213","amount":500000},"sandbox":true}', '63c13b6221750a1ec9db2fc45a0c98f74f4e48672ab8ea1197bba9e2ac2749d6');
INSERT INTO sayso.audit_events VALUES (13, 1, 13, 'R-no-card', 2, 'refund', '2026-12-27 05:30:40.918949+00', 'asked', NULL, '{"epoch":1,"question":1,"node":"approve","title":"Refund order 88213","requested":{"order":"88213","amount":500000,"currency":"KRW"},"sandbox":true}', '25c3c166259792887d858f1a47436e13f36b9272c5803c416ff4512ca29c2bf1');
INSERT INTO sayso.audit_events VALUES (14, 1, 14, 'S-starting', 1, 'slow', '2026-12-27 05:30:40.956946+00', 'started', NULL, '{"epoch":1,"route":"api","thread_id":"S-starting:1","input":{"stall":"before"},"sandbox":true}', '946f13d42a02e051d983ffb6936524bc52f8403745eb710c464a6f6fce348e0c');
INSERT INTO sayso.audit_events VALUES (15, 1, 15, 'S-cancelled', 1, 'slow', '2026-12-27 05:30:41.054456+00', 'started', NULL, '{"epoch":1,"route":"api","thread_id":"S-cancelled:1","input":{"stall":"before"},"sandbox":true}', 'e71151084d43625752033965a3fc545ee164a3989212456ea9dc7f9a023971a5');
INSERT INTO sayso.audit_events VALUES (16, 1, 16, 'S-cancelled', 2, 'slow', '2026-12-27 05:30:41.214397+00', 'stopping', NULL, '{"epoch":1,"route":"api","action":"cancel","sandbox":true}', 'e2d99b7566c93b821c995401476938d5af2ffda14da37d327f1e3a4b533b6930');
INSERT INTO sayso.audit_lanes VALUES (2, 0, '');
INSERT INTO sayso.audit_lanes VALUES (3, 0, '');
INSERT INTO sayso.audit_lanes VALUES (4, 0, '');
INSERT INTO sayso.audit_lanes VALUES (5, 0, '');
INSERT INTO sayso.audit_lanes VALUES (6, 0, '');
INSERT INTO sayso.audit_lanes VALUES (7, 0, '');
INSERT INTO sayso.audit_lanes VALUES (8, 0, '');
INSERT INTO sayso.audit_lanes VALUES (9, 0, '');
INSERT INTO sayso.audit_lanes VALUES (10, 0, '');
INSERT INTO sayso.audit_lanes VALUES (11, 0, '');
INSERT INTO sayso.audit_lanes VALUES (12, 0, '');
INSERT INTO sayso.audit_lanes VALUES (13, 0, '');
INSERT INTO sayso.audit_lanes VALUES (14, 0, '');
INSERT INTO sayso.audit_lanes VALUES (15, 0, '');
INSERT INTO sayso.audit_lanes VALUES (16, 0, '');
INSERT INTO sayso.audit_lanes VALUES (17, 0, '');
INSERT INTO sayso.audit_lanes VALUES (18, 0, '');
INSERT INTO sayso.audit_lanes VALUES (19, 0, '');
INSERT INTO sayso.audit_lanes VALUES (20, 0, '');
INSERT INTO sayso.audit_lanes VALUES (21, 0, '');
INSERT INTO sayso.audit_lanes VALUES (22, 0, '');
INSERT INTO sayso.audit_lanes VALUES (23, 0, '');
INSERT INTO sayso.audit_lanes VALUES (24, 0, '');
INSERT INTO sayso.audit_lanes VALUES (25, 0, '');
INSERT INTO sayso.audit_lanes VALUES (26, 0, '');
INSERT INTO sayso.audit_lanes VALUES (27, 0, '');
INSERT INTO sayso.audit_lanes VALUES (28, 0, '');
INSERT INTO sayso.audit_lanes VALUES (29, 0, '');
INSERT INTO sayso.audit_lanes VALUES (30, 0, '');
INSERT INTO sayso.audit_lanes VALUES (31, 0, '');
INSERT INTO sayso.audit_lanes VALUES (32, 0, '');
INSERT INTO sayso.audit_lanes VALUES (33, 0, '');
INSERT INTO sayso.audit_lanes VALUES (34, 0, '');
INSERT INTO sayso.audit_lanes VALUES (35, 0, '');
INSERT INTO sayso.audit_lanes VALUES (36, 0, '');
INSERT INTO sayso.audit_lanes VALUES (37, 0, '');
INSERT INTO sayso.audit_lanes VALUES (38, 0, '');
INSERT INTO sayso.audit_lanes VALUES (39, 0, '');
INSERT INTO sayso.audit_lanes VALUES (40, 0, '');
INSERT INTO sayso.audit_lanes VALUES (41, 0, '');
INSERT INTO sayso.audit_lanes VALUES (42, 0, '');
INSERT INTO sayso.audit_lanes VALUES (43, 0, '');
INSERT INTO sayso.audit_lanes VALUES (44, 0, '');
INSERT INTO sayso.audit_lanes VALUES (45, 0, '');
INSERT INTO sayso.audit_lanes VALUES (46, 0, '');
INSERT INTO sayso.audit_lanes VALUES (47, 0, '');
INSERT INTO sayso.audit_lanes VALUES (48, 0, '');
INSERT INTO sayso.audit_lanes VALUES (49, 0, '');
INSERT INTO sayso.audit_lanes VALUES (50, 0, '');
INSERT INTO sayso.audit_lanes VALUES (51, 0, '');
INSERT INTO sayso.audit_lanes VALUES (52, 0, '');
INSERT INTO sayso.audit_lanes VALUES (53, 0, '');
INSERT INTO sayso.audit_lanes VALUES (54, 0, '');
INSERT INTO sayso.audit_lanes VALUES (55, 0, '');
INSERT INTO sayso.audit_lanes VALUES (56, 0, '');
INSERT INTO sayso.audit_lanes VALUES (57, 0, '');
INSERT INTO sayso.audit_lanes VALUES (58, 0, '');
INSERT INTO sayso.audit_lanes VALUES (59, 0, '');
INSERT INTO sayso.audit_lanes VALUES (60, 0, '');
INSERT INTO sayso.audit_lanes VALUES (61, 0, '');
INSERT INTO sayso.audit_lanes VALUES (62, 0, '');
INSERT INTO sayso.audit_lanes VALUES (63, 0, '');
INSERT INTO sayso.audit_lanes VALUES (64, 0, '');
INSERT INTO sayso.audit_lanes VALUES (1, 16, 'e2d99b7566c93b821c995401476938d5af2ffda14da37d327f1e3a4b533b6930');
INSERT INTO sayso.cards VALUES ('R-untold', '1', '', 'C0APPROVALS', '1798349440.566409', NULL, NULL);
INSERT INTO sayso.cards VALUES ('R-no-card', '1', '', NULL, NULL, NULL, 'HTTP 503');
INSERT INTO sayso.cards VALUES ('S-answered', '1', '', 'C0APPROVALS', '1798349440.644585', NULL, NULL);
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('S-answered', 2, 's-answered', 'slow', 'slow', NULL, 'running', false, 1, 3, 4, '2026-12-27 09:30:40.774857+00', NULL, '{}', '{"id":"S-answered","graph":"slow","section":"slow","thread_id":"S-answered:1","created_at":"2026-12-27T05:30:40.597536Z","request":"585dd4fda15211be58d935a6698437ad6bb80df19ee8b17f7f4bafe0e24e8152","input":{"stall":"after"},"context":null,"requester":null,"parent":null,"adopted":false,"status":"running","epoch":1,"version":1,"events":4,"chase":{"since":"2026-12-27T05:30:40.774857Z","next_reminder":"2026-12-27T09:30:40.774857Z","reminders":0,"escalated":false,"escalation_told":false,"unfillable":false},"error":null,"retryable":true,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":null,"executed":[],"follow_ups":[]}', '{"stall": "after"}');
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('R-untold', 1, 'r-untold', 'refund', 'refund', 'U0DANA', 'done', false, 0, 4, 7, NULL, NULL, '{}', '{"id":"R-untold","graph":"refund","section":"refund","thread_id":"R-untold:1","created_at":"2026-12-27T05:30:40.454312Z","request":"c12e115758fb0585f367383009e5cc45b48dc33eadb521e2f579b6ad520eccda","input":{"order":"88213","amount":500000},"context":null,"requester":"U0DANA","parent":null,"adopted":false,"status":"done","epoch":1,"version":1,"events":7,"chase":null,"error":null,"retryable":true,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":"bf02f7b422a742db83f40e628b1759bf","executed":[{"name":"payout","result":{"amount":500000,"currency":"KRW","dry_run":true,"note":"Dry run: SAYSO_REFUND_URL is not set."},"epoch":1,"known":true,"confirmed_by":[],"questions":[1]}],"follow_ups":[]}', '{"order": "88213", "amount": 500000, "currency": "KRW", "customer": null, "reason": null, "requested": 500000, "approved": 500000, "paid": 500000, "outcome": "approved"}');
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('R-no-card', 3, 'r-no-card', 'refund', 'refund', NULL, 'waiting', false, 0, 2, 2, '2026-12-27 09:30:40.918949+00', '2026-12-27 05:30:40.918949+00', '{U0ANA,U0BEN}', '{"id":"R-no-card","graph":"refund","section":"refund","thread_id":"R-no-card:1","created_at":"2026-12-27T05:30:40.842372Z","request":"11b8c863a885882aa224220bcdcb66b5dd106a4b3bc81f20ead0b5f517c1f486","input":{"order":"88213","amount":500000},"context":null,"requester":null,"parent":null,"adopted":false,"status":"waiting","epoch":1,"version":1,"events":2,"chase":null,"error":null,"retryable":true,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":null,"executed":[],"follow_ups":[]}', '{"order": "88213", "amount": 500000, "currency": "KRW", "customer": null, "reason": null, "requested": 500000}');
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('S-starting', 4, 's-starting', 'slow', 'slow', NULL, 'running', false, 1, 1, 1, '2026-12-27 09:30:40.956946+00', NULL, '{}', '{"id":"S-starting","graph":"slow","section":"slow","thread_id":"S-starting:1","created_at":"2026-12-27T05:30:40.956946Z","request":"cf478a78d22ca0bba520fdb4270929abb48c234e531dee4b86805fae0efbbfaa","input":{"stall":"before"},"context":null,"requester":null,"parent":null,"adopted":false,"status":"running","epoch":1,"version":0,"events":1,"chase":{"since":"2026-12-27T05:30:40.956946Z","next_reminder":"2026-12-27T09:30:40.956946Z","reminders":0,"escalated":false,"escalation_told":false,"unfillable":false},"error":null,"retryable":true,"stop":null,"cancelled_by":null,"begun":false,"open_runs":0,"sent":null,"executed":[],"follow_ups":[]}', NULL);
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('S-cancelled', 5, 's-cancelled', 'slow', 'slow', NULL, 'running', true, 1, 2, 2, '2026-12-27 09:30:41.054456+00', NULL, '{}', '{"id":"S-cancelled","graph":"slow","section":"slow","thread_id":"S-cancelled:1","created_at":"2026-12-27T05:30:41.054456Z","request":"cf478a78d22ca0bba520fdb4270929abb48c234e531dee4b86805fae0efbbfaa","input":{"stall":"before"},"context":null,"requester":null,"parent":null,"adopted":false,"status":"running","epoch":1,"version":0,"events":2,"chase":{"since":"2026-12-27T05:30:41.054456Z","next_reminder":"2026-12-27T09:30:41.054456Z","reminders":0,"escalated":false,"escalation_told":false,"unfillable":false},"error":null,"retryable":true,"stop":{"kind":"cancel","by":null,"route":"api","input":null},"cancelled_by":null,"begun":false,"open_runs":1,"sent":null,"executed":[],"follow_ups":[]}', NULL);
INSERT INTO sayso.migrations VALUES ('0001_cases', '2026-12-27 05:30:40.332817+00');
INSERT INTO sayso.migrations VALUES ('procrastinate-3.10', '2026-12-27 05:30:40.365092+00');
INSERT INTO sayso.questions VALUES ('R-untold', 1, 'decided', 'approve', '2026-12-27 05:30:40.538093+00', '2026-12-27 05:30:40.711484+00', '{"versions":[1],"epoch":1,"node":"approve","pause":{"key":"bf02f7b422a742db83f40e628b1759bf","checkpoint":"1f201b6a-759b-6d9f-8001-bfdfc5081fb6","fingerprint":"079fbd730eb6e7a8bcc08b1360eac6e5294e293ec36f222bef267ad6273c1ee5","tasks":[["","1f201b6a-759b-6d9f-8001-bfdfc5081fb6","c37eea0e-ff2c-2db8-35d1-53341ef40e91"]],"answers":0,"gated":[]},"prompt":{"title":"Refund order 88213","requested":{"order":"88213","amount":500000,"currency":"KRW"},"actions":["approve","edit","reject"],"dialect":"ask","note":null,"labels":{},"edit_form":{"type":"object","properties":{"amount":{"anyOf":[{"exclusiveMaximum":1000000000000000.0,"exclusiveMinimum":0.0,"type":"number"},{"type":"string"}]}}},"reply_form":null,"reply_is_a_click":false,"tool":null,"calls":[],"repeats":false,"approve_word":null,"stop_on_reject":false,"replaces_last":false,"unredacted":null},"chase":{"since":"2026-12-27T05:30:40.538093Z","next_reminder":"2026-12-27T09:30:40.538093Z","reminders":0,"escalated":false,"escalation_told":false,"unfillable":false},"status":"decided","edits":{},"shown_edits":{},"votes":[{"by":"U0ANA","action":"approve","at":"2026-12-27T05:30:40.711484Z","route":"api","names":["U0ANA","anyone"],"reason":null}],"decision":{"action":"approve","by":["U0ANA"],"at":"2026-12-27T05:30:40.711484Z","reason":null,"reply":null,"shown_reply":null},"applied":true,"withdrawn_because":null}');
INSERT INTO sayso.questions VALUES ('S-answered', 1, 'decided', 'approve', '2026-12-27 05:30:40.62844+00', '2026-12-27 05:30:40.774857+00', '{"versions":[1],"epoch":1,"node":"confirm_slowly","pause":{"key":"9cacb05106acdf7d1fe2bae45a944b7e","checkpoint":"1f201b6a-7674-64db-8000-6ea36d73ba33","fingerprint":"8ab0fbeb82b19c93223e9b9303dd08a66f81feb2647ca3a8f4c2875bb80047bd","tasks":[["","1f201b6a-7674-64db-8000-6ea36d73ba33","50120931-ac0d-01c1-304c-9952417f29b6"]],"answers":0,"gated":[]},"prompt":{"title":"Send it?","requested":{"value":"Send it?"},"actions":["approve","reject"],"dialect":"plain","note":null,"labels":{},"edit_form":null,"reply_form":null,"reply_is_a_click":false,"tool":null,"calls":[],"repeats":false,"approve_word":null,"stop_on_reject":false,"replaces_last":false,"unredacted":null},"chase":{"since":"2026-12-27T05:30:40.628440Z","next_reminder":"2026-12-27T09:30:40.628440Z","reminders":0,"escalated":false,"escalation_told":false,"unfillable":false},"status":"decided","edits":{},"shown_edits":{},"votes":[{"by":"U0ANA","action":"approve","at":"2026-12-27T05:30:40.774857Z","route":"api","names":["U0ANA","anyone"],"reason":null}],"decision":{"action":"approve","by":["U0ANA"],"at":"2026-12-27T05:30:40.774857Z","reason":null,"reply":null,"shown_reply":null},"applied":false,"withdrawn_because":null}');
INSERT INTO sayso.questions VALUES ('R-no-card', 1, 'open', NULL, '2026-12-27 05:30:40.918949+00', NULL, '{"versions":[1],"epoch":1,"node":"approve","pause":{"key":"534615cacde6d083a2b0a7dec4a69b1d","checkpoint":"1f201b6a-793a-67fd-8001-113259ad4c1f","fingerprint":"079fbd730eb6e7a8bcc08b1360eac6e5294e293ec36f222bef267ad6273c1ee5","tasks":[["","1f201b6a-793a-67fd-8001-113259ad4c1f","5d11feb1-f26c-f772-0f7b-24f2c0e59ef5"]],"answers":0,"gated":[]},"prompt":{"title":"Refund order 88213","requested":{"order":"88213","amount":500000,"currency":"KRW"},"actions":["approve","edit","reject"],"dialect":"ask","note":null,"labels":{},"edit_form":{"type":"object","properties":{"amount":{"anyOf":[{"exclusiveMaximum":1000000000000000.0,"exclusiveMinimum":0.0,"type":"number"},{"type":"string"}]}}},"reply_form":null,"reply_is_a_click":false,"tool":null,"calls":[],"repeats":false,"approve_word":null,"stop_on_reject":false,"replaces_last":false,"unredacted":null},"chase":{"since":"2026-12-27T05:30:40.918949Z","next_reminder":"2026-12-27T09:30:40.918949Z","reminders":0,"escalated":false,"escalation_told":false,"unfillable":false},"status":"open","edits":{},"shown_edits":{},"votes":[],"decision":null,"applied":false,"withdrawn_because":null}');
INSERT INTO sayso.sections VALUES ('mail', '{"approvers": ["U0ANA", "U0BEN"], "quorum": 2, "channel": "C0APPROVALS", "rules": [], "self_approval": false, "remind_every": "14400s", "escalate_to": [], "redact": [], "graph": "tests.releases.sample:mail", "durability": "sync", "allow_types": [], "nodes": {}}', true);
INSERT INTO sayso.sections VALUES ('refund', '{"approvers": ["U0ANA", "U0BEN"], "quorum": 1, "channel": "C0APPROVALS", "rules": [], "self_approval": false, "remind_every": "14400s", "escalate_to": [], "redact": [], "graph": "sayso.workflows.refund:graph", "durability": "sync", "allow_types": [], "nodes": {}}', true);
INSERT INTO sayso.sections VALUES ('slow', '{"approvers": ["U0ANA", "U0BEN"], "quorum": 1, "channel": "C0APPROVALS", "rules": [], "self_approval": false, "remind_every": "14400s", "escalate_to": [], "redact": [], "graph": "tests.releases.sample:slow", "durability": "sync", "allow_types": [], "nodes": {}}', true);
INSERT INTO sayso.threads VALUES ('R-untold:1', 'R-untold');
INSERT INTO sayso.threads VALUES ('S-answered:1', 'S-answered');
INSERT INTO sayso.threads VALUES ('R-no-card:1', 'R-no-card');
INSERT INTO sayso.threads VALUES ('S-starting:1', 'S-starting');
INSERT INTO sayso.threads VALUES ('S-cancelled:1', 'S-cancelled');
INSERT INTO sayso_jobs.procrastinate_jobs VALUES (17, 'runs', 'advance', 0, 'run/S-cancelled', NULL, '{"case_id": "S-cancelled"}', 'todo', '2026-12-27 05:30:43.213638+00', 0, false, NULL);
INSERT INTO sayso_jobs.procrastinate_jobs VALUES (10, 'slack', 'tell', 0, NULL, NULL, '{"epoch": 1, "status": "done", "case_id": "R-untold"}', 'todo', '2026-12-27 05:30:44.064136+00', 2, false, 2);
INSERT INTO sayso_jobs.procrastinate_jobs VALUES (9, 'slack', 'draw', -1, 'R-untold:1', NULL, '{"number": 1, "case_id": "R-untold"}', 'todo', '2026-12-27 05:30:44.069734+00', 2, false, 2);
INSERT INTO sayso_jobs.procrastinate_jobs VALUES (14, 'slack', 'draw', -1, 'R-no-card:1', NULL, '{"number": 1, "case_id": "R-no-card"}', 'todo', '2026-12-27 05:30:44.074829+00', 2, false, 2);
INSERT INTO sayso_jobs.procrastinate_jobs VALUES (12, 'slack', 'draw', -1, 'S-answered:1', NULL, '{"number": 1, "case_id": "S-answered"}', 'todo', '2026-12-27 05:30:44.530931+00', 2, false, 2);
INSERT INTO sayso_jobs.procrastinate_jobs VALUES (15, 'runs', 'advance', -1, 'run/S-starting', NULL, '{"case_id": "S-starting"}', 'todo', '2026-12-27 05:30:44.042843+00', 1, false, 1);
INSERT INTO sayso_jobs.procrastinate_jobs VALUES (11, 'runs', 'advance', -1, 'run/S-answered', NULL, '{"case_id": "S-answered"}', 'todo', '2026-12-27 05:30:44.042736+00', 1, false, 1);
INSERT INTO sayso_jobs.procrastinate_periodic_defers VALUES (2, 'sweep', 1798349440, NULL, '');
INSERT INTO sayso_jobs.procrastinate_periodic_defers VALUES (7, 'remind', 1798349442, NULL, '');
INSERT INTO sayso_jobs.procrastinate_workers OVERRIDING SYSTEM VALUE VALUES (1, '2026-12-27 05:30:42.460124+00');
INSERT INTO sayso_jobs.procrastinate_workers OVERRIDING SYSTEM VALUE VALUES (2, '2026-12-27 05:30:42.475462+00');
SELECT pg_catalog.setval('sayso.audit_events_id_seq', 16, true);
SELECT pg_catalog.setval('sayso.cases_ordinal_seq', 5, true);
SELECT pg_catalog.setval('sayso_jobs.procrastinate_events_id_seq', 1, false);
SELECT pg_catalog.setval('sayso_jobs.procrastinate_jobs_id_seq', 19, true);
SELECT pg_catalog.setval('sayso_jobs.procrastinate_periodic_defers_id_seq', 8, true);
SELECT pg_catalog.setval('sayso_jobs.procrastinate_workers_id_seq', 2, true);
ALTER TABLE ONLY public.checkpoint_blobs
    ADD CONSTRAINT checkpoint_blobs_pkey PRIMARY KEY (thread_id, checkpoint_ns, channel, version);
ALTER TABLE ONLY public.checkpoint_migrations
    ADD CONSTRAINT checkpoint_migrations_pkey PRIMARY KEY (v);
ALTER TABLE ONLY public.checkpoint_writes
    ADD CONSTRAINT checkpoint_writes_pkey PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id, task_id, idx);
ALTER TABLE ONLY public.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id);
ALTER TABLE ONLY public.store_migrations
    ADD CONSTRAINT store_migrations_pkey PRIMARY KEY (v);
ALTER TABLE ONLY public.store
    ADD CONSTRAINT store_pkey PRIMARY KEY (prefix, key);
ALTER TABLE ONLY sayso.audit_events
    ADD CONSTRAINT audit_events_case_id_seq_key UNIQUE (case_id, seq);
ALTER TABLE ONLY sayso.audit_events
    ADD CONSTRAINT audit_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sayso.audit_lanes
    ADD CONSTRAINT audit_lanes_pkey PRIMARY KEY (lane);
ALTER TABLE ONLY sayso.cards
    ADD CONSTRAINT cards_pkey PRIMARY KEY (case_id, slot, recipient);
ALTER TABLE ONLY sayso.cases
    ADD CONSTRAINT cases_ordinal_key UNIQUE (ordinal);
ALTER TABLE ONLY sayso.cases
    ADD CONSTRAINT cases_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sayso.digests
    ADD CONSTRAINT digests_pkey PRIMARY KEY (recipient);
ALTER TABLE ONLY sayso.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY sayso.nudges
    ADD CONSTRAINT nudges_pkey PRIMARY KEY (recipient, case_id, number);
ALTER TABLE ONLY sayso.questions
    ADD CONSTRAINT questions_pkey PRIMARY KEY (case_id, number);
ALTER TABLE ONLY sayso.sections
    ADD CONSTRAINT sections_pkey PRIMARY KEY (name);
ALTER TABLE ONLY sayso.slack_pauses
    ADD CONSTRAINT slack_pauses_pkey PRIMARY KEY (scope);
ALTER TABLE ONLY sayso.snoozes
    ADD CONSTRAINT snoozes_pkey PRIMARY KEY (person);
ALTER TABLE ONLY sayso.threads
    ADD CONSTRAINT threads_pkey PRIMARY KEY (thread_id);
ALTER TABLE ONLY sayso_jobs.procrastinate_events
    ADD CONSTRAINT procrastinate_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sayso_jobs.procrastinate_jobs
    ADD CONSTRAINT procrastinate_jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sayso_jobs.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sayso_jobs.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_unique UNIQUE (task_name, periodic_id, defer_timestamp);
ALTER TABLE ONLY sayso_jobs.procrastinate_workers
    ADD CONSTRAINT procrastinate_workers_pkey PRIMARY KEY (id);
CREATE INDEX checkpoint_blobs_thread_id_idx ON public.checkpoint_blobs USING btree (thread_id);
CREATE INDEX checkpoint_writes_thread_id_idx ON public.checkpoint_writes USING btree (thread_id);
CREATE INDEX checkpoints_thread_id_idx ON public.checkpoints USING btree (thread_id);
CREATE INDEX idx_store_expires_at ON public.store USING btree (expires_at) WHERE (expires_at IS NOT NULL);
CREATE INDEX store_prefix_idx ON public.store USING btree (prefix text_pattern_ops);
CREATE INDEX cards_undelivered ON sayso.cards USING btree (case_id) WHERE (trouble IS NOT NULL);
CREATE INDEX cases_audience ON sayso.cases USING gin (audience) WITH (gin_pending_list_limit='64') WHERE (waiting_since IS NOT NULL);
CREATE INDEX cases_due ON sayso.cases USING btree (due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX cases_folded ON sayso.cases USING btree (folded);
CREATE INDEX cases_queue ON sayso.cases USING btree (waiting_since, ordinal) WHERE (waiting_since IS NOT NULL);
CREATE INDEX cases_requester ON sayso.cases USING btree (requester, ordinal) WHERE (requester IS NOT NULL);
CREATE INDEX cases_troubled ON sayso.cases USING btree (status, ordinal) WHERE (status = ANY (ARRAY['running'::text, 'failed'::text]));
CREATE INDEX questions_decided ON sayso.questions USING btree (decided_at) WHERE (decided_at IS NOT NULL);
CREATE INDEX idx_procrastinate_jobs_worker_not_null ON sayso_jobs.procrastinate_jobs USING btree (worker_id) WHERE ((worker_id IS NOT NULL) AND (status = 'doing'::sayso_jobs.procrastinate_job_status));
CREATE INDEX idx_procrastinate_workers_last_heartbeat ON sayso_jobs.procrastinate_workers USING btree (last_heartbeat);
CREATE INDEX procrastinate_events_job_id_fkey_v1 ON sayso_jobs.procrastinate_events USING btree (job_id);
CREATE UNIQUE INDEX procrastinate_jobs_lock_idx_v1 ON sayso_jobs.procrastinate_jobs USING btree (lock) WHERE (status = 'doing'::sayso_jobs.procrastinate_job_status);
CREATE INDEX procrastinate_jobs_priority_idx_v1 ON sayso_jobs.procrastinate_jobs USING btree (priority DESC, id) WHERE (status = 'todo'::sayso_jobs.procrastinate_job_status);
CREATE UNIQUE INDEX procrastinate_jobs_queueing_lock_idx_v1 ON sayso_jobs.procrastinate_jobs USING btree (queueing_lock) WHERE (status = 'todo'::sayso_jobs.procrastinate_job_status);
CREATE INDEX procrastinate_periodic_defers_job_id_fkey_v1 ON sayso_jobs.procrastinate_periodic_defers USING btree (job_id);
CREATE INDEX unfinished_by_lock ON sayso_jobs.procrastinate_jobs USING btree (lock) WHERE ((lock IS NOT NULL) AND (status = ANY (ARRAY['todo'::sayso_jobs.procrastinate_job_status, 'doing'::sayso_jobs.procrastinate_job_status])));
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON sayso.audit_events FOR EACH STATEMENT EXECUTE FUNCTION sayso.refuse('sayso.audit_events is append-only');
CREATE TRIGGER decided_once BEFORE UPDATE ON sayso.questions FOR EACH ROW WHEN (((old.status <> 'open'::text) AND ((new.status = 'open'::text) OR ((new.action IS DISTINCT FROM old.action) OR (new.decided_at IS DISTINCT FROM old.decided_at))))) EXECUTE FUNCTION sayso.refuse('a question is decided once');
CREATE TRIGGER done_is_final BEFORE UPDATE ON sayso.cases FOR EACH ROW WHEN (((old.status = 'done'::text) AND (new.status <> 'done'::text))) EXECUTE FUNCTION sayso.refuse('a case that is done stays done');
CREATE TRIGGER procrastinate_jobs_notify_queue_job_aborted_v1 AFTER UPDATE OF abort_requested ON sayso_jobs.procrastinate_jobs FOR EACH ROW WHEN (((old.abort_requested = false) AND (new.abort_requested = true) AND (new.status = 'doing'::sayso_jobs.procrastinate_job_status))) EXECUTE FUNCTION sayso_jobs.procrastinate_notify_queue_abort_job_v1();
CREATE TRIGGER procrastinate_jobs_notify_queue_job_inserted_v1 AFTER INSERT ON sayso_jobs.procrastinate_jobs FOR EACH ROW WHEN ((new.scheduled_at IS NULL)) EXECUTE FUNCTION sayso_jobs.procrastinate_notify_queue_job_inserted_v1();
CREATE TRIGGER procrastinate_trigger_abort_requested_events_v1 AFTER UPDATE OF abort_requested ON sayso_jobs.procrastinate_jobs FOR EACH ROW WHEN ((new.abort_requested = true)) EXECUTE FUNCTION sayso_jobs.procrastinate_trigger_abort_requested_events_procedure_v1();
CREATE TRIGGER procrastinate_trigger_delete_jobs_v1 BEFORE DELETE ON sayso_jobs.procrastinate_jobs FOR EACH ROW EXECUTE FUNCTION sayso_jobs.procrastinate_unlink_periodic_defers_v1();
ALTER TABLE ONLY sayso.cards
    ADD CONSTRAINT cards_case_id_fkey FOREIGN KEY (case_id) REFERENCES sayso.cases(id);
ALTER TABLE ONLY sayso.questions
    ADD CONSTRAINT questions_case_id_fkey FOREIGN KEY (case_id) REFERENCES sayso.cases(id);
ALTER TABLE ONLY sayso.threads
    ADD CONSTRAINT threads_case_id_fkey FOREIGN KEY (case_id) REFERENCES sayso.cases(id);
ALTER TABLE ONLY sayso_jobs.procrastinate_events
    ADD CONSTRAINT procrastinate_events_job_id_fkey FOREIGN KEY (job_id) REFERENCES sayso_jobs.procrastinate_jobs(id) ON DELETE CASCADE;
ALTER TABLE ONLY sayso_jobs.procrastinate_jobs
    ADD CONSTRAINT procrastinate_jobs_worker_id_fkey FOREIGN KEY (worker_id) REFERENCES sayso_jobs.procrastinate_workers(id) ON DELETE SET NULL;
ALTER TABLE ONLY sayso_jobs.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_job_id_fkey FOREIGN KEY (job_id) REFERENCES sayso_jobs.procrastinate_jobs(id);
