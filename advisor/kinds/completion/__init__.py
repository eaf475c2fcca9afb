"""A completion: the claim that work is done, judged by the record and the thread's change."""

from advisor.exhibits.subject.extent import Extent
from advisor.kinds.ask import FREE_QUESTION
from advisor.kinds.completion.command import command
from advisor.kinds.completion.run import Arguments, run
from advisor.kinds.completion.view import view
from advisor.kinds.kind import Kind, Tool

KIND = Kind(
    arguments=Arguments,
    run=run,
    view=view,
    command=command,
    tool=Tool(
        name="done",
        description="Check your claim before saying done on work of several steps or files.",
    ),
    follow_up=FREE_QUESTION,
    added_keys={"scope": Extent},
)
