"""Claude Code, for `doctor` and its like."""

from advisor.backends.claude.login import LOGINS, login_in_use, sign_in, variables
from advisor.backends.claude.models import catalog
from advisor.backends.claude.rehearsal import rehearsal

__all__ = ["LOGINS", "catalog", "login_in_use", "rehearsal", "sign_in", "variables"]
