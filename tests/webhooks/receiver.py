"""A webhook receiver on the loopback address."""

import base64
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "whsec_" + base64.b64encode(b"a sample secret of 32 characters").decode()


@dataclass
class Heard:
    headers: dict
    raw: bytes
    status: int

    @property
    def body(self):
        return json.loads(self.raw)

    @property
    def case(self):
        return self.body["data"]["case"]


class Receiver(ThreadingHTTPServer):
    """Answers with `status(body)`. While `open` is cleared, it keeps every request waiting."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        self.heard, self.status, self.location = [], lambda body: 204, ""
        self.open = threading.Event()
        self.open.set()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *exception):
        self.open.set()
        self.shutdown()
        self.server_close()

    def table(self, **keys):
        return {"url": self.url, "secret_env": "HOOK_SECRET", **keys}

    def taken(self, case_id):
        """The types of a case's webhooks that were answered with success, in their order."""
        return [h.body["type"] for h in self.heard if h.status < 300 and h.case["id"] == case_id]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers["content-length"]))
        status = self.server.status(json.loads(raw))
        self.server.heard.append(Heard(dict(self.headers), raw, status))
        self.server.open.wait()
        self.send_response(status)
        self.send_header("location", self.server.location)
        self.end_headers()

    def log_message(self, *args):
        pass
