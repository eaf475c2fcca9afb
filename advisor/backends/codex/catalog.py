"""Codex's model catalog, which also decides what tools a model is offered."""

from collections.abc import Mapping

from advisor.backends import failures
from advisor.backends.checkup import Model
from advisor.backends.codex import command, failure
from advisor.core.records import Json
from advisor.hosts import codex, traces
from advisor.system import process

_NO_TOOLS: Json = {
    "tool_mode": "direct",
    "apply_patch_tool_type": None,
    "shell_type": "disabled",
    "experimental_supported_tools": [],
    "multi_agent_version": None,
    "supports_search_tool": False,
}


def entry_without_tools(model: str, watch: process.Watch, env: Mapping[str, str]) -> Json:
    """Codex refuses an empty catalog, and offers no tool to a model that a catalog lacks."""
    entries = _entries(command.run("debug", "models", "--bundled", watch=watch, env=env))
    entry = next((entry for entry in entries if entry.get("slug") == model), entries[0])
    return entry | _NO_TOOLS


def models(refresh: bool) -> list[Model]:
    source = [] if refresh else ["--bundled"]
    done = command.run("debug", "models", *source, watch=process.within(60, "codex debug models"))
    return [_model(entry) for entry in _entries(done)]


def _entries(done: process.Finished) -> list[Json]:
    if done.status:
        raise failure.from_stderr(done.stderr)
    listing = traces.table(traces.record(bytes(done.stdout)))
    entries = traces.tables(listing.get("models"))
    if not entries or not all(entries):
        raise failures.unsupported(codex.TITLE, "it has no model catalog to take the tools out of.")
    return entries


def _model(entry: Json) -> Model:
    levels = traces.tables(entry.get("supported_reasoning_levels"))
    return Model(
        name=str(entry.get("slug")),
        efforts=[str(level.get("effort")) for level in levels],
        retired=entry.get("visibility") != "list",
        superseded_by=traces.string(traces.table(entry, "upgrade").get("model")),
    )
