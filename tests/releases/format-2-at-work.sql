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
CREATE FUNCTION sayso.append_events(this text, its_graph text, events jsonb, parts jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
    chain sayso.audit_lanes;
    event record;
    event_id bigint;
begin
    if parts <> '{}' then
        insert into sayso.audit_parts select this, key, value from jsonb_each_text(parts)
        on conflict do nothing;
    end if;
    select * into chain from sayso.audit_lanes order by lane limit 1 for update skip locked;
    if not found then
        select * into chain from sayso.audit_lanes where lane = 1 for update;
    end if;
    -- Taken before an id is drawn, so that `sayso audit verify` can wait for every id in flight.
    perform pg_advisory_xact_lock_shared(1935767923, 2);
    for event in select * from jsonb_to_recordset(events) e (seq integer, at text, kind text,
        actor text, data text, digest text, salt text, pieces text[])
    loop
        event_id := nextval('sayso.audit_events_id_seq');
        chain.length := chain.length + 1;
        -- concat_ws leaves out a digest that is null.
        chain.hash := encode(sha256(convert_to(concat_ws(E'\n',
            chain.hash, event_id, chain.lane, chain.length, this, event.seq, its_graph,
            event.at, event.kind, coalesce(event.actor, ''), event.data, event.digest
        ), 'UTF8')), 'hex');
        insert into sayso.audit_events values (
            event_id, chain.lane, chain.length, this, event.seq, its_graph, event.at::timestamptz,
            event.kind, event.actor, event.data::json, chain.hash, event.digest);
        if event.digest is not null then
            insert into sayso.audit_values values (this, event.seq, event.salt, event.pieces);
        end if;
    end loop;
    update sayso.audit_lanes set length = chain.length, hash = chain.hash where lane = chain.lane;
end $$;
CREATE FUNCTION sayso.erased_at(wanted text) RETURNS integer
    LANGUAGE sql STABLE
    AS $$
    select max(seq) from sayso.audit_events
    where case_id = wanted and kind = 'erased' and data->>'what' = 'values'
$$;
CREATE FUNCTION sayso.fence(held bigint, graph_schema text) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
    perform from sayso.leases where token = held for key share;
    if not found then
        raise sqlstate 'SY001' using message = 'this run has lost its lease';
    end if;
    perform set_config('search_path', quote_ident(graph_schema), true),
            set_config('application_name', 'sayso-run-' || held, true);
end $$;
CREATE FUNCTION sayso.forget_reported() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
    delete from sayso.reported where case_id = new.id;
    return null;
end $$;
CREATE FUNCTION sayso.lock_case(wanted text) RETURNS TABLE(body text, revision integer, open_runs integer, questions text[])
    LANGUAGE plpgsql
    AS $$
begin
    select c.body::text, c.revision, c.open_runs into body, revision, open_runs
    from sayso.cases c where c.id = wanted for no key update;
    if found then
        questions := array(
            select q.body::text from sayso.questions q where q.case_id = wanted order by q.number);
        return next;
    end if;
end $$;
CREATE FUNCTION sayso.note_old_card() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
    insert into sayso.shown (case_id, channel, ts, due_at)
    select id, old.channel, old.ts, case when erased = 'values' then now() end
    from sayso.cases where id = old.case_id on conflict do nothing;
    return null;
end $$;
CREATE FUNCTION sayso.refuse() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
    raise exception '%', tg_argv[0];
end $$;
CREATE FUNCTION sayso.take_lease(wanted text, length interval) RETURNS TABLE(token bigint, body text, revision integer, open_runs integer, questions text[])
    LANGUAGE plpgsql
    AS $$
begin
    select * into body, revision, open_runs, questions from sayso.lock_case(wanted);
    update sayso.leases l
    set token = nextval('sayso.tokens'), taken_at = now(), until = clock_timestamp() + length
    where l.case_id = wanted and l.token is null and l.until <= clock_timestamp()
    returning l.token into token;
    if found then
        update sayso.cases c set open_runs = c.open_runs + 1 where c.id = wanted;
        return next;
    end if;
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
    AS $$
DECLARE
	found_jobs procrastinate_jobs;
BEGIN
    WITH candidate AS (
        SELECT jobs.*
            FROM procrastinate_jobs AS jobs
            WHERE
                -- reject the job if its lock has earlier or higher priority jobs
                NOT EXISTS (
                    SELECT 1
                        FROM procrastinate_jobs AS other_jobs
                        WHERE
                            jobs.lock IS NOT NULL
                            AND other_jobs.lock = jobs.lock
                            AND (
                                -- job with same lock is already running
                                other_jobs.status = 'doing'
                                OR
                                -- job with same lock is waiting and has higher priority (or same priority but was queued first)
                                (
                                    other_jobs.status = 'todo'
                                    AND (
                                        other_jobs.priority > jobs.priority
                                        OR (
                                        other_jobs.priority = jobs.priority
                                        AND other_jobs.id < jobs.id
                                        )
                                    )
                                )
                            )
                )
                AND jobs.status = 'todo'
                AND (target_queue_names IS NULL OR jobs.queue_name = ANY( target_queue_names ))
                AND (jobs.scheduled_at IS NULL OR jobs.scheduled_at <= now())
            ORDER BY jobs.priority DESC, jobs.id ASC LIMIT 1
            FOR UPDATE OF jobs SKIP LOCKED
    )
    UPDATE procrastinate_jobs
        SET status = 'doing', worker_id = p_worker_id
        FROM candidate
        WHERE procrastinate_jobs.id = candidate.id
        RETURNING procrastinate_jobs.* INTO found_jobs;
 RETURN found_jobs;
END;
$$;
CREATE FUNCTION sayso_jobs.procrastinate_finish_job_v1(job_id bigint, end_status sayso_jobs.procrastinate_job_status, delete_job boolean) RETURNS void
    LANGUAGE plpgsql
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
CREATE TABLE sayso.absences (
    person text NOT NULL,
    until timestamp with time zone NOT NULL,
    cover text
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
    hash text NOT NULL,
    digest text
);
ALTER TABLE sayso.audit_events ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME sayso.audit_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE sayso.audit_identities (
    "position" integer NOT NULL,
    after_event bigint NOT NULL,
    person text NOT NULL,
    sandbox boolean NOT NULL,
    since timestamp with time zone NOT NULL,
    name text NOT NULL,
    email text,
    hash text NOT NULL
);
CREATE TABLE sayso.audit_lanes (
    lane integer NOT NULL,
    length bigint NOT NULL,
    hash text NOT NULL
);
CREATE TABLE sayso.audit_old_heads (
    event_id bigint NOT NULL,
    head text NOT NULL
);
CREATE TABLE sayso.audit_parts (
    case_id text NOT NULL,
    name text NOT NULL,
    content text NOT NULL
);
CREATE TABLE sayso.audit_values (
    case_id text NOT NULL,
    seq integer NOT NULL,
    salt text NOT NULL,
    pieces text[] NOT NULL
);
CREATE VIEW sayso.audit_record AS
 SELECT e.id,
    e.lane,
    e."position",
    e.case_id,
    e.seq,
    e.graph,
    e.at,
    e.kind,
    e.actor,
    e.data,
    e.hash,
    e.digest,
    v.salt,
    ( SELECT string_agg(COALESCE(( SELECT p.content
                   FROM sayso.audit_parts p
                  WHERE ((p.case_id = v.case_id) AND (p.name = pieces.piece))), pieces.piece), ''::text ORDER BY pieces.place) AS string_agg
           FROM unnest(v.pieces) WITH ORDINALITY pieces(piece, place)) AS event_values
   FROM (sayso.audit_events e
     LEFT JOIN sayso.audit_values v USING (case_id, seq));
CREATE TABLE sayso.cards (
    case_id text NOT NULL,
    slot text NOT NULL,
    recipient text NOT NULL,
    channel text,
    ts text,
    drawn text,
    trouble text,
    sent_to text,
    occasion text,
    told text[] DEFAULT '{}'::text[] NOT NULL,
    relayed integer DEFAULT 0 NOT NULL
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
    subject text,
    ended_at timestamp with time zone,
    erased text,
    viewers text[],
    held integer DEFAULT 0 NOT NULL,
    CONSTRAINT cases_erased_check CHECK ((erased = ANY (ARRAY['state'::text, 'values'::text]))),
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
CREATE TABLE sayso.graph_schema (
    name text NOT NULL
);
CREATE TABLE sayso.holds (
    section text NOT NULL,
    thread_id text NOT NULL,
    holder text,
    until timestamp with time zone,
    turn json,
    case_id text,
    revoked boolean DEFAULT false NOT NULL,
    turns_wait_until timestamp with time zone,
    unreported json,
    last_claim text,
    recheck boolean DEFAULT false NOT NULL
);
CREATE TABLE sayso.home_allowance (
    used_until timestamp with time zone NOT NULL
);
CREATE TABLE sayso.homes (
    person text NOT NULL,
    team text,
    open_until timestamp with time zone NOT NULL,
    stale boolean DEFAULT false NOT NULL,
    drawn text,
    drawings bigint DEFAULT 0 NOT NULL,
    names text[] DEFAULT '{}'::text[] NOT NULL,
    sections text[] DEFAULT '{}'::text[] NOT NULL,
    cases text[] DEFAULT '{}'::text[] NOT NULL
);
CREATE TABLE sayso.leases (
    case_id text NOT NULL,
    section text NOT NULL,
    need text NOT NULL,
    token bigint,
    taken_at timestamp with time zone,
    until timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT leases_need_check CHECK ((need = ANY (ARRAY['start'::text, 'answer'::text, 'stop'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000');
CREATE TABLE sayso.migrations (
    name text NOT NULL,
    at timestamp with time zone DEFAULT now()
);
CREATE TABLE sayso.names (
    name text NOT NULL,
    sandbox boolean NOT NULL,
    id text NOT NULL,
    seen_at timestamp with time zone NOT NULL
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
    whole json,
    CONSTRAINT questions_action_check CHECK ((action = ANY (ARRAY['approve'::text, 'edit'::text, 'reject'::text, 'reply'::text]))),
    CONSTRAINT questions_check CHECK (((status = 'withdrawn'::text) OR ((status = 'decided'::text) = (action IS NOT NULL)))),
    CONSTRAINT questions_status_check CHECK ((status = ANY (ARRAY['open'::text, 'decided'::text, 'withdrawn'::text])))
);
CREATE TABLE sayso.reported (
    case_id text NOT NULL,
    body json NOT NULL
);
CREATE TABLE sayso.sections (
    name text NOT NULL,
    config json NOT NULL,
    sandbox boolean NOT NULL,
    served_at timestamp with time zone
);
CREATE TABLE sayso.server_threads (
    section text NOT NULL,
    thread_id text NOT NULL,
    changed text NOT NULL
);
CREATE TABLE sayso.shown (
    case_id text NOT NULL,
    channel text NOT NULL,
    ts text NOT NULL,
    card integer,
    due_at timestamp with time zone,
    trouble text,
    urgent boolean DEFAULT false NOT NULL
);
CREATE TABLE sayso.slack_line (
    scope text NOT NULL,
    key text NOT NULL,
    priority integer NOT NULL,
    place bigint NOT NULL,
    is_card boolean NOT NULL,
    turn timestamp with time zone NOT NULL
);
CREATE TABLE sayso.slack_pauses (
    scope text NOT NULL,
    until timestamp with time zone NOT NULL
);
CREATE TABLE sayso.snoozes (
    person text NOT NULL,
    until timestamp with time zone NOT NULL
);
CREATE TABLE sayso.threads (
    thread_id text NOT NULL,
    case_id text NOT NULL,
    turn integer DEFAULT 1 NOT NULL,
    home text DEFAULT ''::text NOT NULL,
    borrowed boolean DEFAULT false NOT NULL
);
CREATE SEQUENCE sayso.tokens
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE sayso.webhook_cases (
    case_id text NOT NULL,
    revision integer NOT NULL,
    content text NOT NULL
);
CREATE TABLE sayso.webhooks (
    id text NOT NULL,
    ordinal bigint NOT NULL,
    receiver text NOT NULL,
    address text NOT NULL,
    case_id text NOT NULL,
    revision integer NOT NULL,
    type text NOT NULL,
    question integer,
    at timestamp with time zone NOT NULL,
    trying_since timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    error text
);
ALTER TABLE sayso.webhooks ALTER COLUMN ordinal ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME sayso.webhooks_ordinal_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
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
INSERT INTO public.checkpoint_blobs VALUES ('R-untold:1', '', '__start__', '00000000000000000000000000000001.0.8674424306671121', 'msgpack', '\x82a56f72646572a53838323133a6616d6f756e74c7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-untold:1', '', 'amount', '00000000000000000000000000000002.0.4781443899085154', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-untold:1', '', 'amount', '00000000000000000000000000000003.0.08771775681788241', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-untold:1', '', 'requested', '00000000000000000000000000000003.0.08771775681788241', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('S-answered:1', '', '__start__', '00000000000000000000000000000001.0.43994294925759614', 'msgpack', '\x81a57374616c6ca56166746572');
INSERT INTO public.checkpoint_blobs VALUES ('R-untold:1', '', 'approved', '00000000000000000000000000000004.0.024212821907492743', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-untold:1', '', 'paid', '00000000000000000000000000000005.0.8422531497902392', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-no-card:1', '', '__start__', '00000000000000000000000000000001.0.7339903235045326', 'msgpack', '\x82a56f72646572a53838323133a6616d6f756e74c7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-no-card:1', '', 'amount', '00000000000000000000000000000002.0.9861078915087587', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-no-card:1', '', 'amount', '00000000000000000000000000000003.0.4388995877766291', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-no-card:1', '', 'requested', '00000000000000000000000000000003.0.4388995877766291', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('S-starting:1', '', '__start__', '00000000000000000000000000000001.0.026858804325046726', 'msgpack', '\x81a57374616c6ca66265666f7265');
INSERT INTO public.checkpoint_blobs VALUES ('S-cancelled:1', '', '__start__', '00000000000000000000000000000001.0.1777514962455079', 'msgpack', '\x81a57374616c6ca66265666f7265');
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
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-2b91-60d6-bfff-e22d3b775f1e', '7252679c-2c19-1598-44ed-c2444f89c967', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-2b91-60d6-bfff-e22d3b775f1e', '7252679c-2c19-1598-44ed-c2444f89c967', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-2b91-60d6-bfff-e22d3b775f1e', '7252679c-2c19-1598-44ed-c2444f89c967', 2, 'branch:to:assess', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-2b92-6e40-8000-059c09ce828c', '959e70b6-bf12-d2da-e88b-8d2601c06f8d', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-2b92-6e40-8000-059c09ce828c', '959e70b6-bf12-d2da-e88b-8d2601c06f8d', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-2b92-6e40-8000-059c09ce828c', '959e70b6-bf12-d2da-e88b-8d2601c06f8d', 2, 'currency', 'msgpack', '\xa34b5257', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-2b92-6e40-8000-059c09ce828c', '959e70b6-bf12-d2da-e88b-8d2601c06f8d', 3, 'customer', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-2b92-6e40-8000-059c09ce828c', '959e70b6-bf12-d2da-e88b-8d2601c06f8d', 4, 'reason', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-2b92-6e40-8000-059c09ce828c', '959e70b6-bf12-d2da-e88b-8d2601c06f8d', 5, 'requested', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-2b92-6e40-8000-059c09ce828c', '959e70b6-bf12-d2da-e88b-8d2601c06f8d', 6, 'branch:to:approve', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-2c06-62af-8001-7dfb06814a3a', '2f6c5dd6-f62d-f99c-3a6d-391b4cdb5476', -3, '__interrupt__', 'msgpack', '\x91c801700293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756587a5736179736fa561736b2f31a57469746c65b2526566756e64206f72646572203838323133a66669656c647383a56f72646572a53838323133a6616d6f756e74ce0007a120a863757272656e6379a34b5257a86564697461626c6581a6616d6f756e7481a5616e794f669283b06578636c75736976654d6178696d756dcb430c6bf526340000b06578636c75736976654d696e696d756dcb0000000000000000a474797065a66e756d62657281a474797065a6737472696e67a57265706c79c2ab66696e6765727072696e74d94061623365353534313635636263386165623764313733373563303733653337613235333330663537383964356435336537646164363665366334383835623162a770726f626c656dc0a26964d9203764366466613138393133306130636630323262656263366531613561386235af726573706f6e73655f736368656d61c0', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('S-answered:1', '', '1f201c70-2e56-6161-bfff-3be7b52ec70d', 'e6affd73-2515-3367-68c4-f74610dc244a', 0, 'stall', 'msgpack', '\xa56166746572', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('S-answered:1', '', '1f201c70-2e56-6161-bfff-3be7b52ec70d', 'e6affd73-2515-3367-68c4-f74610dc244a', 1, 'branch:to:confirm_slowly', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('S-answered:1', '', '1f201c70-2e57-6f7d-8000-c5d501a18b67', '367d5577-5e06-8c30-f8f1-1df0d798b152', -3, '__interrupt__', 'msgpack', '\x91c7610293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c7565a853656e642069743fa26964d9203865346637346562383936343763323639623562613130323936636566313434af726573706f6e73655f736368656d61c0', '~__pregel_pull, confirm_slowly');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-2c06-62af-8001-7dfb06814a3a', '2f6c5dd6-f62d-f99c-3a6d-391b4cdb5476', -4, '__resume__', 'msgpack', '\x9185ab66696e6765727072696e74d94061623365353534313635636263386165623764313733373563303733653337613235333330663537383964356435336537646164363665366334383835623162a6616374696f6ea7617070726f7665a676616c75657380a6726561736f6ec0a377686f91a55530414e41', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-2c06-62af-8001-7dfb06814a3a', '2f6c5dd6-f62d-f99c-3a6d-391b4cdb5476', 1, 'approved', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-2c06-62af-8001-7dfb06814a3a', '2f6c5dd6-f62d-f99c-3a6d-391b4cdb5476', 2, 'outcome', 'msgpack', '\xa8617070726f766564', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-2c06-62af-8001-7dfb06814a3a', '2f6c5dd6-f62d-f99c-3a6d-391b4cdb5476', 3, 'branch:to:settle', 'null', '\x', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-3093-6985-8002-644a210cc5ee', '4fc038cc-ed1d-ce6e-1b13-9c4a7f83afae', 0, 'paid', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, settle');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-3093-6985-8002-644a210cc5ee', '4fc038cc-ed1d-ce6e-1b13-9c4a7f83afae', 1, 'outcome', 'msgpack', '\xa8617070726f766564', '~__pregel_pull, settle');
INSERT INTO public.checkpoint_writes VALUES ('R-untold:1', '', '1f201c70-3093-6985-8002-644a210cc5ee', '4fc038cc-ed1d-ce6e-1b13-9c4a7f83afae', 2, 'sayso_summary', 'msgpack', '\xd94c4472792072756e3a203530302c303030204b525720776f756c642068617665206265656e20706169642c20627574206e6f207061796d656e742073657276696365206973207365742075702e', '~__pregel_pull, settle');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201c70-32b1-63b2-bfff-cb492193eed4', 'adc619d3-9e8a-01ba-c2c5-7dc78b242b15', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201c70-32b1-63b2-bfff-cb492193eed4', 'adc619d3-9e8a-01ba-c2c5-7dc78b242b15', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201c70-32b1-63b2-bfff-cb492193eed4', 'adc619d3-9e8a-01ba-c2c5-7dc78b242b15', 2, 'branch:to:assess', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201c70-32b2-6e0f-8000-de7cbc7fad38', 'bf7990d1-0cdf-2fe5-0588-6831bb71a3dd', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201c70-32b2-6e0f-8000-de7cbc7fad38', 'bf7990d1-0cdf-2fe5-0588-6831bb71a3dd', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201c70-32b2-6e0f-8000-de7cbc7fad38', 'bf7990d1-0cdf-2fe5-0588-6831bb71a3dd', 2, 'currency', 'msgpack', '\xa34b5257', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201c70-32b2-6e0f-8000-de7cbc7fad38', 'bf7990d1-0cdf-2fe5-0588-6831bb71a3dd', 3, 'customer', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201c70-32b2-6e0f-8000-de7cbc7fad38', 'bf7990d1-0cdf-2fe5-0588-6831bb71a3dd', 4, 'reason', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201c70-32b2-6e0f-8000-de7cbc7fad38', 'bf7990d1-0cdf-2fe5-0588-6831bb71a3dd', 5, 'requested', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201c70-32b2-6e0f-8000-de7cbc7fad38', 'bf7990d1-0cdf-2fe5-0588-6831bb71a3dd', 6, 'branch:to:approve', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-no-card:1', '', '1f201c70-3363-6763-8001-7c2f3e7939fa', '2e1c5042-320a-92bf-bf99-aef7e9a1a71f', -3, '__interrupt__', 'msgpack', '\x91c801700293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756587a5736179736fa561736b2f31a57469746c65b2526566756e64206f72646572203838323133a66669656c647383a56f72646572a53838323133a6616d6f756e74ce0007a120a863757272656e6379a34b5257a86564697461626c6581a6616d6f756e7481a5616e794f669283b06578636c75736976654d6178696d756dcb430c6bf526340000b06578636c75736976654d696e696d756dcb0000000000000000a474797065a66e756d62657281a474797065a6737472696e67a57265706c79c2ab66696e6765727072696e74d94061623365353534313635636263386165623764313733373563303733653337613235333330663537383964356435336537646164363665366334383835623162a770726f626c656dc0a26964d9203737646630383963316530336339323732373039363139623966316636646335af726573706f6e73655f736368656d61c0', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('S-starting:1', '', '1f201c70-3407-61be-bfff-49c8eae4ba3a', 'cbc9670e-db78-42db-207e-743ae51bb573', 0, 'stall', 'msgpack', '\xa66265666f7265', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('S-starting:1', '', '1f201c70-3407-61be-bfff-49c8eae4ba3a', 'cbc9670e-db78-42db-207e-743ae51bb573', 1, 'branch:to:confirm_slowly', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('S-cancelled:1', '', '1f201c70-34ce-6acc-bfff-93e57f713756', '33d8e6bf-445e-3dc3-8023-203a2803c285', 0, 'stall', 'msgpack', '\xa66265666f7265', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('S-cancelled:1', '', '1f201c70-34ce-6acc-bfff-93e57f713756', '33d8e6bf-445e-3dc3-8023-203a2803c285', 1, 'branch:to:confirm_slowly', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoints VALUES ('R-untold:1', '', '1f201c70-2b91-60d6-bfff-e22d3b775f1e', NULL, NULL, '{"v": 4, "id": "1f201c70-2b91-60d6-bfff-e22d3b775f1e", "ts": "2026-12-27T07:27:45.770910+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.8674424306671121"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_case": "R-untold", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('R-untold:1', '', '1f201c70-2b92-6e40-8000-059c09ce828c', '1f201c70-2b91-60d6-bfff-e22d3b775f1e', NULL, '{"v": 4, "id": "1f201c70-2b92-6e40-8000-059c09ce828c", "ts": "2026-12-27T07:27:45.771664+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.8674424306671121"}}, "channel_values": {"order": "88213", "branch:to:assess": null}, "channel_versions": {"order": "00000000000000000000000000000002.0.4781443899085154", "amount": "00000000000000000000000000000002.0.4781443899085154", "__start__": "00000000000000000000000000000002.0.4781443899085154", "branch:to:assess": "00000000000000000000000000000002.0.4781443899085154"}, "updated_channels": ["amount", "branch:to:assess", "order"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_case": "R-untold", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('R-untold:1', '', '1f201c70-2c06-62af-8001-7dfb06814a3a', '1f201c70-2b92-6e40-8000-059c09ce828c', NULL, '{"v": 4, "id": "1f201c70-2c06-62af-8001-7dfb06814a3a", "ts": "2026-12-27T07:27:45.818860+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.4781443899085154"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.8674424306671121"}}, "channel_values": {"order": "88213", "reason": null, "currency": "KRW", "customer": null, "branch:to:approve": null}, "channel_versions": {"order": "00000000000000000000000000000003.0.08771775681788241", "amount": "00000000000000000000000000000003.0.08771775681788241", "reason": "00000000000000000000000000000003.0.08771775681788241", "currency": "00000000000000000000000000000003.0.08771775681788241", "customer": "00000000000000000000000000000003.0.08771775681788241", "__start__": "00000000000000000000000000000002.0.4781443899085154", "requested": "00000000000000000000000000000003.0.08771775681788241", "branch:to:assess": "00000000000000000000000000000003.0.08771775681788241", "branch:to:approve": "00000000000000000000000000000003.0.08771775681788241"}, "updated_channels": ["amount", "branch:to:approve", "currency", "customer", "order", "reason", "requested"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_case": "R-untold", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('S-answered:1', '', '1f201c70-2e56-6161-bfff-3be7b52ec70d', NULL, NULL, '{"v": 4, "id": "1f201c70-2e56-6161-bfff-3be7b52ec70d", "ts": "2026-12-27T07:27:46.061331+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.43994294925759614"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_case": "S-answered", "sayso_graph": "slow"}');
INSERT INTO public.checkpoints VALUES ('S-answered:1', '', '1f201c70-2e57-6f7d-8000-c5d501a18b67', '1f201c70-2e56-6161-bfff-3be7b52ec70d', NULL, '{"v": 4, "id": "1f201c70-2e57-6f7d-8000-c5d501a18b67", "ts": "2026-12-27T07:27:46.062102+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.43994294925759614"}}, "channel_values": {"stall": "after", "branch:to:confirm_slowly": null}, "channel_versions": {"stall": "00000000000000000000000000000002.0.20528766950524158", "__start__": "00000000000000000000000000000002.0.20528766950524158", "branch:to:confirm_slowly": "00000000000000000000000000000002.0.20528766950524158"}, "updated_channels": ["branch:to:confirm_slowly", "stall"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_case": "S-answered", "sayso_graph": "slow"}');
INSERT INTO public.checkpoints VALUES ('R-untold:1', '', '1f201c70-3093-6985-8002-644a210cc5ee', '1f201c70-2c06-62af-8001-7dfb06814a3a', NULL, '{"v": 4, "id": "1f201c70-3093-6985-8002-644a210cc5ee", "ts": "2026-12-27T07:27:46.296219+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.4781443899085154"}, "approve": {"branch:to:approve": "00000000000000000000000000000003.0.08771775681788241"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.8674424306671121"}, "__interrupt__": {"order": "00000000000000000000000000000003.0.08771775681788241", "amount": "00000000000000000000000000000003.0.08771775681788241", "reason": "00000000000000000000000000000003.0.08771775681788241", "currency": "00000000000000000000000000000003.0.08771775681788241", "customer": "00000000000000000000000000000003.0.08771775681788241", "__start__": "00000000000000000000000000000002.0.4781443899085154", "requested": "00000000000000000000000000000003.0.08771775681788241", "branch:to:assess": "00000000000000000000000000000003.0.08771775681788241", "branch:to:approve": "00000000000000000000000000000003.0.08771775681788241"}}, "channel_values": {"order": "88213", "reason": null, "outcome": "approved", "currency": "KRW", "customer": null, "branch:to:settle": null}, "channel_versions": {"order": "00000000000000000000000000000003.0.08771775681788241", "amount": "00000000000000000000000000000003.0.08771775681788241", "reason": "00000000000000000000000000000003.0.08771775681788241", "outcome": "00000000000000000000000000000004.0.024212821907492743", "approved": "00000000000000000000000000000004.0.024212821907492743", "currency": "00000000000000000000000000000003.0.08771775681788241", "customer": "00000000000000000000000000000003.0.08771775681788241", "__start__": "00000000000000000000000000000002.0.4781443899085154", "requested": "00000000000000000000000000000003.0.08771775681788241", "branch:to:assess": "00000000000000000000000000000003.0.08771775681788241", "branch:to:settle": "00000000000000000000000000000004.0.024212821907492743", "branch:to:approve": "00000000000000000000000000000004.0.024212821907492743"}, "updated_channels": ["approved", "branch:to:settle", "outcome"]}', '{"step": 2, "source": "loop", "parents": {}, "sayso_case": "R-untold", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('R-untold:1', '', '1f201c70-30f8-630d-8003-1e51b76baab3', '1f201c70-3093-6985-8002-644a210cc5ee', NULL, '{"v": 4, "id": "1f201c70-30f8-630d-8003-1e51b76baab3", "ts": "2026-12-27T07:27:46.337430+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.4781443899085154"}, "settle": {"branch:to:settle": "00000000000000000000000000000004.0.024212821907492743"}, "approve": {"branch:to:approve": "00000000000000000000000000000003.0.08771775681788241"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.8674424306671121"}, "__interrupt__": {"order": "00000000000000000000000000000003.0.08771775681788241", "amount": "00000000000000000000000000000003.0.08771775681788241", "reason": "00000000000000000000000000000003.0.08771775681788241", "currency": "00000000000000000000000000000003.0.08771775681788241", "customer": "00000000000000000000000000000003.0.08771775681788241", "__start__": "00000000000000000000000000000002.0.4781443899085154", "requested": "00000000000000000000000000000003.0.08771775681788241", "branch:to:assess": "00000000000000000000000000000003.0.08771775681788241", "branch:to:approve": "00000000000000000000000000000003.0.08771775681788241"}}, "channel_values": {"order": "88213", "reason": null, "outcome": "approved", "currency": "KRW", "customer": null, "sayso_summary": "Dry run: 500,000 KRW would have been paid, but no payment service is set up."}, "channel_versions": {"paid": "00000000000000000000000000000005.0.8422531497902392", "order": "00000000000000000000000000000003.0.08771775681788241", "amount": "00000000000000000000000000000003.0.08771775681788241", "reason": "00000000000000000000000000000003.0.08771775681788241", "outcome": "00000000000000000000000000000005.0.8422531497902392", "approved": "00000000000000000000000000000004.0.024212821907492743", "currency": "00000000000000000000000000000003.0.08771775681788241", "customer": "00000000000000000000000000000003.0.08771775681788241", "__start__": "00000000000000000000000000000002.0.4781443899085154", "requested": "00000000000000000000000000000003.0.08771775681788241", "sayso_summary": "00000000000000000000000000000005.0.8422531497902392", "branch:to:assess": "00000000000000000000000000000003.0.08771775681788241", "branch:to:settle": "00000000000000000000000000000005.0.8422531497902392", "branch:to:approve": "00000000000000000000000000000004.0.024212821907492743"}, "updated_channels": ["outcome", "paid", "sayso_summary"]}', '{"step": 3, "source": "loop", "parents": {}, "sayso_case": "R-untold", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('R-no-card:1', '', '1f201c70-32b1-63b2-bfff-cb492193eed4', NULL, NULL, '{"v": 4, "id": "1f201c70-32b1-63b2-bfff-cb492193eed4", "ts": "2026-12-27T07:27:46.518097+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.7339903235045326"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_case": "R-no-card", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('R-no-card:1', '', '1f201c70-32b2-6e0f-8000-de7cbc7fad38', '1f201c70-32b1-63b2-bfff-cb492193eed4', NULL, '{"v": 4, "id": "1f201c70-32b2-6e0f-8000-de7cbc7fad38", "ts": "2026-12-27T07:27:46.518770+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.7339903235045326"}}, "channel_values": {"order": "88213", "branch:to:assess": null}, "channel_versions": {"order": "00000000000000000000000000000002.0.9861078915087587", "amount": "00000000000000000000000000000002.0.9861078915087587", "__start__": "00000000000000000000000000000002.0.9861078915087587", "branch:to:assess": "00000000000000000000000000000002.0.9861078915087587"}, "updated_channels": ["amount", "branch:to:assess", "order"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_case": "R-no-card", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('R-no-card:1', '', '1f201c70-3363-6763-8001-7c2f3e7939fa', '1f201c70-32b2-6e0f-8000-de7cbc7fad38', NULL, '{"v": 4, "id": "1f201c70-3363-6763-8001-7c2f3e7939fa", "ts": "2026-12-27T07:27:46.591083+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.9861078915087587"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.7339903235045326"}}, "channel_values": {"order": "88213", "reason": null, "currency": "KRW", "customer": null, "branch:to:approve": null}, "channel_versions": {"order": "00000000000000000000000000000003.0.4388995877766291", "amount": "00000000000000000000000000000003.0.4388995877766291", "reason": "00000000000000000000000000000003.0.4388995877766291", "currency": "00000000000000000000000000000003.0.4388995877766291", "customer": "00000000000000000000000000000003.0.4388995877766291", "__start__": "00000000000000000000000000000002.0.9861078915087587", "requested": "00000000000000000000000000000003.0.4388995877766291", "branch:to:assess": "00000000000000000000000000000003.0.4388995877766291", "branch:to:approve": "00000000000000000000000000000003.0.4388995877766291"}, "updated_channels": ["amount", "branch:to:approve", "currency", "customer", "order", "reason", "requested"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_case": "R-no-card", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('S-cancelled:1', '', '1f201c70-34ce-6acc-bfff-93e57f713756', NULL, NULL, '{"v": 4, "id": "1f201c70-34ce-6acc-bfff-93e57f713756", "ts": "2026-12-27T07:27:46.739869+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.1777514962455079"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_case": "S-cancelled", "sayso_graph": "slow"}');
INSERT INTO public.checkpoints VALUES ('S-cancelled:1', '', '1f201c70-34d3-611c-8000-7120b4df7083', '1f201c70-34ce-6acc-bfff-93e57f713756', NULL, '{"v": 4, "id": "1f201c70-34d3-611c-8000-7120b4df7083", "ts": "2026-12-27T07:27:46.741667+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.1777514962455079"}}, "channel_values": {"stall": "before", "branch:to:confirm_slowly": null}, "channel_versions": {"stall": "00000000000000000000000000000002.0.33941120753599696", "__start__": "00000000000000000000000000000002.0.33941120753599696", "branch:to:confirm_slowly": "00000000000000000000000000000002.0.33941120753599696"}, "updated_channels": ["branch:to:confirm_slowly", "stall"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_case": "S-cancelled", "sayso_graph": "slow"}');
INSERT INTO public.checkpoints VALUES ('S-starting:1', '', '1f201c70-3407-61be-bfff-49c8eae4ba3a', NULL, NULL, '{"v": 4, "id": "1f201c70-3407-61be-bfff-49c8eae4ba3a", "ts": "2026-12-27T07:27:46.658133+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.026858804325046726"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_case": "S-starting", "sayso_graph": "slow"}');
INSERT INTO public.checkpoints VALUES ('S-starting:1', '', '1f201c70-3408-6918-8000-85372022621b', '1f201c70-3407-61be-bfff-49c8eae4ba3a', NULL, '{"v": 4, "id": "1f201c70-3408-6918-8000-85372022621b", "ts": "2026-12-27T07:27:46.658731+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.026858804325046726"}}, "channel_values": {"stall": "before", "branch:to:confirm_slowly": null}, "channel_versions": {"stall": "00000000000000000000000000000002.0.15545580857821184", "__start__": "00000000000000000000000000000002.0.15545580857821184", "branch:to:confirm_slowly": "00000000000000000000000000000002.0.15545580857821184"}, "updated_channels": ["branch:to:confirm_slowly", "stall"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_case": "S-starting", "sayso_graph": "slow"}');
INSERT INTO public.store VALUES ('sayso.99a86862ac0e5cc43a4057e485eef433', 'once:payout', '{"name": "payout", "user": {"node": "settle", "step": ["", 3], "task": "4fc038cc-ed1d-ce6e-1b13-9c4a7f83afae", "branch": ["__pregel_pull", "settle"], "tool_call": null}, "typed": ["msgpack", "hKZhbW91bnTHGACTp2RlY2ltYWynRGVjaW1hbKY1MDAwMDCoY3VycmVuY3mjS1JXp2RyeV9ydW7DpG5vdGXZJURyeSBydW46IFNBWVNPX1JFRlVORF9VUkwgaXMgbm90IHNldC4="], "result": "{\"amount\": 500000, \"currency\": \"KRW\", \"dry_run\": true, \"note\": \"Dry run: SAYSO_REFUND_URL is not set.\"}", "attempts": [{"at": "2026-12-27T07:27:46.326657+00:00", "number": 1}]}', '2026-12-27 07:27:46.327242+00', '2026-12-27 07:27:46.333077+00', NULL, NULL);
INSERT INTO public.store VALUES ('sayso.99a86862ac0e5cc43a4057e485eef433', 'scope', '{"scope": "after R-untold"}', '2026-12-27 07:27:46.424233+00', '2026-12-27 07:27:46.424233+00', NULL, NULL);
INSERT INTO public.store_migrations VALUES (0);
INSERT INTO public.store_migrations VALUES (1);
INSERT INTO public.store_migrations VALUES (2);
INSERT INTO public.store_migrations VALUES (3);
INSERT INTO sayso.audit_events VALUES (1, 1, 1, 'R-untold', 1, 'refund', '2026-12-27 07:27:45.643568+00', 'started', 'U0DANA', '{"epoch":1,"sandbox":true,"route":"api","thread_id":"R-untold:1"}', 'f760fcc75a165763e6fc00865751fc55ee93ce8aedc7c3b9cf5544966e3dde09', 'fd72dfdad34cbfdc4bde94e156ea512d69e3141f317da65c34f659cea3735d32');
INSERT INTO sayso.audit_events VALUES (2, 1, 2, 'R-untold', 2, 'refund', '2026-12-27 07:27:45.899579+00', 'asked', NULL, '{"epoch":1,"sandbox":true,"question":1,"node":"approve"}', '9ed4a3e4f58ee6e3ffde216de20adf908d3d86d31456f4007853b39194766c3e', 'c37e1ac737d2a602d1719dc6ce8638ef8f86a98d5d90ae0a4df41561e7dfa667');
INSERT INTO sayso.audit_events VALUES (3, 1, 3, 'S-answered', 1, 'slow', '2026-12-27 07:27:46.025261+00', 'started', NULL, '{"epoch":1,"sandbox":true,"route":"api","thread_id":"S-answered:1"}', 'dd4ff3890b8ea157961000dd3a8efedca746c0c2aaef1296849dfb910abc3098', 'f080f72b8eeca5aa35b28273cec41bd5e1fff0f1da89e633905de5dc4df52d0b');
INSERT INTO sayso.audit_events VALUES (4, 1, 4, 'S-answered', 2, 'slow', '2026-12-27 07:27:46.112899+00', 'asked', NULL, '{"epoch":1,"sandbox":true,"question":1,"node":"confirm_slowly"}', 'e382ebd028c1d0712d6e3426602c1eaf7d44b55bab0e5f82e099d3a79ae889db', '8f47932c96f9b84790065e18ba1d215f8ffa0881c3bdccb4aed9892279b25b7b');
INSERT INTO sayso.audit_events VALUES (5, 1, 5, 'R-untold', 3, 'refund', '2026-12-27 07:27:46.22268+00', 'voted', 'U0ANA', '{"epoch":1,"sandbox":true,"question":1,"version":1,"route":"api","action":"approve"}', '60adf80795af837908d13e1213ab158d704de26b46c42edb0bf9a102164ddd8b', '4d731002ac2739cd82367cf1b42a4c2c6fba87eae09fe1cf72186143a15a2390');
INSERT INTO sayso.audit_events VALUES (6, 1, 6, 'R-untold', 4, 'refund', '2026-12-27 07:27:46.22268+00', 'decided', 'U0ANA', '{"epoch":1,"sandbox":true,"question":1,"version":1,"action":"approve","by":["U0ANA"],"changed":false,"route":"api","policy":{"approvers":["U0ANA","U0BEN"],"quorum":1,"channel":"C0APPROVALS","rules":[],"routes":[],"may_name":[],"may_cover":[],"self_approval":false,"remind_every":"14400s","escalate_to":[],"redact":[]}}', '26b627103087a11983c1b32ffac580cbbc9f6ed54676658bc77e282b93ed4e02', '299bc8493d3167580e919da49615852d71a3730fa571621d5587b6e492f8acfb');
INSERT INTO sayso.audit_events VALUES (7, 1, 7, 'S-answered', 3, 'slow', '2026-12-27 07:27:46.319459+00', 'voted', 'U0ANA', '{"epoch":1,"sandbox":true,"question":1,"version":1,"route":"api","action":"approve"}', '72641b6e3d16bcba6690546ec6a934e0f43df893777dec9d5ae97b94ebc1d984', 'f5bb587ee7b4c2a767dc89f9f66165a5432c9c16d5004f88b7af490140adc047');
INSERT INTO sayso.audit_events VALUES (8, 1, 8, 'S-answered', 4, 'slow', '2026-12-27 07:27:46.319459+00', 'decided', 'U0ANA', '{"epoch":1,"sandbox":true,"question":1,"version":1,"action":"approve","by":["U0ANA"],"changed":false,"route":"api","policy":{"approvers":["U0ANA","U0BEN"],"quorum":1,"channel":"C0APPROVALS","rules":[],"routes":[],"may_name":[],"may_cover":[],"self_approval":false,"remind_every":"14400s","escalate_to":[],"redact":[]}}', '116c35c102803fd9b643c7e8acbc1c5f9cf9e9a6f85c98099bb105ac538aa140', '5936667a7f84b044c619382e09ad263b897131aa5324bc21e9b14da0e7e713a2');
INSERT INTO sayso.audit_events VALUES (9, 1, 9, 'R-no-card', 1, 'refund', '2026-12-27 07:27:46.415084+00', 'started', NULL, '{"epoch":1,"sandbox":true,"route":"api","thread_id":"R-no-card:1"}', '19f97f656a4be788d85b34c163060b3c383be9b3b7e98eb832862ba6e4137327', 'b3cf9871ab1da06dece9f7910ffb6ab111c3c691024847c63c4346cf4a0c8570');
INSERT INTO sayso.audit_events VALUES (10, 1, 10, 'R-untold', 5, 'refund', '2026-12-27 07:27:46.471738+00', 'resumed', NULL, '{"epoch":1,"sandbox":true,"question":1}', 'f56b5370be9c1b864359505d4bef420f36d3ed8be5c9825bb95cac40caaa4811', NULL);
INSERT INTO sayso.audit_events VALUES (11, 1, 11, 'R-untold', 6, 'refund', '2026-12-27 07:27:46.471738+00', 'executed', NULL, '{"epoch":1,"sandbox":true,"confirmed_by":[],"questions":[1]}', '5265057d12a14a4e410e01f38c7e5ecc8a604080c22a0205630fbfde4b9a8b28', '5a0c5e382c6aa88b5026d84ea70835bddf31a8468e0a2f6a463732763a0c04a9');
INSERT INTO sayso.audit_events VALUES (12, 1, 12, 'R-untold', 7, 'refund', '2026-12-27 07:27:46.471738+00', 'done', NULL, '{"epoch":1,"sandbox":true}', '0a16a309db1d3f97d96155ae475cc612da17e20d152f02783145531df022b1b1', '330b6cf4b5ee6ff8c711f2a798d2212d380f183f5adaf3811d8ecc3cd6038d42');
INSERT INTO sayso.audit_events VALUES (13, 1, 13, 'S-starting', 1, 'slow', '2026-12-27 07:27:46.583386+00', 'started', NULL, '{"epoch":1,"sandbox":true,"route":"api","thread_id":"S-starting:1"}', '4ca20473ea5ce68806fe597e7ad48ba12c482153988b34bda583019148f06d51', 'c148ec3f2bae67024709d8dac5077b6887752097269c89cc4846e5c2864564c7');
INSERT INTO sayso.audit_events VALUES (14, 1, 14, 'R-no-card', 2, 'refund', '2026-12-27 07:27:46.660908+00', 'asked', NULL, '{"epoch":1,"sandbox":true,"question":1,"node":"approve"}', 'd7da212b7436178b7214f0990e4979e7e4a84b78ba683bf70c1168a321b09a16', 'f0f79d5f05324bd28cb8a000faa2f261ca3d66ac8ba12b95694a49bc9271977c');
INSERT INTO sayso.audit_events VALUES (15, 1, 15, 'S-cancelled', 1, 'slow', '2026-12-27 07:27:46.724886+00', 'started', NULL, '{"epoch":1,"sandbox":true,"route":"api","thread_id":"S-cancelled:1"}', 'b486432a33c4975d1a51c8c59e228ed55995f4ba6f66fd5a4bcfd36fb42507aa', 'b55aec4b64c1d0af8bd966c2c4a5633c4840e25cd5b517f3e7ee15000e7c6e4a');
INSERT INTO sayso.audit_events VALUES (16, 1, 16, 'S-cancelled', 2, 'slow', '2026-12-27 07:27:46.896337+00', 'stopping', NULL, '{"epoch":1,"sandbox":true,"route":"api","action":"cancel"}', '195e0282c8a8beb1ddbcd677e3708e6ed1ab79538346ae9d4519ac4344e52c09', NULL);
INSERT INTO sayso.audit_identities VALUES (1, 1, 'U0DANA', true, '2026-12-27 07:27:45.643568+00', 'U0DANA', NULL, '2c5572a039d733a211aee145f832b6dceb97ad0c29d9cc52570028ab7622169d');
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
INSERT INTO sayso.audit_lanes VALUES (1, 16, '195e0282c8a8beb1ddbcd677e3708e6ed1ab79538346ae9d4519ac4344e52c09');
INSERT INTO sayso.audit_values VALUES ('R-untold', 1, 'fa461083652b1ad5fd63abd5ccbbcd44', '{"{\"input\":{\"order\":\"88213\",\"amount\":500000}}"}');
INSERT INTO sayso.audit_values VALUES ('R-untold', 2, 'ead62c1d29c7c47c68656987c2950427', '{"{\"title\":\"Refund order 88213\",\"requested\":{\"order\":\"88213\",\"amount\":500000,\"currency\":\"KRW\"}}"}');
INSERT INTO sayso.audit_values VALUES ('S-answered', 1, '2691b7961f16284c00da66135eb080fa', '{"{\"input\":{\"stall\":\"after\"}}"}');
INSERT INTO sayso.audit_values VALUES ('S-answered', 2, 'fc7ee85f9bd1c628c1f35b10a6ebc0e4', '{"{\"title\":\"Send it?\",\"requested\":{\"value\":\"Send it?\"}}"}');
INSERT INTO sayso.audit_values VALUES ('R-untold', 3, 'e2f133c2551ba200e834a7bed3041302', '{"{\"reason\":null,\"values\":{\"order\":\"88213\",\"amount\":500000,\"currency\":\"KRW\"}}"}');
INSERT INTO sayso.audit_values VALUES ('R-untold', 4, '96f12185e7309ae14849869de6c28caf', '{"{\"title\":\"Refund order 88213\",\"reason\":null,\"reply\":null,\"requested\":{\"order\":\"88213\",\"amount\":500000,\"currency\":\"KRW\"},\"approved\":{\"order\":\"88213\",\"amount\":500000,\"currency\":\"KRW\"}}"}');
INSERT INTO sayso.audit_values VALUES ('S-answered', 3, '35b8ff8a08371a12d108b10af3c51051', '{"{\"reason\":null,\"values\":{\"value\":\"Send it?\"}}"}');
INSERT INTO sayso.audit_values VALUES ('S-answered', 4, '9d778b5a9dbfb0542ecf5515df6e34aa', '{"{\"title\":\"Send it?\",\"reason\":null,\"reply\":null,\"requested\":{\"value\":\"Send it?\"},\"approved\":{\"value\":\"Send it?\"}}"}');
INSERT INTO sayso.audit_values VALUES ('R-no-card', 1, '7f9ed80d4d8a2bd05c1a70bb92f5e8f0', '{"{\"input\":{\"order\":\"88213\",\"amount\":500000}}"}');
INSERT INTO sayso.audit_values VALUES ('R-untold', 6, 'b6c606a5dbd75c299105790daba8f10b', '{"{\"name\":\"payout\",\"result\":{\"amount\":500000,\"currency\":\"KRW\",\"dry_run\":true,\"note\":\"Dry run: SAYSO_REFUND_URL is not set.\"}}"}');
INSERT INTO sayso.audit_values VALUES ('R-untold', 7, '69a4daabcd88c2d4761d17294a3755f2', '{"{\"executed\":[{\"name\":\"payout\",\"result\":{\"amount\":500000,\"currency\":\"KRW\",\"dry_run\":true,\"note\":\"Dry run: SAYSO_REFUND_URL is not set.\"}}]}"}');
INSERT INTO sayso.audit_values VALUES ('S-starting', 1, 'b6b739d74934afc2251a724499e20176', '{"{\"input\":{\"stall\":\"before\"}}"}');
INSERT INTO sayso.audit_values VALUES ('R-no-card', 2, 'b8fba30a92f198efbfeb4420785c3237', '{"{\"title\":\"Refund order 88213\",\"requested\":{\"order\":\"88213\",\"amount\":500000,\"currency\":\"KRW\"}}"}');
INSERT INTO sayso.audit_values VALUES ('S-cancelled', 1, 'b23b3bc45e7842347b74cf630b70286a', '{"{\"input\":{\"stall\":\"before\"}}"}');
INSERT INTO sayso.cards VALUES ('R-untold', '1', '', 'C0APPROVALS', '1798356465.959071', NULL, NULL, 'C0APPROVALS', 'version 1', '{U0ANA,U0BEN}', 0);
INSERT INTO sayso.cards VALUES ('R-no-card', '1', '', NULL, NULL, NULL, 'HTTP 503', NULL, NULL, '{}', 0);
INSERT INTO sayso.cards VALUES ('S-answered', '1', '', 'C0APPROVALS', '1798356466.170479', NULL, NULL, 'C0APPROVALS', 'version 1', '{U0ANA,U0BEN}', 0);
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('S-cancelled', 5, 's-cancelled', 'slow', 'slow', NULL, 'running', true, 1, 2, 2, '2026-12-27 11:27:46.724886+00', NULL, '{}', '{"id":"S-cancelled","graph":"slow","section":"slow","thread_id":"S-cancelled:1","created_at":"2026-12-27T07:27:46.724886Z","request_digest":"cf478a78d22ca0bba520fdb4270929abb48c234e531dee4b86805fae0efbbfaa","input":{"stall":"before"},"context":null,"configurable":{},"secrets":[],"requester":null,"subject":null,"erased":null,"named":{},"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"parent":null,"parent_context":null,"adopted":false,"joined":false,"found_thread":false,"thread_home":"","turn":1,"scope":"","status":"running","epoch":1,"version":0,"events":2,"wait":{"since":"2026-12-27T07:27:46.724886Z","next_reminder":"2026-12-27T11:27:46.724886Z","reminders":0,"escalated":false,"escalation_told":false,"told_of_escalation":[],"unfillable":false,"all_away":false,"covers":{}},"error":null,"retryable":true,"failure":null,"has_own_card":false,"retry":null,"stop":{"kind":"cancel","by":null,"route":"api","input":null},"cancelled_by":null,"begun":false,"open_runs":1,"sent":[],"handed_over":false,"executed":[],"summary":null,"follow_ups":[]}', NULL, NULL, NULL, NULL, NULL, 0);
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('S-answered', 2, 's-answered', 'slow', 'slow', NULL, 'running', false, 1, 3, 4, '2026-12-27 11:27:46.319459+00', NULL, '{}', '{"id":"S-answered","graph":"slow","section":"slow","thread_id":"S-answered:1","created_at":"2026-12-27T07:27:46.025261Z","request_digest":"585dd4fda15211be58d935a6698437ad6bb80df19ee8b17f7f4bafe0e24e8152","input":{"stall":"after"},"context":null,"configurable":{},"secrets":[],"requester":null,"subject":null,"erased":null,"named":{},"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"parent":null,"parent_context":null,"adopted":false,"joined":false,"found_thread":false,"thread_home":"","turn":1,"scope":"","status":"running","epoch":1,"version":1,"events":4,"wait":{"since":"2026-12-27T07:27:46.319459Z","next_reminder":"2026-12-27T11:27:46.319459Z","reminders":0,"escalated":false,"escalation_told":false,"told_of_escalation":[],"unfillable":false,"all_away":false,"covers":{}},"error":null,"retryable":true,"failure":null,"has_own_card":false,"retry":null,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":[],"handed_over":false,"executed":[],"summary":null,"follow_ups":[]}', '{"stall": "after"}', NULL, NULL, NULL, NULL, 0);
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('R-untold', 1, 'r-untold', 'refund', 'refund', 'U0DANA', 'done', false, 0, 4, 7, NULL, NULL, '{}', '{"id":"R-untold","graph":"refund","section":"refund","thread_id":"R-untold:1","created_at":"2026-12-27T07:27:45.643568Z","request_digest":"c12e115758fb0585f367383009e5cc45b48dc33eadb521e2f579b6ad520eccda","input":{"order":"88213","amount":500000},"context":null,"configurable":{},"secrets":[],"requester":"U0DANA","subject":null,"erased":null,"named":{},"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"parent":null,"parent_context":null,"adopted":false,"joined":false,"found_thread":false,"thread_home":"","turn":1,"scope":"","status":"done","epoch":1,"version":1,"events":7,"wait":null,"error":null,"retryable":true,"failure":null,"has_own_card":false,"retry":null,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":["7d6dfa189130a0cf022bebc6e1a5a8b5"],"handed_over":false,"executed":[{"name":"payout","result":{"amount":500000,"currency":"KRW","dry_run":true,"note":"Dry run: SAYSO_REFUND_URL is not set."},"epoch":1,"known":true,"confirmed_by":[],"questions":[1],"tool_call_id":null,"is_tool_result":false,"skipped":0,"skipped_after":[]}],"summary":"Dry run: 500,000 KRW would have been paid, but no payment service is set up.","follow_ups":[]}', '{"order": "88213", "amount": 500000, "currency": "KRW", "customer": null, "reason": null, "requested": 500000, "approved": 500000, "paid": 500000, "outcome": "approved", "sayso_summary": "Dry run: 500,000 KRW would have been paid, but no payment service is set up."}', NULL, '2026-12-27 07:27:46.471738+00', NULL, NULL, 0);
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('S-starting', 4, 's-starting', 'slow', 'slow', NULL, 'running', false, 1, 1, 1, '2026-12-27 11:27:46.583386+00', NULL, '{}', '{"id":"S-starting","graph":"slow","section":"slow","thread_id":"S-starting:1","created_at":"2026-12-27T07:27:46.583386Z","request_digest":"cf478a78d22ca0bba520fdb4270929abb48c234e531dee4b86805fae0efbbfaa","input":{"stall":"before"},"context":null,"configurable":{},"secrets":[],"requester":null,"subject":null,"erased":null,"named":{},"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"parent":null,"parent_context":null,"adopted":false,"joined":false,"found_thread":false,"thread_home":"","turn":1,"scope":"","status":"running","epoch":1,"version":0,"events":1,"wait":{"since":"2026-12-27T07:27:46.583386Z","next_reminder":"2026-12-27T11:27:46.583386Z","reminders":0,"escalated":false,"escalation_told":false,"told_of_escalation":[],"unfillable":false,"all_away":false,"covers":{}},"error":null,"retryable":true,"failure":null,"has_own_card":false,"retry":null,"stop":null,"cancelled_by":null,"begun":false,"open_runs":0,"sent":[],"handed_over":false,"executed":[],"summary":null,"follow_ups":[]}', NULL, NULL, NULL, NULL, NULL, 0);
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('R-no-card', 3, 'r-no-card', 'refund', 'refund', NULL, 'waiting', false, 0, 2, 2, '2026-12-27 11:27:46.660908+00', '2026-12-27 07:27:46.660908+00', '{U0ANA,U0BEN}', '{"id":"R-no-card","graph":"refund","section":"refund","thread_id":"R-no-card:1","created_at":"2026-12-27T07:27:46.415084Z","request_digest":"11b8c863a885882aa224220bcdcb66b5dd106a4b3bc81f20ead0b5f517c1f486","input":{"order":"88213","amount":500000},"context":null,"configurable":{},"secrets":[],"requester":null,"subject":null,"erased":null,"named":{},"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"parent":null,"parent_context":null,"adopted":false,"joined":false,"found_thread":false,"thread_home":"","turn":1,"scope":"","status":"waiting","epoch":1,"version":1,"events":2,"wait":null,"error":null,"retryable":true,"failure":null,"has_own_card":false,"retry":null,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":[],"handed_over":false,"executed":[],"summary":null,"follow_ups":[]}', '{"order": "88213", "amount": 500000, "currency": "KRW", "customer": null, "reason": null, "requested": 500000}', NULL, NULL, NULL, NULL, 0);
INSERT INTO sayso.graph_schema VALUES ('public');
INSERT INTO sayso.home_allowance VALUES ('1970-01-01 00:00:00+00');
INSERT INTO sayso.leases VALUES ('S-answered', 'slow', 'answer', 4, '2026-12-27 07:27:46.351788+00', '2026-12-27 07:27:53.798665+00');
INSERT INTO sayso.leases VALUES ('S-starting', 'slow', 'start', 6, '2026-12-27 07:27:46.628201+00', '2026-12-27 07:27:53.798721+00');
INSERT INTO sayso.leases VALUES ('S-cancelled', 'slow', 'stop', 7, '2026-12-27 07:27:46.731249+00', '2026-12-27 07:27:53.79873+00');
INSERT INTO sayso.migrations VALUES ('0001_cases', '2026-12-27 07:27:45.225232+00');
INSERT INTO sayso.migrations VALUES ('0002_record', '2026-12-27 07:27:45.267063+00');
INSERT INTO sayso.migrations VALUES ('0003_leases', '2026-12-27 07:27:45.296235+00');
INSERT INTO sayso.migrations VALUES ('0004_threads', '2026-12-27 07:27:45.320834+00');
INSERT INTO sayso.migrations VALUES ('0005_applications', '2026-12-27 07:27:45.327665+00');
INSERT INTO sayso.migrations VALUES ('0006_server_threads', '2026-12-27 07:27:45.344505+00');
INSERT INTO sayso.migrations VALUES ('0007_people', '2026-12-27 07:27:45.356597+00');
INSERT INTO sayso.migrations VALUES ('0008_webhooks_and_erasure', '2026-12-27 07:27:45.365432+00');
INSERT INTO sayso.migrations VALUES ('0009_homes', '2026-12-27 07:27:45.386469+00');
INSERT INTO sayso.migrations VALUES ('0010_held', '2026-12-27 07:27:45.390983+00');
INSERT INTO sayso.migrations VALUES ('0011_slack_line', '2026-12-27 07:27:45.398225+00');
INSERT INTO sayso.migrations VALUES ('procrastinate-3.10-as-shipped', '2026-12-27 07:27:45.40515+00');
INSERT INTO sayso.questions VALUES ('S-answered', 1, 'decided', 'approve', '2026-12-27 07:27:46.112899+00', '2026-12-27 07:27:46.319459+00', '{"versions":[1],"epoch":1,"node":"confirm_slowly","pause":{"key":"8e4f74eb89647c269b5ba10296cef144","checkpoint":"1f201c70-2e57-6f7d-8000-c5d501a18b67","fingerprint":"8ab0fbeb82b19c93223e9b9303dd08a66f81feb2647ca3a8f4c2875bb80047bd","tasks":[["","1f201c70-2e57-6f7d-8000-c5d501a18b67","367d5577-5e06-8c30-f8f1-1df0d798b152"]],"answers":0,"breakpoints":[]},"prompt":{"title":"Send it?","requested":{"value":"Send it?"},"actions":["approve","reject"],"dialect":"plain","note":null,"labels":{},"edit_form":null,"reply_form":null,"reply_is_a_click":false,"reply_is_feedback":false,"needs_setup":null,"turns":[],"from_state":[],"card":{"title":null,"labels":{},"money":{},"links":{},"diff":null},"tool":null,"within":[],"made_with":"44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","calls":[],"call":null,"covered":[],"repeats":false,"approve_word":null,"reasons_meaning_yes":[],"stop_on_reject":false,"replaces_last":false,"unredacted":null},"wait":{"since":"2026-12-27T07:27:46.112899Z","next_reminder":"2026-12-27T11:27:46.112899Z","reminders":0,"escalated":false,"escalation_told":false,"told_of_escalation":[],"unfillable":false,"all_away":false,"covers":{}},"status":"decided","edits":{},"shown_edits":{},"votes":[{"by":"U0ANA","action":"approve","at":"2026-12-27T07:27:46.319459Z","route":"api","names":["U0ANA","anyone"],"reason":null,"on_behalf_of":null,"cover_names":[]}],"decision":{"action":"approve","by":["U0ANA"],"at":"2026-12-27T07:27:46.319459Z","reason":null,"reply":null,"shown_reply":null},"applied":false,"withdrawn_because":null,"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"proposal":null,"remarks":[],"abridged":false}', NULL);
INSERT INTO sayso.questions VALUES ('R-untold', 1, 'decided', 'approve', '2026-12-27 07:27:45.899579+00', '2026-12-27 07:27:46.22268+00', '{"versions":[1],"epoch":1,"node":"approve","pause":{"key":"7d6dfa189130a0cf022bebc6e1a5a8b5","checkpoint":"1f201c70-2c06-62af-8001-7dfb06814a3a","fingerprint":"079fbd730eb6e7a8bcc08b1360eac6e5294e293ec36f222bef267ad6273c1ee5","tasks":[["","1f201c70-2c06-62af-8001-7dfb06814a3a","2f6c5dd6-f62d-f99c-3a6d-391b4cdb5476"]],"answers":0,"breakpoints":[]},"prompt":{"title":"Refund order 88213","requested":{"order":"88213","amount":500000,"currency":"KRW"},"actions":["approve","edit","reject"],"dialect":"ask","note":null,"labels":{},"edit_form":{"type":"object","properties":{"amount":{"anyOf":[{"exclusiveMaximum":1000000000000000.0,"exclusiveMinimum":0.0,"type":"number"},{"type":"string"}]}}},"reply_form":null,"reply_is_a_click":false,"reply_is_feedback":true,"needs_setup":null,"turns":[],"from_state":[],"card":{"title":null,"labels":{},"money":{},"links":{},"diff":null},"tool":null,"within":[],"made_with":"44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","calls":[],"call":null,"covered":[],"repeats":false,"approve_word":null,"reasons_meaning_yes":[],"stop_on_reject":false,"replaces_last":false,"unredacted":null},"wait":{"since":"2026-12-27T07:27:45.899579Z","next_reminder":"2026-12-27T11:27:45.899579Z","reminders":0,"escalated":false,"escalation_told":false,"told_of_escalation":[],"unfillable":false,"all_away":false,"covers":{}},"status":"decided","edits":{},"shown_edits":{},"votes":[{"by":"U0ANA","action":"approve","at":"2026-12-27T07:27:46.222680Z","route":"api","names":["U0ANA","anyone"],"reason":null,"on_behalf_of":null,"cover_names":[]}],"decision":{"action":"approve","by":["U0ANA"],"at":"2026-12-27T07:27:46.222680Z","reason":null,"reply":null,"shown_reply":null},"applied":true,"withdrawn_because":null,"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"proposal":null,"remarks":[],"abridged":false}', NULL);
INSERT INTO sayso.questions VALUES ('R-no-card', 1, 'open', NULL, '2026-12-27 07:27:46.660908+00', NULL, '{"versions":[1],"epoch":1,"node":"approve","pause":{"key":"77df089c1e03c9272709619b9f1f6dc5","checkpoint":"1f201c70-3363-6763-8001-7c2f3e7939fa","fingerprint":"079fbd730eb6e7a8bcc08b1360eac6e5294e293ec36f222bef267ad6273c1ee5","tasks":[["","1f201c70-3363-6763-8001-7c2f3e7939fa","2e1c5042-320a-92bf-bf99-aef7e9a1a71f"]],"answers":0,"breakpoints":[]},"prompt":{"title":"Refund order 88213","requested":{"order":"88213","amount":500000,"currency":"KRW"},"actions":["approve","edit","reject"],"dialect":"ask","note":null,"labels":{},"edit_form":{"type":"object","properties":{"amount":{"anyOf":[{"exclusiveMaximum":1000000000000000.0,"exclusiveMinimum":0.0,"type":"number"},{"type":"string"}]}}},"reply_form":null,"reply_is_a_click":false,"reply_is_feedback":true,"needs_setup":null,"turns":[],"from_state":[],"card":{"title":null,"labels":{},"money":{},"links":{},"diff":null},"tool":null,"within":[],"made_with":"44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","calls":[],"call":null,"covered":[],"repeats":false,"approve_word":null,"reasons_meaning_yes":[],"stop_on_reject":false,"replaces_last":false,"unredacted":null},"wait":{"since":"2026-12-27T07:27:46.660908Z","next_reminder":"2026-12-27T11:27:46.660908Z","reminders":0,"escalated":false,"escalation_told":false,"told_of_escalation":[],"unfillable":false,"all_away":false,"covers":{}},"status":"open","edits":{},"shown_edits":{},"votes":[],"decision":null,"applied":false,"withdrawn_because":null,"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"proposal":null,"remarks":[],"abridged":false}', NULL);
INSERT INTO sayso.sections VALUES ('mail', '{"multiple": false, "approvers": ["U0ANA", "U0BEN"], "quorum": 2, "channel": "C0APPROVALS", "rules": [], "routes": [], "may_name": [], "may_cover": [], "self_approval": false, "remind_every": "14400s", "escalate_to": [], "redact": [], "graph": "tests.releases.sample:mail", "durability": "sync", "invoke": false, "keep": {}, "allow_types": [], "assume_booleans": true, "card": {"labels": {}, "money": {}, "links": {}}, "nodes": {}, "tools": {}}', true, '2026-12-27 07:27:47.737097+00');
INSERT INTO sayso.sections VALUES ('refund', '{"multiple": false, "approvers": ["U0ANA", "U0BEN"], "quorum": 1, "channel": "C0APPROVALS", "rules": [], "routes": [], "may_name": [], "may_cover": [], "self_approval": false, "remind_every": "14400s", "escalate_to": [], "redact": [], "graph": "sayso.workflows.refund:graph", "durability": "sync", "invoke": false, "keep": {}, "allow_types": [], "assume_booleans": true, "card": {"labels": {}, "money": {}, "links": {}}, "nodes": {}, "tools": {}}', true, '2026-12-27 07:27:47.737097+00');
INSERT INTO sayso.sections VALUES ('slow', '{"multiple": false, "approvers": ["U0ANA", "U0BEN"], "quorum": 1, "channel": "C0APPROVALS", "rules": [], "routes": [], "may_name": [], "may_cover": [], "self_approval": false, "remind_every": "14400s", "escalate_to": [], "redact": [], "graph": "tests.releases.sample:slow", "durability": "sync", "invoke": false, "keep": {}, "allow_types": [], "assume_booleans": true, "card": {"labels": {}, "money": {}, "links": {}}, "nodes": {}, "tools": {}}', true, '2026-12-27 07:27:47.737097+00');
INSERT INTO sayso.sections VALUES ('chat', '{"answers": {"approve": "yes", "reject": "no"}, "multiple": false, "approvers": ["U0ANA", "U0BEN"], "quorum": 1, "channel": "C0APPROVALS", "rules": [], "routes": [], "may_name": [], "may_cover": [], "self_approval": false, "remind_every": "14400s", "escalate_to": [], "redact": [], "graph": "", "runs_in": "app", "durability": "sync", "invoke": false, "keep": {}, "allow_types": [], "assume_booleans": true, "card": {"labels": {}, "money": {}, "links": {}}, "nodes": {}, "tools": {}}', true, '2026-12-27 07:27:47.737097+00');
INSERT INTO sayso.shown VALUES ('R-untold', 'C0APPROVALS', '1798356465.959071', NULL, NULL, NULL, false);
INSERT INTO sayso.shown VALUES ('S-answered', 'C0APPROVALS', '1798356466.170479', NULL, NULL, NULL, false);
INSERT INTO sayso.threads VALUES ('R-untold:1', 'R-untold', 1, '', false);
INSERT INTO sayso.threads VALUES ('S-answered:1', 'S-answered', 1, '', false);
INSERT INTO sayso.threads VALUES ('R-no-card:1', 'R-no-card', 1, '', false);
INSERT INTO sayso.threads VALUES ('S-starting:1', 'S-starting', 1, '', false);
INSERT INTO sayso.threads VALUES ('S-cancelled:1', 'S-cancelled', 1, '', false);
INSERT INTO sayso_jobs.procrastinate_events VALUES (15, 8, 'deferred', '2026-12-27 07:27:46.219896+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (16, 8, 'started', '2026-12-27 07:27:46.247019+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (17, 8, 'scheduled', '2026-12-27 07:27:47.273305+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (18, 8, 'deferred_for_retry', '2026-12-27 07:27:46.273771+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (19, 9, 'scheduled', '2026-12-27 07:27:46.833906+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (20, 9, 'deferred', '2026-12-27 07:27:46.317303+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (21, 10, 'deferred', '2026-12-27 07:27:46.432181+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (22, 11, 'deferred', '2026-12-27 07:27:46.432181+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (25, 10, 'started', '2026-12-27 07:27:46.593332+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (26, 11, 'started', '2026-12-27 07:27:46.600248+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (27, 11, 'scheduled', '2026-12-27 07:27:47.643268+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (28, 11, 'deferred_for_retry', '2026-12-27 07:27:46.644303+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (29, 10, 'scheduled', '2026-12-27 07:27:47.64712+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (30, 10, 'deferred_for_retry', '2026-12-27 07:27:46.648366+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (31, 13, 'deferred', '2026-12-27 07:27:46.651293+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (32, 13, 'started', '2026-12-27 07:27:46.677024+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (33, 13, 'scheduled', '2026-12-27 07:27:47.692454+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (34, 13, 'deferred_for_retry', '2026-12-27 07:27:46.69364+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (35, 9, 'started', '2026-12-27 07:27:46.936716+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (36, 9, 'scheduled', '2026-12-27 07:27:47.972918+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (37, 9, 'deferred_for_retry', '2026-12-27 07:27:46.973299+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (38, 8, 'started', '2026-12-27 07:27:47.47096+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (39, 8, 'scheduled', '2026-12-27 07:27:49.477683+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (40, 8, 'deferred_for_retry', '2026-12-27 07:27:47.477884+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (43, 10, 'started', '2026-12-27 07:27:47.806294+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (44, 13, 'started', '2026-12-27 07:27:47.810317+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (45, 11, 'started', '2026-12-27 07:27:47.823962+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (46, 10, 'scheduled', '2026-12-27 07:27:49.826873+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (47, 10, 'deferred_for_retry', '2026-12-27 07:27:47.832336+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (48, 13, 'scheduled', '2026-12-27 07:27:49.873213+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (49, 13, 'deferred_for_retry', '2026-12-27 07:27:47.875577+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (50, 11, 'scheduled', '2026-12-27 07:27:49.885045+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (51, 11, 'deferred_for_retry', '2026-12-27 07:27:47.886039+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (52, 9, 'started', '2026-12-27 07:27:48.139135+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (53, 9, 'scheduled', '2026-12-27 07:27:50.170837+00');
INSERT INTO sayso_jobs.procrastinate_events VALUES (54, 9, 'deferred_for_retry', '2026-12-27 07:27:48.173086+00');
INSERT INTO sayso_jobs.procrastinate_jobs VALUES (8, 'sayso.slack', 'identify', -11, 'identify/U0ANA', NULL, '{"at": "2026-12-27T07:27:46.222680+00:00", "person": "U0ANA"}', 'todo', '2026-12-27 07:27:49.477683+00', 2, false, 1);
INSERT INTO sayso_jobs.procrastinate_jobs VALUES (10, 'sayso.slack', 'draw', 9, 'R-untold:1', NULL, '{"number": 1, "case_id": "R-untold"}', 'todo', '2026-12-27 07:27:49.826873+00', 2, false, 1);
INSERT INTO sayso_jobs.procrastinate_jobs VALUES (13, 'sayso.slack', 'draw', 9, 'R-no-card:1', NULL, '{"number": 1, "case_id": "R-no-card"}', 'todo', '2026-12-27 07:27:49.873213+00', 2, false, 1);
INSERT INTO sayso_jobs.procrastinate_jobs VALUES (11, 'sayso.slack', 'tell', 0, NULL, NULL, '{"epoch": 1, "status": "done", "case_id": "R-untold"}', 'todo', '2026-12-27 07:27:49.885045+00', 2, false, 1);
INSERT INTO sayso_jobs.procrastinate_jobs VALUES (9, 'sayso.slack', 'draw', 9, 'S-answered:1', NULL, '{"number": 1, "case_id": "S-answered"}', 'todo', '2026-12-27 07:27:50.170837+00', 2, false, 1);
INSERT INTO sayso_jobs.procrastinate_periodic_defers VALUES (2, 'retain', 1798356460, NULL, '');
INSERT INTO sayso_jobs.procrastinate_periodic_defers VALUES (5, 'remind', 1798356468, NULL, '');
INSERT INTO sayso_jobs.procrastinate_workers OVERRIDING SYSTEM VALUE VALUES (1, '2026-12-27 07:27:48.667889+00');
SELECT pg_catalog.setval('sayso.audit_events_id_seq', 16, true);
SELECT pg_catalog.setval('sayso.cases_ordinal_seq', 5, true);
SELECT pg_catalog.setval('sayso.tokens', 7, true);
SELECT pg_catalog.setval('sayso.webhooks_ordinal_seq', 1, false);
SELECT pg_catalog.setval('sayso_jobs.procrastinate_events_id_seq', 56, true);
SELECT pg_catalog.setval('sayso_jobs.procrastinate_jobs_id_seq', 15, true);
SELECT pg_catalog.setval('sayso_jobs.procrastinate_periodic_defers_id_seq', 5, true);
SELECT pg_catalog.setval('sayso_jobs.procrastinate_workers_id_seq', 1, true);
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
ALTER TABLE ONLY sayso.absences
    ADD CONSTRAINT absences_pkey PRIMARY KEY (person);
ALTER TABLE ONLY sayso.audit_events
    ADD CONSTRAINT audit_events_case_id_seq_key UNIQUE (case_id, seq);
ALTER TABLE ONLY sayso.audit_events
    ADD CONSTRAINT audit_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sayso.audit_identities
    ADD CONSTRAINT audit_identities_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY sayso.audit_lanes
    ADD CONSTRAINT audit_lanes_pkey PRIMARY KEY (lane);
ALTER TABLE ONLY sayso.audit_old_heads
    ADD CONSTRAINT audit_old_heads_pkey PRIMARY KEY (event_id);
ALTER TABLE ONLY sayso.audit_parts
    ADD CONSTRAINT audit_parts_pkey PRIMARY KEY (case_id, name);
ALTER TABLE ONLY sayso.audit_values
    ADD CONSTRAINT audit_values_pkey PRIMARY KEY (case_id, seq);
ALTER TABLE ONLY sayso.cards
    ADD CONSTRAINT cards_pkey PRIMARY KEY (case_id, slot, recipient);
ALTER TABLE ONLY sayso.cases
    ADD CONSTRAINT cases_ordinal_key UNIQUE (ordinal);
ALTER TABLE ONLY sayso.cases
    ADD CONSTRAINT cases_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sayso.digests
    ADD CONSTRAINT digests_pkey PRIMARY KEY (recipient);
ALTER TABLE ONLY sayso.holds
    ADD CONSTRAINT holds_holder_key UNIQUE (holder);
ALTER TABLE ONLY sayso.holds
    ADD CONSTRAINT holds_last_claim_key UNIQUE (last_claim);
ALTER TABLE ONLY sayso.holds
    ADD CONSTRAINT holds_pkey PRIMARY KEY (section, thread_id);
ALTER TABLE ONLY sayso.homes
    ADD CONSTRAINT homes_pkey PRIMARY KEY (person);
ALTER TABLE ONLY sayso.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (case_id);
ALTER TABLE ONLY sayso.leases
    ADD CONSTRAINT leases_token_key UNIQUE (token);
ALTER TABLE ONLY sayso.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY sayso.names
    ADD CONSTRAINT names_pkey PRIMARY KEY (name, sandbox);
ALTER TABLE ONLY sayso.nudges
    ADD CONSTRAINT nudges_pkey PRIMARY KEY (recipient, case_id, number);
ALTER TABLE ONLY sayso.questions
    ADD CONSTRAINT questions_pkey PRIMARY KEY (case_id, number);
ALTER TABLE ONLY sayso.reported
    ADD CONSTRAINT reported_pkey PRIMARY KEY (case_id);
ALTER TABLE ONLY sayso.sections
    ADD CONSTRAINT sections_pkey PRIMARY KEY (name);
ALTER TABLE ONLY sayso.server_threads
    ADD CONSTRAINT server_threads_pkey PRIMARY KEY (section, thread_id);
ALTER TABLE ONLY sayso.shown
    ADD CONSTRAINT shown_pkey PRIMARY KEY (case_id, channel, ts);
ALTER TABLE ONLY sayso.slack_line
    ADD CONSTRAINT slack_line_pkey PRIMARY KEY (scope, key);
ALTER TABLE ONLY sayso.slack_pauses
    ADD CONSTRAINT slack_pauses_pkey PRIMARY KEY (scope);
ALTER TABLE ONLY sayso.snoozes
    ADD CONSTRAINT snoozes_pkey PRIMARY KEY (person);
ALTER TABLE ONLY sayso.threads
    ADD CONSTRAINT threads_pkey PRIMARY KEY (thread_id, home, turn);
ALTER TABLE ONLY sayso.webhook_cases
    ADD CONSTRAINT webhook_cases_pkey PRIMARY KEY (case_id, revision);
ALTER TABLE ONLY sayso.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);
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
CREATE INDEX audit_erasures ON sayso.audit_events USING btree (case_id, seq) WHERE (kind = ANY (ARRAY['erased'::text, 'anchored'::text]));
CREATE INDEX audit_identities_of ON sayso.audit_identities USING btree (person, since);
CREATE INDEX cards_undelivered ON sayso.cards USING btree (case_id) WHERE (trouble IS NOT NULL);
CREATE INDEX cases_audience ON sayso.cases USING gin (audience) WITH (gin_pending_list_limit='64') WHERE (waiting_since IS NOT NULL);
CREATE INDEX cases_due ON sayso.cases USING btree (due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX cases_folded ON sayso.cases USING btree (folded);
CREATE INDEX cases_held ON sayso.cases USING btree (section) WHERE (held > 0);
CREATE INDEX cases_queue ON sayso.cases USING btree (waiting_since, ordinal) WHERE (waiting_since IS NOT NULL);
CREATE INDEX cases_requester ON sayso.cases USING btree (requester, ordinal) WHERE (requester IS NOT NULL);
CREATE INDEX cases_subject ON sayso.cases USING btree (subject) WHERE (subject IS NOT NULL);
CREATE INDEX cases_troubled ON sayso.cases USING btree (status, ordinal) WHERE (status = ANY (ARRAY['running'::text, 'failed'::text]));
CREATE INDEX cases_viewers ON sayso.cases USING gin (viewers) WHERE (viewers IS NOT NULL);
CREATE INDEX cases_with_state ON sayso.cases USING btree (section, ended_at) WHERE ((ended_at IS NOT NULL) AND (erased IS NULL));
CREATE INDEX cases_with_values ON sayso.cases USING btree (section, ended_at) WHERE ((ended_at IS NOT NULL) AND (erased IS DISTINCT FROM 'values'::text));
CREATE UNIQUE INDEX graph_schema_is_one ON sayso.graph_schema USING btree ((true));
CREATE INDEX holds_unreported ON sayso.holds USING btree (section) WHERE ((turn IS NOT NULL) OR (unreported IS NOT NULL) OR recheck);
CREATE INDEX homes_open ON sayso.homes USING btree (open_until);
CREATE INDEX leases_free ON sayso.leases USING btree (section, need, until) WHERE (token IS NULL);
CREATE INDEX leases_stopping ON sayso.leases USING btree (case_id) WHERE (need = 'stop'::text);
CREATE INDEX questions_decided ON sayso.questions USING btree (decided_at) WHERE (decided_at IS NOT NULL);
CREATE INDEX shown_at_home ON sayso.shown USING btree (channel) WHERE (ts = ''::text);
CREATE INDEX shown_due ON sayso.shown USING btree (urgent DESC, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX threads_of_case ON sayso.threads USING btree (case_id);
CREATE INDEX webhooks_in_order ON sayso.webhooks USING btree (case_id, receiver, ordinal);
CREATE INDEX idx_procrastinate_jobs_worker_not_null ON sayso_jobs.procrastinate_jobs USING btree (worker_id) WHERE ((worker_id IS NOT NULL) AND (status = 'doing'::sayso_jobs.procrastinate_job_status));
CREATE INDEX idx_procrastinate_workers_last_heartbeat ON sayso_jobs.procrastinate_workers USING btree (last_heartbeat);
CREATE INDEX procrastinate_events_job_id_fkey_v1 ON sayso_jobs.procrastinate_events USING btree (job_id);
CREATE INDEX procrastinate_jobs_id_lock_idx_v1 ON sayso_jobs.procrastinate_jobs USING btree (id, lock) WHERE (status = ANY (ARRAY['todo'::sayso_jobs.procrastinate_job_status, 'doing'::sayso_jobs.procrastinate_job_status]));
CREATE UNIQUE INDEX procrastinate_jobs_lock_idx_v1 ON sayso_jobs.procrastinate_jobs USING btree (lock) WHERE (status = 'doing'::sayso_jobs.procrastinate_job_status);
CREATE INDEX procrastinate_jobs_priority_idx_v1 ON sayso_jobs.procrastinate_jobs USING btree (priority DESC, id) WHERE (status = 'todo'::sayso_jobs.procrastinate_job_status);
CREATE INDEX procrastinate_jobs_queue_name_idx_v1 ON sayso_jobs.procrastinate_jobs USING btree (queue_name);
CREATE UNIQUE INDEX procrastinate_jobs_queueing_lock_idx_v1 ON sayso_jobs.procrastinate_jobs USING btree (queueing_lock) WHERE (status = 'todo'::sayso_jobs.procrastinate_job_status);
CREATE INDEX procrastinate_periodic_defers_job_id_fkey_v1 ON sayso_jobs.procrastinate_periodic_defers USING btree (job_id);
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON sayso.audit_events FOR EACH STATEMENT EXECUTE FUNCTION sayso.refuse('sayso.audit_events is append-only');
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON sayso.audit_identities FOR EACH STATEMENT EXECUTE FUNCTION sayso.refuse('sayso.audit_identities is append-only');
CREATE TRIGGER decided_once BEFORE UPDATE ON sayso.questions FOR EACH ROW WHEN (((old.status <> 'open'::text) AND ((new.status = 'open'::text) OR ((new.action IS DISTINCT FROM old.action) OR (new.decided_at IS DISTINCT FROM old.decided_at))))) EXECUTE FUNCTION sayso.refuse('a question is decided once');
CREATE TRIGGER done_is_final BEFORE UPDATE ON sayso.cases FOR EACH ROW WHEN (((old.status = 'done'::text) AND (new.status <> 'done'::text))) EXECUTE FUNCTION sayso.refuse('a case that is done stays done');
CREATE TRIGGER only_erased BEFORE UPDATE ON sayso.audit_events FOR EACH ROW WHEN (((old.digest IS NOT NULL) OR (sayso.erased_at(old.case_id) IS NULL) OR (((((((((((new.id IS DISTINCT FROM old.id) OR (new.lane IS DISTINCT FROM old.lane)) OR (new."position" IS DISTINCT FROM old."position")) OR (new.case_id IS DISTINCT FROM old.case_id)) OR (new.seq IS DISTINCT FROM old.seq)) OR (new.graph IS DISTINCT FROM old.graph)) OR (new.at IS DISTINCT FROM old.at)) OR (new.kind IS DISTINCT FROM old.kind)) OR (new.actor IS DISTINCT FROM old.actor)) OR (new.hash IS DISTINCT FROM old.hash)) OR (new.digest IS DISTINCT FROM old.digest)))) EXECUTE FUNCTION sayso.refuse('sayso.audit_events is append-only');
CREATE TRIGGER only_erased BEFORE DELETE ON sayso.audit_parts FOR EACH ROW WHEN ((sayso.erased_at(old.case_id) IS NULL)) EXECUTE FUNCTION sayso.refuse('sayso.audit_parts is append-only, except for `sayso erase`');
CREATE TRIGGER only_erased BEFORE DELETE ON sayso.audit_values FOR EACH ROW WHEN ((sayso.erased_at(old.case_id) IS NULL)) EXECUTE FUNCTION sayso.refuse('sayso.audit_values is append-only, except for `sayso erase`');
CREATE TRIGGER removed AFTER DELETE ON sayso.cards FOR EACH ROW WHEN ((old.ts IS NOT NULL)) EXECUTE FUNCTION sayso.note_old_card();
CREATE TRIGGER replaced AFTER UPDATE OF ts ON sayso.cards FOR EACH ROW WHEN (((old.ts IS NOT NULL) AND (new.ts IS DISTINCT FROM old.ts))) EXECUTE FUNCTION sayso.note_old_card();
CREATE TRIGGER reported_ends_with_its_case AFTER UPDATE OF status ON sayso.cases FOR EACH ROW WHEN (((new.status = ANY (ARRAY['done'::text, 'cancelled'::text])) AND (old.status <> new.status))) EXECUTE FUNCTION sayso.forget_reported();
CREATE TRIGGER unchanged BEFORE UPDATE OR TRUNCATE ON sayso.audit_parts FOR EACH STATEMENT EXECUTE FUNCTION sayso.refuse('sayso.audit_parts is append-only');
CREATE TRIGGER unchanged BEFORE UPDATE OR TRUNCATE ON sayso.audit_values FOR EACH STATEMENT EXECUTE FUNCTION sayso.refuse('sayso.audit_values is append-only');
CREATE TRIGGER procrastinate_jobs_notify_queue_job_aborted_v1 AFTER UPDATE OF abort_requested ON sayso_jobs.procrastinate_jobs FOR EACH ROW WHEN (((old.abort_requested = false) AND (new.abort_requested = true) AND (new.status = 'doing'::sayso_jobs.procrastinate_job_status))) EXECUTE FUNCTION sayso_jobs.procrastinate_notify_queue_abort_job_v1();
CREATE TRIGGER procrastinate_jobs_notify_queue_job_inserted_v1 AFTER INSERT ON sayso_jobs.procrastinate_jobs FOR EACH ROW WHEN ((new.status = 'todo'::sayso_jobs.procrastinate_job_status)) EXECUTE FUNCTION sayso_jobs.procrastinate_notify_queue_job_inserted_v1();
CREATE TRIGGER procrastinate_trigger_abort_requested_events_v1 AFTER UPDATE OF abort_requested ON sayso_jobs.procrastinate_jobs FOR EACH ROW WHEN ((new.abort_requested = true)) EXECUTE FUNCTION sayso_jobs.procrastinate_trigger_abort_requested_events_procedure_v1();
CREATE TRIGGER procrastinate_trigger_delete_jobs_v1 BEFORE DELETE ON sayso_jobs.procrastinate_jobs FOR EACH ROW EXECUTE FUNCTION sayso_jobs.procrastinate_unlink_periodic_defers_v1();
CREATE TRIGGER procrastinate_trigger_scheduled_events_v1 AFTER INSERT OR UPDATE ON sayso_jobs.procrastinate_jobs FOR EACH ROW WHEN (((new.scheduled_at IS NOT NULL) AND (new.status = 'todo'::sayso_jobs.procrastinate_job_status))) EXECUTE FUNCTION sayso_jobs.procrastinate_trigger_function_scheduled_events_v1();
CREATE TRIGGER procrastinate_trigger_status_events_insert_v1 AFTER INSERT ON sayso_jobs.procrastinate_jobs FOR EACH ROW WHEN ((new.status = 'todo'::sayso_jobs.procrastinate_job_status)) EXECUTE FUNCTION sayso_jobs.procrastinate_trigger_function_status_events_insert_v1();
CREATE TRIGGER procrastinate_trigger_status_events_update_v1 AFTER UPDATE OF status ON sayso_jobs.procrastinate_jobs FOR EACH ROW EXECUTE FUNCTION sayso_jobs.procrastinate_trigger_function_status_events_update_v1();
ALTER TABLE ONLY sayso.cards
    ADD CONSTRAINT cards_case_id_fkey FOREIGN KEY (case_id) REFERENCES sayso.cases(id);
ALTER TABLE ONLY sayso.leases
    ADD CONSTRAINT leases_case_id_fkey FOREIGN KEY (case_id) REFERENCES sayso.cases(id);
ALTER TABLE ONLY sayso.questions
    ADD CONSTRAINT questions_case_id_fkey FOREIGN KEY (case_id) REFERENCES sayso.cases(id);
ALTER TABLE ONLY sayso.reported
    ADD CONSTRAINT reported_case_id_fkey FOREIGN KEY (case_id) REFERENCES sayso.cases(id);
ALTER TABLE ONLY sayso.shown
    ADD CONSTRAINT shown_case_id_fkey FOREIGN KEY (case_id) REFERENCES sayso.cases(id);
ALTER TABLE ONLY sayso.threads
    ADD CONSTRAINT threads_case_id_fkey FOREIGN KEY (case_id) REFERENCES sayso.cases(id);
ALTER TABLE ONLY sayso_jobs.procrastinate_events
    ADD CONSTRAINT procrastinate_events_job_id_fkey FOREIGN KEY (job_id) REFERENCES sayso_jobs.procrastinate_jobs(id) ON DELETE CASCADE;
ALTER TABLE ONLY sayso_jobs.procrastinate_jobs
    ADD CONSTRAINT procrastinate_jobs_worker_id_fkey FOREIGN KEY (worker_id) REFERENCES sayso_jobs.procrastinate_workers(id) ON DELETE SET NULL;
ALTER TABLE ONLY sayso_jobs.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_job_id_fkey FOREIGN KEY (job_id) REFERENCES sayso_jobs.procrastinate_jobs(id);
