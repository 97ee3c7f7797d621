"""The real dev servers on loopback, and what their owner's application would do with them."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import httpx

from tests.support import BRIEF_IDLE, eventually

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
INSTALLED = ROOT / ".agent-servers"
GRAPHS = "sample", "one", "three", "seq", "stops", "nested", "parallel", "mixed", "agent", "helper"
CRASH_SHAPES = "twice", "gate", "once"  # of tests/faults/shapes.py, on the Python server
# With these a dev server calls nothing outside.
OFFLINE = {
    "LANGSMITH_TRACING": "false",
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
}


class DevServer:
    def __init__(self, language, url, folder):
        self.language, self.url, self.folder = language, url, folder
        self.http = httpx.Client(base_url=url, trust_env=False, timeout=60, limits=BRIEF_IDLE)

    def call(self, method, path, body=None):
        answer = self.http.request(method, path, json=body)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def assistant(self, graph, **settings):
        """A new assistant, so that a test finds no other test's threads."""
        return self.call("POST", "/assistants", {"graph_id": graph, **settings})["assistant_id"]

    def new_thread(self, **settings):
        return self.call("POST", "/threads", settings)["thread_id"]

    def start(self, assistant, input=None, *, thread_metadata=None, **run):
        """A new thread, run to its first pause."""
        thread = self.new_thread(metadata=thread_metadata or {})
        self.run(thread, assistant, input=input or {"amount": 500}, **run)
        return thread

    def run(self, thread, assistant, **run):
        return self.call("POST", f"/threads/{thread}/runs/wait", {"assistant_id": assistant, **run})

    def start_many(self, assistant, threads, input=None):
        """Run these new threads to their first pause, side by side."""
        run = {"assistant_id": assistant, "input": input or {"amount": 500}}
        for thread in threads:
            self.call("POST", f"/threads/{thread}/runs", {**run, "if_not_exists": "create"})
        busy = {"status": "busy", "metadata": {"assistant_id": assistant}}
        eventually(lambda: time.sleep(0.2) or not self.call("POST", "/threads/count", busy), 200)

    def answer(self, thread, assistant, value):
        """Answer the thread's first interrupt, as someone in Studio would."""
        self.run(thread, assistant, command={"resume": {self.asks(thread)[0]["id"]: value}})

    def state(self, thread):
        return self.call("GET", f"/threads/{thread}/state")

    def asks(self, thread):
        tasks = self.state(thread)["tasks"]
        return [asked for task in tasks if not task.get("result") for asked in task["interrupts"]]

    def runs(self, thread):
        runs = self.call("GET", f"/threads/{thread}/runs?limit=100")
        return sorted(runs, key=lambda run: run["created_at"])

    def paid(self, thread):
        entries = map(json.loads, (self.folder / "paid.jsonl").read_text().splitlines())
        return [entry for entry in entries if entry.pop("thread") == thread]


@contextlib.contextmanager
def dev_server(language, folder):
    """Start one in `folder`, where it keeps its files."""
    assert INSTALLED.exists(), "Run `make agent-servers` first."
    [source] = (HERE / language).glob("graphs.*")
    shutil.copy(source, folder)
    project = {"graphs": {name: f"./{source.name}:{name}" for name in GRAPHS}}
    if language == "python":
        project["dependencies"] = ["."]
        project["graphs"]["billing"] = f"./{source.name}:one"  # for docs/agent-server.md
        project["graphs"] |= {name: f"tests.faults.shapes:{name}" for name in CRASH_SHAPES}
        command = [INSTALLED / "python/bin/langgraph", "dev", "--no-reload", "--allow-blocking"]
    else:
        project["node_version"] = "20"
        project["graphs"]["twice"] = f"./{source.name}:twice"
        shutil.copy(HERE / language / "package.json", folder)
        (folder / "node_modules").symlink_to(INSTALLED / "typescript/node_modules")
        command = [folder / "node_modules/.bin/langgraphjs", "dev", "--no-reload"]
    command += ["--n-jobs-per-worker", "30"]  # an idle worker sleeps, so more find a run sooner
    (folder / "langgraph.json").write_text(json.dumps(project))
    (ledger := folder / "paid.jsonl").touch()
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LEDGER": str(ledger), **OFFLINE}
    env["PYTHONPATH"] = os.pathsep.join([str(ROOT), str(ROOT / "graph")])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with (log := folder / "server.log").open("w") as output:
        process = subprocess.Popen(
            [*command, "--no-browser", "--host", "127.0.0.1", "--port", str(port)],
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    server = DevServer(language, f"http://127.0.0.1:{port}", folder)

    def is_up():
        assert process.poll() is None, log.read_text()
        with contextlib.suppress(httpx.TransportError):
            return len(server.call("POST", "/assistants/search", {"limit": 99})) == len(
                project["graphs"]
            )

    try:
        eventually(is_up, patience=110)
        yield server
    finally:
        server.http.close()
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
