"""A debate: a ruling on each numbered claim, which stands only on a checked quotation."""

import re
from functools import partial

from advisor.core.errors import AdvisorError
from advisor.core.records import Json
from advisor.core.text import one_line
from advisor.exhibits.quotes import Sent
from advisor.kinds import packet
from advisor.kinds.kind import Kind, Rejection, instructions, schema

ROUNDS = 3
MOST_CLAIMS = 50
LISTS = {"counter_claims": "COUNTER-CLAIM", "concessions": "CONCESSION", "open_disputes": "OPEN"}
_CLAIM = re.compile(
    r"(\s{0,40})[#*_\s-]{0,8}(?:claim\s{0,4}([0-9]{1,4})\b[.):]?|\(?([0-9]{1,4})[.):])"
    r"[*_]{0,3}(?:\s|$)",
    re.IGNORECASE,
)


def kind(claims: int) -> Kind:
    return Kind("debate", instructions("debate"), schema("debate"), partial(_check, claims))


def count_claims(text: str) -> int:
    """The input is a position, then claims numbered from 1. A list inside a claim is text."""
    claims, indent = 0, 0
    for offset, line, fenced in packet.lines(text):
        if fenced or not (match := _CLAIM.match(line)):
            continue
        if not claims:
            indent = len(match[1])
            if not re.sub(r"(?i)\b(?:position|claims)\b|[\W_]", "", text[:offset]):
                raise _invalid("The debate has no position above its first claim")
        if len(match[1]) <= indent + 1:
            claims += 1
            if (number := int(match[2] or match[3])) != claims:
                raise _invalid(f"Claim {claims} is numbered {number}")
    if not 0 < claims <= MOST_CLAIMS:
        raise _invalid(f"The debate has {claims} numbered claims; it takes 1 to {MOST_CLAIMS}")
    return claims


def conclude(answer: Json, sent: Sent, round_number: int) -> Json:
    rulings = [_verify(r, sent) for r in sorted(answer["rulings"], key=lambda r: r["claim"])]
    disputed = bool(answer["open_disputes"]) or any(ruling["disputed"] for ruling in rulings)
    ended = not disputed or round_number >= ROUNDS
    return answer | {"rulings": rulings, "round": round_number, "ended": ended}


def render(advice: Json) -> str:
    state = "ended" if advice["ended"] else "open: accept or rebut with a follow-up"
    lines = ["ADVISOR DEBATE", f"ROUND: {advice['round']} of {ROUNDS}, {state}"]
    for ruling in advice["rulings"]:
        place = f" ({ruling['file']}:{ruling['line']})" if ruling["verified"] else ""
        disputed = ", disputed" if ruling["disputed"] else ""
        said = f"{ruling['outcome']}{disputed}{place}: {ruling['reason']}"
        lines.append(f"CLAIM {ruling['claim']}: {one_line(said)}")
    lines += [f"{label}: {one_line(item)}" for key, label in LISTS.items() for item in advice[key]]
    return "\n".join([*lines, f"VERDICT: {one_line(advice['verdict'])}"])


def _verify(ruling: Json, sent: Sent) -> Json:
    """`outcome` is the ruling if its quotation is real, and `unproven` if not."""
    place = sent.locate(ruling["file"] or "", int(ruling["line"] or 0), ruling["quote"] or "")
    if place is None:
        unsettled = ruling["disputed"] or ruling["ruling"] != "unproven"
        return ruling | {"verified": False, "outcome": "unproven", "disputed": unsettled}
    return ruling | {
        "file": place[0],
        "line": place[1],
        "verified": True,
        "outcome": ruling["ruling"],
    }


def _check(claims: int, answer: Json) -> Rejection | None:
    ruled = sorted(ruling["claim"] for ruling in answer["rulings"])
    if ruled == list(range(1, claims + 1)):
        return None
    return Rejection("missing-field" if len(set(ruled)) < claims else "extra-field", "rulings")


def _invalid(problem: str) -> AdvisorError:
    return AdvisorError(
        "packet_invalid", f"{problem}.", "State the position, then the claims as 1., 2., 3. lines."
    )
