"""Made-up credentials in the places where people leave them, for tests and benchmarks."""

import base64
import random
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FIXTURES = Path(__file__).parent / "fixtures"
ALPHANUMERIC = string.ascii_letters + string.digits
WORDS = ["swordfish", "marmalade", "bluewhale", "correcthorse", "tangerine", "lighthouse"]


@dataclass(frozen=True)
class Case:
    path: str
    template: str

    def filled(self, chance: random.Random) -> tuple[str, list[str]]:
        """The text, and the secrets in it."""
        planted = []

        def plant(blank: re.Match[str]) -> str:
            planted.append(made_up(blank["sort"], chance))
            return planted[-1]

        return re.sub("«(?P<sort>.+?)»", plant, self.template), planted


def cases(file: str) -> Iterator[Case]:
    for section in (FIXTURES / file).read_text(encoding="utf-8").split("\n== ")[1:]:
        path, _, template = section.partition("\n")
        yield Case("" if path == "-" else path, template + "\n")


def made_up(sort: str, chance: random.Random) -> str:
    def drawn(alphabet: str, length: int) -> str:
        return "".join(chance.choices(alphabet, k=length))

    match sort:
        case "word":
            return chance.choice(WORDS) + drawn(string.ascii_lowercase, 2)
        case "password":
            chosen = f"{chance.choice(WORDS).title()}{chance.randrange(10, 2030)}"
            generated = drawn(ALPHANUMERIC, 5) + drawn("!#%^*-_+", 1) + drawn(ALPHANUMERIC, 6) + "7"
            return chance.choice([chosen, chosen + "!", generated])
        case "token":
            return drawn(ALPHANUMERIC, chance.choice([24, 32, 40]))
        case "hex":
            return chance.randbytes(chance.choice([16, 20, 32])).hex()
        case "base64":
            return base64.b64encode(chance.randbytes(32)).decode()
        case "aws id":
            return "AKIA" + drawn(string.ascii_uppercase + "234567", 16)
        case "aws secret":
            return base64.b64encode(chance.randbytes(30)).decode()
    raise ValueError(sort)
