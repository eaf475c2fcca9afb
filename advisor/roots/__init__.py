"""Who asks: the hosts whose agents consult, each behind the `Root` protocol."""

from advisor.roots.claude import parent as claude
from advisor.roots.codex import parent as codex
from advisor.roots.contract import Root

# If the environment names a thread of each, the first wins.
ROOTS: dict[str, Root] = {"codex": codex, "claude": claude}
