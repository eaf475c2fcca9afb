"""A patch on stdin is never ignored, and a stdin that was merely left open never hangs a review."""

import re

from advisor.core.errors import AdvisorError
from advisor.exhibits.subject import from_patch
from advisor.kinds.inputs import Inputs
from advisor.system import peeking, pipelines, streams

LIMIT = 32 << 20
WAIT_SECONDS = 5
# Where the call names its own subject, a patch is not expected.
_SHORT_WAIT_SECONDS = 1
# For the command before us in a pipeline, which may be fetching the patch.
_PIPELINE_WAIT_SECONDS = 20
_WHAT = "The patch"
_PATCH_START = re.compile(
    r"^(?:diff -|--- .*\n\+\+\+ |@@ -[0-9]|Index: |From [0-9a-f]{40} |commit [0-9a-f]{7})",
    re.MULTILINE,
)


class Silent(Exception):
    """Stdin is open, and has said nothing so far."""


def awaited(inputs: Inputs) -> bytes:
    """For `--diff -`."""
    if not streams.has_stdin():
        message = "`--diff -` reads a patch from stdin, and nothing is piped in."
        raise AdvisorError("usage", message, "Pipe in `git diff` or `diff -u`.")
    return inputs.stdin(_WHAT, LIMIT)


def offered(inputs: Inputs, subject_is_named: bool) -> bytes | None:
    """Beside a named subject, other text is left alone: a hook or a loop may be reading it."""
    if not streams.has_stdin():
        return None
    in_pipeline = pipelines.feeds_stdin()
    if in_pipeline and not streams.stdin_is_ready(_PIPELINE_WAIT_SECONDS):
        raise AdvisorError(
            "usage",
            f"The command that is piped in has written nothing for {_PIPELINE_WAIT_SECONDS} s.",
            "Add `--diff -` to wait for its patch, or `< /dev/null` if none is coming.",
        )
    if not streams.stdin_is_ready(_SHORT_WAIT_SECONDS if subject_is_named else WAIT_SECONDS):
        raise Silent
    start = peeking.start_of_stdin()
    if subject_is_named and start is not None and not _is_patch(start):
        return None
    data = inputs.stdin(_WHAT, LIMIT)
    if in_pipeline and not data.strip() and not subject_is_named:
        return data  # Its command failed, or found no change. The tree's change is another one.
    if not data.strip() or (subject_is_named and not _is_patch(data)):
        return None
    return data


def refuse_if_late() -> None:
    """A verdict on the repository must not pass for one on a patch that was slow to come."""
    if not streams.stdin_is_ready(0):
        return
    start = peeking.start_of_stdin()
    if _is_patch(streams.read_stdin(0, 0) if start is None else start):
        raise AdvisorError(
            "usage",
            "A patch arrived on stdin after the review had begun without it.",
            "Add `--diff -`, which waits for the patch.",
        )


def _is_patch(data: bytes) -> bool:
    return _PATCH_START.search(from_patch.readable(data)) is not None
