"""What a consultation has to say of itself, gathered as it runs. It is shown and stored."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from advisor.core import plain, text
from advisor.core.records import Seat, Usage
from advisor.engine.envelope import Cost, Envelope, Listing, Runtime, Selection, new_id
from advisor.engine.preview import PlannedRequest, Preview
from advisor.engine.thread import Thread
from advisor.exhibits.exhibit import Exhibit
from advisor.store import answers
from advisor.store.consultations import Ending


@dataclass(kw_only=True)
class Report:
    """What a kind and its session gather for the envelope."""

    id: str
    kind: str
    label: str = ""
    started: float = field(default_factory=time.time)
    # What it is about, for `history` and for a page to share.
    question: str = ""
    # Stored with the ending, for the kind's own later use. Neither may hold the user's text.
    state: object = None
    fingerprint: str | None = None
    follows: str | None = None
    masked: int = 0
    warnings: list[str] = field(default_factory=list)
    members: list[Envelope] = field(default_factory=list)
    # The members answer for themselves, so the whole has no one seat or proof.
    members_apart: bool = False
    added: dict[str, Any] = field(default_factory=dict)
    # An ordered set, since members are often sent the same exhibits.
    listings: dict[Listing, None] = field(default_factory=dict)

    def add(self, key: str, value: object) -> None:
        """A key of the kind's own. It is there in a dry run and after a failure too."""
        self.added[key] = plain.dump(value)

    def list_exhibits(self, exhibits: Iterable[Exhibit]) -> None:
        """`ask` lists what it sends. This is for what was left out without being named."""
        self.listings |= dict.fromkeys(Listing.of(one) for one in exhibits)

    def warn(self, warning: str) -> None:
        self.warnings.append(text.one_line(warning))

    def for_member(self, label: str) -> "Report":
        return Report(id=new_id(), kind=self.kind, label=label, question=self.question)

    def preview(self, requests: list[PlannedRequest]) -> Preview:
        return Preview(
            kind=self.kind,
            requests=requests,
            exhibits=list(self.listings),
            warnings=self.warnings,
            added=self.added,
        )

    def envelope(self, seat: Seat, thread: Thread | None, proof: Runtime | None) -> Envelope:
        """As it stands, with no outcome yet."""
        attempts = list(thread.attempts) if thread else []
        costs = list(thread.costs) if thread else []
        proofs = [proof] if proof else []
        for member in self.members:
            attempts += member.attempts
            if member.usage.cost_usd is not None:
                costs.append(member.usage.cost_usd)
            if member.runtime and not (member.error or self.members_apart):
                proofs.append(member.runtime)
        return Envelope(
            consultation_id=self.id,
            kind=self.kind,
            selection=None if self.members_apart else Selection.of(seat),
            attempts=[replace(one, number=number) for number, one in enumerate(attempts, 1)],
            usage=Cost(
                total_duration_ms=max(0, round((time.time() - self.started) * 1000)),
                cost_usd=round(sum(costs), 8) if costs else None,
                totals=sum((one.usage for one in attempts if one.usage), Usage()),
            ),
            runtime=proofs[0] if proofs else None,
            exhibits=list(self.listings),
            label=self.label,
            follows=self.follows,
            masked=self.masked,
            members=self.members,
            warnings=list(self.warnings),
            added=dict(self.added),
        )

    def ending(self, envelope: Envelope, thread: Thread | None) -> Ending:
        """What the history remembers after the text has gone."""
        return Ending(
            outcome=str(envelope.outcome),
            error=envelope.error.code if envelope.error else None,
            thread_id=thread.id if thread else None,
            state=plain.dump(self.state),
            fingerprint=self.fingerprint,
            duration_ms=envelope.usage.total_duration_ms,
            retries=envelope.retries,
            usage=envelope.usage.totals,
            cost_usd=envelope.usage.cost_usd,
        )

    def kept(self, envelope: Envelope, keep_text: bool | None) -> answers.Kept:
        return answers.Kept(
            question=None if keep_text is False else text.printable(self.question),
            envelope=envelope.to_line(),
            expires=answers.expiry(keep_text),
        )
