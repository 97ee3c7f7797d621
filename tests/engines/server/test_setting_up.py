"""`sayso init`, `doctor` and the config, for a graph on an Agent Server."""

import json
import re
import runpy
import socket
from functools import partial

import httpx
import pytest

from sayso_bot.config import load_config, parse_config
from sayso_bot.rules.errors import SetupError
from tests.cli.running import sayso  # noqa: F401
from tests.engines.server.driver import config
from tests.engines.server.servers import ROOT
from tests.support import ANA, BRIEF_IDLE


@pytest.fixture
def down():
    """The address of a port that is ours, and refuses every connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def command(sayso):  # noqa: F811
    return sayso


def about_server(command, **environment):
    findings = command("doctor", "--sandbox", "--json", **environment).json["findings"]
    about = [each for each in findings if each["check"] in ("server", "answers")]
    return [f"{each['level']}: {each['message']}" for each in about]


def switch_on(path, *keys):
    text = path.read_text()
    for key in keys:
        text = text.replace(f"# {key} =", f"{key} =")
    path.write_text(text)


def test_init_takes_every_graph_of_langgraph_json_and_doctor_names_the_gaps(
    command, tmp_path, down
):
    graphs = {"billing": "./src/billing.ts:graph", "Help desk": {"path": "./help.py:graph"}}
    (tmp_path / "langgraph.json").write_text(json.dumps({"graphs": graphs}))
    assert command("init", "--server", f" {down}/ ").code == 0
    sections = load_config(tmp_path / "sayso.toml").graphs
    assistants = {name: section.server.assistant for name, section in sections.items()}
    assert assistants == {"billing": "billing", "Help-desk": "Help desk"}

    requester, held, fault = about_server(command)[:3]
    assert requester.startswith("warning") and "self-approval cannot be stopped" in requester
    assert "no Approve" in held and fault.startswith("fault") and "does not answer" in fault
    switch_on(tmp_path / "sayso.toml", "answers", "server.key_env", "server.requester_from")
    unset = ["key_env: that variable is not set" in line for line in about_server(command)]
    assert unset == [True, True]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["localhost:2024", "agent"], "write an address such as"),
        (["https://me:sample-secret@agents.example.com", "agent"], "leave the user"),
        (["https://agents.example.com", "--app", "chat"], "--app or --server"),
        (["https://agents.example.com"], "name of each graph"),
        (["https://agents.example.com", "./agent.py:graph"], "name of each graph"),
    ],
)
def test_init_refuses_what_it_cannot_use(command, tmp_path, arguments, cause):
    ran = command("init", "--server", *arguments)
    assert ran.code and cause in " ".join(ran.err.split()) and "sample-secret" not in ran.err
    assert not (tmp_path / "sayso.toml").exists()


def test_a_verdict_at_a_breakpoint_is_refused_with_the_reason(tmp_path, down):
    section = config(down, "agent", nodes={"pay": {"on_approve": {"ok": True}}})
    with pytest.raises(SetupError, match=r"node pay.*cannot change the state and go on"):
        parse_config(section, tmp_path)


def test_sayso_serves_while_the_server_is_down(start_bot, down, caplog):
    bot = start_bot(config(down, "agent"))
    bot.discover()
    assert bot.api("GET", "/healthz").is_success
    assert 'sayso_discovery_ok{graph="g"} 0.0' in bot.api("GET", "/metrics").text
    assert caplog.text.count("does not answer") == 1
    thread = {"graph": "g", "thread_id": "7d1c5a52-0b0e-4c57-9d0a-3f6f1f0c2a11"}
    refusal = bot.api("POST", "/api/cases", thread)
    assert refusal.status_code == 503 and "does not answer" in refusal.json()["message"]


@pytest.mark.faults
def test_doctor_reads_the_server(command, tmp_path, server, relay):
    name = f"Billing {tmp_path.name}"
    assistant = server.assistant("one", name=name)
    server.start(assistant, thread_metadata={"user": ANA})
    nameless = server.start(assistant, thread_metadata={"user": "customer 7"})
    path = tmp_path / "sayso.toml"
    command("init", "--server", relay.url, name)
    switch_on(path, "answers", "server.requester_from")
    ok, warning = about_server(command)
    assert "has 2 stopped threads" in ok and f"cannot be stopped: {nameless}." in warning

    switch_on(path, "server.key_env")
    about_server(command, AGENTS_KEY="Bearer sample")
    assert relay.requests[-1][2]["Authorization"] == "Bearer sample"
    path.write_text(path.read_text().replace("\nserver.key_env", "\n# server.key_env"))

    for status, fix in (401, "key_env"), (404, "server.url"), (307, "redirects"), (200, "url"):
        relay.trouble = lambda path, headers, status=status: status
        [fault] = about_server(command)
        assert fault.startswith("fault") and fix in fault
    relay.trouble = lambda path, headers: None
    path.write_text(path.read_text().replace(f'"{name}"', '"bililng"'))
    [fault] = about_server(command)
    assert "no assistant 'bililng'. Its graphs are: agent, " in fault


@pytest.mark.faults
def test_the_manuals_example_runs(python_server, start_bot, tmp_path, monkeypatch):
    page = (ROOT / "docs/agent-server.md").read_text()
    for name, text in re.findall(r"(?s)```\w+\n# (\S+)\n(.*?)```", page):
        text, addresses = re.subn(r"http://[\w.:]+", python_server.url, text)
        assert addresses == 1
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(httpx, "HTTPTransport", partial(httpx.HTTPTransport, limits=BRIEF_IDLE))
    runpy.run_path("test_billing.py")["test_a_payment_waits_for_someone_else"](start_bot)
