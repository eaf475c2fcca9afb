"""Codex, for `doctor` and its like."""

from advisor.backends.codex.catalog import models as catalog
from advisor.backends.codex.login import LOGINS, login_in_use, sign_in, variables
from advisor.backends.codex.rehearsal import rehearsal

__all__ = ["LOGINS", "catalog", "login_in_use", "rehearsal", "sign_in", "variables"]
