"""Draw the README's picture from a real run: `scripts/offline .venv/bin/python -m docs.picture`.

The review runs through the real Codex, and is drawn by the product. Only the advisor's words are
an example, which the stand-in is given to say.
"""

import io
import re
from pathlib import Path

from rich.console import Console
from rich.text import Text

from advisor.doors.cli import pages
from advisor.doors.cli.drawing import terminal
from advisor.engine.envelope import Envelope
from tests.world import ROOT, make

WIDTH = 100
CHANGED = (ROOT / "examples/checkout.py").read_text()
PUBLISH = '    broker.publish("order.placed", {"id": order["id"]})\n'
EXAMPLE = {
    "verdict": "findings",
    "summary": "The change publishes the event after the commit, so a crash can lose it.",
    "findings": [
        {
            "severity": "high",
            "file": "checkout.py",
            "line": 7,
            "quote": PUBLISH.strip(),
            "finding": "If the process stops between the commit and this line, the order is paid "
            "for and no email is ever sent.",
            "recommendation": "Write the event to an outbox table inside the transaction.",
            "confidence": 0.9,
        }
    ],
    "needs": [],
}

with make() as world:
    world.commit({"checkout.py": CHANGED.replace(PUBLISH, "")})
    world.git("checkout", "-qb", "order-emails")
    world.commit({"checkout.py": CHANGED})
    world.say(EXAMPLE)
    envelope = Envelope.from_json(world.advisor("review", "--base", "main"))

screen = Console(file=io.StringIO(), width=WIDTH, force_terminal=True, color_system="standard")
console = Console(record=True, width=WIDTH, file=io.StringIO())
console.print("$ advisor review --base main\n", style="bold")
console.print(Text.from_ansi(terminal.draw(pages.result(envelope), screen).rstrip()))
picture = console.export_svg(title="An example: the layout is real, the words are made up")
# Without the web font, the picture loads nothing from elsewhere.
picture = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)
# Some viewers would drop the code's indentation.
picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
Path(__file__).with_name("example.svg").write_text(picture, "utf-8")
