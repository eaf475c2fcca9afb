"""Admit a job against the day's limits, count its tokens, and store how it ended."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from advisor.core.errors import AdvisorError
from advisor.engine.allowances import Allowance
from advisor.store import answers, consultations, database, deposits, findings, spending
from advisor.store.spending import Charge


class Ledger:
    """A caller who waits for the answer can do without the store; then `fault` says why."""

    def __init__(self, allowance: Allowance, needs_store: bool) -> None:
        self._allowance = allowance
        self._needs_store = needs_store
        self.fault: str | None = None
        self._uncounted: list[Charge] = []

    def admit(self, entries: Sequence[consultations.Entry], runs: int) -> None:
        """Counting and admitting are one transaction, so the limits hold across processes."""
        try:
            with database.transaction() as db:
                answers.expire(db)
                findings.expire(db)
                if runs:
                    today = spending.on(db, spending.today())
                    self._allowance.check_runs(today, runs)
                    self._allowance.check_tokens(today)
                    spending.add(db, self._charge(runs=runs))
                for entry in entries:
                    consultations.add(db, entry)
        except AdvisorError as error:
            if self._needs_store or not database.is_fault(error):
                raise
            self.fault = f"{error.message} Daily limits were not checked."
            self._uncounted.append(self._charge(runs=runs))

    def check_tokens(self) -> None:
        """Again when a run gets its slot, as those queued behind others were admitted long ago."""
        if self.fault or not self._allowance.most_tokens:
            return
        today = {}
        with suppress(AdvisorError), database.transaction() as db:
            today = spending.on(db, spending.today())
        self._allowance.check_tokens(today)

    def spend(self, tokens: int) -> None:
        charge = self._charge(tokens=tokens)
        if not self.fault:
            with suppress(AdvisorError):
                with database.transaction() as db:
                    spending.add(db, charge)
                return
        self._uncounted.append(charge)

    def store(self, deposit: deposits.Deposit) -> str | None:
        """Returns a warning if the store could not take it."""
        # The whole ends after its members, so it carries what is left to count.
        if not deposit.entry.is_member:
            deposit = replace(deposit, charges=tuple(self._uncounted))
        fault = self.fault
        if not fault:
            try:
                with database.transaction() as db:
                    deposits.put(db, deposit)
                return None
            except AdvisorError as error:
                fault = error.message
        try:
            deposits.put_aside(deposit)
        except OSError:
            return f"{fault} This answer is not kept."
        return f"{fault} This answer is kept aside, and `result` has it."

    def _charge(self, runs: int = 0, tokens: int = 0) -> Charge:
        return Charge(
            day=spending.today(), allowance=self._allowance.name, runs=runs, tokens=tokens
        )
