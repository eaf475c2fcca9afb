"""Codex, for `doctor` and its like."""

from advisor.backends.codex.catalog import models as catalog
from advisor.backends.codex.host import sign_in, variables
from advisor.backends.codex.rehearsal import rehearsal

__all__ = ["catalog", "rehearsal", "sign_in", "variables"]
