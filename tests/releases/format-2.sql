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
INSERT INTO public.checkpoint_blobs VALUES ('R-done:1', '', '__start__', '00000000000000000000000000000001.0.17645215833917505', 'msgpack', '\x82a56f72646572a53838323133a6616d6f756e74c7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-done:1', '', 'amount', '00000000000000000000000000000002.0.6021810330792297', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-done:1', '', 'amount', '00000000000000000000000000000003.0.06760622675549788', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-done:1', '', 'requested', '00000000000000000000000000000003.0.06760622675549788', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-waiting:1', '', '__start__', '00000000000000000000000000000001.0.8934304111203318', 'msgpack', '\x82a56f72646572a53838323133a6616d6f756e74c7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-waiting:1', '', 'amount', '00000000000000000000000000000002.0.18878277669916554', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-waiting:1', '', 'amount', '00000000000000000000000000000003.0.5172882682890297', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-waiting:1', '', 'requested', '00000000000000000000000000000003.0.5172882682890297', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-done:1', '', 'approved', '00000000000000000000000000000004.0.49923594347775824', 'msgpack', '\xc7170093a7646563696d616ca7446563696d616ca53530303030');
INSERT INTO public.checkpoint_blobs VALUES ('R-done:1', '', 'paid', '00000000000000000000000000000005.0.8695759415044991', 'msgpack', '\xc7170093a7646563696d616ca7446563696d616ca53530303030');
INSERT INTO public.checkpoint_blobs VALUES ('M-one-vote:1', '', '__start__', '00000000000000000000000000000001.0.12317185754052695', 'msgpack', '\x81a2746fb273616d706c65406578616d706c652e636f6d');
INSERT INTO public.checkpoint_blobs VALUES ('talk', '', '__start__', '00000000000000000000000000000001.0.5900679402376143', 'msgpack', '\x81a57374616c6ca56e65766572');
INSERT INTO public.checkpoint_blobs VALUES ('talk', '', '__start__', '00000000000000000000000000000004.0.9059280448593103', 'msgpack', '\x81a57374616c6ca56e65766572');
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
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d297-6165-bfff-120486f19681', '974bbad9-3dd1-a720-f4c2-091fd0011484', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d297-6165-bfff-120486f19681', '974bbad9-3dd1-a720-f4c2-091fd0011484', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d297-6165-bfff-120486f19681', '974bbad9-3dd1-a720-f4c2-091fd0011484', 2, 'branch:to:assess', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d299-6ffa-8000-8233f298bc2d', 'd847becd-b1b4-1547-53cc-a7c8a9cea91a', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d299-6ffa-8000-8233f298bc2d', 'd847becd-b1b4-1547-53cc-a7c8a9cea91a', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d299-6ffa-8000-8233f298bc2d', 'd847becd-b1b4-1547-53cc-a7c8a9cea91a', 2, 'currency', 'msgpack', '\xa34b5257', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d299-6ffa-8000-8233f298bc2d', 'd847becd-b1b4-1547-53cc-a7c8a9cea91a', 3, 'customer', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d299-6ffa-8000-8233f298bc2d', 'd847becd-b1b4-1547-53cc-a7c8a9cea91a', 4, 'reason', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d299-6ffa-8000-8233f298bc2d', 'd847becd-b1b4-1547-53cc-a7c8a9cea91a', 5, 'requested', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d299-6ffa-8000-8233f298bc2d', 'd847becd-b1b4-1547-53cc-a7c8a9cea91a', 6, 'branch:to:approve', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d2e5-6848-8001-76016a726bb4', 'cb5709f7-8945-4f11-9a0e-46e9888b1add', -3, '__interrupt__', 'msgpack', '\x91c801700293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756587a5736179736fa561736b2f31a57469746c65b2526566756e64206f72646572203838323133a66669656c647383a56f72646572a53838323133a6616d6f756e74ce0007a120a863757272656e6379a34b5257a86564697461626c6581a6616d6f756e7481a5616e794f669283b06578636c75736976654d6178696d756dcb430c6bf526340000b06578636c75736976654d696e696d756dcb0000000000000000a474797065a66e756d62657281a474797065a6737472696e67a57265706c79c2ab66696e6765727072696e74d94061623365353534313635636263386165623764313733373563303733653337613235333330663537383964356435336537646164363665366334383835623162a770726f626c656dc0a26964d9203939383562653363633838343837346562336666313164353939386161633538af726573706f6e73655f736368656d61c0', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('R-waiting:1', '', '1f201c6f-d45f-6887-bfff-e503241c1ace', 'fcc5d6ea-7de5-7894-b3d9-b66066715188', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-waiting:1', '', '1f201c6f-d45f-6887-bfff-e503241c1ace', 'fcc5d6ea-7de5-7894-b3d9-b66066715188', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-waiting:1', '', '1f201c6f-d45f-6887-bfff-e503241c1ace', 'fcc5d6ea-7de5-7894-b3d9-b66066715188', 2, 'branch:to:assess', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('R-waiting:1', '', '1f201c6f-d460-6a47-8000-1d7c35049e2c', '5999df44-43b5-ed0d-68f2-ea5a46897773', 0, 'order', 'msgpack', '\xa53838323133', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-waiting:1', '', '1f201c6f-d460-6a47-8000-1d7c35049e2c', '5999df44-43b5-ed0d-68f2-ea5a46897773', 1, 'amount', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-waiting:1', '', '1f201c6f-d460-6a47-8000-1d7c35049e2c', '5999df44-43b5-ed0d-68f2-ea5a46897773', 2, 'currency', 'msgpack', '\xa34b5257', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-waiting:1', '', '1f201c6f-d460-6a47-8000-1d7c35049e2c', '5999df44-43b5-ed0d-68f2-ea5a46897773', 3, 'customer', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-waiting:1', '', '1f201c6f-d460-6a47-8000-1d7c35049e2c', '5999df44-43b5-ed0d-68f2-ea5a46897773', 4, 'reason', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-waiting:1', '', '1f201c6f-d460-6a47-8000-1d7c35049e2c', '5999df44-43b5-ed0d-68f2-ea5a46897773', 5, 'requested', 'msgpack', '\xc7180093a7646563696d616ca7446563696d616ca6353030303030', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-waiting:1', '', '1f201c6f-d460-6a47-8000-1d7c35049e2c', '5999df44-43b5-ed0d-68f2-ea5a46897773', 6, 'branch:to:approve', 'null', '\x', '~__pregel_pull, assess');
INSERT INTO public.checkpoint_writes VALUES ('R-waiting:1', '', '1f201c6f-d477-6592-8001-e28f0fbc398e', 'f77c769e-5a00-0d17-7947-93b78bbc4f20', -3, '__interrupt__', 'msgpack', '\x91c801700293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756587a5736179736fa561736b2f31a57469746c65b2526566756e64206f72646572203838323133a66669656c647383a56f72646572a53838323133a6616d6f756e74ce0007a120a863757272656e6379a34b5257a86564697461626c6581a6616d6f756e7481a5616e794f669283b06578636c75736976654d6178696d756dcb430c6bf526340000b06578636c75736976654d696e696d756dcb0000000000000000a474797065a66e756d62657281a474797065a6737472696e67a57265706c79c2ab66696e6765727072696e74d94061623365353534313635636263386165623764313733373563303733653337613235333330663537383964356435336537646164363665366334383835623162a770726f626c656dc0a26964d9203433313538663165386364313465316264386538663032363164383263373032af726573706f6e73655f736368656d61c0', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d2e5-6848-8001-76016a726bb4', 'cb5709f7-8945-4f11-9a0e-46e9888b1add', -4, '__resume__', 'msgpack', '\x9185ab66696e6765727072696e74d94061623365353534313635636263386165623764313733373563303733653337613235333330663537383964356435336537646164363665366334383835623162a6616374696f6ea465646974a676616c75657381a6616d6f756e74cdc350a6726561736f6ec0a377686f91a55530414e41', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d2e5-6848-8001-76016a726bb4', 'cb5709f7-8945-4f11-9a0e-46e9888b1add', 1, 'approved', 'msgpack', '\xc7170093a7646563696d616ca7446563696d616ca53530303030', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d2e5-6848-8001-76016a726bb4', 'cb5709f7-8945-4f11-9a0e-46e9888b1add', 2, 'outcome', 'msgpack', '\xa6656469746564', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d2e5-6848-8001-76016a726bb4', 'cb5709f7-8945-4f11-9a0e-46e9888b1add', 3, 'branch:to:settle', 'null', '\x', '~__pregel_pull, approve');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d665-6694-8002-d74ea6cd5768', 'f72af2f1-e90a-c5c9-fd5e-b29f2be2b1c1', 0, 'paid', 'msgpack', '\xc7170093a7646563696d616ca7446563696d616ca53530303030', '~__pregel_pull, settle');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d665-6694-8002-d74ea6cd5768', 'f72af2f1-e90a-c5c9-fd5e-b29f2be2b1c1', 1, 'outcome', 'msgpack', '\xa6656469746564', '~__pregel_pull, settle');
INSERT INTO public.checkpoint_writes VALUES ('R-done:1', '', '1f201c6f-d665-6694-8002-d74ea6cd5768', 'f72af2f1-e90a-c5c9-fd5e-b29f2be2b1c1', 2, 'sayso_summary', 'msgpack', '\xd94b4472792072756e3a2035302c303030204b525720776f756c642068617665206265656e20706169642c20627574206e6f207061796d656e742073657276696365206973207365742075702e', '~__pregel_pull, settle');
INSERT INTO public.checkpoint_writes VALUES ('M-one-vote:1', '', '1f201c6f-d73b-6736-bfff-363f42f4ab50', '835f6abc-238a-2e7b-a338-34d18e3cc7a3', 0, 'to', 'msgpack', '\xb273616d706c65406578616d706c652e636f6d', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('M-one-vote:1', '', '1f201c6f-d73b-6736-bfff-363f42f4ab50', '835f6abc-238a-2e7b-a338-34d18e3cc7a3', 1, 'branch:to:confirm', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('M-one-vote:1', '', '1f201c6f-d73c-695b-8000-1feeb17bd4d5', '32a9c4c2-6314-d49a-c0e2-e72f42272b73', -3, '__interrupt__', 'msgpack', '\x91c7880293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6eaf53656e642074686973206d61696c3fa2746fb273616d706c65406578616d706c652e636f6da26964d9206263316362323537623933383062343037376230313861303735666239383337af726573706f6e73655f736368656d61c0', '~__pregel_pull, confirm');
INSERT INTO public.checkpoint_writes VALUES ('talk', '', '1f201c6f-d8e0-6369-bfff-e7520ea18458', '5b1dd46a-5681-4d13-348f-a57bb7fdcd58', 0, 'stall', 'msgpack', '\xa56e65766572', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('talk', '', '1f201c6f-d8e0-6369-bfff-e7520ea18458', '5b1dd46a-5681-4d13-348f-a57bb7fdcd58', 1, 'branch:to:confirm_slowly', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('talk', '', '1f201c6f-d8e1-6754-8000-57fb2ca592f6', '1f432e3f-a8c3-1b8f-c25e-1c754c9af55c', -3, '__interrupt__', 'msgpack', '\x91c7610293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c7565a853656e642069743fa26964d9206638646463383139663362346233633931326334363863623131316364343735af726573706f6e73655f736368656d61c0', '~__pregel_pull, confirm_slowly');
INSERT INTO public.checkpoint_writes VALUES ('talk', '', '1f201c6f-d8e1-6754-8000-57fb2ca592f6', '1f432e3f-a8c3-1b8f-c25e-1c754c9af55c', -4, '__resume__', 'msgpack', '\x91c3', '~__pregel_pull, confirm_slowly');
INSERT INTO public.checkpoint_writes VALUES ('talk', '', '1f201c6f-d8e1-6754-8000-57fb2ca592f6', '1f432e3f-a8c3-1b8f-c25e-1c754c9af55c', 1, 'sent', 'msgpack', '\xc3', '~__pregel_pull, confirm_slowly');
INSERT INTO public.checkpoint_writes VALUES ('talk', '', '1f201c6f-db90-6ca9-8002-6de0678e0e04', '11ae8f9f-fdd6-e4b0-abc7-4696a2de81ec', 0, 'stall', 'msgpack', '\xa56e65766572', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('talk', '', '1f201c6f-db90-6ca9-8002-6de0678e0e04', '11ae8f9f-fdd6-e4b0-abc7-4696a2de81ec', 1, 'branch:to:confirm_slowly', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('talk', '', '1f201c6f-db92-6b3f-8003-dfaaae7ff31e', '3698448d-72df-dcec-0704-c6a76a00093f', -3, '__interrupt__', 'msgpack', '\x91c7610293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c7565a853656e642069743fa26964d9203461343235653538663661353034343862346535386664363765386339333964af726573706f6e73655f736368656d61c0', '~__pregel_pull, confirm_slowly');
INSERT INTO public.checkpoints VALUES ('R-done:1', '', '1f201c6f-d297-6165-bfff-120486f19681', NULL, NULL, '{"v": 4, "id": "1f201c6f-d297-6165-bfff-120486f19681", "ts": "2026-12-27T07:27:36.441058+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.17645215833917505"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_case": "R-done", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('R-done:1', '', '1f201c6f-d299-6ffa-8000-8233f298bc2d', '1f201c6f-d297-6165-bfff-120486f19681', NULL, '{"v": 4, "id": "1f201c6f-d299-6ffa-8000-8233f298bc2d", "ts": "2026-12-27T07:27:36.442254+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.17645215833917505"}}, "channel_values": {"order": "88213", "branch:to:assess": null}, "channel_versions": {"order": "00000000000000000000000000000002.0.6021810330792297", "amount": "00000000000000000000000000000002.0.6021810330792297", "__start__": "00000000000000000000000000000002.0.6021810330792297", "branch:to:assess": "00000000000000000000000000000002.0.6021810330792297"}, "updated_channels": ["amount", "branch:to:assess", "order"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_case": "R-done", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('R-done:1', '', '1f201c6f-d2e5-6848-8001-76016a726bb4', '1f201c6f-d299-6ffa-8000-8233f298bc2d', NULL, '{"v": 4, "id": "1f201c6f-d2e5-6848-8001-76016a726bb4", "ts": "2026-12-27T07:27:36.473177+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.6021810330792297"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.17645215833917505"}}, "channel_values": {"order": "88213", "reason": null, "currency": "KRW", "customer": null, "branch:to:approve": null}, "channel_versions": {"order": "00000000000000000000000000000003.0.06760622675549788", "amount": "00000000000000000000000000000003.0.06760622675549788", "reason": "00000000000000000000000000000003.0.06760622675549788", "currency": "00000000000000000000000000000003.0.06760622675549788", "customer": "00000000000000000000000000000003.0.06760622675549788", "__start__": "00000000000000000000000000000002.0.6021810330792297", "requested": "00000000000000000000000000000003.0.06760622675549788", "branch:to:assess": "00000000000000000000000000000003.0.06760622675549788", "branch:to:approve": "00000000000000000000000000000003.0.06760622675549788"}, "updated_channels": ["amount", "branch:to:approve", "currency", "customer", "order", "reason", "requested"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_case": "R-done", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('R-waiting:1', '', '1f201c6f-d45f-6887-bfff-e503241c1ace', NULL, NULL, '{"v": 4, "id": "1f201c6f-d45f-6887-bfff-e503241c1ace", "ts": "2026-12-27T07:27:36.628024+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.8934304111203318"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_case": "R-waiting", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('R-waiting:1', '', '1f201c6f-d460-6a47-8000-1d7c35049e2c', '1f201c6f-d45f-6887-bfff-e503241c1ace', NULL, '{"v": 4, "id": "1f201c6f-d460-6a47-8000-1d7c35049e2c", "ts": "2026-12-27T07:27:36.628479+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.8934304111203318"}}, "channel_values": {"order": "88213", "branch:to:assess": null}, "channel_versions": {"order": "00000000000000000000000000000002.0.18878277669916554", "amount": "00000000000000000000000000000002.0.18878277669916554", "__start__": "00000000000000000000000000000002.0.18878277669916554", "branch:to:assess": "00000000000000000000000000000002.0.18878277669916554"}, "updated_channels": ["amount", "branch:to:assess", "order"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_case": "R-waiting", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('R-waiting:1', '', '1f201c6f-d477-6592-8001-e28f0fbc398e', '1f201c6f-d460-6a47-8000-1d7c35049e2c', NULL, '{"v": 4, "id": "1f201c6f-d477-6592-8001-e28f0fbc398e", "ts": "2026-12-27T07:27:36.637769+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.18878277669916554"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.8934304111203318"}}, "channel_values": {"order": "88213", "reason": null, "currency": "KRW", "customer": null, "branch:to:approve": null}, "channel_versions": {"order": "00000000000000000000000000000003.0.5172882682890297", "amount": "00000000000000000000000000000003.0.5172882682890297", "reason": "00000000000000000000000000000003.0.5172882682890297", "currency": "00000000000000000000000000000003.0.5172882682890297", "customer": "00000000000000000000000000000003.0.5172882682890297", "__start__": "00000000000000000000000000000002.0.18878277669916554", "requested": "00000000000000000000000000000003.0.5172882682890297", "branch:to:assess": "00000000000000000000000000000003.0.5172882682890297", "branch:to:approve": "00000000000000000000000000000003.0.5172882682890297"}, "updated_channels": ["amount", "branch:to:approve", "currency", "customer", "order", "reason", "requested"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_case": "R-waiting", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('R-done:1', '', '1f201c6f-d665-6694-8002-d74ea6cd5768', '1f201c6f-d2e5-6848-8001-76016a726bb4', NULL, '{"v": 4, "id": "1f201c6f-d665-6694-8002-d74ea6cd5768", "ts": "2026-12-27T07:27:36.840134+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.6021810330792297"}, "approve": {"branch:to:approve": "00000000000000000000000000000003.0.06760622675549788"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.17645215833917505"}, "__interrupt__": {"order": "00000000000000000000000000000003.0.06760622675549788", "amount": "00000000000000000000000000000003.0.06760622675549788", "reason": "00000000000000000000000000000003.0.06760622675549788", "currency": "00000000000000000000000000000003.0.06760622675549788", "customer": "00000000000000000000000000000003.0.06760622675549788", "__start__": "00000000000000000000000000000002.0.6021810330792297", "requested": "00000000000000000000000000000003.0.06760622675549788", "branch:to:assess": "00000000000000000000000000000003.0.06760622675549788", "branch:to:approve": "00000000000000000000000000000003.0.06760622675549788"}}, "channel_values": {"order": "88213", "reason": null, "outcome": "edited", "currency": "KRW", "customer": null, "branch:to:settle": null}, "channel_versions": {"order": "00000000000000000000000000000003.0.06760622675549788", "amount": "00000000000000000000000000000003.0.06760622675549788", "reason": "00000000000000000000000000000003.0.06760622675549788", "outcome": "00000000000000000000000000000004.0.49923594347775824", "approved": "00000000000000000000000000000004.0.49923594347775824", "currency": "00000000000000000000000000000003.0.06760622675549788", "customer": "00000000000000000000000000000003.0.06760622675549788", "__start__": "00000000000000000000000000000002.0.6021810330792297", "requested": "00000000000000000000000000000003.0.06760622675549788", "branch:to:assess": "00000000000000000000000000000003.0.06760622675549788", "branch:to:settle": "00000000000000000000000000000004.0.49923594347775824", "branch:to:approve": "00000000000000000000000000000004.0.49923594347775824"}, "updated_channels": ["approved", "branch:to:settle", "outcome"]}', '{"step": 2, "source": "loop", "parents": {}, "sayso_case": "R-done", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('R-done:1', '', '1f201c6f-d677-6dd0-8003-ae057a845de5', '1f201c6f-d665-6694-8002-d74ea6cd5768', NULL, '{"v": 4, "id": "1f201c6f-d677-6dd0-8003-ae057a845de5", "ts": "2026-12-27T07:27:36.847698+00:00", "versions_seen": {"assess": {"branch:to:assess": "00000000000000000000000000000002.0.6021810330792297"}, "settle": {"branch:to:settle": "00000000000000000000000000000004.0.49923594347775824"}, "approve": {"branch:to:approve": "00000000000000000000000000000003.0.06760622675549788"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.17645215833917505"}, "__interrupt__": {"order": "00000000000000000000000000000003.0.06760622675549788", "amount": "00000000000000000000000000000003.0.06760622675549788", "reason": "00000000000000000000000000000003.0.06760622675549788", "currency": "00000000000000000000000000000003.0.06760622675549788", "customer": "00000000000000000000000000000003.0.06760622675549788", "__start__": "00000000000000000000000000000002.0.6021810330792297", "requested": "00000000000000000000000000000003.0.06760622675549788", "branch:to:assess": "00000000000000000000000000000003.0.06760622675549788", "branch:to:approve": "00000000000000000000000000000003.0.06760622675549788"}}, "channel_values": {"order": "88213", "reason": null, "outcome": "edited", "currency": "KRW", "customer": null, "sayso_summary": "Dry run: 50,000 KRW would have been paid, but no payment service is set up."}, "channel_versions": {"paid": "00000000000000000000000000000005.0.8695759415044991", "order": "00000000000000000000000000000003.0.06760622675549788", "amount": "00000000000000000000000000000003.0.06760622675549788", "reason": "00000000000000000000000000000003.0.06760622675549788", "outcome": "00000000000000000000000000000005.0.8695759415044991", "approved": "00000000000000000000000000000004.0.49923594347775824", "currency": "00000000000000000000000000000003.0.06760622675549788", "customer": "00000000000000000000000000000003.0.06760622675549788", "__start__": "00000000000000000000000000000002.0.6021810330792297", "requested": "00000000000000000000000000000003.0.06760622675549788", "sayso_summary": "00000000000000000000000000000005.0.8695759415044991", "branch:to:assess": "00000000000000000000000000000003.0.06760622675549788", "branch:to:settle": "00000000000000000000000000000005.0.8695759415044991", "branch:to:approve": "00000000000000000000000000000004.0.49923594347775824"}, "updated_channels": ["outcome", "paid", "sayso_summary"]}', '{"step": 3, "source": "loop", "parents": {}, "sayso_case": "R-done", "sayso_graph": "refund"}');
INSERT INTO public.checkpoints VALUES ('M-one-vote:1', '', '1f201c6f-d73b-6736-bfff-363f42f4ab50', NULL, NULL, '{"v": 4, "id": "1f201c6f-d73b-6736-bfff-363f42f4ab50", "ts": "2026-12-27T07:27:36.927820+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.12317185754052695"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_case": "M-one-vote", "sayso_graph": "mail"}');
INSERT INTO public.checkpoints VALUES ('M-one-vote:1', '', '1f201c6f-d73c-695b-8000-1feeb17bd4d5', '1f201c6f-d73b-6736-bfff-363f42f4ab50', NULL, '{"v": 4, "id": "1f201c6f-d73c-695b-8000-1feeb17bd4d5", "ts": "2026-12-27T07:27:36.928282+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.12317185754052695"}}, "channel_values": {"to": "sample@example.com", "branch:to:confirm": null}, "channel_versions": {"to": "00000000000000000000000000000002.0.24638764640659194", "__start__": "00000000000000000000000000000002.0.24638764640659194", "branch:to:confirm": "00000000000000000000000000000002.0.24638764640659194"}, "updated_channels": ["branch:to:confirm", "to"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_case": "M-one-vote", "sayso_graph": "mail"}');
INSERT INTO public.checkpoints VALUES ('talk', '', '1f201c6f-d8e0-6369-bfff-e7520ea18458', NULL, NULL, '{"v": 4, "id": "1f201c6f-d8e0-6369-bfff-e7520ea18458", "ts": "2026-12-27T07:27:37.100164+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.5900679402376143"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_case": "T-first", "sayso_graph": "slow"}');
INSERT INTO public.checkpoints VALUES ('talk', '', '1f201c6f-d8e1-6754-8000-57fb2ca592f6', '1f201c6f-d8e0-6369-bfff-e7520ea18458', NULL, '{"v": 4, "id": "1f201c6f-d8e1-6754-8000-57fb2ca592f6", "ts": "2026-12-27T07:27:37.100672+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.5900679402376143"}}, "channel_values": {"stall": "never", "branch:to:confirm_slowly": null}, "channel_versions": {"stall": "00000000000000000000000000000002.0.0922073059119658", "__start__": "00000000000000000000000000000002.0.0922073059119658", "branch:to:confirm_slowly": "00000000000000000000000000000002.0.0922073059119658"}, "updated_channels": ["branch:to:confirm_slowly", "stall"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_case": "T-first", "sayso_graph": "slow"}');
INSERT INTO public.checkpoints VALUES ('talk', '', '1f201c6f-da21-6518-8001-83736e549498', '1f201c6f-d8e1-6754-8000-57fb2ca592f6', NULL, '{"v": 4, "id": "1f201c6f-da21-6518-8001-83736e549498", "ts": "2026-12-27T07:27:37.231679+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.5900679402376143"}, "__interrupt__": {"stall": "00000000000000000000000000000002.0.0922073059119658", "__start__": "00000000000000000000000000000002.0.0922073059119658", "branch:to:confirm_slowly": "00000000000000000000000000000002.0.0922073059119658"}, "confirm_slowly": {"branch:to:confirm_slowly": "00000000000000000000000000000002.0.0922073059119658"}}, "channel_values": {"sent": true, "stall": "never"}, "channel_versions": {"sent": "00000000000000000000000000000003.0.11547773217972879", "stall": "00000000000000000000000000000002.0.0922073059119658", "__start__": "00000000000000000000000000000002.0.0922073059119658", "branch:to:confirm_slowly": "00000000000000000000000000000003.0.11547773217972879"}, "updated_channels": ["sent"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_case": "T-first", "sayso_graph": "slow"}');
INSERT INTO public.checkpoints VALUES ('talk', '', '1f201c6f-db90-6ca9-8002-6de0678e0e04', '1f201c6f-da21-6518-8001-83736e549498', NULL, '{"v": 4, "id": "1f201c6f-db90-6ca9-8002-6de0678e0e04", "ts": "2026-12-27T07:27:37.382174+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.5900679402376143"}, "__interrupt__": {"stall": "00000000000000000000000000000002.0.0922073059119658", "__start__": "00000000000000000000000000000002.0.0922073059119658", "branch:to:confirm_slowly": "00000000000000000000000000000002.0.0922073059119658"}, "confirm_slowly": {"branch:to:confirm_slowly": "00000000000000000000000000000002.0.0922073059119658"}}, "channel_values": {"sent": true, "stall": "never"}, "channel_versions": {"sent": "00000000000000000000000000000003.0.11547773217972879", "stall": "00000000000000000000000000000002.0.0922073059119658", "__start__": "00000000000000000000000000000004.0.9059280448593103", "branch:to:confirm_slowly": "00000000000000000000000000000003.0.11547773217972879"}, "updated_channels": ["__start__"]}', '{"step": 2, "source": "input", "parents": {}, "sayso_case": "T-second", "sayso_graph": "slow"}');
INSERT INTO public.checkpoints VALUES ('talk', '', '1f201c6f-db92-6b3f-8003-dfaaae7ff31e', '1f201c6f-db90-6ca9-8002-6de0678e0e04', NULL, '{"v": 4, "id": "1f201c6f-db92-6b3f-8003-dfaaae7ff31e", "ts": "2026-12-27T07:27:37.382983+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000004.0.9059280448593103"}, "__interrupt__": {"stall": "00000000000000000000000000000002.0.0922073059119658", "__start__": "00000000000000000000000000000002.0.0922073059119658", "branch:to:confirm_slowly": "00000000000000000000000000000002.0.0922073059119658"}, "confirm_slowly": {"branch:to:confirm_slowly": "00000000000000000000000000000002.0.0922073059119658"}}, "channel_values": {"sent": true, "stall": "never", "branch:to:confirm_slowly": null}, "channel_versions": {"sent": "00000000000000000000000000000003.0.11547773217972879", "stall": "00000000000000000000000000000005.0.6394618502889231", "__start__": "00000000000000000000000000000005.0.6394618502889231", "branch:to:confirm_slowly": "00000000000000000000000000000005.0.6394618502889231"}, "updated_channels": ["branch:to:confirm_slowly", "stall"]}', '{"step": 3, "source": "loop", "parents": {}, "sayso_case": "T-second", "sayso_graph": "slow"}');
INSERT INTO public.store VALUES ('sayso.eab7df685f393968f64313c8196510f8', 'once:payout', '{"name": "payout", "user": {"node": "settle", "step": ["", 3], "task": "f72af2f1-e90a-c5c9-fd5e-b29f2be2b1c1", "branch": ["__pregel_pull", "settle"], "tool_call": null}, "typed": ["msgpack", "hKZhbW91bnTHFwCTp2RlY2ltYWynRGVjaW1hbKU1MDAwMKhjdXJyZW5jeaNLUlenZHJ5X3J1bsOkbm90ZdklRHJ5IHJ1bjogU0FZU09fUkVGVU5EX1VSTCBpcyBub3Qgc2V0Lg=="], "result": "{\"amount\": 50000, \"currency\": \"KRW\", \"dry_run\": true, \"note\": \"Dry run: SAYSO_REFUND_URL is not set.\"}", "attempts": [{"at": "2026-12-27T07:27:36.845859+00:00", "number": 1}]}', '2026-12-27 07:27:36.846144+00', '2026-12-27 07:27:36.846991+00', NULL, NULL);
INSERT INTO public.store VALUES ('sayso.eab7df685f393968f64313c8196510f8', 'scope', '{"scope": "after R-done"}', '2026-12-27 07:27:36.854302+00', '2026-12-27 07:27:36.854302+00', NULL, NULL);
INSERT INTO public.store VALUES ('sayso.ce7611e7481e75f085f6902050b40918', 'scope', '{"scope": "after T-first"}', '2026-12-27 07:27:37.245186+00', '2026-12-27 07:27:37.245186+00', NULL, NULL);
INSERT INTO public.store_migrations VALUES (0);
INSERT INTO public.store_migrations VALUES (1);
INSERT INTO public.store_migrations VALUES (2);
INSERT INTO public.store_migrations VALUES (3);
INSERT INTO sayso.audit_events VALUES (1, 1, 1, 'R-done', 1, 'refund', '2026-12-27 07:27:36.337698+00', 'started', 'U0DANA', '{"epoch":1,"sandbox":true,"route":"api","thread_id":"R-done:1"}', '1ac6b4504d2fd9f28c5b80b639a477852e058fe6fee3a8b3a9c258230767006c', 'acb5dff5f4fff6b283d27827022fbe5e5fc991673b606074912402b043117c2c');
INSERT INTO sayso.audit_events VALUES (2, 1, 2, 'R-done', 2, 'refund', '2026-12-27 07:27:36.502866+00', 'asked', NULL, '{"epoch":1,"sandbox":true,"question":1,"node":"approve"}', '20f13f9fdb191fcb4f5ac06cae6dbfd8fcbb4bc748e6499067a8b0c90e9edbc1', '5e4d62ce1257d1bf69c936b62b0e947fb745c9893b0a473a41721684e5b891f1');
INSERT INTO sayso.audit_events VALUES (3, 1, 3, 'R-waiting', 1, 'refund', '2026-12-27 07:27:36.596455+00', 'started', 'U0DANA', '{"epoch":1,"sandbox":true,"route":"api","thread_id":"R-waiting:1"}', '736399ff979644a917d21e8afe5d31c99bed063afa3534dd8517d1cf7e8f5243', '3578f0013edc3d1aa500d561658438c09e3c5e2c674b40468c4b0f50eb44dddf');
INSERT INTO sayso.audit_events VALUES (4, 1, 4, 'R-waiting', 2, 'refund', '2026-12-27 07:27:36.669598+00', 'asked', NULL, '{"epoch":1,"sandbox":true,"question":1,"node":"approve"}', '3ef7fe95032a4fed6f4f3a933ceda67a070374d574e80f245e20878dda7fb617', '58405d2692868126736db6fd326e0e54ced9a18f394474aa9f3b2f6be8214966');
INSERT INTO sayso.audit_events VALUES (5, 1, 5, 'R-done', 3, 'refund', '2026-12-27 07:27:36.801227+00', 'voted', 'U0ANA', '{"epoch":1,"sandbox":true,"question":1,"version":1,"route":"modal","action":"edit"}', 'c39f2b51780513708e86ef726d25d1d1a08b53240c0898a53b218fa578ed70e4', 'd7d23dd5811172b3b159c5e9d49dd890980d754cd7893980e06c685d9b508179');
INSERT INTO sayso.audit_events VALUES (6, 1, 6, 'R-done', 4, 'refund', '2026-12-27 07:27:36.801227+00', 'decided', 'U0ANA', '{"epoch":1,"sandbox":true,"question":1,"version":1,"action":"edit","by":["U0ANA"],"changed":true,"route":"modal","policy":{"approvers":["U0ANA","U0BEN"],"quorum":1,"channel":"C0APPROVALS","rules":[],"routes":[],"may_name":[],"may_cover":[],"self_approval":false,"remind_every":"14400s","escalate_to":[],"redact":[]}}', '1eb9e8a4a1b1f7a9308106f1548d4a2e38dcd13d4fc041e11e767f0e4cb9ecfd', '80d5104201390ffd6b9c60543c2ccb2295936790eb67f21f1d903d143b0f24c5');
INSERT INTO sayso.audit_events VALUES (7, 1, 7, 'R-done', 5, 'refund', '2026-12-27 07:27:36.856614+00', 'resumed', NULL, '{"epoch":1,"sandbox":true,"question":1}', '0335a40006a63e0c80ad29aa52d017c7d1cc3c0492839472c41f5bf4e21d0824', NULL);
INSERT INTO sayso.audit_events VALUES (8, 1, 8, 'R-done', 6, 'refund', '2026-12-27 07:27:36.856614+00', 'executed', NULL, '{"epoch":1,"sandbox":true,"confirmed_by":[],"questions":[1]}', '66ed2021de115a933d469cb2b440564c3d08242e65cd88cdec6d8d9ec3da999d', '6eaef722b73410b1c277a4f936ac0c2d6684de0a9fc1e0d002016ae11c30a771');
INSERT INTO sayso.audit_events VALUES (9, 1, 9, 'R-done', 7, 'refund', '2026-12-27 07:27:36.856614+00', 'done', NULL, '{"epoch":1,"sandbox":true}', 'faf32c776753f8a38f8c1aabf758cfa7d980b2e4a61bd68f2a600504df0dc038', '2f9e4d10008c022d26c4af9e881359f8165e0864373613a96c234523cfac41a5');
INSERT INTO sayso.audit_events VALUES (10, 1, 10, 'M-one-vote', 1, 'mail', '2026-12-27 07:27:36.904094+00', 'started', NULL, '{"epoch":1,"sandbox":true,"route":"api","thread_id":"M-one-vote:1"}', '8e0416c0007c7c84ee21103242c98b5b20ac69ce3613cc8e5940bbd7cb0b35d2', '4f06fce3973329665b82b82330292e7682ec3cc1f1cd4c16a61e02535a37f0b9');
INSERT INTO sayso.audit_events VALUES (11, 1, 11, 'M-one-vote', 2, 'mail', '2026-12-27 07:27:36.943677+00', 'asked', NULL, '{"epoch":1,"sandbox":true,"question":1,"node":"confirm"}', '9cbc767df2fced10f5ca4a37cf1132cc20eeae173fc6bec7a115561c076bf920', '64bf2f03dd960b068c484fa30166c57d751c1b823063051d7edc79fab19b07a4');
INSERT INTO sayso.audit_events VALUES (12, 1, 12, 'M-one-vote', 3, 'mail', '2026-12-27 07:27:36.994498+00', 'voted', 'U0ANA', '{"epoch":1,"sandbox":true,"question":1,"version":1,"route":"button","action":"approve"}', '1359baf86ca3a726bab242a9fae567e1778682633d7a2d113e30d1cbb81c9c61', '0d2438d28e94d0656f44a30a357e4fed642c1c82fab8e8b0a389027ca8027f7c');
INSERT INTO sayso.audit_events VALUES (13, 1, 13, 'T-first', 1, 'slow', '2026-12-27 07:27:37.059181+00', 'started', 'U0DANA', '{"epoch":1,"sandbox":true,"route":"api","thread_id":"talk"}', 'f72166999b02d6b3767bfec8ad8dc3287c26ccee74645288e5f88be9c8782186', '5a7b2ac309850fb2476cd05ae6730e5966546eca2d93e130ec019f4cc232e38b');
INSERT INTO sayso.audit_events VALUES (14, 1, 14, 'T-first', 2, 'slow', '2026-12-27 07:27:37.125473+00', 'asked', NULL, '{"epoch":1,"sandbox":true,"question":1,"node":"confirm_slowly"}', '07396373bde4dbef55fee9d85ac4c04136a842c8e1f233b730d72a965479cb32', '8d5d9a906e9f5fdd44e5b6a32d8578d36655838151d5aa4d58f7b4cfc46b98b5');
INSERT INTO sayso.audit_events VALUES (15, 1, 15, 'T-first', 3, 'slow', '2026-12-27 07:27:37.204126+00', 'voted', 'U0ANA', '{"epoch":1,"sandbox":true,"question":1,"version":1,"route":"button","action":"approve"}', '736df40999e3b28b16d3eaaf7548b0c05982a3d23d2ca62ab2015c9267366c8f', '2c7d9249460455ad963f72ee3db3339c4526e2096976eee1482f846c80194e14');
INSERT INTO sayso.audit_events VALUES (16, 1, 16, 'T-first', 4, 'slow', '2026-12-27 07:27:37.204126+00', 'decided', 'U0ANA', '{"epoch":1,"sandbox":true,"question":1,"version":1,"action":"approve","by":["U0ANA"],"changed":false,"route":"button","policy":{"approvers":["U0ANA","U0BEN"],"quorum":1,"channel":"C0APPROVALS","rules":[],"routes":[],"may_name":[],"may_cover":[],"self_approval":false,"remind_every":"14400s","escalate_to":[],"redact":[]}}', '9d8bdc55ec4130081b6a362e3db7f8e8aa4f4dba9243c419ebccf3959118a1d6', '10cdc443971968f9965796d2b9867f96c7071c5c05069794fc897484a311f74a');
INSERT INTO sayso.audit_events VALUES (17, 1, 17, 'T-first', 5, 'slow', '2026-12-27 07:27:37.255748+00', 'resumed', NULL, '{"epoch":1,"sandbox":true,"question":1}', '761ad0accc1a64c7553d9b1fb6ca198f1eb1ce9801b9669b974335a5f1f383e1', NULL);
INSERT INTO sayso.audit_events VALUES (18, 1, 18, 'T-first', 6, 'slow', '2026-12-27 07:27:37.255748+00', 'done', NULL, '{"epoch":1,"sandbox":true}', '6b886dd07488a0d343707ba5795077705c67f8081fc865928bdc4da7d6f639e9', '98a81733d7363989bdba5c02cd53c5f2c00b15b7f295b64c2c35fbed98811003');
INSERT INTO sayso.audit_events VALUES (19, 1, 19, 'T-second', 1, 'slow', '2026-12-27 07:27:37.313185+00', 'started', 'U0DANA', '{"epoch":1,"sandbox":true,"route":"api","thread_id":"talk"}', 'd9f2a071d6fba0fc7144122ea9e54b140410675de36df9d1dd38935f6c3a7c32', 'f036de885c390b7e0aa27ad4f0306ce40df5f1db44bcc95f911c9d69aad486e5');
INSERT INTO sayso.audit_events VALUES (20, 1, 20, 'T-second', 2, 'slow', '2026-12-27 07:27:37.428071+00', 'asked', NULL, '{"epoch":1,"sandbox":true,"question":1,"node":"confirm_slowly"}', 'cfec392375be29862e59f6de148045ac7a482c07524a821a915645e6ff177550', '267e624aa1506bc2277b5ddee68e3e6deb81ceeec2cfbed395aed1487dbe26de');
INSERT INTO sayso.audit_events VALUES (21, 1, 21, 'T-second', 3, 'slow', '2026-12-27 07:27:37.630045+00', 'requester_asked', 'U0ANA', '{"epoch":1,"sandbox":true,"question":1}', '54d7d88772c1d28016822540aac176dbfa2b3a5877521da1f35425c8bbcf71f7', 'ef1d55d76984e030bb087ef3583f7977b019527e41b26fc5da14fd185d58d2a2');
INSERT INTO sayso.audit_events VALUES (22, 1, 22, 'A-waiting', 1, 'chat', '2026-12-27 07:27:37.748033+00', 'adopted', NULL, '{"epoch":1,"sandbox":true,"route":"api","thread_id":"A-waiting"}', '221df9cc6364ab722a62988c6373c966c628f21230c5753f5074978bda13b992', 'b31157b6a73b998ffafe5a895fbdc6806dfb29c24b38c1cb548045f6d7cd71fb');
INSERT INTO sayso.audit_events VALUES (23, 1, 23, 'A-waiting', 2, 'chat', '2026-12-27 07:27:37.826499+00', 'asked', NULL, '{"epoch":1,"sandbox":true,"question":1,"node":"graph"}', '3f6ef292824bbe8337d47bf15f37707f9a1cb2a9c250b972e6449890fa02e078', 'b8d881163b138b73dcfd24ba7d9afd0865a912fd1a8ed82b5837198fe1e01ea8');
INSERT INTO sayso.audit_events VALUES (24, 1, 24, 'R-erased', 1, 'refund', '2026-12-27 07:27:37.873007+00', 'started', NULL, '{"epoch":1,"sandbox":true,"route":"api","thread_id":"R-erased:1"}', '5edf564227aa8e191c44bc35d3e1aaa31a1f940491619e607b07aaf5391d8a80', '56f2a155e3b9ed760ff007eefd8f96a11a403b3d9593700532b139ea50860325');
INSERT INTO sayso.audit_events VALUES (25, 1, 25, 'R-erased', 2, 'refund', '2026-12-27 07:27:38.019008+00', 'asked', NULL, '{"epoch":1,"sandbox":true,"question":1,"node":"approve"}', 'e829bbcc0aa360a4a836fe19149aefa2a44a36d92f795acf449d30ee6209dfa7', '0c761ba45dd7cc6f95155a27f9709903ca5c6b55df1e4f75e81ebcf661bf9ac4');
INSERT INTO sayso.audit_events VALUES (26, 1, 26, 'R-erased', 3, 'refund', '2026-12-27 07:27:38.182466+00', 'voted', 'U0ANA', '{"epoch":1,"sandbox":true,"question":1,"version":1,"route":"button","action":"approve"}', '6b5bad381335b045ae8d62527ce715cc3f24447030ee3f3e0eefcb79f534c5f5', '195251077b89121fbcc0b8b9c09928e9ba70712784115e01073af81e0341aa54');
INSERT INTO sayso.audit_events VALUES (27, 1, 27, 'R-erased', 4, 'refund', '2026-12-27 07:27:38.182466+00', 'decided', 'U0ANA', '{"epoch":1,"sandbox":true,"question":1,"version":1,"action":"approve","by":["U0ANA"],"changed":false,"route":"button","policy":{"approvers":["U0ANA","U0BEN"],"quorum":1,"channel":"C0APPROVALS","rules":[],"routes":[],"may_name":[],"may_cover":[],"self_approval":false,"remind_every":"14400s","escalate_to":[],"redact":[]}}', '387c30d54d9868e5684de930f18b0510a695d39bdaf490f60e0612e69f1e4b9d', '24c6715319bfdb2777ab28252199767a99134d306cca78c4d34e5e9f83a95910');
INSERT INTO sayso.audit_events VALUES (28, 1, 28, 'R-erased', 5, 'refund', '2026-12-27 07:27:38.399179+00', 'resumed', NULL, '{"epoch":1,"sandbox":true,"question":1}', '0989d573d55cbe3a3971bb2d05d577b29079993ccf8cfe05c1e03784551a15d0', NULL);
INSERT INTO sayso.audit_events VALUES (29, 1, 29, 'R-erased', 6, 'refund', '2026-12-27 07:27:38.399179+00', 'executed', NULL, '{"epoch":1,"sandbox":true,"confirmed_by":[],"questions":[1]}', '6f107524f3c51a48f546841667f63ed910e16a27a769371560f3b00da41a6082', '71cb8824e8ce90addf844f86911add24701d0533da5c20e3b564d7ca9fee6cfb');
INSERT INTO sayso.audit_events VALUES (30, 1, 30, 'R-erased', 7, 'refund', '2026-12-27 07:27:38.399179+00', 'done', NULL, '{"epoch":1,"sandbox":true}', '3de9c33dbf46528d2aeb1dbc5d464239052160a766ecfe96b59f998d18085d6b', '4b6c3bf61d9f006510328d3d2fdcb3241c1cfa3f51bc22df37ee7017bdfcc304');
INSERT INTO sayso.audit_events VALUES (31, 1, 31, 'R-erased', 8, 'refund', '2026-12-27 07:27:43.609216+00', 'erased', NULL, '{"epoch":1,"what":"values","route":"cli"}', 'dc26645811725bff4624ecb15e362a2e3b0de849770694e15ea8c8e29615f11e', NULL);
INSERT INTO sayso.audit_identities VALUES (1, 1, 'U0DANA', true, '2026-12-27 07:27:36.337698+00', 'U0DANA', NULL, '35aed6120f2515b1208337e0df8f28604d659fe038ae6e5502a99238990cf199');
INSERT INTO sayso.audit_identities VALUES (2, 6, 'U0ANA', true, '2026-12-27 07:27:36.801227+00', 'U0ANA', NULL, 'ac3c06606b681951a3715ac34f6d30fd10400d11f0101aebc9091595a259e2ba');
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
INSERT INTO sayso.audit_lanes VALUES (1, 31, 'dc26645811725bff4624ecb15e362a2e3b0de849770694e15ea8c8e29615f11e');
INSERT INTO sayso.audit_values VALUES ('R-done', 1, 'abbed028021a7ca70ff8d446a384a586', '{"{\"input\":{\"order\":\"88213\",\"amount\":500000}}"}');
INSERT INTO sayso.audit_values VALUES ('R-done', 2, '95a0677b40e10819f912e06864d4f32e', '{"{\"title\":\"Refund order 88213\",\"requested\":{\"order\":\"88213\",\"amount\":500000,\"currency\":\"KRW\"}}"}');
INSERT INTO sayso.audit_values VALUES ('R-waiting', 1, '48e9bf10326717ed14a391734199a934', '{"{\"input\":{\"order\":\"88213\",\"amount\":500000}}"}');
INSERT INTO sayso.audit_values VALUES ('R-waiting', 2, '5df21d13a5e8f2cbb95ab7d80002e74b', '{"{\"title\":\"Refund order 88213\",\"requested\":{\"order\":\"88213\",\"amount\":500000,\"currency\":\"KRW\"}}"}');
INSERT INTO sayso.audit_values VALUES ('R-done', 3, 'b751ab8e928421dae8309b2ed7653814', '{"{\"reason\":null,\"values\":{\"order\":\"88213\",\"amount\":50000,\"currency\":\"KRW\"}}"}');
INSERT INTO sayso.audit_values VALUES ('R-done', 4, '2ad311b3818f1429a289013686ab836f', '{"{\"title\":\"Refund order 88213\",\"reason\":null,\"reply\":null,\"requested\":{\"order\":\"88213\",\"amount\":500000,\"currency\":\"KRW\"},\"approved\":{\"order\":\"88213\",\"amount\":50000,\"currency\":\"KRW\"}}"}');
INSERT INTO sayso.audit_values VALUES ('R-done', 6, '8c2d9a750fb8857d0e5aa6d0307111da', '{"{\"name\":\"payout\",\"result\":{\"amount\":50000,\"currency\":\"KRW\",\"dry_run\":true,\"note\":\"Dry run: SAYSO_REFUND_URL is not set.\"}}"}');
INSERT INTO sayso.audit_values VALUES ('R-done', 7, 'dd711b150c121d29a5c451ac9aa1e2f9', '{"{\"executed\":[{\"name\":\"payout\",\"result\":{\"amount\":50000,\"currency\":\"KRW\",\"dry_run\":true,\"note\":\"Dry run: SAYSO_REFUND_URL is not set.\"}}]}"}');
INSERT INTO sayso.audit_values VALUES ('M-one-vote', 1, '717cd84d35ab64805e5d3091205b1342', '{"{\"input\":{\"to\":\"sample@example.com\"}}"}');
INSERT INTO sayso.audit_values VALUES ('M-one-vote', 2, 'fab8cab5127680cceb7a574dd34929fa', '{"{\"title\":\"Send this mail?\",\"requested\":{\"question\":\"Send this mail?\",\"to\":\"sample@example.com\"}}"}');
INSERT INTO sayso.audit_values VALUES ('M-one-vote', 3, '06ed11df6c04dc59c34405d46e161de5', '{"{\"reason\":null,\"values\":{\"question\":\"Send this mail?\",\"to\":\"sample@example.com\"}}"}');
INSERT INTO sayso.audit_values VALUES ('T-first', 1, '8c23f86dc2b4995ff0e02a7591f2d526', '{"{\"input\":{\"stall\":\"never\"}}"}');
INSERT INTO sayso.audit_values VALUES ('T-first', 2, 'f306f38b765aa4383378e0bcb1005090', '{"{\"title\":\"Send it?\",\"requested\":{\"value\":\"Send it?\"}}"}');
INSERT INTO sayso.audit_values VALUES ('T-first', 3, '9ba068ee8704dbde1f8554be53fdf1d8', '{"{\"reason\":null,\"values\":{\"value\":\"Send it?\"}}"}');
INSERT INTO sayso.audit_values VALUES ('T-first', 4, '5d3c0badcc8495426b05edca4a195c96', '{"{\"title\":\"Send it?\",\"reason\":null,\"reply\":null,\"requested\":{\"value\":\"Send it?\"},\"approved\":{\"value\":\"Send it?\"}}"}');
INSERT INTO sayso.audit_values VALUES ('T-first', 6, '30751d8fdd90b16221f1e060d1dfbf6b', '{"{\"executed\":[]}"}');
INSERT INTO sayso.audit_values VALUES ('T-second', 1, 'fc980693a550f86db698cc252d358146', '{"{\"input\":{\"stall\":\"never\"}}"}');
INSERT INTO sayso.audit_values VALUES ('T-second', 2, '9bca8cabc5d8ceb5518d9df59f9dbeef', '{"{\"title\":\"Send it?\",\"requested\":{\"value\":\"Send it?\"}}"}');
INSERT INTO sayso.audit_values VALUES ('T-second', 3, '1fd32ad55ce2c6b3662a464166a2690e', '{"{\"text\":\"To whom?\"}"}');
INSERT INTO sayso.audit_values VALUES ('A-waiting', 1, 'b1362fdc7c3cb67d0ee6560c0eb25873', '{"{\"input\":null}"}');
INSERT INTO sayso.audit_values VALUES ('A-waiting', 2, 'f74cf487a238b78029088d13527094c5', '{"{\"title\":\"Send it?\",\"requested\":{\"value\":\"Send it?\"}}"}');
INSERT INTO sayso.cards VALUES ('R-waiting', '1', '', 'C0APPROVALS', '1798356456.703809', '03d46ee1bd9edd1d986d6c502f9bdb3f7813ae965e957cadf72f4651ce90a9ee', NULL, 'C0APPROVALS', 'version 1', '{U0ANA,U0BEN}', 0);
INSERT INTO sayso.cards VALUES ('R-done', '1', '', 'C0APPROVALS', '1798356456.554223', '1f31138e194c3eec3892600898bffea6f8d1edce210a3d2757a857108d71e99e', NULL, 'C0APPROVALS', 'version 1', '{U0ANA,U0BEN}', 0);
INSERT INTO sayso.cards VALUES ('R-done', 'told:1:done', 'U0DANA', NULL, NULL, NULL, NULL, NULL, NULL, '{}', 0);
INSERT INTO sayso.cards VALUES ('M-one-vote', '1', '', 'C0APPROVALS', '1798356456.963766', 'f1dc3856b59b513aaa793e2b0ea378d6e9180315460294842b5a08380dc2b46e', NULL, 'C0APPROVALS', 'version 1', '{U0BEN}', 0);
INSERT INTO sayso.cards VALUES ('T-first', '1', '', 'C0APPROVALS', '1798356457.147455', '578ae86ec87b24c5e671748cdc7c2d2c53b8b390b835129b3888da8ee5efd486', NULL, 'C0APPROVALS', 'version 1', '{U0ANA,U0BEN}', 0);
INSERT INTO sayso.cards VALUES ('T-first', 'told:1:done', 'U0DANA', NULL, NULL, NULL, NULL, NULL, NULL, '{}', 0);
INSERT INTO sayso.cards VALUES ('T-second', '1', 'ask:0', 'DU0DANA', '1798356457.681368', 'f44c98ad1e9db289fb035ca5dfb8a3e1c389ba9f863bab2a685ee7caa1d25bee', NULL, 'U0DANA', NULL, '{U0DANA}', 0);
INSERT INTO sayso.cards VALUES ('T-second', '1', '', 'C0APPROVALS', '1798356457.502733', '100841c6a0c9cefaf71935031000a77dc48d5a18fbb1606c1dd1f3075b4dbdd0', NULL, 'C0APPROVALS', 'version 1', '{U0ANA,U0BEN}', 1);
INSERT INTO sayso.cards VALUES ('A-waiting', '1', '', 'C0APPROVALS', '1798356457.886189', 'e0d54d085b87d74ab0906ed4eabfafab2474c1edcea9da5d76e8270e9ba32ad6', NULL, 'C0APPROVALS', 'version 1', '{U0ANA,U0BEN}', 0);
INSERT INTO sayso.cards VALUES ('R-erased', '1', '', 'C0APPROVALS', '1798356458.085818', NULL, NULL, 'C0APPROVALS', 'version 1', '{U0ANA,U0BEN}', 0);
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('R-waiting', 2, 'r-waiting', 'refund', 'refund', 'U0DANA', 'waiting', false, 0, 2, 2, '2026-12-27 11:27:36.669598+00', '2026-12-27 07:27:36.669598+00', '{U0ANA,U0BEN}', '{"id":"R-waiting","graph":"refund","section":"refund","thread_id":"R-waiting:1","created_at":"2026-12-27T07:27:36.596455Z","request_digest":"c12e115758fb0585f367383009e5cc45b48dc33eadb521e2f579b6ad520eccda","input":{"order":"88213","amount":500000},"context":null,"configurable":{},"secrets":[],"requester":"U0DANA","subject":null,"erased":null,"named":{},"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"parent":null,"parent_context":null,"adopted":false,"joined":false,"found_thread":false,"thread_home":"","turn":1,"scope":"","status":"waiting","epoch":1,"version":1,"events":2,"wait":null,"error":null,"retryable":true,"failure":null,"has_own_card":false,"retry":null,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":[],"handed_over":false,"executed":[],"summary":null,"follow_ups":[]}', '{"order": "88213", "amount": 500000, "currency": "KRW", "customer": null, "reason": null, "requested": 500000}', NULL, NULL, NULL, NULL, 0);
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('R-done', 1, 'r-done', 'refund', 'refund', 'U0DANA', 'done', false, 0, 5, 7, NULL, NULL, '{}', '{"id":"R-done","graph":"refund","section":"refund","thread_id":"R-done:1","created_at":"2026-12-27T07:27:36.337698Z","request_digest":"c12e115758fb0585f367383009e5cc45b48dc33eadb521e2f579b6ad520eccda","input":{"order":"88213","amount":500000},"context":null,"configurable":{},"secrets":[],"requester":"U0DANA","subject":null,"erased":null,"named":{},"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"parent":null,"parent_context":null,"adopted":false,"joined":false,"found_thread":false,"thread_home":"","turn":1,"scope":"","status":"done","epoch":1,"version":1,"events":7,"wait":null,"error":null,"retryable":true,"failure":null,"has_own_card":false,"retry":null,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":["9985be3cc884874eb3ff11d5998aac58"],"handed_over":false,"executed":[{"name":"payout","result":{"amount":50000,"currency":"KRW","dry_run":true,"note":"Dry run: SAYSO_REFUND_URL is not set."},"epoch":1,"known":true,"confirmed_by":[],"questions":[1],"tool_call_id":null,"is_tool_result":false,"skipped":0,"skipped_after":[]}],"summary":"Dry run: 50,000 KRW would have been paid, but no payment service is set up.","follow_ups":[]}', '{"order": "88213", "amount": 500000, "currency": "KRW", "customer": null, "reason": null, "requested": 500000, "approved": 50000, "paid": 50000, "outcome": "edited", "sayso_summary": "Dry run: 50,000 KRW would have been paid, but no payment service is set up."}', NULL, '2026-12-27 07:27:36.856614+00', NULL, NULL, 0);
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('M-one-vote', 3, 'm-one-vote', 'mail', 'mail', NULL, 'waiting', false, 0, 3, 3, '2026-12-27 11:27:36.943677+00', '2026-12-27 07:27:36.943677+00', '{U0BEN}', '{"id":"M-one-vote","graph":"mail","section":"mail","thread_id":"M-one-vote:1","created_at":"2026-12-27T07:27:36.904094Z","request_digest":"66caa07decf3ecabac69aa16bfe28345e4b5c8aa70635b60fb6637fbb1408871","input":{"to":"sample@example.com"},"context":null,"configurable":{},"secrets":[],"requester":null,"subject":null,"erased":null,"named":{},"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"parent":null,"parent_context":null,"adopted":false,"joined":false,"found_thread":false,"thread_home":"","turn":1,"scope":"","status":"waiting","epoch":1,"version":1,"events":3,"wait":null,"error":null,"retryable":true,"failure":null,"has_own_card":false,"retry":null,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":[],"handed_over":false,"executed":[],"summary":null,"follow_ups":[]}', '{"to": "sample@example.com"}', NULL, NULL, NULL, NULL, 0);
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('T-first', 4, 't-first', 'slow', 'slow', 'U0DANA', 'done', false, 0, 4, 6, NULL, NULL, '{}', '{"id":"T-first","graph":"slow","section":"slow","thread_id":"talk","created_at":"2026-12-27T07:27:37.059181Z","request_digest":"c6d020d9810ff3db630c30a40bb3bf4ccfdf44f37dbbebec1922759aa240fd1f","input":{"stall":"never"},"context":null,"configurable":{},"secrets":[],"requester":"U0DANA","subject":null,"erased":null,"named":{},"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"parent":null,"parent_context":null,"adopted":false,"joined":true,"found_thread":false,"thread_home":"","turn":1,"scope":"","status":"done","epoch":1,"version":1,"events":6,"wait":null,"error":null,"retryable":true,"failure":null,"has_own_card":false,"retry":null,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":["f8ddc819f3b4b3c912c468cb111cd475"],"handed_over":false,"executed":[],"summary":null,"follow_ups":[]}', '{"stall": "never", "sent": true}', NULL, '2026-12-27 07:27:37.255748+00', NULL, NULL, 0);
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('T-second', 5, 't-second', 'slow', 'slow', 'U0DANA', 'waiting', false, 0, 4, 3, '2026-12-27 11:27:37.428071+00', '2026-12-27 07:27:37.428071+00', '{U0ANA,U0BEN}', '{"id":"T-second","graph":"slow","section":"slow","thread_id":"talk","created_at":"2026-12-27T07:27:37.313185Z","request_digest":"c6d020d9810ff3db630c30a40bb3bf4ccfdf44f37dbbebec1922759aa240fd1f","input":{"stall":"never"},"context":null,"configurable":{},"secrets":[],"requester":"U0DANA","subject":null,"erased":null,"named":{},"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"parent":null,"parent_context":null,"adopted":false,"joined":true,"found_thread":false,"thread_home":"","turn":2,"scope":"case T-second","status":"waiting","epoch":1,"version":1,"events":3,"wait":null,"error":null,"retryable":true,"failure":null,"has_own_card":false,"retry":null,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":[],"handed_over":false,"executed":[],"summary":null,"follow_ups":[]}', '{"stall": "never", "sent": true}', NULL, NULL, NULL, NULL, 0);
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('A-waiting', 6, 'a-waiting', 'chat', 'chat', NULL, 'waiting', false, 0, 2, 2, '2026-12-27 11:27:37.826499+00', '2026-12-27 07:27:37.826499+00', '{U0ANA,U0BEN}', '{"id":"A-waiting","graph":"chat","section":"chat","thread_id":"A-waiting","created_at":"2026-12-27T07:27:37.748033Z","request_digest":"dd36e286926faf4cde405fc04bc27159c31d35749cb668002d86038c8eedc226","input":null,"context":null,"configurable":{},"secrets":[],"requester":null,"subject":null,"erased":null,"named":{},"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"parent":null,"parent_context":null,"adopted":true,"joined":false,"found_thread":false,"thread_home":"chat","turn":1,"scope":"","status":"waiting","epoch":1,"version":1,"events":2,"wait":null,"error":null,"retryable":true,"failure":null,"has_own_card":false,"retry":null,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":[],"handed_over":false,"executed":[],"summary":null,"follow_ups":[]}', NULL, NULL, NULL, NULL, NULL, 0);
INSERT INTO sayso.cases OVERRIDING SYSTEM VALUE VALUES ('R-erased', 7, 'r-erased', 'refund', 'refund', NULL, 'done', false, 0, 5, 8, NULL, NULL, '{}', '{"id":"R-erased","graph":"refund","section":"refund","thread_id":"R-erased:1","created_at":"2026-12-27T07:27:37.873007Z","request_digest":"","input":null,"context":null,"configurable":{},"secrets":[],"requester":null,"subject":null,"erased":"values","named":{},"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"parent":null,"parent_context":null,"adopted":false,"joined":false,"found_thread":false,"thread_home":"","turn":1,"scope":"","status":"done","epoch":1,"version":1,"events":8,"wait":null,"error":null,"retryable":true,"failure":null,"has_own_card":false,"retry":null,"stop":null,"cancelled_by":null,"begun":true,"open_runs":0,"sent":["c4be9024b1ca45e1bd4a1acbd753ceb3"],"handed_over":false,"executed":[{"name":"Values erased","result":null,"epoch":1,"known":true,"confirmed_by":[],"questions":[1],"tool_call_id":null,"is_tool_result":false,"skipped":0,"skipped_after":[]}],"summary":null,"follow_ups":[]}', NULL, NULL, '2026-12-27 07:27:38.399179+00', 'values', NULL, 0);
INSERT INTO sayso.graph_schema VALUES ('public');
INSERT INTO sayso.home_allowance VALUES ('1970-01-01 00:00:00+00');
INSERT INTO sayso.migrations VALUES ('0001_cases', '2026-12-27 07:27:35.397547+00');
INSERT INTO sayso.migrations VALUES ('0002_record', '2026-12-27 07:27:35.445304+00');
INSERT INTO sayso.migrations VALUES ('0003_leases', '2026-12-27 07:27:35.481069+00');
INSERT INTO sayso.migrations VALUES ('0004_threads', '2026-12-27 07:27:35.500843+00');
INSERT INTO sayso.migrations VALUES ('0005_applications', '2026-12-27 07:27:35.507276+00');
INSERT INTO sayso.migrations VALUES ('0006_server_threads', '2026-12-27 07:27:35.525061+00');
INSERT INTO sayso.migrations VALUES ('0007_people', '2026-12-27 07:27:35.531035+00');
INSERT INTO sayso.migrations VALUES ('0008_webhooks_and_erasure', '2026-12-27 07:27:35.556284+00');
INSERT INTO sayso.migrations VALUES ('0009_homes', '2026-12-27 07:27:35.582352+00');
INSERT INTO sayso.migrations VALUES ('0010_held', '2026-12-27 07:27:35.598476+00');
INSERT INTO sayso.migrations VALUES ('0011_slack_line', '2026-12-27 07:27:35.612602+00');
INSERT INTO sayso.migrations VALUES ('procrastinate-3.10-as-shipped', '2026-12-27 07:27:35.625714+00');
INSERT INTO sayso.questions VALUES ('R-waiting', 1, 'open', NULL, '2026-12-27 07:27:36.669598+00', NULL, '{"versions":[1],"epoch":1,"node":"approve","pause":{"key":"43158f1e8cd14e1bd8e8f0261d82c702","checkpoint":"1f201c6f-d477-6592-8001-e28f0fbc398e","fingerprint":"079fbd730eb6e7a8bcc08b1360eac6e5294e293ec36f222bef267ad6273c1ee5","tasks":[["","1f201c6f-d477-6592-8001-e28f0fbc398e","f77c769e-5a00-0d17-7947-93b78bbc4f20"]],"answers":0,"breakpoints":[]},"prompt":{"title":"Refund order 88213","requested":{"order":"88213","amount":500000,"currency":"KRW"},"actions":["approve","edit","reject"],"dialect":"ask","note":null,"labels":{},"edit_form":{"type":"object","properties":{"amount":{"anyOf":[{"exclusiveMaximum":1000000000000000.0,"exclusiveMinimum":0.0,"type":"number"},{"type":"string"}]}}},"reply_form":null,"reply_is_a_click":false,"reply_is_feedback":true,"needs_setup":null,"turns":[],"from_state":[],"card":{"title":null,"labels":{},"money":{},"links":{},"diff":null},"tool":null,"within":[],"made_with":"44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","calls":[],"call":null,"covered":[],"repeats":false,"approve_word":null,"reasons_meaning_yes":[],"stop_on_reject":false,"replaces_last":false,"unredacted":null},"wait":{"since":"2026-12-27T07:27:36.669598Z","next_reminder":"2026-12-27T11:27:36.669598Z","reminders":0,"escalated":false,"escalation_told":false,"told_of_escalation":[],"unfillable":false,"all_away":false,"covers":{}},"status":"open","edits":{},"shown_edits":{},"votes":[],"decision":null,"applied":false,"withdrawn_because":null,"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"proposal":null,"remarks":[],"abridged":false}', NULL);
INSERT INTO sayso.questions VALUES ('R-done', 1, 'decided', 'edit', '2026-12-27 07:27:36.502866+00', '2026-12-27 07:27:36.801227+00', '{"versions":[1],"epoch":1,"node":"approve","pause":{"key":"9985be3cc884874eb3ff11d5998aac58","checkpoint":"1f201c6f-d2e5-6848-8001-76016a726bb4","fingerprint":"079fbd730eb6e7a8bcc08b1360eac6e5294e293ec36f222bef267ad6273c1ee5","tasks":[["","1f201c6f-d2e5-6848-8001-76016a726bb4","cb5709f7-8945-4f11-9a0e-46e9888b1add"]],"answers":0,"breakpoints":[]},"prompt":{"title":"Refund order 88213","requested":{"order":"88213","amount":500000,"currency":"KRW"},"actions":["approve","edit","reject"],"dialect":"ask","note":null,"labels":{},"edit_form":{"type":"object","properties":{"amount":{"anyOf":[{"exclusiveMaximum":1000000000000000.0,"exclusiveMinimum":0.0,"type":"number"},{"type":"string"}]}}},"reply_form":null,"reply_is_a_click":false,"reply_is_feedback":true,"needs_setup":null,"turns":[],"from_state":[],"card":{"title":null,"labels":{},"money":{},"links":{},"diff":null},"tool":null,"within":[],"made_with":"44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","calls":[],"call":null,"covered":[],"repeats":false,"approve_word":null,"reasons_meaning_yes":[],"stop_on_reject":false,"replaces_last":false,"unredacted":null},"wait":{"since":"2026-12-27T07:27:36.502866Z","next_reminder":"2026-12-27T11:27:36.502866Z","reminders":0,"escalated":false,"escalation_told":false,"told_of_escalation":[],"unfillable":false,"all_away":false,"covers":{}},"status":"decided","edits":{"amount":50000},"shown_edits":{"amount":50000},"votes":[{"by":"U0ANA","action":"edit","at":"2026-12-27T07:27:36.801227Z","route":"modal","names":["U0ANA","anyone"],"reason":null,"on_behalf_of":null,"cover_names":[]}],"decision":{"action":"edit","by":["U0ANA"],"at":"2026-12-27T07:27:36.801227Z","reason":null,"reply":null,"shown_reply":null},"applied":true,"withdrawn_because":null,"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"proposal":null,"remarks":[],"abridged":false}', NULL);
INSERT INTO sayso.questions VALUES ('M-one-vote', 1, 'open', NULL, '2026-12-27 07:27:36.943677+00', NULL, '{"versions":[1],"epoch":1,"node":"confirm","pause":{"key":"bc1cb257b9380b4077b018a075fb9837","checkpoint":"1f201c6f-d73c-695b-8000-1feeb17bd4d5","fingerprint":"1aa976495de0077d65097cc1eb147b019c446100c3149d2bfc05df6714d2c706","tasks":[["","1f201c6f-d73c-695b-8000-1feeb17bd4d5","32a9c4c2-6314-d49a-c0e2-e72f42272b73"]],"answers":0,"breakpoints":[]},"prompt":{"title":"Send this mail?","requested":{"question":"Send this mail?","to":"sample@example.com"},"actions":["approve","reject"],"dialect":"plain","note":null,"labels":{},"edit_form":null,"reply_form":null,"reply_is_a_click":false,"reply_is_feedback":false,"needs_setup":null,"turns":[],"from_state":[],"card":{"title":null,"labels":{},"money":{},"links":{},"diff":null},"tool":null,"within":[],"made_with":"44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","calls":[],"call":null,"covered":[],"repeats":false,"approve_word":null,"reasons_meaning_yes":[],"stop_on_reject":false,"replaces_last":false,"unredacted":null},"wait":{"since":"2026-12-27T07:27:36.943677Z","next_reminder":"2026-12-27T11:27:36.943677Z","reminders":0,"escalated":false,"escalation_told":false,"told_of_escalation":[],"unfillable":false,"all_away":false,"covers":{}},"status":"open","edits":{},"shown_edits":{},"votes":[{"by":"U0ANA","action":"approve","at":"2026-12-27T07:27:36.994498Z","route":"button","names":["U0ANA","anyone"],"reason":null,"on_behalf_of":null,"cover_names":[]}],"decision":null,"applied":false,"withdrawn_because":null,"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"proposal":null,"remarks":[],"abridged":false}', NULL);
INSERT INTO sayso.questions VALUES ('T-first', 1, 'decided', 'approve', '2026-12-27 07:27:37.125473+00', '2026-12-27 07:27:37.204126+00', '{"versions":[1],"epoch":1,"node":"confirm_slowly","pause":{"key":"f8ddc819f3b4b3c912c468cb111cd475","checkpoint":"1f201c6f-d8e1-6754-8000-57fb2ca592f6","fingerprint":"8ab0fbeb82b19c93223e9b9303dd08a66f81feb2647ca3a8f4c2875bb80047bd","tasks":[["","1f201c6f-d8e1-6754-8000-57fb2ca592f6","1f432e3f-a8c3-1b8f-c25e-1c754c9af55c"]],"answers":0,"breakpoints":[]},"prompt":{"title":"Send it?","requested":{"value":"Send it?"},"actions":["approve","reject"],"dialect":"plain","note":null,"labels":{},"edit_form":null,"reply_form":null,"reply_is_a_click":false,"reply_is_feedback":false,"needs_setup":null,"turns":[],"from_state":[],"card":{"title":null,"labels":{},"money":{},"links":{},"diff":null},"tool":null,"within":[],"made_with":"44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","calls":[],"call":null,"covered":[],"repeats":false,"approve_word":null,"reasons_meaning_yes":[],"stop_on_reject":false,"replaces_last":false,"unredacted":null},"wait":{"since":"2026-12-27T07:27:37.125473Z","next_reminder":"2026-12-27T11:27:37.125473Z","reminders":0,"escalated":false,"escalation_told":false,"told_of_escalation":[],"unfillable":false,"all_away":false,"covers":{}},"status":"decided","edits":{},"shown_edits":{},"votes":[{"by":"U0ANA","action":"approve","at":"2026-12-27T07:27:37.204126Z","route":"button","names":["U0ANA","anyone"],"reason":null,"on_behalf_of":null,"cover_names":[]}],"decision":{"action":"approve","by":["U0ANA"],"at":"2026-12-27T07:27:37.204126Z","reason":null,"reply":null,"shown_reply":null},"applied":true,"withdrawn_because":null,"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"proposal":null,"remarks":[],"abridged":false}', NULL);
INSERT INTO sayso.questions VALUES ('T-second', 1, 'open', NULL, '2026-12-27 07:27:37.428071+00', NULL, '{"versions":[1],"epoch":1,"node":"confirm_slowly","pause":{"key":"4a425e58f6a50448b4e58fd67e8c939d","checkpoint":"1f201c6f-db92-6b3f-8003-dfaaae7ff31e","fingerprint":"8ab0fbeb82b19c93223e9b9303dd08a66f81feb2647ca3a8f4c2875bb80047bd","tasks":[["","1f201c6f-db92-6b3f-8003-dfaaae7ff31e","3698448d-72df-dcec-0704-c6a76a00093f"]],"answers":0,"breakpoints":[]},"prompt":{"title":"Send it?","requested":{"value":"Send it?"},"actions":["approve","reject"],"dialect":"plain","note":null,"labels":{},"edit_form":null,"reply_form":null,"reply_is_a_click":false,"reply_is_feedback":false,"needs_setup":null,"turns":[],"from_state":[],"card":{"title":null,"labels":{},"money":{},"links":{},"diff":null},"tool":null,"within":[],"made_with":"44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","calls":[],"call":null,"covered":[],"repeats":false,"approve_word":null,"reasons_meaning_yes":[],"stop_on_reject":false,"replaces_last":false,"unredacted":null},"wait":{"since":"2026-12-27T07:27:37.428071Z","next_reminder":"2026-12-27T11:27:37.428071Z","reminders":0,"escalated":false,"escalation_told":false,"told_of_escalation":[],"unfillable":false,"all_away":false,"covers":{}},"status":"open","edits":{},"shown_edits":{},"votes":[],"decision":null,"applied":false,"withdrawn_because":null,"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"proposal":null,"remarks":[{"by":"U0ANA","at":"2026-12-27T07:27:37.630045Z","text":"To whom?","answers":null}],"abridged":false}', NULL);
INSERT INTO sayso.questions VALUES ('A-waiting', 1, 'open', NULL, '2026-12-27 07:27:37.826499+00', NULL, '{"versions":[1],"epoch":1,"node":"graph","pause":{"key":"5db31f8481bf891b5010ed53609108db","checkpoint":"","fingerprint":"68d96a87b35e3cde07ea127203cc5d82b0ef86f3567d4cdf7668541a86ffc438","tasks":[["","","graph"]],"answers":0,"breakpoints":[]},"prompt":{"title":"Send it?","requested":{"value":"Send it?"},"actions":["approve","reject"],"dialect":"plain","note":null,"labels":{},"edit_form":null,"reply_form":null,"reply_is_a_click":false,"reply_is_feedback":false,"needs_setup":null,"turns":[],"from_state":[],"card":{"title":null,"labels":{},"money":{},"links":{},"diff":null},"tool":null,"within":[],"made_with":"8df3bda7e40413699d7aa52bcf8862cdf270f8475e4dcdda70a35096afa1d523","calls":[],"call":null,"covered":[],"repeats":false,"approve_word":null,"reasons_meaning_yes":[],"stop_on_reject":false,"replaces_last":false,"unredacted":null},"wait":{"since":"2026-12-27T07:27:37.826499Z","next_reminder":"2026-12-27T11:27:37.826499Z","reminders":0,"escalated":false,"escalation_told":false,"told_of_escalation":[],"unfillable":false,"all_away":false,"covers":{}},"status":"open","edits":{},"shown_edits":{},"votes":[],"decision":null,"applied":false,"withdrawn_because":null,"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"proposal":null,"remarks":[],"abridged":false}', NULL);
INSERT INTO sayso.questions VALUES ('R-erased', 1, 'decided', 'approve', '2026-12-27 07:27:38.019008+00', '2026-12-27 07:27:38.182466+00', '{"versions":[1],"epoch":1,"node":"approve","pause":{"key":"c4be9024b1ca45e1bd4a1acbd753ceb3","checkpoint":"1f201c6f-e11c-6d90-8001-a5bc02c6e6fb","fingerprint":"","tasks":[],"answers":0,"breakpoints":[]},"prompt":{"title":"Values erased","requested":{},"actions":["approve","edit","reject"],"dialect":"ask","note":null,"labels":{},"edit_form":null,"reply_form":null,"reply_is_a_click":false,"reply_is_feedback":null,"needs_setup":null,"turns":[],"from_state":[],"card":{"title":null,"labels":{},"money":{},"links":{},"diff":null},"tool":null,"within":[],"made_with":null,"calls":[],"call":null,"covered":[],"repeats":false,"approve_word":null,"reasons_meaning_yes":[],"stop_on_reject":false,"replaces_last":false,"unredacted":null},"wait":{"since":"2026-12-27T07:27:38.019008Z","next_reminder":"2026-12-27T11:27:38.019008Z","reminders":0,"escalated":false,"escalation_told":false,"told_of_escalation":[],"unfillable":false,"all_away":false,"covers":{}},"status":"decided","edits":{},"shown_edits":{},"votes":[{"by":"U0ANA","action":"approve","at":"2026-12-27T07:27:38.182466Z","route":"button","names":["U0ANA","anyone"],"reason":null,"on_behalf_of":null,"cover_names":[]}],"decision":{"action":"approve","by":["U0ANA"],"at":"2026-12-27T07:27:38.182466Z","reason":null,"reply":null,"shown_reply":null},"applied":true,"withdrawn_because":null,"routing":{"channels":["C0APPROVALS"],"viewers":null,"approvers":null},"proposal":null,"remarks":[],"abridged":false}', NULL);
INSERT INTO sayso.reported VALUES ('A-waiting', '{"interrupts":[{"id":"i-1","value":"Send it?","mark":null,"memo":null,"node":"graph","task":null,"response_schema":null,"tool_calls":[]}],"options":{},"handover":null}');
INSERT INTO sayso.sections VALUES ('mail', '{"multiple": false, "approvers": ["U0ANA", "U0BEN"], "quorum": 2, "channel": "C0APPROVALS", "rules": [], "routes": [], "may_name": [], "may_cover": [], "self_approval": false, "remind_every": "14400s", "escalate_to": [], "redact": [], "graph": "tests.releases.sample:mail", "durability": "sync", "invoke": false, "keep": {}, "allow_types": [], "assume_booleans": true, "card": {"labels": {}, "money": {}, "links": {}}, "nodes": {}, "tools": {}}', true, '2026-12-27 07:27:43.525086+00');
INSERT INTO sayso.sections VALUES ('refund', '{"multiple": false, "approvers": ["U0ANA", "U0BEN"], "quorum": 1, "channel": "C0APPROVALS", "rules": [], "routes": [], "may_name": [], "may_cover": [], "self_approval": false, "remind_every": "14400s", "escalate_to": [], "redact": [], "graph": "sayso.workflows.refund:graph", "durability": "sync", "invoke": false, "keep": {}, "allow_types": [], "assume_booleans": true, "card": {"labels": {}, "money": {}, "links": {}}, "nodes": {}, "tools": {}}', true, '2026-12-27 07:27:43.525086+00');
INSERT INTO sayso.sections VALUES ('slow', '{"multiple": false, "approvers": ["U0ANA", "U0BEN"], "quorum": 1, "channel": "C0APPROVALS", "rules": [], "routes": [], "may_name": [], "may_cover": [], "self_approval": false, "remind_every": "14400s", "escalate_to": [], "redact": [], "graph": "tests.releases.sample:slow", "durability": "sync", "invoke": false, "keep": {}, "allow_types": [], "assume_booleans": true, "card": {"labels": {}, "money": {}, "links": {}}, "nodes": {}, "tools": {}}', true, '2026-12-27 07:27:43.525086+00');
INSERT INTO sayso.sections VALUES ('chat', '{"answers": {"approve": "yes", "reject": "no"}, "multiple": false, "approvers": ["U0ANA", "U0BEN"], "quorum": 1, "channel": "C0APPROVALS", "rules": [], "routes": [], "may_name": [], "may_cover": [], "self_approval": false, "remind_every": "14400s", "escalate_to": [], "redact": [], "graph": "", "runs_in": "app", "durability": "sync", "invoke": false, "keep": {}, "allow_types": [], "assume_booleans": true, "card": {"labels": {}, "money": {}, "links": {}}, "nodes": {}, "tools": {}}', true, '2026-12-27 07:27:43.525086+00');
INSERT INTO sayso.shown VALUES ('R-done', 'C0APPROVALS', '1798356456.554223', NULL, NULL, NULL, false);
INSERT INTO sayso.shown VALUES ('R-waiting', 'C0APPROVALS', '1798356456.703809', NULL, NULL, NULL, false);
INSERT INTO sayso.shown VALUES ('R-done', 'DU0DANA', '1798356456.882098', NULL, NULL, NULL, false);
INSERT INTO sayso.shown VALUES ('M-one-vote', 'C0APPROVALS', '1798356456.963766', NULL, NULL, NULL, false);
INSERT INTO sayso.shown VALUES ('T-first', 'C0APPROVALS', '1798356457.147455', NULL, NULL, NULL, false);
INSERT INTO sayso.shown VALUES ('T-first', 'DU0DANA', '1798356457.288613', NULL, NULL, NULL, false);
INSERT INTO sayso.shown VALUES ('T-second', 'C0APPROVALS', '1798356457.502733', NULL, NULL, NULL, false);
INSERT INTO sayso.shown VALUES ('T-second', 'DU0DANA', '1798356457.681368', NULL, NULL, NULL, false);
INSERT INTO sayso.shown VALUES ('T-second', 'C0APPROVALS', '1798356457.707899', NULL, NULL, NULL, false);
INSERT INTO sayso.shown VALUES ('A-waiting', 'C0APPROVALS', '1798356457.886189', NULL, NULL, NULL, false);
INSERT INTO sayso.threads VALUES ('R-done:1', 'R-done', 1, '', false);
INSERT INTO sayso.threads VALUES ('R-waiting:1', 'R-waiting', 1, '', false);
INSERT INTO sayso.threads VALUES ('M-one-vote:1', 'M-one-vote', 1, '', false);
INSERT INTO sayso.threads VALUES ('talk', 'T-first', 1, '', false);
INSERT INTO sayso.threads VALUES ('talk', 'T-second', 2, '', false);
INSERT INTO sayso.threads VALUES ('A-waiting', 'A-waiting', 1, 'chat', true);
INSERT INTO sayso.threads VALUES ('R-erased:1', 'R-erased', 1, '', false);
INSERT INTO sayso_jobs.procrastinate_periodic_defers VALUES (7, 'retain', 1798356460, NULL, '');
INSERT INTO sayso_jobs.procrastinate_periodic_defers VALUES (11, 'remind', 1798356464, NULL, '');
INSERT INTO sayso_jobs.procrastinate_workers OVERRIDING SYSTEM VALUE VALUES (1, '2026-12-27 07:27:44.362495+00');
SELECT pg_catalog.setval('sayso.audit_events_id_seq', 31, true);
SELECT pg_catalog.setval('sayso.cases_ordinal_seq', 7, true);
SELECT pg_catalog.setval('sayso.tokens', 9, true);
SELECT pg_catalog.setval('sayso.webhooks_ordinal_seq', 1, false);
SELECT pg_catalog.setval('sayso_jobs.procrastinate_events_id_seq', 68, true);
SELECT pg_catalog.setval('sayso_jobs.procrastinate_jobs_id_seq', 34, true);
SELECT pg_catalog.setval('sayso_jobs.procrastinate_periodic_defers_id_seq', 11, true);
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
