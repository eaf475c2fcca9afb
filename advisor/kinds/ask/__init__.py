"""A free question, answered in our shape or in the caller's."""

from advisor.kinds import continuity
from advisor.kinds.ask.command import command
from advisor.kinds.ask.run import Arguments, follow_up, run
from advisor.kinds.ask.view import view
from advisor.kinds.kind import FollowUp, Kind, Tool

# Also how the threads of most other kinds go on.
FREE_QUESTION = FollowUp(kind="ask", run=follow_up)

KIND = Kind(
    arguments=Arguments,
    run=run,
    view=view,
    command=command,
    tool=Tool(name="ask", description="Ask the advisor a free question."),
    follow_up=FREE_QUESTION,
    added_keys=continuity.ADDED_KEYS,
)
