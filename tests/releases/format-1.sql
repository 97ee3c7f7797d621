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
CREATE TABLE sayso.checkpoint_blobs (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    channel text NOT NULL,
    version text NOT NULL,
    type text NOT NULL,
    blob bytea
);
CREATE TABLE sayso.checkpoint_migrations (
    v integer NOT NULL
);
CREATE TABLE sayso.checkpoint_writes (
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
CREATE TABLE sayso.checkpoints (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    checkpoint_id text NOT NULL,
    parent_checkpoint_id text,
    type text,
    checkpoint jsonb NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL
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
CREATE TABLE sayso.store (
    prefix text NOT NULL,
    key text NOT NULL,
    value jsonb NOT NULL,
    created_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP,
    expires_at timestamp with time zone,
    ttl_minutes integer
);
CREATE TABLE sayso.store_migrations (
    v integer NOT NULL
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
INSERT INTO sayso.audit_events VALUES (1, 1, 1, 'R-done', 1, 'refund', '2026-12-25 21:42:14.952512+00', 'started', 'U0DANA', '{"epoch":1,"route":"api","thread_id":"R-done:1","input":{"order":"88213","amount":500000},"sandbox":true}', '4523dd3b97b95e832739f69cf023c3aa3a10a69467037483d7da856369087de1');
INSERT INTO sayso.audit_events VALUES (2, 1, 2, 'R-done', 2, 'refund', '2026-12-25 21:42:15.019868+00', 'asked', NULL, '{"epoch":1,"question":1,"node":"approve","title":"Refund order 88213","requested":{"order":"88213","amount":500000,"currency":"KRW"},"sandbox":true}', 'a1f9da0fa1439b095a5d8d4ef6eb1b30f8ea975e99adbc73dfb44426c06e534e');
INSERT INTO sayso.audit_events VALUES (3, 1, 3, 'R-waiting', 1, 'refund', '2026-12-25 21:42:15.059443+00', 'started', 'U0DANA', '{"epoch":1,"route":"api","thread_id":"R-waiting:1","input":{"order":"88213","amount":500000},"sandbox":true}', 'a0fbc778e4ef9c063c0d132493ca122fc37322dd5038de0d5e39c31082c17da5');
INSERT INTO sayso.audit_events VALUES (4, 1, 4, 'R-waiting', 2, 'refund', '2026-12-25 21:42:15.086689+00', 'asked', NULL, '{"epoch":1,"question":1,"node":"approve","title":"Refund order 88213","requested":{"order":"88213","amount":500000,"currency":"KRW"},"sandbox":true}', '91a9a47c5db2470713493dc8b7c91f7444f8345957b59ff436ad291cdc610cee');
INSERT INTO sayso.audit_events VALUES (5, 1, 5, 'R-done', 3, 'refund', '2026-12-25 21:42:15.17482+00', 'voted', 'U0ANA', '{"epoch":1,"question":1,"version":1,"route":"modal","action":"edit","reason":null,"values":{"order":"88213","amount":50000,"currency":"KRW"},"sandbox":true}', '84edf880e2a9637bca25ca2a233f0daccff25cc1e1509592b12cdb0657c9e287');
INSERT INTO sayso.audit_events VALUES (6, 1, 6, 'R-done', 4, 'refund', '2026-12-25 21:42:15.17482+00', 'decided', 'U0ANA', '{"epoch":1,"question":1,"version":1,"title":"Refund order 88213","action":"edit","by":["U0ANA"],"reason":null,"reply":null,"requested":{"order":"88213","amount":500000,"currency":"KRW"},"approved":{"order":"88213","amount":50000,"currency":"KRW"},"changed":true,"route":"modal","policy":{"approvers":["U0ANA","U0BEN"],"quorum":1,"channel":"C0APPROVALS","rules":[],"self_approval":false,"remind_every":"14400s","escalate_to":[],"redact":[]},"sandbox":true}', '454ed6bdb553cad25ae613b55e822c5fd28d1ad37d8902de80c8521f4387df66');
INSERT INTO sayso.audit_events VALUES (7, 1, 7, 'R-done', 5, 'refund', '2026-12-25 21:42:15.20014+00', 'resumed', NULL, '{"epoch":1,"question":1,"sandbox":true}', 'a44170532290d1fafbb81f6fff390ae871b477c31e74105149462d1f4ebbe6f2');
INSERT INTO sayso.audit_events VALUES (8, 1, 8, 'R-done', 6, 'refund', '2026-12-25 21:42:15.20014+00', 'executed', NULL, '{"epoch":1,"name":"payout","result":{"amount":50000,"currency":"KRW","dry_run":true,"note":"Dry run: SAYSO_REFUND_URL is not set."},"confirmed_by":[],"questions":[1],"sandbox":true}', '9667dbd7b0f31c8d849a413dd5df32514504e3e9dd30f51d9c66a39940f7ba26');
INSERT INTO sayso.audit_events VALUES (9, 1, 9, 'R-done', 7, 'refund', '2026-12-25 21:42:15.20014+00', 'done', NULL, '{"epoch":1,"executed":[{"name":"payout","result":{"amount":50000,"currency":"KRW","dry_run":true,"note":"Dry run: SAYSO_REFUND_URL is not set."}}],"sandbox":true}', 'e103ee20285c6d4e0ff57d8917ac26ca3ba23d4866f148dcf4b21ce68b9be765');
INSERT INTO sayso.audit_events VALUES (10, 1, 10, 'M-one-vote', 1, 'mail', '2026-12-25 21:42:15.225846+00', 'started', NULL, '{"epoch":1,"route":"api","thread_id":"M-one-vote:1","input":{"to":"sample@example.com"},"sandbox":true}', '819766b07cfebb762ea8e05ae0d1bf60b6ebd1fa6b06bda76c19893c819952f2');
INSERT INTO sayso.audit_events VALUES (11, 1, 11, 'M-one-vote', 2, 'mail', '2026-12-25 21:42:15.238511+00', 'asked', NULL, '{"epoch":1,"question":1,"node":"confirm","title":"Send this mail?","requested":{"question":"Send this mail?","to":"sample@example.com"},"sandbox":true}', '336780487383b85fbdf064ed8498bbd52b05a72704e550916e8d19326024663a');
INSERT INTO sayso.audit_events VALUES (12, 1, 12, 'M-one-vote', 3, 'mail', '2026-12-25 21:42:15.313484+00', 'voted', 'U0ANA', '{"epoch":1,"question":1,"version":1,"route":"button","action":"approve","reason":null,"values":{"question":"Send this mail?","to":"sample@example.com"},"sandbox":true}', '8975c20b61be2deba9eebd5a39fccc2f2c55c143328e5e725d207b4839e33be4');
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
INSERT INTO sayso.audit_lanes VALUES (1, 12, '8975c20b61be2deba9eebd5a39fccc2f2c55c143328e5e725d207b4839e33be4');
INSERT INTO sayso.cards VALUES ('R-waiting', '1', '', 'C0APPROVALS', '1798234935.100462', 'e0b99e72019f263782331ab827a19f157c5351cda766086e974940355e7a75f9', NULL);
INSERT INTO sayso.cards VALUES ('R-done', '1', '', 'C0APPROVALS', '1798234935.036256', '0ebc4cbaeb3407a9e71b334da3f787f3b000ba8e51651136783e7b25bea2c813', NULL);
INSERT INTO sayso.cards VALUES ('R-done', 'told:1:done', 'U0DANA', NULL, NULL, NULL, NULL);
INSERT INTO sayso.cards VALUES ('M-one-vote', '1', '', 'C0APPROVALS', '1798234935.246349', '4eb95cd86af1757ed0860cc11cbb853336f87844c84db13796ddb22146b33a38', NULL);
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('R-done', 1, 'r-done', 'refund', 'refund', 'U0DANA', 'done', false, 0, 5, 7, NULL, NULL, '{}', '{"id":"R-done","graph":"refund","section":"refund","thread_id":"R-done:1","created_at":"2026-12-25T21:42:14.952512Z","request":"c12e115758fb0585f367383009e5cc45b48dc33eadb521e2f579b6ad520eccda","input":{"order":"88213","amount":500000},"context":null,"requester":"U0DANA","parent":null,"adopted":false,"status":"done","epoch":1,"version":1,"events":7,"chase":null,"error":null,"retryable":true,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":"a51d1c959a9e554bfd36c5cd4746d774","executed":[{"name":"payout","result":{"amount":50000,"currency":"KRW","dry_run":true,"note":"Dry run: SAYSO_REFUND_URL is not set."},"epoch":1,"known":true,"confirmed_by":[],"questions":[1]}],"follow_ups":[]}', '{"order": "88213", "amount": 500000, "currency": "KRW", "customer": null, "reason": null, "requested": 500000, "approved": 50000, "paid": 50000, "outcome": "edited"}');
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('R-waiting', 2, 'r-waiting', 'refund', 'refund', 'U0DANA', 'waiting', false, 0, 2, 2, '2026-12-26 01:42:15.086689+00', '2026-12-25 21:42:15.086689+00', '{U0ANA,U0BEN}', '{"id":"R-waiting","graph":"refund","section":"refund","thread_id":"R-waiting:1","created_at":"2026-12-25T21:42:15.059443Z","request":"c12e115758fb0585f367383009e5cc45b48dc33eadb521e2f579b6ad520eccda","input":{"order":"88213","amount":500000},"context":null,"requester":"U0DANA","parent":null,"adopted":false,"status":"waiting","epoch":1,"version":1,"events":2,"chase":null,"error":null,"retryable":true,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":null,"executed":[],"follow_ups":[]}', '{"order": "88213", "amount": 500000, "currency": "KRW", "customer": null, "reason": null, "requested": 500000}');
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('M-one-vote', 3, 'm-one-vote', 'mail', 'mail', NULL, 'waiting', false, 0, 3, 3, '2026-12-26 01:42:15.238511+00', '2026-12-25 21:42:15.238511+00', '{U0BEN}', '{"id":"M-one-vote","graph":"mail","section":"mail","thread_id":"M-one-vote:1","created_at":"2026-12-25T21:42:15.225846Z","request":"66caa07decf3ecabac69aa16bfe28345e4b5c8aa70635b60fb6637fbb1408871","input":{"to":"sample@example.com"},"context":null,"requester":null,"parent":null,"adopted":false,"status":"waiting","epoch":1,"version":1,"events":3,"chase":null,"error":null,"retryable":true,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":null,"executed":[],"follow_ups":[]}', '{"to": "sample@example.com"}');
INSERT INTO sayso.checkpoint_blobs VALUES ('R-done:1', '', '__start__', '00000000000000000000000000000001.0.9866306367280446', 'msgpack', '\x82a56f72646572a53838323133a6616d6f756e74c7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO sayso.checkpoint_blobs VALUES ('R-done:1', '', 'amount', '00000000000000000000000000000002.0.13504465254021203', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO sayso.checkpoint_blobs VALUES ('R-done:1', '', 'amount', '00000000000000000000000000000003.0.184557818457736', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO sayso.checkpoint_blobs VALUES ('R-done:1', '', 'requested', '00000000000000000000000000000003.0.184557818457736', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO sayso.checkpoint_blobs VALUES ('R-waiting:1', '', '__start__', '00000000000000000000000000000001.0.30718790476673974', 'msgpack', '\x82a56f72646572a53838323133a6616d6f756e74c7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO sayso.checkpoint_blobs VALUES ('R-waiting:1', '', 'amount', '00000000000000000000000000000002.0.5369558352236146', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO sayso.checkpoint_blobs VALUES ('R-waiting:1', '', 'amount', '00000000000000000000000000000003.0.7815382013627417', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO sayso.checkpoint_blobs VALUES ('R-waiting:1', '', 'requested', '00000000000000000000000000000003.0.7815382013627417', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO sayso.checkpoint_blobs VALUES ('R-done:1', '', 'approved', '00000000000000000000000000000004.0.2918188210416388', 'msgpack', '\xc7170093a7646563696d616ca7446563696d616ca53530303030');
INSERT INTO sayso.checkpoint_blobs VALUES ('R-done:1', '', 'paid', '00000000000000000000000000000005.0.7583554032819132', 'msgpack', '\xc7170093a7646563696d616ca7446563696d616ca53530303030');
INSERT INTO sayso.checkpoint_blobs VALUES ('M-one-vote:1', '', '__start__', '00000000000000000000000000000001.0.4527910860772967', 'msgpack', '\x81a2746fb273616d706c65406578616d706c652e636f6d');
INSERT INTO sayso.checkpoint_migrations VALUES (0);
INSERT INTO sayso.checkpoint_migrations VALUES (1);
INSERT INTO sayso.checkpoint_migrations VALUES (2);
INSERT INTO sayso.checkpoint_migrations VALUES (3);
INSERT INTO sayso.checkpoint_migrations VALUES (4);
INSERT INTO sayso.checkpoint_migrations VALUES (5);
INSERT INTO sayso.checkpoint_migrations VALUES (6);
INSERT INTO sayso.checkpoint_migrations VALUES (7);
INSERT INTO sayso.checkpoint_migrations VALUES (8);
INSERT INTO sayso.checkpoint_migrations VALUES (9);
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cbe1-60b2-bfff-eafe0f8420cc', '947b4571-3a0d-a911-e717-65d535b78f0c', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, __start__');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cbe1-60b2-bfff-eafe0f8420cc', '947b4571-3a0d-a911-e717-65d535b78f0c', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, __start__');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cbe1-60b2-bfff-eafe0f8420cc', '947b4571-3a0d-a911-e717-65d535b78f0c', 2, 'branch:to:assess', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cbe3-6e2b-8000-26898e10c3b4', '6f7fa5f9-4de1-9097-9fbb-f98ba8a978fc', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, assess');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cbe3-6e2b-8000-26898e10c3b4', '6f7fa5f9-4de1-9097-9fbb-f98ba8a978fc', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cbe3-6e2b-8000-26898e10c3b4', '6f7fa5f9-4de1-9097-9fbb-f98ba8a978fc', 2, 'currency', 'msgpack', '\xa34b5257', '~__pregel_pull, assess');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cbe3-6e2b-8000-26898e10c3b4', '6f7fa5f9-4de1-9097-9fbb-f98ba8a978fc', 3, 'customer', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cbe3-6e2b-8000-26898e10c3b4', '6f7fa5f9-4de1-9097-9fbb-f98ba8a978fc', 4, 'reason', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cbe3-6e2b-8000-26898e10c3b4', '6f7fa5f9-4de1-9097-9fbb-f98ba8a978fc', 5, 'requested', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cbe3-6e2b-8000-26898e10c3b4', '6f7fa5f9-4de1-9097-9fbb-f98ba8a978fc', 6, 'branch:to:approve', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cbf1-6a3d-8001-04347afc2161', '363d15a7-0891-3dab-9242-0aeac245e833', -3, '__interrupt__', 'msgpack', '\x91c801700293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756587a5736179736fa561736b2f31a57469746c65b2526566756e64206f72646572203838323133a66669656c647383a56f72646572a53838323133a6616d6f756e74ce0007a120a863757272656e6379a34b5257a86564697461626c6581a6616d6f756e7481a5616e794f669283b06578636c75736976654d6178696d756dcb430c6bf526340000b06578636c75736976654d696e696d756dcb0000000000000000a474797065a66e756d62657281a474797065a6737472696e67a57265706c79c2ab66696e6765727072696e74d94061623365353534313635636263386165623764313733373563303733653337613235333330663537383964356435336537646164363665366334383835623162a770726f626c656dc0a26964d9206135316431633935396139653535346266643336633563643437343664373734af726573706f6e73655f736368656d61c0', '~__pregel_pull, approve');
INSERT INTO sayso.checkpoint_writes VALUES ('R-waiting:1', '', '1f200ac0-cc87-6277-bfff-c6b2696bcefc', 'cfcd66b6-a506-b7a8-63c4-8646ff55b2c0', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, __start__');
INSERT INTO sayso.checkpoint_writes VALUES ('R-waiting:1', '', '1f200ac0-cc87-6277-bfff-c6b2696bcefc', 'cfcd66b6-a506-b7a8-63c4-8646ff55b2c0', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, __start__');
INSERT INTO sayso.checkpoint_writes VALUES ('R-waiting:1', '', '1f200ac0-cc87-6277-bfff-c6b2696bcefc', 'cfcd66b6-a506-b7a8-63c4-8646ff55b2c0', 2, 'branch:to:assess', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO sayso.checkpoint_writes VALUES ('R-waiting:1', '', '1f200ac0-cc88-6dac-8000-301d1e492366', '954bc710-ef7d-38cc-ab45-ddbc0c8f628e', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, assess');
INSERT INTO sayso.checkpoint_writes VALUES ('R-waiting:1', '', '1f200ac0-cc88-6dac-8000-301d1e492366', '954bc710-ef7d-38cc-ab45-ddbc0c8f628e', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO sayso.checkpoint_writes VALUES ('R-waiting:1', '', '1f200ac0-cc88-6dac-8000-301d1e492366', '954bc710-ef7d-38cc-ab45-ddbc0c8f628e', 2, 'currency', 'msgpack', '\xa34b5257', '~__pregel_pull, assess');
INSERT INTO sayso.checkpoint_writes VALUES ('R-waiting:1', '', '1f200ac0-cc88-6dac-8000-301d1e492366', '954bc710-ef7d-38cc-ab45-ddbc0c8f628e', 3, 'customer', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO sayso.checkpoint_writes VALUES ('R-waiting:1', '', '1f200ac0-cc88-6dac-8000-301d1e492366', '954bc710-ef7d-38cc-ab45-ddbc0c8f628e', 4, 'reason', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO sayso.checkpoint_writes VALUES ('R-waiting:1', '', '1f200ac0-cc88-6dac-8000-301d1e492366', '954bc710-ef7d-38cc-ab45-ddbc0c8f628e', 5, 'requested', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO sayso.checkpoint_writes VALUES ('R-waiting:1', '', '1f200ac0-cc88-6dac-8000-301d1e492366', '954bc710-ef7d-38cc-ab45-ddbc0c8f628e', 6, 'branch:to:approve', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO sayso.checkpoint_writes VALUES ('R-waiting:1', '', '1f200ac0-cc91-6be5-8001-2aba3f713da3', '6eb44b19-30e4-0580-d213-56bd8ba9a97e', -3, '__interrupt__', 'msgpack', '\x91c801700293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756587a5736179736fa561736b2f31a57469746c65b2526566756e64206f72646572203838323133a66669656c647383a56f72646572a53838323133a6616d6f756e74ce0007a120a863757272656e6379a34b5257a86564697461626c6581a6616d6f756e7481a5616e794f669283b06578636c75736976654d6178696d756dcb430c6bf526340000b06578636c75736976654d696e696d756dcb0000000000000000a474797065a66e756d62657281a474797065a6737472696e67a57265706c79c2ab66696e6765727072696e74d94061623365353534313635636263386165623764313733373563303733653337613235333330663537383964356435336537646164363665366334383835623162a770726f626c656dc0a26964d9203434343539343433326137313630383231383039363136356436336431366166af726573706f6e73655f736368656d61c0', '~__pregel_pull, approve');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cbf1-6a3d-8001-04347afc2161', '363d15a7-0891-3dab-9242-0aeac245e833', -4, '__resume__', 'msgpack', '\x9185ab66696e6765727072696e74d94061623365353534313635636263386165623764313733373563303733653337613235333330663537383964356435336537646164363665366334383835623162a6616374696f6ea465646974a676616c75657381a6616d6f756e74cdc350a6726561736f6ec0a377686f91a55530414e41', '~__pregel_pull, approve');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cbf1-6a3d-8001-04347afc2161', '363d15a7-0891-3dab-9242-0aeac245e833', 1, 'approved', 'msgpack', '\xc7170093a7646563696d616ca7446563696d616ca53530303030', '~__pregel_pull, approve');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cbf1-6a3d-8001-04347afc2161', '363d15a7-0891-3dab-9242-0aeac245e833', 2, 'outcome', 'msgpack', '\xa6656469746564', '~__pregel_pull, approve');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cbf1-6a3d-8001-04347afc2161', '363d15a7-0891-3dab-9242-0aeac245e833', 3, 'branch:to:settle', 'null', '\x', '~__pregel_pull, approve');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cd9a-6190-8002-7b18f86e3266', 'ec596027-566f-8b8f-f81f-59c2eff01a74', 0, 'paid', 'msgpack', '\xc7170093a7646563696d616ca7446563696d616ca53530303030', '~__pregel_pull, settle');
INSERT INTO sayso.checkpoint_writes VALUES ('R-done:1', '', '1f200ac0-cd9a-6190-8002-7b18f86e3266', 'ec596027-566f-8b8f-f81f-59c2eff01a74', 1, 'outcome', 'msgpack', '\xa6656469746564', '~__pregel_pull, settle');
INSERT INTO sayso.checkpoint_writes VALUES ('M-one-vote:1', '', '1f200ac0-ce05-6de8-bfff-0ac75fa2c497', 'd115fa89-4385-0468-79da-df8c5bf73cf6', 0, 'to', 'msgpack', '\xb273616d706c65406578616d706c652e636f6d', '~__pregel_pull, __start__');
INSERT INTO sayso.checkpoint_writes VALUES ('M-one-vote:1', '', '1f200ac0-ce05-6de8-bfff-0ac75fa2c497', 'd115fa89-4385-0468-79da-df8c5bf73cf6', 1, 'branch:to:confirm', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO sayso.checkpoint_writes VALUES ('M-one-vote:1', '', '1f200ac0-ce07-62f1-8000-c94c39b7d191', '9d4dc8bb-fc6c-bd58-2307-13253d7cebee', -3, '__interrupt__', 'msgpack', '\x91c7880293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6eaf53656e642074686973206d61696c3fa2746fb273616d706c65406578616d706c652e636f6da26964d9203365343435303531346531666566333636643332336432623432643966353538af726573706f6e73655f736368656d61c0', '~__pregel_pull, confirm');
INSERT INTO sayso.checkpoints VALUES ('R-done:1', '', '1f200ac0-cbe1-60b2-bfff-eafe0f8420cc', NULL, NULL, '{"v": 4, "id": "1f200ac0-cbe1-60b2-bfff-eafe0f8420cc", "ts": "2026-12-25T21:42:15.006409+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.9866306367280446"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}}');
INSERT INTO sayso.checkpoints VALUES ('R-done:1', '', '1f200ac0-cbe3-6e2b-8000-26898e10c3b4', '1f200ac0-cbe1-60b2-bfff-eafe0f8420cc', NULL, '{"v": 4, "id": "1f200ac0-cbe3-6e2b-8000-26898e10c3b4", "ts": "2026-12-25T21:42:15.007582+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.9866306367280446"}}, "channel_values": {"order": "88213", "branch:to:assess": null}, "channel_versions": {"order": "00000000000000000000000000000002.0.13504465254021203", "amount": "00000000000000000000000000000002.0.13504465254021203", "__start__": "00000000000000000000000000000002.0.13504465254021203", "branch:to:assess": "00000000000000000000000000000002.0.13504465254021203"}, "updated_channels": ["amount", "branch:to:assess", "order"]}', '{"step": 0, "source": "loop", "parents": {}}');
INSERT INTO sayso.checkpoints VALUES ('R-done:1', '', '1f200ac0-cbf1-6a3d-8001-04347afc2161', '1f200ac0-cbe3-6e2b-8000-26898e10c3b4', NULL, '{"v": 4, "id": "1f200ac0-cbf1-6a3d-8001-04347afc2161", "ts": "2026-12-25T21:42:15.013209+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.13504465254021203"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.9866306367280446"}}, "channel_values": {"order": "88213", "reason": null, "currency": "KRW", "customer": null, "branch:to:approve": null}, "channel_versions": {"order": "00000000000000000000000000000003.0.184557818457736", "amount": "00000000000000000000000000000003.0.184557818457736", "reason": "00000000000000000000000000000003.0.184557818457736", "currency": "00000000000000000000000000000003.0.184557818457736", "customer": "00000000000000000000000000000003.0.184557818457736", "__start__": "00000000000000000000000000000002.0.13504465254021203", "requested": "00000000000000000000000000000003.0.184557818457736", "branch:to:assess": "00000000000000000000000000000003.0.184557818457736", "branch:to:approve": "00000000000000000000000000000003.0.184557818457736"}, "updated_channels": ["amount", "branch:to:approve", "currency", "customer", "order", "reason", "requested"]}', '{"step": 1, "source": "loop", "parents": {}}');
INSERT INTO sayso.checkpoints VALUES ('R-waiting:1', '', '1f200ac0-cc87-6277-bfff-c6b2696bcefc', NULL, NULL, '{"v": 4, "id": "1f200ac0-cc87-6277-bfff-c6b2696bcefc", "ts": "2026-12-25T21:42:15.074457+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.30718790476673974"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}}');
INSERT INTO sayso.checkpoints VALUES ('R-waiting:1', '', '1f200ac0-cc88-6dac-8000-301d1e492366', '1f200ac0-cc87-6277-bfff-c6b2696bcefc', NULL, '{"v": 4, "id": "1f200ac0-cc88-6dac-8000-301d1e492366", "ts": "2026-12-25T21:42:15.075153+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.30718790476673974"}}, "channel_values": {"order": "88213", "branch:to:assess": null}, "channel_versions": {"order": "00000000000000000000000000000002.0.5369558352236146", "amount": "00000000000000000000000000000002.0.5369558352236146", "__start__": "00000000000000000000000000000002.0.5369558352236146", "branch:to:assess": "00000000000000000000000000000002.0.5369558352236146"}, "updated_channels": ["amount", "branch:to:assess", "order"]}', '{"step": 0, "source": "loop", "parents": {}}');
INSERT INTO sayso.checkpoints VALUES ('R-waiting:1', '', '1f200ac0-cc91-6be5-8001-2aba3f713da3', '1f200ac0-cc88-6dac-8000-301d1e492366', NULL, '{"v": 4, "id": "1f200ac0-cc91-6be5-8001-2aba3f713da3", "ts": "2026-12-25T21:42:15.078788+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.5369558352236146"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.30718790476673974"}}, "channel_values": {"order": "88213", "reason": null, "currency": "KRW", "customer": null, "branch:to:approve": null}, "channel_versions": {"order": "00000000000000000000000000000003.0.7815382013627417", "amount": "00000000000000000000000000000003.0.7815382013627417", "reason": "00000000000000000000000000000003.0.7815382013627417", "currency": "00000000000000000000000000000003.0.7815382013627417", "customer": "00000000000000000000000000000003.0.7815382013627417", "__start__": "00000000000000000000000000000002.0.5369558352236146", "requested": "00000000000000000000000000000003.0.7815382013627417", "branch:to:assess": "00000000000000000000000000000003.0.7815382013627417", "branch:to:approve": "00000000000000000000000000000003.0.7815382013627417"}, "updated_channels": ["amount", "branch:to:approve", "currency", "customer", "order", "reason", "requested"]}', '{"step": 1, "source": "loop", "parents": {}}');
INSERT INTO sayso.checkpoints VALUES ('R-done:1', '', '1f200ac0-cd9a-6190-8002-7b18f86e3266', '1f200ac0-cbf1-6a3d-8001-04347afc2161', NULL, '{"v": 4, "id": "1f200ac0-cd9a-6190-8002-7b18f86e3266", "ts": "2026-12-25T21:42:15.187065+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.13504465254021203"}, "approve": {"branch:to:approve": "00000000000000000000000000000003.0.184557818457736"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.9866306367280446"}, "__interrupt__": {"order": "00000000000000000000000000000003.0.184557818457736", "amount": "00000000000000000000000000000003.0.184557818457736", "reason": "00000000000000000000000000000003.0.184557818457736", "currency": "00000000000000000000000000000003.0.184557818457736", "customer": "00000000000000000000000000000003.0.184557818457736", "__start__": "00000000000000000000000000000002.0.13504465254021203", "requested": "00000000000000000000000000000003.0.184557818457736", "branch:to:assess": "00000000000000000000000000000003.0.184557818457736", "branch:to:approve": "00000000000000000000000000000003.0.184557818457736"}}, "channel_values": {"order": "88213", "reason": null, "outcome": "edited", "currency": "KRW", "customer": null, "branch:to:settle": null}, "channel_versions": {"order": "00000000000000000000000000000003.0.184557818457736", "amount": "00000000000000000000000000000003.0.184557818457736", "reason": "00000000000000000000000000000003.0.184557818457736", "outcome": "00000000000000000000000000000004.0.2918188210416388", "approved": "00000000000000000000000000000004.0.2918188210416388", "currency": "00000000000000000000000000000003.0.184557818457736", "customer": "00000000000000000000000000000003.0.184557818457736", "__start__": "00000000000000000000000000000002.0.13504465254021203", "requested": "00000000000000000000000000000003.0.184557818457736", "branch:to:assess": "00000000000000000000000000000003.0.184557818457736", "branch:to:settle": "00000000000000000000000000000004.0.2918188210416388", "branch:to:approve": "00000000000000000000000000000004.0.2918188210416388"}, "updated_channels": ["approved", "branch:to:settle", "outcome"]}', '{"step": 2, "source": "loop", "parents": {}}');
INSERT INTO sayso.checkpoints VALUES ('R-done:1', '', '1f200ac0-cdae-6341-8003-56c36bbc1838', '1f200ac0-cd9a-6190-8002-7b18f86e3266', NULL, '{"v": 4, "id": "1f200ac0-cdae-6341-8003-56c36bbc1838", "ts": "2026-12-25T21:42:15.195299+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.13504465254021203"}, "settle": {"branch:to:settle": "00000000000000000000000000000004.0.2918188210416388"}, "approve": {"branch:to:approve": "00000000000000000000000000000003.0.184557818457736"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.9866306367280446"}, "__interrupt__": {"order": "00000000000000000000000000000003.0.184557818457736", "amount": "00000000000000000000000000000003.0.184557818457736", "reason": "00000000000000000000000000000003.0.184557818457736", "currency": "00000000000000000000000000000003.0.184557818457736", "customer": "00000000000000000000000000000003.0.184557818457736", "__start__": "00000000000000000000000000000002.0.13504465254021203", "requested": "00000000000000000000000000000003.0.184557818457736", "branch:to:assess": "00000000000000000000000000000003.0.184557818457736", "branch:to:approve": "00000000000000000000000000000003.0.184557818457736"}}, "channel_values": {"order": "88213", "reason": null, "outcome": "edited", "currency": "KRW", "customer": null}, "channel_versions": {"paid": "00000000000000000000000000000005.0.7583554032819132", "order": "00000000000000000000000000000003.0.184557818457736", "amount": "00000000000000000000000000000003.0.184557818457736", "reason": "00000000000000000000000000000003.0.184557818457736", "outcome": "00000000000000000000000000000005.0.7583554032819132", "approved": "00000000000000000000000000000004.0.2918188210416388", "currency": "00000000000000000000000000000003.0.184557818457736", "customer": "00000000000000000000000000000003.0.184557818457736", "__start__": "00000000000000000000000000000002.0.13504465254021203", "requested": "00000000000000000000000000000003.0.184557818457736", "branch:to:assess": "00000000000000000000000000000003.0.184557818457736", "branch:to:settle": "00000000000000000000000000000005.0.7583554032819132", "branch:to:approve": "00000000000000000000000000000004.0.2918188210416388"}, "updated_channels": ["outcome", "paid"]}', '{"step": 3, "source": "loop", "parents": {}}');
INSERT INTO sayso.checkpoints VALUES ('M-one-vote:1', '', '1f200ac0-ce05-6de8-bfff-0ac75fa2c497', NULL, NULL, '{"v": 4, "id": "1f200ac0-ce05-6de8-bfff-0ac75fa2c497", "ts": "2026-12-25T21:42:15.231220+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.4527910860772967"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}}');
INSERT INTO sayso.checkpoints VALUES ('M-one-vote:1', '', '1f200ac0-ce07-62f1-8000-c94c39b7d191', '1f200ac0-ce05-6de8-bfff-0ac75fa2c497', NULL, '{"v": 4, "id": "1f200ac0-ce07-62f1-8000-c94c39b7d191", "ts": "2026-12-25T21:42:15.231757+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.4527910860772967"}}, "channel_values": {"to": "sample@example.com", "branch:to:confirm": null}, "channel_versions": {"to": "00000000000000000000000000000002.0.2831058817654778", "__start__": "00000000000000000000000000000002.0.2831058817654778", "branch:to:confirm": "00000000000000000000000000000002.0.2831058817654778"}, "updated_channels": ["branch:to:confirm", "to"]}', '{"step": 0, "source": "loop", "parents": {}}');
INSERT INTO sayso.migrations VALUES ('0001_cases', '2026-12-25 21:42:14.693053+00');
INSERT INTO sayso.migrations VALUES ('procrastinate-3.10', '2026-12-25 21:42:14.71647+00');
INSERT INTO sayso.questions VALUES ('R-waiting', 1, 'open', NULL, '2026-12-25 21:42:15.086689+00', NULL, '{"versions":[1],"epoch":1,"node":"approve","pause":{"key":"444594432a71608218096165d63d16af","checkpoint":"1f200ac0-cc91-6be5-8001-2aba3f713da3","fingerprint":"079fbd730eb6e7a8bcc08b1360eac6e5294e293ec36f222bef267ad6273c1ee5","tasks":[["","1f200ac0-cc91-6be5-8001-2aba3f713da3","6eb44b19-30e4-0580-d213-56bd8ba9a97e"]],"answers":0,"gated":[]},"prompt":{"title":"Refund order 88213","requested":{"order":"88213","amount":500000,"currency":"KRW"},"actions":["approve","edit","reject"],"dialect":"ask","note":null,"labels":{},"edit_form":{"type":"object","properties":{"amount":{"anyOf":[{"exclusiveMaximum":1000000000000000.0,"exclusiveMinimum":0.0,"type":"number"},{"type":"string"}]}}},"reply_form":null,"reply_is_a_click":false,"tool":null,"calls":[],"repeats":false,"approve_word":null,"stop_on_reject":false,"replaces_last":false,"unredacted":null},"chase":{"since":"2026-12-25T21:42:15.086689Z","next_reminder":"2026-12-26T01:42:15.086689Z","reminders":0,"escalated":false,"escalation_told":false,"unfillable":false},"status":"open","edits":{},"shown_edits":{},"votes":[],"decision":null,"applied":false,"withdrawn_because":null}');
INSERT INTO sayso.questions VALUES ('R-done', 1, 'decided', 'edit', '2026-12-25 21:42:15.019868+00', '2026-12-25 21:42:15.17482+00', '{"versions":[1],"epoch":1,"node":"approve","pause":{"key":"a51d1c959a9e554bfd36c5cd4746d774","checkpoint":"1f200ac0-cbf1-6a3d-8001-04347afc2161","fingerprint":"079fbd730eb6e7a8bcc08b1360eac6e5294e293ec36f222bef267ad6273c1ee5","tasks":[["","1f200ac0-cbf1-6a3d-8001-04347afc2161","363d15a7-0891-3dab-9242-0aeac245e833"]],"answers":0,"gated":[]},"prompt":{"title":"Refund order 88213","requested":{"order":"88213","amount":500000,"currency":"KRW"},"actions":["approve","edit","reject"],"dialect":"ask","note":null,"labels":{},"edit_form":{"type":"object","properties":{"amount":{"anyOf":[{"exclusiveMaximum":1000000000000000.0,"exclusiveMinimum":0.0,"type":"number"},{"type":"string"}]}}},"reply_form":null,"reply_is_a_click":false,"tool":null,"calls":[],"repeats":false,"approve_word":null,"stop_on_reject":false,"replaces_last":false,"unredacted":null},"chase":{"since":"2026-12-25T21:42:15.019868Z","next_reminder":"2026-12-26T01:42:15.019868Z","reminders":0,"escalated":false,"escalation_told":false,"unfillable":false},"status":"decided","edits":{"amount":50000},"shown_edits":{"amount":50000},"votes":[{"by":"U0ANA","action":"edit","at":"2026-12-25T21:42:15.174820Z","route":"modal","names":["U0ANA","anyone"],"reason":null}],"decision":{"action":"edit","by":["U0ANA"],"at":"2026-12-25T21:42:15.174820Z","reason":null,"reply":null,"shown_reply":null},"applied":true,"withdrawn_because":null}');
INSERT INTO sayso.questions VALUES ('M-one-vote', 1, 'open', NULL, '2026-12-25 21:42:15.238511+00', NULL, '{"versions":[1],"epoch":1,"node":"confirm","pause":{"key":"3e4450514e1fef366d323d2b42d9f558","checkpoint":"1f200ac0-ce07-62f1-8000-c94c39b7d191","fingerprint":"1aa976495de0077d65097cc1eb147b019c446100c3149d2bfc05df6714d2c706","tasks":[["","1f200ac0-ce07-62f1-8000-c94c39b7d191","9d4dc8bb-fc6c-bd58-2307-13253d7cebee"]],"answers":0,"gated":[]},"prompt":{"title":"Send this mail?","requested":{"question":"Send this mail?","to":"sample@example.com"},"actions":["approve","reject"],"dialect":"plain","note":null,"labels":{},"edit_form":null,"reply_form":null,"reply_is_a_click":false,"tool":null,"calls":[],"repeats":false,"approve_word":null,"stop_on_reject":false,"replaces_last":false,"unredacted":null},"chase":{"since":"2026-12-25T21:42:15.238511Z","next_reminder":"2026-12-26T01:42:15.238511Z","reminders":0,"escalated":false,"escalation_told":false,"unfillable":false},"status":"open","edits":{},"shown_edits":{},"votes":[{"by":"U0ANA","action":"approve","at":"2026-12-25T21:42:15.313484Z","route":"button","names":["U0ANA","anyone"],"reason":null}],"decision":null,"applied":false,"withdrawn_because":null}');
INSERT INTO sayso.sections VALUES ('mail', '{"approvers": ["U0ANA", "U0BEN"], "quorum": 2, "channel": "C0APPROVALS", "rules": [], "self_approval": false, "remind_every": "14400s", "escalate_to": [], "redact": [], "graph": "tests.releases.sample:mail", "durability": "sync", "allow_types": [], "nodes": {}}', true);
INSERT INTO sayso.sections VALUES ('refund', '{"approvers": ["U0ANA", "U0BEN"], "quorum": 1, "channel": "C0APPROVALS", "rules": [], "self_approval": false, "remind_every": "14400s", "escalate_to": [], "redact": [], "graph": "sayso.workflows.refund:graph", "durability": "sync", "allow_types": [], "nodes": {}}', true);
INSERT INTO sayso.store VALUES ('sayso.eab7df685f393968f64313c8196510f8', 'once:payout', '{"name": "payout", "typed": ["msgpack", "hKZhbW91bnTHFwCTp2RlY2ltYWynRGVjaW1hbKU1MDAwMKhjdXJyZW5jeaNLUlenZHJ5X3J1bsOkbm90ZdklRHJ5IHJ1bjogU0FZU09fUkVGVU5EX1VSTCBpcyBub3Qgc2V0Lg=="], "result": "{\"amount\": 50000, \"currency\": \"KRW\", \"dry_run\": true, \"note\": \"Dry run: SAYSO_REFUND_URL is not set.\"}", "attempts": [{"at": "2026-12-25T21:42:15.192471+00:00", "number": 1}]}', '2026-12-25 21:42:15.193007+00', '2026-12-25 21:42:15.194269+00', NULL, NULL);
INSERT INTO sayso.store_migrations VALUES (0);
INSERT INTO sayso.store_migrations VALUES (1);
INSERT INTO sayso.store_migrations VALUES (2);
INSERT INTO sayso.store_migrations VALUES (3);
INSERT INTO sayso.threads VALUES ('R-done:1', 'R-done');
INSERT INTO sayso.threads VALUES ('R-waiting:1', 'R-waiting');
INSERT INTO sayso.threads VALUES ('M-one-vote:1', 'M-one-vote');
INSERT INTO sayso_jobs.procrastinate_jobs VALUES (14, 'slack', 'remind', 1, 'remind', NULL, '{"timestamp": 1798234935}', 'todo', NULL, 0, false, NULL);
INSERT INTO sayso_jobs.procrastinate_periodic_defers VALUES (2, 'sweep', 1798234930, NULL, '');
INSERT INTO sayso_jobs.procrastinate_periodic_defers VALUES (5, 'remind', 1798234935, 14, '');
SELECT pg_catalog.setval('sayso.audit_events_id_seq', 12, true);
SELECT pg_catalog.setval('sayso.cases_ordinal_seq', 3, true);
SELECT pg_catalog.setval('sayso_jobs.procrastinate_events_id_seq', 1, false);
SELECT pg_catalog.setval('sayso_jobs.procrastinate_jobs_id_seq', 14, true);
SELECT pg_catalog.setval('sayso_jobs.procrastinate_periodic_defers_id_seq', 5, true);
SELECT pg_catalog.setval('sayso_jobs.procrastinate_workers_id_seq', 2, true);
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
ALTER TABLE ONLY sayso.checkpoint_blobs
    ADD CONSTRAINT checkpoint_blobs_pkey PRIMARY KEY (thread_id, checkpoint_ns, channel, version);
ALTER TABLE ONLY sayso.checkpoint_migrations
    ADD CONSTRAINT checkpoint_migrations_pkey PRIMARY KEY (v);
ALTER TABLE ONLY sayso.checkpoint_writes
    ADD CONSTRAINT checkpoint_writes_pkey PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id, task_id, idx);
ALTER TABLE ONLY sayso.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id);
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
ALTER TABLE ONLY sayso.store_migrations
    ADD CONSTRAINT store_migrations_pkey PRIMARY KEY (v);
ALTER TABLE ONLY sayso.store
    ADD CONSTRAINT store_pkey PRIMARY KEY (prefix, key);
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
CREATE INDEX cards_undelivered ON sayso.cards USING btree (case_id) WHERE (trouble IS NOT NULL);
CREATE INDEX cases_audience ON sayso.cases USING gin (audience) WITH (gin_pending_list_limit='64') WHERE (waiting_since IS NOT NULL);
CREATE INDEX cases_due ON sayso.cases USING btree (due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX cases_folded ON sayso.cases USING btree (folded);
CREATE INDEX cases_queue ON sayso.cases USING btree (waiting_since, ordinal) WHERE (waiting_since IS NOT NULL);
CREATE INDEX cases_requester ON sayso.cases USING btree (requester, ordinal) WHERE (requester IS NOT NULL);
CREATE INDEX cases_troubled ON sayso.cases USING btree (status, ordinal) WHERE (status = ANY (ARRAY['running'::text, 'failed'::text]));
CREATE INDEX checkpoint_blobs_thread_id_idx ON sayso.checkpoint_blobs USING btree (thread_id);
CREATE INDEX checkpoint_writes_thread_id_idx ON sayso.checkpoint_writes USING btree (thread_id);
CREATE INDEX checkpoints_thread_id_idx ON sayso.checkpoints USING btree (thread_id);
CREATE INDEX idx_store_expires_at ON sayso.store USING btree (expires_at) WHERE (expires_at IS NOT NULL);
CREATE INDEX questions_decided ON sayso.questions USING btree (decided_at) WHERE (decided_at IS NOT NULL);
CREATE INDEX store_prefix_idx ON sayso.store USING btree (prefix text_pattern_ops);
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
