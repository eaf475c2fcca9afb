"""The stand-in's HTTP server, on a loopback port of its own."""

import json
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from types import ModuleType
from typing import Any, Self
from urllib.parse import urlsplit

from advisor.core.records import Json
from advisor.standin import chat_api, chatgpt, messages_api, responses_api
from advisor.standin.replies import Heard, Reply

# By the end of the path. Each has `offered`, and `events` for a stream or `whole` without one.
_APIS: dict[str, ModuleType] = {
    "/responses": responses_api,
    "/v1/messages": messages_api,
    "/chat/completions": chat_api,
}
_CLIENT_SEARCHES = {responses_api.CLIENT_SEARCH, messages_api.CLIENT_SEARCH}


class StandIn(ThreadingHTTPServer):
    """Replies come from `script` while it lasts, and then from `respond`."""

    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script: list[Reply] = []
        self.respond: Callable[[Heard], Reply] = lambda _heard: Reply()
        self.account = chatgpt.Account()
        # The requests to the model, and the bodies of those by which a host carried out a search.
        self.heard: list[Heard] = []
        self.searched: list[Json] = []
        self.closing = threading.Event()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        polling = {"poll_interval": 0.02}
        threading.Thread(target=self.serve_forever, kwargs=polling, daemon=True).start()
        return self

    def __exit__(self, *_exception: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()

    def server_bind(self) -> None:
        # The inherited method looks the address up in DNS, which is slow with no network.
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def reply_to(self, heard: Heard) -> Reply:
        with self._lock:
            self.heard.append(heard)
            scripted = self.script.pop(0) if self.script else None
        reply = scripted or self.respond(heard)
        if reply.searches and _CLIENT_SEARCHES.intersection(heard.tools):
            # The host searches, and then asks for the rest.
            self.script.insert(0, replace(reply, searches=()))
        return reply


class _Handler(BaseHTTPRequestHandler):
    server: StandIn
    # Codex takes a refusal of its WebSocket in no older version.
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        status, body = self.server.account.get(urlsplit(self.path).path)
        self._send_json(body, status=status)

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = urlsplit(self.path).path
        api = next((api for ending, api in _APIS.items() if path.endswith(ending)), None)
        if api:
            self._answer(api, raw)
        elif path.endswith("/alpha/search"):
            self.server.searched.append(json.loads(raw))
            self._send_json(responses_api.SEARCH_RESULTS)
        else:
            self._send_json({}, status=404)

    def handle(self) -> None:
        with suppress(ConnectionError):  # A child that was ended hangs up.
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are in `heard`."""

    def _answer(self, api: ModuleType, raw: bytes) -> None:
        body = json.loads(raw)
        headers = {name.lower(): value for name, value in self.headers.items()}
        tools, schema = api.offered(body)
        heard = Heard(body=body, raw=raw, headers=headers, tools=tools, schema=schema)
        if api is messages_api and tools == [messages_api.SERVER_SEARCH]:
            self.server.searched.append(body)
            reply = Reply()
        else:
            reply = self.server.reply_to(heard)
        self.server.closing.wait(reply.delay)
        if reply.status != 200:
            self._send_json({"type": "error", "error": reply.answer}, status=reply.status)
        elif reply.broken:
            self._send_events(islice(api.events(heard, reply), 1), model=reply.model)
        elif body.get("stream"):
            self._send_events(api.events(heard, reply), model=reply.model)
        else:
            self._send_json(api.whole(heard, reply))

    def _send_json(self, body: Json, *, status: int = 200) -> None:
        self._send(status, {"content-type": "application/json"}, json.dumps(body))

    def _send_events(self, events: Iterable[Json], *, model: str | None) -> None:
        headers = {"content-type": "text/event-stream"}
        if model:
            headers["openai-model"] = model
        lines = [f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events]
        self._send(200, headers, "".join(lines))

    def _send(self, status: int, headers: dict[str, str], content: str) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.send_header("content-length", str(len(content.encode())))
        self.send_header("connection", "close")
        self.end_headers()
        self.wfile.write(content.encode())
