"""A bare MCP client, which can also misbehave in ways that the SDK's client cannot."""

import itertools
import json
from contextlib import contextmanager


class Client:
    def __init__(self, process):
        self.process, self.notes, self._ids = process, [], itertools.count(1)
        self._replies = {}
        about = {"name": "bare", "version": "1"}
        start = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about}
        self.hello = self.reply(self.send("initialize", start))
        self.notify("notifications/initialized", {})

    def notify(self, method, params, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def send(self, method, params):
        number = next(self._ids)
        self.notify(method, params, id=number)
        return number

    def reply(self, number):
        while number not in self._replies:
            message = json.loads(self.process.stdout.readline())
            if "id" in message:
                self._replies[message["id"]] = message
            else:
                self.notes.append(message)
        return self._replies.pop(number)["result"]

    def begin(self, tool, meta=None, **arguments):
        return self.send("tools/call", {"name": tool, "arguments": arguments, "_meta": meta or {}})

    def call(self, tool, meta=None, **arguments):
        return self.reply(self.begin(tool, meta, **arguments))["structuredContent"]


@contextmanager
def serve(world, *arguments, **options):
    with world.start("advisor", "mcp", *arguments, **options) as process:
        try:
            yield Client(process)
            process.stdin.close()
            process.wait(30)
        finally:
            process.kill()
