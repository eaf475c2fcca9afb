"""The `advisor` and `advisor-models` commands."""
