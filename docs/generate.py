"""Write the pages and manifests that come from the code: `.venv/bin/python docs/generate.py`."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import click
import msgspec

from advisor.doors import audit, wrapper
from advisor.doors.cli.main import advisor
from advisor.doors.cli.models import models
from advisor.engine.envelope import OPTIONAL_KEYS, Envelope
from advisor.kinds import registry

INTRO = """# Commands

Generated from `--help`. In a clone, `advisor` is `scripts/advisor`, `advisor-models` is
`scripts/advisor models`, and `run-advisor` is `scripts/run-advisor.sh`.
"""


def helps() -> Iterator[tuple[str, str]]:
    tops = {
        "run-advisor": wrapper.command,
        "advisor": advisor,
        "advisor-models": models,
        "inspect-agent-runtime.sh": audit.command,
    }
    for name, top in tops.items():
        context = click.Context(top, info_name=name, terminal_width=96, **top.context_settings)
        yield name, top.get_help(context)
        for word in top.list_commands(context) if isinstance(top, click.Group) else ():
            if (command := top.get_command(context, word)) is not models:
                yield f"{name} {word}", command.get_help(click.Context(command, context, word))


def envelope_schema() -> dict:
    added = {}
    for name in registry.COMMANDS:
        added |= registry.get(name).added_keys
    (top, *of_added), definitions = msgspec.json.schema_components([Envelope, *added.values()])
    envelope = definitions["Envelope"]
    properties = envelope["properties"]
    del properties["added"]
    for own in properties.values():
        own.pop("default", None)
    envelope["required"] = [key for key in properties if key not in OPTIONAL_KEYS]
    properties |= dict(zip(added, of_added, strict=True))
    # A launcher that finds no Python has no id to give.
    properties["consultation_id"] = {"type": ["string", "null"]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **top, "$defs": definitions}


def pages() -> dict[str, str]:
    sections = [f"\n## {name}\n\n```text\n{text}\n```\n" for name, text in helps()]
    return {
        "commands.md": INTRO + "".join(sections),
        "envelope.schema.json": json.dumps(envelope_schema(), indent=2) + "\n",
    }


if __name__ == "__main__":
    for name, content in pages().items():
        Path(__file__).with_name(name).write_text(content, "utf-8")
    root = Path(__file__).resolve().parent.parent
    subprocess.run([sys.executable, root / "scripts/manifests.py", root], check=True)
