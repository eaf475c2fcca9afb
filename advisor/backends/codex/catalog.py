"""Codex's model catalog, which also decides what tools a model is offered."""

from collections.abc import Mapping

from advisor.backends import failures
from advisor.backends.checkup import Model
from advisor.backends.codex import host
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


def entries(
    watch: process.Watch, env: Mapping[str, str] | None = None, refresh: bool = False
) -> list[Json]:
    argv = [codex.program(), "debug", "models", *([] if refresh else ["--bundled"])]
    done = process.run(argv, env=env, watch=watch)
    if done.status:
        raise host.failure(host.last_words(done.stderr))
    found = traces.items(traces.table(traces.record(bytes(done.stdout))).get("models"))
    if not found or not all(isinstance(entry, dict) for entry in found):
        raise failures.unsupported("Codex", "it has no model catalog to take the tools out of.")
    return found


def without_tools(catalog: list[Json], model: str) -> Json:
    """Codex refuses an empty catalog, and offers no tool to a model that a catalog lacks."""
    entry = next((entry for entry in catalog if entry.get("slug") == model), catalog[0])
    return {"models": [entry | _NO_TOOLS]}


def models(refresh: bool) -> list[Model]:
    return [
        Model(
            str(entry.get("slug")),
            [
                str(traces.table(level).get("effort"))
                for level in traces.items(entry.get("supported_reasoning_levels"))
            ],
            retired=entry.get("visibility") != "list",
            superseded_by=traces.string(traces.table(entry, "upgrade").get("model")),
        )
        for entry in entries(process.within(60, "codex debug models"), refresh=refresh)
    ]
