"""A review: findings that are checked against what was sent, and a verdict that is earned."""

from advisor.exhibits.subject.extent import Extent
from advisor.kinds import ask
from advisor.kinds.kind import Kind, Tool
from advisor.kinds.review.command import command
from advisor.kinds.review.formats import FORMATS
from advisor.kinds.review.run import Arguments, run
from advisor.kinds.review.view import view

KIND = Kind(
    arguments=Arguments,
    run=run,
    view=view,
    command=command,
    tool=Tool(
        name="review",
        description="Review a change (default: uncommitted) or files. "
        "Quotes in findings are checked.",
    ),
    formats=FORMATS,
    added_keys={"scope": Extent},
    follow_up=ask.FREE_QUESTION,
    keeps_findings=True,
)
