"""A debate: a ruling on each numbered claim, which stands only on a checked quotation."""

from advisor.kinds.debate.command import command
from advisor.kinds.debate.run import Arguments, next_round, run
from advisor.kinds.debate.view import view
from advisor.kinds.kind import FollowUp, Kind, Tool

KIND = Kind(
    arguments=Arguments,
    run=run,
    view=view,
    command=command,
    tool=Tool(
        name="debate",
        description="Get rulings on claims against attached code. "
        "Accept or rebut with follow_up; 3 rounds.",
    ),
    follow_up=FollowUp(kind="debate", run=next_round),
)
