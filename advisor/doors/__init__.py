"""Translation for each sort of caller: command lines, MCP and hooks."""
