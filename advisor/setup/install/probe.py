"""Start the MCP server as a host would, and print the revision of the settings that it reads.

Its argument is the server's entry in a plugin, as JSON. It runs as a program of its own, since the
SDK takes half a second to load, which no other command should wait for.
"""

import json
import sys

import anyio
from mcp import ClientSession, StdioServerParameters, stdio_client

from advisor.core.records import Json

_SECONDS = 30


async def _revision(entry: Json) -> str:
    """The server gets next to no environment."""
    start = StdioServerParameters(command=entry["command"], args=entry["args"], env=entry["env"])
    with anyio.fail_after(_SECONDS):
        async with stdio_client(start) as streams, ClientSession(*streams) as session:
            await session.initialize()
            preflight = await session.call_tool("preflight")
    return str(preflight.structured_content["settings_revision"])


if __name__ == "__main__":
    print(anyio.run(_revision, json.loads(sys.argv[1])))
