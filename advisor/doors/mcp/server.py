"""The stdio server."""

import itertools
import json
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import anyio
import anyio.from_thread
import anyio.to_thread
from anyio.streams.memory import MemoryObjectSendStream
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from advisor import __version__
from advisor.core import text
from advisor.doors.mcp.call import Call
from advisor.roots import parents
from advisor.system import manifest, signals

# Codex waits a second for the list of tools, which is too short to load every kind. So
# docs/generate.py writes the list down, and the kinds are loaded at the first call.
TOOLS_FILE = Path(__file__).with_name("tools.json")

Context = ServerRequestContext[Any]
Message = SessionMessage | Exception


def serve(patience: float) -> None:
    # Jobs are in workers and answers in the store, so the server has nothing to clean up.
    signals.end_at_once()
    anyio.run(_serve, patience)


async def _serve(patience: float) -> None:
    closed = threading.Event()
    plugin = manifest.load()
    # A call mostly waits for its worker, so `cancel` must not queue behind the others.
    anyio.to_thread.current_default_thread_limiter().total_tokens = 1000

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        from advisor.doors.mcp import calls

        call = _call(context, patience, closed)
        try:
            answer = await anyio.to_thread.run_sync(
                calls.answer, params.name, params.arguments or {}, call, abandon_on_cancel=True
            )
        except anyio.get_cancelled_exc_class():
            # The SDK also cancels handlers when the client goes away. Then the job carries on.
            if not closed.is_set():
                call.withdrawn.set()
            raise
        # What `cancel` returns has an error when all has gone well.
        failed = params.name != "cancel" and bool(answer.get("error"))
        return _result(answer, failed)

    server = Server(
        plugin.name,
        version=__version__,
        instructions=plugin.trigger,
        on_list_tools=_list_tools,
        on_call_tool=call_tool,
    )
    relayed, incoming = anyio.create_memory_object_stream[Message]()
    async with stdio_server() as (reader, writer), anyio.create_task_group() as tasks:
        tasks.start_soon(_relay, reader, relayed, closed)
        await server.run(incoming, writer, server.create_initialization_options())


async def _relay(
    reader: Any, onward: MemoryObjectSendStream[Message], closed: threading.Event
) -> None:
    """Note the end of input before the SDK acts on it."""
    async with onward:
        async for message in reader:
            await onward.send(message)
        closed.set()


async def _list_tools(_context: Context, _params: object) -> types.ListToolsResult:
    listed = json.loads(TOOLS_FILE.read_bytes())
    return types.ListToolsResult(tools=[types.Tool.model_validate(one) for one in listed])


def _call(context: Context, patience: float, closed: threading.Event) -> Call:
    steps = itertools.count(1)
    client = context.session.client_params

    def progress(who: str, what: str) -> None:
        message = text.labelled(who, what)
        # Progress is a courtesy, and the client may be gone.
        with suppress(Exception):
            anyio.from_thread.run(context.session.report_progress, next(steps), None, message)

    origin = parents.origin(dict(context.meta or {}), client.client_info.name if client else "")
    return Call(origin=origin, progress=progress, patience=patience, closed=closed)


def _result(answer: object, failed: bool) -> types.CallToolResult:
    # A lone surrogate, from a model or a file name, would make the SDK's encoder fail.
    line = text.encodable(json.dumps(answer, ensure_ascii=False, separators=(",", ":")))
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=line)],
        structured_content=json.loads(line),
        is_error=failed,
    )
