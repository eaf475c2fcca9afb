"""Go on in an earlier consultation's thread, seat and workspace. Its kind says how."""

from advisor.kinds.follow_up.command import command
from advisor.kinds.follow_up.run import Arguments, run
from advisor.kinds.kind import Kind, Tool

KIND = Kind(
    arguments=Arguments,
    run=run,
    # A completed follow-up has the kind that answered it, and so that kind's view.
    view=lambda _envelope: (),
    command=command,
    tool=Tool(name="follow_up", description="Go on in a completed consultation's thread."),
    seated=False,
    finds_workspace=True,
)
