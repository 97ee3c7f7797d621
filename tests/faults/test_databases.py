"""Databases as users have them: shared, pooled, behind a proxy, restarted or read-only."""

import contextlib
import select
import socket
import socketserver
import threading

import procrastinate
import pytest
from langgraph.checkpoint.postgres import PostgresSaver
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from sayso_bot.store import deadlines
from sayso_bot.testing import Client
from tests.faults import graphs
from tests.faults.driving import (
    PATIENCE,
    approve,
    asked,
    closes,
    health,
    is_down,
    log_lines,
    reaches,
)
from tests.graphs.samples import asking, chain
from tests.pooler import pgbouncer
from tests.support import ANA, config, eventually, refund, sql

long = pytest.mark.faults


def test_the_users_own_procrastinate_and_ours_never_meet(sayso_cluster):
    url = sayso_cluster.ensure_database("own_procrastinate")
    own = procrastinate.App(connector=procrastinate.SyncPsycopgConnector(conninfo=url))
    with own.open():
        own.schema_manager.apply_schema()
        for queue in "slack", "default":
            own.configure_task("draw", queue=queue).defer(case_id="theirs")
    sql(url, "update public.procrastinate_jobs set status = 'doing' where queue_name = 'default'")
    jobs = "select * from public.procrastinate_jobs order by id"
    before = sql(url, jobs)
    with Client(config(), url) as bot:
        refund(bot)
        bot.click(bot.card("R-1"), "Approve", user=ANA)
        assert bot.case("R-1")["status"] == "done"
    assert sql(url, jobs) == before
    assert sql(url, "select from public.procrastinate_workers") == []


def test_a_role_named_sayso_keeps_finding_the_users_threads(sayso_cluster):
    url = sayso_cluster.ensure_database("role_named_sayso")
    assert sql(url, "select current_user::text") == [("sayso",)]
    graph = chain(pay=asking("a"))
    with PostgresSaver.from_conn_string(url) as saver:
        saver.setup()
        graph.compile(saver).invoke({}, {"configurable": {"thread_id": "T-1"}})
    with Client(config(graph), url) as bot:
        bot.restart_bot()  # by now the schema sayso comes first on this role's search path
        case = bot.start("g", thread_id="T-1")
        bot.click(bot.card(case["id"]), "Approve", user=ANA)
        assert bot.case(case["id"])["values"]["log"] == ["a paid 5"]
    assert sql(url, "select schemaname::text from pg_tables where tablename = 'checkpoints'") == [
        ("public",)
    ]


@long
def test_a_read_only_database_is_an_outage(serve, sayso_cluster, sayso_database):
    bot, name = serve(), conninfo_to_dict(sayso_database)["dbname"]

    def set_read_only(setting):
        sql(
            sayso_cluster.url(),
            f"alter database {name} set default_transaction_read_only = {setting}",
        )
        end = "select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = %s"
        sql(sayso_cluster.url(), end, [name])

    body = {"graph": "g", "id": "R-1", "input": {"order": "1", "amount": 500_000}}
    set_read_only("on")
    assert [bot.api("POST", "/api/cases", body).status_code for _ in range(3)] == [503] * 3
    assert "database" in health(bot)
    set_read_only("off")
    eventually(lambda: bot.api("POST", "/api/cases", body).is_success)
    reaches(bot, "R-1", "waiting")


@long
def test_no_value_reaches_the_log_of_postgres(own_cluster):
    secret = "4000123412341234"
    graph = config(graphs.graph, redact=["card_number"])
    with Client(graph, own_cluster.ensure_database("sayso")) as bot:
        body = {"graph": "g", "id": "R-1", "input": {"name": "R-1", "card_number": secret}}
        sql(own_cluster.url(), "alter system set log_statement = 'all'")
        sql(own_cluster.url(), "alter system set log_parameter_max_length = 0")
        sql(own_cluster.url(), "select pg_reload_conf()")
        for _ in range(3):
            assert bot.api("POST", "/api/cases", body).is_success
        bot.settle()
    logged = own_cluster._log.read_text()
    assert "sayso.cases" in logged
    assert secret not in logged


@long
def test_two_replicas_work_behind_pgbouncer_from_an_empty_database(sayso_cluster, fleet, tmp_path):
    with pgbouncer(sayso_cluster.ensure_database("pooled")) as pooled:
        bot = fleet("graphs:graph", url=pooled)
        replicas = [bot.launch(wait=False) for _ in range(2)]
        bot.use(*[replica.wait_until_healthy() for replica in replicas])
        cards = {name: asked(bot, tmp_path, name, "block") for name in ("R-1", "R-2", "R-3")}
        for name, card in cards.items():
            approve(bot, card, name)
            eventually(lambda name=name: graphs.steps(tmp_path, name, "work"), PATIENCE)
        [pid] = graphs.steps(tmp_path, "R-1", "work")
        victim, survivor = sorted(replicas, key=lambda replica: replica.process.pid != pid)
        victim.kill()
        bot.use(survivor)
        graphs.release(tmp_path)
        for name, card in cards.items():
            closes(card)
            assert len(graphs.steps(tmp_path, name, "pay")) == 1
        assert [line for line in log_lines(survivor) if line["level"] == "error"] == []
        survivor.kill()


@long
@pytest.mark.parametrize("trouble", ["restart", "idle_session_timeout"])
def test_a_slow_node_runs_once_when_its_connections_end(own_cluster, fleet, tmp_path, trouble):
    url = own_cluster.ensure_database("sayso")
    if trouble != "restart":
        sql(url, "alter database sayso set idle_session_timeout = '1500ms'")
    bot = fleet("graphs:graph", url=url)
    bot.use(bot.launch(), bot.launch())
    card = asked(bot, tmp_path, "R-1", "block")
    approve(bot, card, "R-1")
    eventually(lambda: graphs.steps(tmp_path, "R-1", "work"), PATIENCE)
    if trouble == "restart":
        own_cluster.stop()
    threading.Event().wait(7)  # longer than a lease lasts
    graphs.release(tmp_path)  # the node ends, and its result waits for the database
    if trouble == "restart":
        own_cluster.start()
    closes(card)
    assert [len(graphs.steps(tmp_path, "R-1", step)) for step in ("work", "pay")] == [1, 1]


class Proxy(socketserver.ThreadingTCPServer):
    """Stands before Postgres. After `go_silent`, its open connections forward nothing."""

    daemon_threads = True

    def __init__(self, url):
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self._server, self._era = conninfo_to_dict(url), 0
        self.url = make_conninfo(url, host="127.0.0.1", port=self.server_address[1])

    def go_silent(self):
        self._era += 1

    def finish_request(self, client, address):
        era, (host, port) = self._era, map(self._server.get, ("host", "port"))
        with socket.socket(socket.AF_UNIX) as server, contextlib.suppress(OSError):
            server.connect(f"{host}/.s.PGSQL.{port}")
            other = {client: server, server: client}
            while True:
                for end in select.select(list(other), [], [])[0]:
                    if not (data := end.recv(65536)):
                        return
                    if era == self._era:
                        other[end].sendall(data)


@long
def test_a_proxy_that_forwards_nothing_is_noticed_and_outlived(
    sayso_database, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(deadlines, "SECONDS", 2)
    with Proxy(sayso_database) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        with Client(config(graphs.graph), proxy.url) as bot:
            asked(bot, tmp_path, "R-1")
            bot.settle()
            proxy.go_silent()
            card = asked(bot, tmp_path, "R-2")
            assert "Postgres has not answered" in caplog.text
            approve(bot, card, "R-2")
            closes(card)
            is_down(bot)
        proxy.shutdown()
