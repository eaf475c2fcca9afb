"""What an agent's turn changed: a note of the tree at its start, and the difference at its end.

`state` and `notes` are on the hooks' fast path. They import next to nothing, which is why their
values are plain classes.
"""
