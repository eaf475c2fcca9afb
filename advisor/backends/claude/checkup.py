"""Claude Code, for `doctor` and its like."""

from advisor.backends.claude.host import sign_in, variables
from advisor.backends.claude.models import catalog
from advisor.backends.claude.rehearsal import rehearsal

__all__ = ["catalog", "rehearsal", "sign_in", "variables"]
