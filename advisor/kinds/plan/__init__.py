"""A challenge to an agent's plan, before the user is asked to approve it."""

from advisor.kinds.ask import FREE_QUESTION
from advisor.kinds.hook_allowance import for_hooks
from advisor.kinds.kind import Kind
from advisor.kinds.plan.run import Arguments, run
from advisor.kinds.plan.view import view

KIND = Kind(
    arguments=Arguments,
    run=run,
    view=view,
    follow_up=FREE_QUESTION,
    allowance=for_hooks,
)
