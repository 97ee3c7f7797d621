"""The commands that are clients of the API."""

import contextlib
import io
import json
import os
import pty
import socket
import subprocess
import sys
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph

from tests.cli.running import client_settings
from tests.support import ANA, BEN, DANA, config, events, reference, refund

INPUT = '{"order": "88213", "amount": 500000}'


@pytest.fixture
def bot(serve, tmp_path):
    bot = serve()
    lines = (f"{name}={value}\n" for name, value in client_settings(bot, ANA, BEN, DANA).items())
    (tmp_path / ".env").write_text("".join(lines))
    return bot


@pytest.mark.faults
def test_a_case_from_start_to_end_while_slack_is_down(bot, sayso):
    bot.slack.revoked = True
    assert sayso("cases").out == "No cases.\n"
    assert sayso("start", "g", INPUT, "--id", "R-1", "--requester", DANA).code == 0
    bot.settle()
    row = sayso("cases", "--status", "Waiting").out.splitlines()[1]
    assert row.split()[:3] == ["R-1", "g", "waiting"]
    assert f"{ANA}, {BEN}" in row
    assert "sayso decide R-1 approve|edit|reject --version 1" in sayso("show", "R-1").out

    edit = "decide", "R-1", "edit", "--version", 1, "--set", "amount=50000", "--reason", "Too much"
    decided = sayso(*edit, "--as", "u0ben", "--wait", 30, "--json")
    assert (decided.code, decided.json["values"]["paid"]) == (0, 50_000)
    lines = [line.split() for line in sayso("show", "R-1").out.splitlines()]
    assert ["amount", "500000", "50000"] in lines
    assert ["Decision", "edit", "by", BEN] in lines
    assert any(line[2:4] == ["decided", BEN] for line in lines)
    routes = {e["kind"]: e["details"].get("route") for e in events(bot, "R-1")}
    assert (routes["started"], routes["decided"]) == ("cli", "cli")
    assert sayso("show", "R-1", "--json").json["events"] == events(bot, "R-1")


@pytest.mark.faults
def test_each_refusal_has_its_exit_code_and_decides_nothing(bot, sayso):
    refund(bot, requester=DANA)
    approve, ana = ("decide", "R-1", "approve", "--version", 1), ("--as", ANA)
    application = client_settings(bot)["SAYSO_API_KEY"]
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nobody = f"http://me:hunter2@127.0.0.1:{closed.getsockname()[1]}"
        for arguments, code, words in [
            (("decide", "R-1", "approve", *ana), 2, "--version"),
            (approve, 2, "--as"),
            ((*approve, "--as", "U0NOBODY"), 2, "no key for U0NOBODY"),
            ((*approve, *ana, "--set", "amount=1"), 2, "use edit"),
            (("decide", "R-1", "maybe", "--version", 1, *ana), 2, "approve, edit"),
            (("decide", "R-1", "edit", "--version", 1, "--set", "amount=-5", *ana), 2, "amount"),
            (("start", "g", "{order: 1}"), 2, "not valid JSON"),
            (("start", "g", "absent.json"), 2, "absent.json: cannot be read"),
            (("start", "nope", INPUT), 2, "The graphs are: g"),
            (("cases", "--graph", "nope"), 2, "The graphs are: g"),
            (("cases", "--requester", "dana"), 2, "requester"),
            (("show", "../healthz"), 2, "A case id is"),
            (("cases", "--url", "localhost:8000"), 2, "must be an address"),
            (("cases", "--key", "hunter2\nmore"), 2, "stray character"),
            (("cases", "--key", "hunter2"), 3, "missing or wrong"),
            ((*approve, "--as", DANA), 3, "sayso: "),
            ((*approve, "--key", application), 3, "key"),
            (("show", "R-2"), 4, "no case R-2"),
            (("decide", "R-1", "approve", "--version", 7, *ana), 5, "7"),
            (("retry", "R-1"), 5, "Only a failed case"),
            (("cancel", "R-1", "--epoch", 2), 5, "epoch 1"),
            (("cases", "--url", nobody), 6, "Start `sayso serve`"),
            (("cases", "--url", bot.slack.url), 6, "not as Sayso does"),
        ]:
            ran = sayso(*arguments, "--json")
            assert (ran.code, words in ran.err) == (code, True), (arguments, ran)
            assert ran.err == f"sayso: {ran.json['message']}\n"
            assert "hunter2" not in ran.err
    assert sayso("show", "R-1", "--wait", 0.05).code == 7
    assert bot.case("R-1")["questions"][0]["votes"] == []


