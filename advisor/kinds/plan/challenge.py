"""What the advisor says of a plan."""

from dataclasses import dataclass

from advisor.core.records import Severity, at_least
from advisor.core.text import one_line
from advisor.engine.form import Answer


@dataclass(frozen=True, kw_only=True)
class Objection:
    severity: Severity
    objection: str
    recommendation: str

    def __str__(self) -> str:
        return one_line(f"[{self.severity}] {self.objection} Instead: {self.recommendation}")


@dataclass(frozen=True, kw_only=True)
class Challenge:
    summary: str
    objections: list[Objection]

    def at_or_above(self, severity: Severity) -> list[Objection]:
        return [one for one in self.objections if at_least(one.severity, severity)]

    def as_answer(self) -> Answer["Challenge"]:
        lines = ["ADVISOR PLAN REVIEW", f"SUMMARY: {one_line(self.summary)}"]
        lines += [f"OBJECTION: {objection}" for objection in self.objections]
        return Answer(self, "\n".join(lines))
