"""What to say when the variable that should hold a provider's key is not set."""

import os

from advisor.core.errors import AdvisorError

# The plugin's manifest sets this where the host gives a server only the variables that it names.
FILTERED_VARIABLE = "ADVISOR_FILTERED_ENVIRONMENT"


def missing(variable: str, needed_by: str) -> AdvisorError:
    """`needed_by` ends a sentence: "the provider `azure`"."""
    if not os.environ.get(FILTERED_VARIABLE):
        message = f"{variable} is not set, and it holds the key of {needed_by}."
        return AdvisorError("not_signed_in", message, f"Set {variable}.")
    return AdvisorError(
        "not_signed_in",
        f"{variable}, the key of {needed_by}, did not reach the plugin's server. "
        "Codex passes on only the variables that the plugin names.",
        f"Run `advisor install --agent codex` to name it, and start Codex with {variable} set.",
        "key_not_passed",
    )
