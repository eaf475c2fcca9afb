"""Each root's installation, by the name of its host."""

from advisor.roots.claude import installation as claude
from advisor.roots.codex import installation as codex
from advisor.roots.installation import Installation

INSTALLATIONS: dict[str, Installation] = {"codex": codex, "claude": claude}
