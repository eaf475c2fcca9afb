"""One round's rulings, and the form that asks for them."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from advisor.core.text import one_line
from advisor.engine.form import Answer, Form, Rejected
from advisor.exhibits.manifest import Manifest
from advisor.kinds import forms

ROUNDS = 3
Result = Literal["supported", "refuted", "unproven"]


@dataclass(frozen=True, kw_only=True)
class Ruling:
    claim: int
    ruling: Result
    reason: str
    file: str | None
    line: int | None
    quote: str | None
    disputed: bool
    # The rest is ours. `outcome` is the ruling if its quotation is real.
    verified: bool = False
    outcome: Result = "unproven"

    def checked(self, manifest: Manifest) -> "Ruling":
        place = manifest.locate(self.file or "", self.line or 0, self.quote or "")
        if place is None:
            return replace(self, disputed=self.disputed or self.ruling != "unproven")
        return replace(self, file=place.path, line=place.line, verified=True, outcome=self.ruling)


@dataclass(frozen=True, kw_only=True)
class Round:
    rulings: list[Ruling]
    counter_claims: list[str]
    concessions: list[str]
    open_disputes: list[str]
    verdict: str
    # The rest is ours.
    round: int = 1
    ended: bool = False

    def checked(self, manifest: Manifest, number: int) -> "Round":
        in_order = sorted(self.rulings, key=lambda ruling: ruling.claim)
        rulings = [ruling.checked(manifest) for ruling in in_order]
        disputed = bool(self.open_disputes) or any(ruling.disputed for ruling in rulings)
        return replace(self, rulings=rulings, round=number, ended=not disputed or number >= ROUNDS)

    def as_answer(self) -> Answer["Round"]:
        state = "ended" if self.ended else "open: accept or rebut with a follow-up"
        lines = ["ADVISOR DEBATE", f"ROUND: {self.round} of {ROUNDS}, {state}"]
        for ruling in self.rulings:
            place = f" ({ruling.file}:{ruling.line})" if ruling.verified else ""
            disputed = ", disputed" if ruling.disputed else ""
            lines.append(
                f"CLAIM {ruling.claim}: {ruling.outcome}{disputed}{place}: {ruling.reason}"
            )
        lines += [f"COUNTER-CLAIM: {item}" for item in self.counter_claims]
        lines += [f"CONCESSION: {item}" for item in self.concessions]
        lines += [f"OPEN: {item}" for item in self.open_disputes]
        lines.append(f"VERDICT: {self.verdict}")
        return Answer(self, "\n".join(one_line(line) for line in lines))


def form(claims: int) -> Form[Round]:
    standard = forms.standard("debate", Round)

    def read(value: Any) -> Round:
        answer = standard.read(value)
        ruled = sorted(ruling.claim for ruling in answer.rulings)
        if len(set(ruled)) < claims:
            raise Rejected("missing-field", "rulings")
        if ruled != list(range(1, claims + 1)):
            raise Rejected("extra-field", "rulings")
        return answer

    return replace(standard, read=read)
