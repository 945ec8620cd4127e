"""A chat server on loopback, whose answers a test decides."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

from benchmarks.loopback import serving


def completion(text, finish_reason="stop", **message):
    message = {"role": "assistant", "content": text, **message}
    return 200, {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


def failure(status, message="No.", **fields):
    return status, {"error": {"message": message, **fields}}


def last_of(body):
    return body["messages"][-1]["content"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.server.keys.add(self.headers["Authorization"])
        status, answer = self.server.answer(body)
        content = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def chatting():
    with serving(_Handler) as server:
        server.address = f"{server.root}/v1"
        server.bodies, server.keys = [], set()
        server.answer = lambda body: completion(f"On {last_of(body).splitlines()[-1]}")
        yield server
