"""Draw the README's picture from a real run: `scripts/offline .venv/bin/python docs/picture.py`."""

import io
import os
import pty
import re
import subprocess
from contextlib import suppress
from pathlib import Path

from rich.console import Console
from rich.text import Text

DOCS = Path(__file__).resolve().parent

ours, theirs = pty.openpty()
env = os.environ | {"TERM": "xterm-256color", "COLUMNS": "100"}
with subprocess.Popen([DOCS.parent / "scripts/advisor", "selftest"], stdout=theirs, env=env):
    os.close(theirs)
    output = b""
    with suppress(OSError):  # Linux ends a terminal's output with an error.
        while chunk := os.read(ours, 4096):
            output += chunk

console = Console(record=True, width=88, file=io.StringIO())
console.print("$ scripts/advisor selftest", style="bold")
console.print(Text.from_ansi(output.decode().replace("\r", "").strip()))
# Without the web font, the picture loads nothing from elsewhere.
picture = re.sub(
    r"@font-face \{.*?\}", "", console.export_svg(title="Codex Advisor"), flags=re.DOTALL
)
(DOCS / "selftest.svg").write_text(picture, "utf-8")
