"""Translation between callers and workflows: command lines, MCP and the Stop hook."""

import gc

# Most of a door's life is importing, which makes many objects and no garbage.
gc.set_threshold(200_000)
