"""Stands between Sayso and a dev server, so that a test can choose when things go wrong."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG_UP = "hang up"


class Relay:
    def __init__(self):
        self.url = None
        self.requests = []  # as (method, path, headers)
        self.resumes = []  # the body of each run that Sayso has asked for
        # Given a request's path and headers, it may return HANG_UP, or a status to answer with.
        self.trouble = lambda path, headers: None
        self.rewrite = bytes  # changes the body of each reply
        # Each function is used for one resume: before the server gets it, or before Sayso gets
        # the reply. It may return HANG_UP.
        self.before_resume, self.after_resume = [], []

    def handle(self, server, method, path, headers, body):
        self.requests.append((method, path, headers))
        if trouble := self.trouble(path, headers):
            return trouble
        is_resume = method == "POST" and path.endswith("/runs")
        if is_resume:
            self.resumes.append(json.loads(body))
            if self.before_resume and self.before_resume.pop(0)() == HANG_UP:
                return HANG_UP
        json_body = {"Content-Type": "application/json"} if body else {}
        reply = server.http.request(method, path, content=body, headers=json_body)
        if is_resume and self.after_resume and self.after_resume.pop(0)() == HANG_UP:
            return HANG_UP
        return reply


@contextlib.contextmanager
def relaying(server):
    relay = Relay()

    class Handler(BaseHTTPRequestHandler):
        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            reply = relay.handle(server, self.command, self.path, self.headers, body)
            if isinstance(reply, int):
                self.send_response(reply)
                self.send_header("Location", "/elsewhere")
                self.end_headers()
            elif reply != HANG_UP:
                self.send_response(reply.status_code)
                self.send_header("Content-Type", reply.headers.get("Content-Type", "text/plain"))
                self.end_headers()
                self.wfile.write(relay.rewrite(reply.content))

        do_GET = do_POST = do_PUT = relay

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        relay.url = f"http://127.0.0.1:{listener.server_port}"
        threading.Thread(target=listener.serve_forever, args=[0.02], daemon=True).start()
        yield relay
        listener.shutdown()
