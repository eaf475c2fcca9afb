"""Codex as the root."""
