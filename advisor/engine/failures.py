"""Turn any error into the words that a caller sees."""

import time
import traceback
from contextlib import suppress
from pathlib import Path

from advisor import __version__
from advisor.core.errors import AdvisorError, as_advisor_error
from advisor.engine.envelope import Failure, new_id
from advisor.exhibits import secrets
from advisor.system import launcher, paths

_LONGEST_MESSAGE = 700
_LOGS_KEPT = 20


def describe(error: BaseException) -> Failure:
    named = as_advisor_error(error)
    hint = launcher.spell_out(named.hint)
    unforeseen = named.code == "internal" and not isinstance(error, AdvisorError)
    if unforeseen:
        with suppress(OSError, AdvisorError):
            hint += f" The traceback is in {_log(error)}"
    return Failure(
        code=named.code, detail=named.detail, message=screened(named.message), hint=screened(hint)
    )


def screened(message: str) -> str:
    """A message may quote a provider or a caller, so it is masked, flattened and bounded."""
    return secrets.excerpt(message[: 100 * _LONGEST_MESSAGE], _LONGEST_MESSAGE)


def _log(error: BaseException) -> Path:
    """Where it happened, without the exception's own text, which may quote a rejected answer."""
    lines = [f"codex-advisor {__version__}\n", "Traceback (most recent call last):\n"]
    lines += traceback.format_tb(error.__traceback__)
    lines.append(f"{type(error).__qualname__}\n")
    masked, _ = secrets.mask("".join(lines))
    folder = paths.private_folder(paths.private_folder(paths.home()) / "logs")
    file = folder / f"{time.strftime('%Y%m%d-%H%M%S')}-{new_id()[:8]}.log"
    file.touch(mode=0o600)
    file.write_text(masked, "utf-8", errors="replace")
    for old in sorted(folder.glob("*.log"))[:-_LOGS_KEPT]:
        old.unlink(missing_ok=True)
    return file
