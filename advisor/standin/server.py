"""The stand-in's HTTP server, on a loopback port of its own."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from advisor.standin import messages_api, responses_api
from advisor.standin.replies import Heard, Reply

_APIS = {"/responses": responses_api, "/v1/messages": messages_api}


class StandIn(ThreadingHTTPServer):
    """Replies come from `script` while it lasts, and then from `respond`."""

    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.heard: list[Heard] = []
        self.script: list[Reply] = []
        self.respond: Callable[[Heard], Reply] = lambda _heard: Reply()
        self.closing = threading.Event()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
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
        return scripted or self.respond(heard)


class _Handler(BaseHTTPRequestHandler):
    server: StandIn
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        if not (api := _APIS.get(self.path.partition("?")[0])):
            self.send_error(404)
            return
        body = json.loads(raw)
        headers = {name.lower(): value for name, value in self.headers.items()}
        heard = Heard(body, raw, headers, *api.offered(body))
        reply = self.server.reply_to(heard)
        self.server.closing.wait(reply.delay)
        if reply.status != 200:
            self._send(
                reply, "application/json", json.dumps({"type": "error", "error": reply.answer})
            )
            return
        events = list(api.events(heard, reply))
        if not body.get("stream") and not reply.broken:
            self._send(reply, "application/json", json.dumps(messages_api.whole(events)))
            return
        sent = events[:1] if reply.broken else events
        stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in sent)
        self._send(reply, "text/event-stream", stream)

    def handle(self) -> None:
        with suppress(ConnectionError):  # A child that was ended hangs up.
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are in `heard`."""

    def _send(self, reply: Reply, content_type: str, content: str) -> None:
        self.send_response(reply.status)
        self.send_header("content-type", content_type)
        if reply.model:
            self.send_header("openai-model", reply.model)
        self.end_headers()
        self.wfile.write(content.encode())
