"""The completion gate: review what a turn changed, against what the agent says it did."""

from advisor.kinds import ask, review
from advisor.kinds.gate.run import Arguments, run
from advisor.kinds.hook_allowance import for_hooks
from advisor.kinds.kind import Kind

KIND = Kind(
    arguments=Arguments,
    run=run,
    view=review.KIND.view,
    follow_up=ask.FREE_QUESTION,
    formats=review.KIND.formats,
    added_keys={**review.KIND.added_keys, "by_others": list[str]},
    allowance=for_hooks,
    keeps_findings=True,
)
