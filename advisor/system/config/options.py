"""Read the optional tables."""

from advisor.core.errors import nearest
from advisor.core.records import SEVERITIES, Json
from advisor.system.config import rules
from advisor.system.config.rules import Broken, Rule
from advisor.system.config.settings import Settings

LONGEST_DEADLINE = 5400
TABLES: dict[str, dict[str, Rule]] = {
    "limits": {
        "deadline_seconds": rules.whole_number(LONGEST_DEADLINE),
        "parallel": rules.whole_number(256),
        "daily_consultations": rules.whole_number(),
        "daily_tokens": rules.whole_number(),
    },
    "projects": {"allow": rules.folders, "deny": rules.folders},
    "history": {"keep_text": rules.FLAG, "continuity": rules.FLAG},
    "gate": {
        "seat": rules.NAME,
        "block_on": rules.one_of(SEVERITIES),
        "daily_reviews": rules.whole_number(),
    },
    "record": {"share": rules.one_of(("same-vendor", "always", "never"))},
    "research": {"seat": rules.NAME},
    "claude": {
        "auth": rules.one_of(("subscription", "any")),
        "max_budget_usd": rules.AMOUNT,
    },
}
# Where a key alone would not say what it is.
_FIELDS = {
    "gate.seat": "gate_seat",
    "research.seat": "research_seat",
    "record.share": "share_record",
}


def in_document(document: Json) -> Json:
    """By the names of the fields of `Settings`."""
    options = {}
    for table, its_rules in TABLES.items():
        for key, value in rules.applied(its_rules, document.get(table, {}), f"{table}.").items():
            options[_FIELDS.get(f"{table}.{key}", key)] = value
    return options


def check_agreement(settings: Settings) -> None:
    if settings.continuity and settings.keep_text is False:
        raise Broken(
            "`history.continuity` needs the text that `history.keep_text = false` deletes",
            "Remove one of them, or both.",
        )
    for key, name in (("gate.seat", settings.gate_seat), ("research.seat", settings.research_seat)):
        if name is not None and name not in settings.seats:
            raise Broken(f"`{key}` cannot be {name!r}", nearest(name, settings.seats))
