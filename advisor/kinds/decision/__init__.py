"""A decision: a five-section packet in, eight lines out. This is the main job."""

from advisor.kinds import continuity
from advisor.kinds.decision.advice import Blind
from advisor.kinds.decision.command import command
from advisor.kinds.decision.run import Arguments, follow_up, run
from advisor.kinds.decision.view import view
from advisor.kinds.kind import FollowUp, Kind, Tool

KIND = Kind(
    arguments=Arguments,
    run=run,
    view=view,
    command=command,
    tool=Tool(
        name="consult",
        description="Get a second opinion on a costly decision from a tool-free advisor. "
        "Follow the skill advisor:consultation. If status is running, call result.",
    ),
    follow_up=FollowUp(kind="decision", run=follow_up),
    added_keys={"blind": Blind, **continuity.ADDED_KEYS},
)
