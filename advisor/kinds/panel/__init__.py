"""A panel: one packet to several seats or lenses. No model merges the opinions."""

from advisor.kinds import decision
from advisor.kinds.kind import Kind, Tool
from advisor.kinds.panel.command import command
from advisor.kinds.panel.run import Arguments, run
from advisor.kinds.panel.view import view

KIND = Kind(
    arguments=Arguments,
    run=run,
    view=view,
    command=command,
    tool=Tool(
        name="panel",
        description="Send one packet to several independent advisors. Costs seats x lenses runs.",
    ),
    follow_up=decision.KIND.follow_up,
)
