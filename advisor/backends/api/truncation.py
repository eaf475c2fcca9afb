"""Find out whether the server cut the prompt, which local ones do without a word.

Ollama drops whole messages, then the start of what is left, and then more of it to make room for
the answer. All that shows is its count of the prompt's tokens, and we have no tokenizer to check
that with. So a count that is in doubt is put to a test: the first message is sent again with
padding as long as the answer. If the count grows by as much, everything had fitted.
"""

import re
from dataclasses import replace

from advisor.backends.api import asking, complaints
from advisor.backends.api.endpoint import Endpoint
from advisor.backends.api.reply import Completion
from advisor.backends.api.request import Message, Request
from advisor.backends.contract import Call
from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.core.records import INPUT_LIMIT, Usage

# The smallest context that a server has by default.
_SMALLEST_CONTEXT = 2048
# No context is smaller than this. A count below it is a gateway's placeholder, or a short prompt.
_SMALLEST_REAL_CUT = 256
_ONE_TOKEN = " pad"
_EXTRA_PADDING = 16
# Padding can merge with the text before it, and a cut keeps a few tokens more than its limit.
_SLACK = 4
# A word, a number, or marks before a space: tokenizers do not join these to one another.
_PIECE = re.compile(r"[A-Za-z\x80-\U0010ffff]+|\d{1,3}|[!-/:-@\[-`{-~](?=\s)")


def require_whole(
    request: Request, completion: Completion, endpoint: Endpoint, call: Call
) -> Usage:
    """Raise unless the model had the whole prompt. Returns what finding out has used."""
    if not _is_in_doubt(request, completion):
        return Usage()
    counted = completion.usage.input
    if counted == 0:
        raise _uncounted(endpoint)
    call.say("checking that the server did not cut the prompt")
    padding = min(completion.usage.output, INPUT_LIMIT // len(_ONE_TOKEN)) + _EXTRA_PADDING
    padded, _ = asking.complete(_padded(request, padding), endpoint, call)
    if padded.usage.input < counted + padding - _SLACK:
        raise _cut(endpoint, counted)
    return padded.usage


def _is_in_doubt(request: Request, completion: Completion) -> bool:
    usage, context = completion.usage, request.seat.context_tokens
    if usage.input == 0:
        return context is None and _least_tokens(request) > _SMALLEST_CONTEXT
    if completion.fingerprint == "fp_ollama":
        return True
    if usage.input < _SMALLEST_REAL_CUT:
        return _least_tokens(request) > _SMALLEST_CONTEXT
    fills_context = context is not None and usage.tokens + _SLACK >= context
    return fills_context or _is_round(usage.input) or usage.input < _least_tokens(request)


def _is_round(count: int) -> bool:
    """A prompt that was cut is as long as the context or as half of it, and those are round."""
    return any(abs(count - round(count / step) * step) <= _SLACK for step in (1024, 4000))


def _least_tokens(request: Request) -> int:
    prompt = "\n".join(message.content for message in request.messages())
    pieces = sum(1 for _ in _PIECE.finditer(prompt))
    return min(pieces, text.size(prompt) // 5)


def _padded(request: Request, tokens: int) -> Request:
    first, *rest = request.conversation
    longer = Message(first.role, first.content + _ONE_TOKEN * tokens)
    return replace(request, conversation=(longer, *rest), max_tokens=1)


def _cut(endpoint: Endpoint, counted: int) -> AdvisorError:
    return AdvisorError(
        "input_too_large",
        f"The answer was discarded: {endpoint.host} cut the prompt to fit the model's context, "
        f"and read at most {counted:,} tokens of it.",
        complaints.SEND_LESS,
        "prompt_cut",
    )


def _uncounted(endpoint: Endpoint) -> AdvisorError:
    return AdvisorError(
        "runtime_unverified",
        f"The answer was discarded: {endpoint.host} reports no token counts, "
        "so it may have cut a prompt of this length.",
        "Give the seat the size of the model's context, as `context_tokens`.",
        "evidence_missing",
    )
