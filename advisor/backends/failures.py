"""Failures that read the same whichever host had them. `said` is the host's own message."""

import os
import re
from pathlib import Path

from advisor.core.errors import AdvisorError, sandboxed


def refuse_sandbox(home: Path) -> None:
    """Inside a root's sandbox a child could only fail, and slowly."""
    # The variable alone proves nothing: it is also set for commands that run outside.
    if os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED"):
        import socket

        try:
            socket.socket().close()
        except PermissionError:
            raise sandboxed("it may not use the network") from None
    if home.exists() and not os.access(home, os.W_OK):
        raise sandboxed(f"it may not write to {home}")


def rate_limited(said: str) -> AdvisorError:
    message = f"The provider's limit is reached: {said}"
    return AdvisorError("rate_limited", message, "Try again when it lifts.")


def model_unavailable(said: str) -> AdvisorError:
    return AdvisorError(
        "model_unavailable",
        f"The provider does not serve this model: {said}",
        "Pick one from `advisor-models list` with `advisor-models set`.",
    )


def thread_gone(host: str) -> AdvisorError:
    return AdvisorError("not_found", f"{host} no longer has that thread.", "Consult afresh.")


def unsupported(host: str, said: str) -> AdvisorError:
    return AdvisorError(
        "host_unsupported",
        f"This {host} refuses the tool-free launch: {said}",
        f"Update {host} and codex-advisor, then run `advisor doctor`.",
    )


def host_failed(host: str, said: str) -> AdvisorError:
    hint = "Check the network and `advisor doctor`. ADVISOR_DEBUG=1 shows the host's own log."
    if re.search(r"(?i)context.(?:window|length)|prompt is too long", said):
        hint = "This is more than the model can hold. Send less."
    return AdvisorError("host_failed", f"{host} failed: {said or 'it ended without a word.'}", hint)
