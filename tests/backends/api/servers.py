"""A chat-completions server on loopback that says exactly what a test has it say."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer

from advisor.backends.api import BACKEND
from advisor.backends.contract import Call
from advisor.core.errors import AdvisorError
from advisor.core.records import Seat
from advisor.system import config

ANSWER = '{"answer": "Yes."}'
SCHEMA = {
    "type": "object",
    "properties": {"answer": {"type": "string"}},
    "required": ["answer"],
    "additionalProperties": False,
}


@dataclass
class Heard:
    path: str
    headers: dict
    body: dict | None


@dataclass
class Said:
    """`body` is sent as it is if it is bytes, and as JSON otherwise."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(content=ANSWER, *, ending="stop", message=(), **more):
    choice = {"message": {"content": content, **dict(message)}, "finish_reason": ending}
    return Said({"model": "small", "choices": [choice], **more})


def complaint(status, message, headers=(), **more):
    return Said({"error": {"message": message, **more}}, status, dict(headers))


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.heard, self.script = [], []
        self.respond = lambda heard: completion()

    def server_bind(self):
        TCPServer.server_bind(self)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        heard = Heard(self.path, headers, json.loads(raw) if raw else None)
        self.server.heard.append(heard)
        said = self.server.script.pop(0) if self.server.script else self.server.respond(heard)
        body = said.body if isinstance(said.body, bytes) else json.dumps(said.body).encode()
        self.send_response(said.status)
        for name, value in ({"content-length": len(body)} | said.headers).items():
            self.send_header(name, value)
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)

    do_GET = do_CONNECT = do_POST

    def log_message(self, *_arguments):
        pass


@contextmanager
def serving(context=None):
    with Server() as server:
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
            server.url = server.url.replace("http:", "https:")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def failure(call):
    """The error that a call ends in, whether or not its reply was paid for."""
    try:
        return BACKEND.send(call).failure
    except AdvisorError as error:
        return error


def seat_on(server, **changes):
    values = {"model": "small", "effort": "none", "base_url": f"{server.url}/v1"} | changes
    return Seat("local", "api", **values)


def call_to(server, prompt="Is it safe?", *, watch=lambda: None, **seat):
    return Call(
        consultation_id="one",
        seat=seat_on(server, **seat),
        settings=config.parse(b"", Path("advisor.toml")),
        instructions="Give a second opinion.",
        schema=SCHEMA,
        prompt=prompt,
        folder=Path(),
        empty_folder=Path(),
        watch=watch,
        say=lambda message: None,
        log=lambda line: None,
    )