def test_the_cards_own_command_works_with_one_approvers_key(bot, sayso):
    for id, settings, person in [
        ("R-1", {"SAYSO_APPROVER_KEYS": f"{ANA}:key-of-{ANA}"}, ANA),
        ("R-2", {"SAYSO_API_KEY": f"key-of-{BEN}"}, BEN),
        ("환불-3", {"SAYSO_API_KEY": f"key-of-{BEN}", "SAYSO_APPROVER_KEYS": ""}, BEN),
    ]:
        refund(bot, id)
        assert sayso("decide", id, "approve", "--version", 1, **settings).code == 0
        assert bot.case(id)["questions"][0]["decision"]["by"] == [person]
    page = sayso("cases", "--limit", 2)
    assert [line.split()[0] for line in page.out.splitlines()] == ["Case", "환불-3", "R-2"]
    assert "--limit" in page.err


@pytest.mark.faults
def test_a_terminal_is_shown_the_question_as_text_and_asked(bot, tmp_path):
    reason = "[red]x[/red] :smile: \x1b]0;title\x07 \u202e"
    bot.start("g", {"order": "1", "amount": 500_000, "reason": reason}, id="R-1")

    def decide(answer):
        ours, theirs = pty.openpty()
        command = [sys.executable, "-m", "sayso_bot", "decide", "R-1", "approve", "--as", ANA]
        process = subprocess.Popen(
            command, cwd=tmp_path, stdin=theirs, stdout=theirs, stderr=theirs
        )
        os.close(theirs)
        os.write(ours, answer)
        seen = b""
        with contextlib.suppress(OSError), open(ours, "rb", buffering=0) as screen:
            while chunk := screen.read(4096):
                seen += chunk
        return process.wait(), seen.decode()

    code, screen = decide(b"\n")
    assert (code, bot.case("R-1")["status"]) == (1, "waiting")
    assert "[red]x[/red] :smile: ⟨U+001B⟩]0;title⟨U+0007⟩ ⟨U+202E⟩" in screen
    assert "500000" in screen.partition("Approve? [y/N]")[0]
    assert "\x1b]" not in screen
    assert decide(b"y\n")[0] == 0
    assert bot.case("R-1")["questions"][0]["decision"]["by"] == [ANA]


def test_input_as_people_save_it(bot, sayso, tmp_path, monkeypatch):
    saved = '\ufeff{\r\n "order": "주문-1",\r\n "amount": 900\r\n}\r\n'
    (tmp_path / "in.json").write_bytes(saved.encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(saved.encode())))
    for source in "in.json", "-":
        values = sayso("start", " G ", source, "--wait", 30, "--json").json["values"]
        assert (values["order"], values["paid"]) == ("주문-1", 900)
    (tmp_path / "in.json").write_bytes(saved.encode("utf-16"))
    assert "in.json: not UTF-8" in sayso("start", "g", "in.json").err


def test_retry_and_cancel(start_bot, sayso):
    class State(TypedDict):
        n: int

    outages = ["\x1b[2Jdown", "down"]

    def work(state):
        if outages:
            raise RuntimeError(outages.pop(0))

    bot = start_bot(config(reference(StateGraph(State).add_node(work).add_edge(START, "work"))))
    settings = client_settings(bot)
    for id in "F-1", "F-2":
        failed = sayso("start", "g", json.dumps({"n": 1}), "--id", id, "--wait", 30, **settings)
        assert (failed.code, "down" in failed.out, "\x1b" in failed.out) == (1, True, False)
    assert "\x1b" not in sayso("cases", **settings).out
    assert sayso("retry", "F-1", "--wait", 30, **settings).out.startswith("F-1 is done")
    assert sayso("cancel", "F-2", **settings).out.startswith("F-2 is cancelled")


def test_help_and_version_load_nothing_heavy(sayso):
    command = [sys.executable, "-X", "importtime", "-m", "sayso_bot", "--help"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"langgraph", "psycopg", "slack_bolt", "fastapi", "pydantic", "httpx"}
    assert sayso("--version").out.startswith("sayso 0.")
