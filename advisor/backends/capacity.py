"""Wait for a provider that is at capacity, which the hosts give up on within seconds."""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from advisor.backends.contract import Call, Evidence
from advisor.backends.failures import AtCapacity
from advisor.system import process

PATIENCE_SECONDS = 60.0
FIRST_PAUSE_SECONDS = 2.0
# A resumed thread keeps the message that failed, so it is not sent again. This is no prompt of
# the thread's, and the readers of transcripts pass over it.
GO_ON = "The provider was at capacity. Answer the message above now."


def wait_out(send_once: Callable[[Call], Evidence], call: Call) -> Evidence:
    give_up_at = monotonic() + PATIENCE_SECONDS
    pause = FIRST_PAUSE_SECONDS
    while True:
        try:
            return send_once(call)
        except AtCapacity:
            time_left = give_up_at - monotonic()
            if time_left <= 0:
                raise
        pause = min(pause, time_left)
        call.say(f"the provider is at capacity; trying again in {pause:.0f} s")
        process.sleep(pause, call.watch)
        pause *= 2
        if call.resume:
            call = replace(call, prompt=GO_ON)
