"""Keys, limits, metrics and logs."""

import json
import logging

import httpx

from sayso_bot import logs
from tests.support import CHANNEL, decide, refund

MIB = 1024 * 1024


def post(bot, content, path="/api/cases"):
    key = bot.api("GET", "/api/cases").request.headers["X-API-Key"]
    return httpx.post(bot.url + path, content=content, headers={"X-API-Key": key}, trust_env=False)


def nested(depth):
    return '{"graph": "g", "input": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"


def test_a_key_is_checked_before_the_body(serve):
    bot = serve()
    with httpx.Client(base_url=bot.url, trust_env=False) as http:
        for headers in {}, {"X-API-Key": ""}, {"X-API-Key": "wrong"}, {"X-API-Key": "é".encode()}:
            answer = http.post("/api/cases", content="not json", headers=headers)
            assert (answer.status_code, answer.json()["error"]) == (401, "unauthorized")
        assert http.get("/api/cases").status_code == 401
        assert http.get("/healthz").status_code == 200
        assert "/api/cases/{id}/decision" in http.get("/openapi.json").json()["paths"]


def test_limits_are_named_also_for_chunked_bodies(serve):
    bot = serve(options={"http": True})
    for path in "/api/cases", "/slack/events":
        for body in b" " * (MIB + 1), (b" " * 1024 for _ in range(1025)):
            answer = post(bot, body, path)
            assert (answer.status_code, "1 MiB" in answer.json()["message"]) == (413, True)
    assert post(bot, nested(64)).json()["error"] == "bad_input"
    for depth in 65, 100_000:
        answer = post(bot, nested(depth))
        assert (answer.status_code, "limit of 64" in answer.json()["message"]) == (422, True)
    long_id = post(bot, json.dumps({"graph": "g", "input": {}, "id": "x" * 201}))
    assert (long_id.status_code, "200 characters" in long_id.json()["message"]) == (422, True)


def test_json_as_people_save_it(serve):
    bot = serve()
    text = '{"graph": " G ",\r\n"id": 7, "input": {"order": 1, "amount": %s}}\r\n'
    assert post(bot, (text % 5).encode("utf-8-sig")).json().get("id") == "7"
    for bad in text % "NaN", text % "1e999", text % '"\\ud800"', "{", (text % 5).encode("utf-16"):
        answer = post(bot, bad)
        assert (answer.status_code, answer.json()["error"]) == (422, "bad_json"), bad


def test_metrics(serve):
    def read():
        lines = (line.split() for line in bot.api("GET", "/metrics").text.splitlines())
        return {name: float(value) for name, value, *_ in lines if name.startswith("sayso_")}

    bot = serve(approvers=["U0ANA"])
    refund(bot)
    bot.slack.remove_bot(CHANNEL)
    refund(bot, "R-2")
    bot.advance_clock("1h")
    now = read()
    assert (now["sayso_queue_depth"], now["sayso_undelivered_cards"]) == (2, 1)
    assert now["sayso_oldest_wait_seconds"] >= 3600
    assert (now["sayso_decided_not_resumed"], now["sayso_ack_seconds_count"]) == (0, 0)

    bot.click(bot.slack.dms("U0ANA")[0], "Approve", user="U0ANA")
    now = read()
    assert (now["sayso_queue_depth"], now["sayso_undelivered_cards"]) == (1, 0)
    assert now["sayso_ack_seconds_count"] == 1


def test_a_decision_that_cannot_reach_its_graph_shows_in_the_metrics(serve):
    from langgraph.graph import START, StateGraph
    from langgraph.types import interrupt

    runs = []

    def ask(state):
        runs.append(state)
        if len(runs) > 1:
            raise RuntimeError("before it asks")
        return {"ok": interrupt("Go?")}

    bot = serve(StateGraph(dict).add_node(ask).add_edge(START, "ask"))
    bot.start("g", {}, id="A")
    decide(bot, "A", "approve")
    text = bot.api("GET", "/metrics").text
    assert "sayso_decided_not_resumed 1.0" in text
    assert "sayso_failed_cases 1.0" in text


def test_a_log_line_is_one_json_object_with_the_case_and_no_secret():
    message = "line\nbreak xoxb-12-ab postgresql://sayso:hunter2@db/x"
    record = logging.makeLogRecord({"msg": message, "levelname": "INFO", "case": "R-1"})
    line = logs.JsonLines().format(record)
    assert "\n" not in line
    assert json.loads(line)["case"] == "R-1"
    assert json.loads(line)["message"] == "line\nbreak [redacted] postgresql://[redacted]@db/x"
