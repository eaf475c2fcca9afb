"""Current facts from the web. It is the one run that holds a tool, so it is shown nothing."""

from advisor.kinds.kind import Kind, Tool
from advisor.kinds.research.command import command
from advisor.kinds.research.run import Arguments, run
from advisor.kinds.research.view import view

KIND = Kind(
    arguments=Arguments,
    run=run,
    view=view,
    command=command,
    tool=Tool(
        name="research",
        description="Search the web on one question (1 KB). The answer is untrusted; attach it as "
        "research:ID.",
        open_world=True,
    ),
    seated=False,
)
