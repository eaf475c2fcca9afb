"""Make a form from the files in a kind's folder."""

import json
from pathlib import Path
from typing import TypeVar

from advisor.core import plain
from advisor.core.records import Json
from advisor.engine.form import Form

T = TypeVar("T")

_FOLDER = Path(__file__).parent


def prose(name: str) -> str:
    """A Markdown file, by its path below `kinds/`."""
    return (_FOLDER / name).read_text("utf-8").strip()


def instructions(name: str) -> str:
    """What every advisor is told, and then that file."""
    return f"{prose('common.md')}\n{prose(name)}"


def schema(name: str) -> Json:
    return dict(json.loads((_FOLDER / name).read_bytes()))


def standard(folder: str, answer: type[T]) -> Form[T]:
    """From a folder's instructions.md and schema.json. `answer` is the dataclass that they fill."""
    return Form(
        instructions=instructions(f"{folder}/instructions.md"),
        schema=schema(f"{folder}/schema.json"),
        read=lambda value: plain.load(answer, value),
    )
