"""A review: findings that are checked against what was sent, and a verdict that is earned."""

from advisor.kinds import ask
from advisor.kinds.kind import Kind, Tool
from advisor.kinds.review.command import command
from advisor.kinds.review.run import Arguments, run
from advisor.kinds.review.view import view

KIND = Kind(
    arguments=Arguments,
    run=run,
    view=view,
    command=command,
    tool=Tool(
        name="review",
        description="Review attached files or a diff (default: worktree). "
        "Quotes in findings are checked.",
    ),
    follow_up=ask.FREE_QUESTION,
)
