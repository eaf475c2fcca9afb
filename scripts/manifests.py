"""Write the files that make this repository a marketplace. Usage: manifests.py FOLDER

docs/generate.py runs this for the repository itself.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import anyio
from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

from advisor.core.records import Json
from advisor.doors.mcp import tools
from advisor.setup.install import marketplace
from advisor.system import paths


async def first_use() -> Json:
    """What the real server says, for first_use.py to say before that server can start."""
    python, *arguments = paths.python("advisor")
    start = StdioServerParameters(command=python, args=[*arguments, "mcp"])
    async with stdio_client(start) as streams, ClientSession(*streams) as session:
        greeting = await session.initialize()
        refused = await session.call_tool("consult")
    as_sent: Json = {"mode": "json", "by_alias": True, "exclude_unset": True}
    return {
        "protocol_versions": HANDSHAKE_PROTOCOL_VERSIONS,
        "greeting": greeting.model_dump(exclude={"protocol_version"}, **as_sent),
        "refusal": refused.structured_content | {"consultation_id": None, "error": None},
    }


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as empty:
        # Nothing of the contributor's own settings may go into a committed file.
        os.environ.clear()
        os.environ["HOME"] = empty
        files = marketplace.committed_files()
        files["advisor/doors/mcp/tools.json"] = json.dumps(tools.listing(), indent=2) + "\n"
        files["scripts/first_use.json"] = json.dumps(anyio.run(first_use), indent=2) + "\n"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
