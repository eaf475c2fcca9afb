"""The stdio server."""

import itertools
import json
import threading
from contextlib import suppress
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
from advisor.doors.mcp import tools
from advisor.doors.mcp.calls import Call, Desk
from advisor.system import manifest

Context = ServerRequestContext[Any]
Message = SessionMessage | Exception


def serve(patience: float) -> None:
    anyio.run(_serve, Desk(patience))


async def _serve(desk: Desk) -> None:
    closed, about = threading.Event(), manifest.load()
    # A call mostly waits for its worker, so `cancel` must not queue behind the others.
    anyio.to_thread.current_default_thread_limiter().total_tokens = 1000

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        call = _call(context, closed)
        try:
            answer = await anyio.to_thread.run_sync(
                desk.answer, params.name, params.arguments or {}, call, abandon_on_cancel=True
            )
        except anyio.get_cancelled_exc_class():
            # The SDK also cancels handlers when the client goes away. Then the job carries on.
            if not closed.is_set():
                call.withdrawn.set()
            raise
        return _result(answer, failed=params.name != "cancel" and bool(answer.get("error")))

    server = Server(
        about["name"],
        version=__version__,
        instructions=about["trigger"],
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
    # Codex runs a tool without asking if it is read-only, or neither destructive nor open-world.
    harmless = types.ToolAnnotations(destructive_hint=False, open_world_hint=False)
    return types.ListToolsResult(
        tools=[
            types.Tool(
                name=name,
                description=tool.__doc__,
                input_schema=tools.input_schema(tool),
                annotations=types.ToolAnnotations(read_only_hint=True)
                if tool.read_only
                else harmless,
            )
            for name, tool in tools.TOOLS.items()
        ]
    )


def _call(context: Context, closed: threading.Event) -> Call:
    steps, client = itertools.count(1), context.session.client_params

    def progress(who: str, what: str) -> None:
        message = text.labelled(who, what)
        # Progress is a courtesy, and the client may be gone.
        with suppress(Exception):
            anyio.from_thread.run(context.session.report_progress, next(steps), None, message)

    return Call(
        dict(context.meta or {}), client.client_info.name if client else "", progress, closed
    )


def _result(answer: object, failed: bool) -> types.CallToolResult:
    # A lone surrogate, from a model or a file name, would make the SDK's encoder fail.
    line = text.encodable(json.dumps(answer, ensure_ascii=False))
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=line)],
        structured_content=json.loads(line),
        is_error=failed,
    )
