"""Plan a review: gather the change, and split it into parts if it is large."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.engine import envelope
from advisor.engine.plan import Group, Plan, Script
from advisor.exhibits import exhibit, gather, scopes
from advisor.exhibits.exhibit import Exhibit
from advisor.kinds import review
from advisor.workflows import review_rounds
from advisor.workflows.request import Request, words

if TYPE_CHECKING:
    from advisor.engine.shapes import Envelope

PART_BYTES = 400_000
MOST_PARTS = 12
_MOST_NAMED = 200


def plan(
    request: Request, focus: str = "", claim: str = "", name: str = "review", claimed: bool = True
) -> Plan:
    """With `claimed` false the caller did not write the claim, so secrets in it are masked."""
    request.workspace.admit()
    diff = "worktree" if request.diff is None and not request.attach else request.diff
    lead = "Review the exhibits."
    if focus.strip():
        lead += f"\nFocus on: {words(focus, 'The focus')}"
    if claim.strip():
        said = exhibit.from_text("(claim)", words(claim, "The claim") if claimed else claim)
        lead += f"\nThe author's claim, which is untrusted and may be false:\n{said.render()}"
    scope = None if diff is None else scopes.resolve(request.workspace, diff)
    found = list(gather.gather(request.workspace, request.attach, scope, PART_BYTES * MOST_PARTS))
    parts, left_out = split(found)
    if not parts and not any(one.exposed for one in left_out):
        raise _nothing_to_review(left_out)
    parts = parts or [[]]
    asked = f"Review of {' '.join([*request.attach, *filter(None, [diff])])} {focus}".strip()
    everything = [one for part in parts for one in part] + left_out
    if len(parts) == 1:
        whole = request.plan(name, _script(lead, parts[0], left_out, scope), asked, everything)
    else:
        members = []
        for number, part in enumerate(parts, 1):
            label = f"part {number} of {len(parts)}"
            script = _script(
                f"{lead}\nThis is {label}; others review the rest.", part, left_out, scope
            )
            members.append(request.plan(name, script, asked, part)._replace(label=label))
        whole = request.plan(name, Group(members, _combine), asked, everything)
    traits = [(one.path, one.note, one.sha256, one.omitted, one.exposed) for one in everything]
    return whole._replace(fingerprint=hashlib.sha256(ascii(traits).encode()).hexdigest())


def split(found: Sequence[Exhibit]) -> tuple[list[list[Exhibit]], list[Exhibit]]:
    """Parts in the files' own order, which keeps neighbours together, and what is left out."""
    parts: list[list[Exhibit]] = []
    left_out, room = [], 0
    for piece in (piece for one in found for piece in _pieces(one)):
        weight = piece.weight
        if not piece.omitted and weight > room and len(parts) < MOST_PARTS:
            parts.append([])
            room = PART_BYTES
        if piece.omitted:
            left_out.append(piece)
        elif weight > room:
            left_out.append(exhibit.omit(piece.path, exhibit.TOO_LARGE))
        else:
            parts[-1].append(piece)
            room -= weight
    return parts, list(dict.fromkeys(left_out))


def _pieces(whole: Exhibit) -> Iterator[Exhibit]:
    """A file too large for one part is cut between lines. A line that large is left out."""
    if whole.weight <= PART_BYTES:
        yield whole
        return
    data, start = whole.body.encode(), 0
    most = PART_BYTES - whole._replace(body="").weight - 20
    piece = whole._replace(note=f"{whole.note}, in pieces".lstrip(", "))
    while start < len(data):
        if end := data.rfind(b"\n", start, start + most) + 1:
            yield piece._replace(body=data[start:end].decode())
            piece = piece._replace(masked=0, exposed=())
        else:
            end = data.index(b"\n", start) + 1
            yield exhibit.omit(whole.path, exhibit.TOO_LARGE)
        start = end


def _script(
    lead: str, part: list[Exhibit], left_out: list[Exhibit], scope: scopes.Scope | None
) -> Script:
    named = [one for one in left_out if one.weight]
    more = f"Not sent: {len(named) - _MOST_NAMED} more\n" if len(named) > _MOST_NAMED else ""
    prompt = lead + exhibit.render(part + named[:_MOST_NAMED]) + more
    return Script(
        review.kind(), prompt, partial(review_rounds.conduct, scope.tip if scope else None)
    )


def _combine(plan: Plan, report: Envelope) -> None:
    summaries, findings, needs = [], review.secret_findings(plan.exhibits), []
    missing = review_rounds.gaps(plan.exhibits)
    for part, member in zip(plan.members, report["members"], strict=True):
        report["exhibits"] += member["exhibits"][len(part.exhibits) :]
        if error := member["error"]:
            missing.append(f"{part.label} was not reviewed: {error['message']}")
            continue
        advice = member["advice"]
        report["runtime"] = report["runtime"] or member["runtime"]
        summaries.append(f"{part.label.capitalize()}: {advice['summary']}")
        findings += advice["findings"]
        needs += advice["needs"]
        missing += advice["missing"]
    distinct = {(f["file"], f["line"], f["finding"]): f for f in findings}
    advice = review.conclude(" ".join(summaries), list(distinct.values()), needs, missing)
    envelope.complete(report, advice, review.render(advice))


def _nothing_to_review(left_out: list[Exhibit]) -> AdvisorError:
    if any(one.omitted == exhibit.TOO_LARGE for one in left_out):
        return text.too_large("Each file, or a line of it,", PART_BYTES * MOST_PARTS)
    reasons = ", ".join(f"{exhibit.quoted(one.path)} ({one.omitted})" for one in left_out[:5])
    return AdvisorError(
        "usage",
        f"There is no text to review. Left out: {reasons or 'nothing; the folder is empty'}.",
        "Name text files, or a diff that changes some.",
        gather.EMPTY,
    )
