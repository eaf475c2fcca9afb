"""Claude Code as the root."""
