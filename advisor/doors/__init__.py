"""Translation between callers and workflows: command lines, MCP and the Stop hook."""
