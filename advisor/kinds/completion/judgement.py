"""The advisor's judgement of a claim, and the rules that keep it to what was shown."""

from dataclasses import dataclass, field, replace
from typing import Literal

from advisor.core.text import one_line
from advisor.engine.form import Answer
from advisor.exhibits.manifest import Manifest, Place
from advisor.exhibits.record import Record

State = Literal["met", "unmet", "unproven"]
Verdict = Literal["complete", "incomplete", "unproven"]

_UNSHOWN = "The advisor called this met, but quoted nothing that shows it."


@dataclass(frozen=True, kw_only=True)
class Requirement:
    requirement: str
    state: State
    reason: str
    file: str | None
    quote: str | None
    # The rest is ours: whether the quotation is real, and where it stands.
    verified: bool = False
    line: int | None = None

    def checked(self, manifest: Manifest, record: Record) -> "Requirement":
        # The same words may stand in a request and in a command, so look from both ends.
        ends = (max(record.evidence, default=0), min(record.evidence, default=0))
        found = (manifest.locate(self.file or "", near, self.quote or "") for near in ends)
        places = [place for place in found if place]
        if self.state == "met":
            places = [place for place in places if _shows_work(place, record)]
        if places:
            return replace(self, verified=True, file=places[0].path, line=places[0].line)
        if self.state == "met":
            return replace(self, state="unproven", reason=f"{_UNSHOWN} {self.reason}")
        return self


@dataclass(frozen=True, kw_only=True)
class Judgement:
    verdict: Verdict
    # Ours: what the record shows with no model's help, and what of the change was not sent.
    facts: list[str] = field(default_factory=list)
    recommendation: str
    requirements: list[Requirement]

    def checked(self, manifest: Manifest, record: Record) -> "Judgement":
        requirements = [one.checked(manifest, record) for one in self.requirements]
        states = {one.state for one in requirements}
        verdict = self.verdict
        if "unmet" in states:
            verdict = "incomplete"
        elif verdict == "complete" and states != {"met"}:
            verdict = "unproven"
        return replace(self, verdict=verdict, requirements=requirements)

    def as_answer(self) -> Answer["Judgement"]:
        lines = ["ADVISOR COMPLETION", f"VERDICT: {self.verdict}"]
        lines += [f"FACT: {fact}" for fact in self.facts]
        for one in self.requirements:
            place = f" ({one.file}:{one.line})" if one.verified else ""
            lines.append(f"{one.state.upper()}: {one.requirement}{place} {one.reason}")
        lines.append(f"RECOMMENDATION: {self.recommendation}")
        return Answer(self, "\n".join(one_line(line) for line in lines))


def _shows_work(place: Place, record: Record) -> bool:
    """A request or a rule says only what should be done."""
    if place.role == "record":
        return place.line in record.evidence
    return place.role in ("subject", "context")
