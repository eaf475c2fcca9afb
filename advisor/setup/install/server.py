"""How a host starts the MCP server, for each of the two ways to install the plugin."""

from pathlib import Path

from advisor import backends
from advisor.core.records import HOSTS
from advisor.roots.installation import Server
from advisor.system import manifest, paths, programs
from advisor.system.config import LONGEST_DEADLINE, Settings

# Above any deadline that the owner can set later, so that changing one needs no new install.
_TOOL_TIMEOUT = LONGEST_DEADLINE + 300
# The server hands back an id shortly before the host would give up on the call.
_PATIENCE = ["--patience", str(_TOOL_TIMEOUT - 60)]


def staged(settings: Settings) -> Server:
    """This interpreter and this home, whatever environment the host has."""
    python, *arguments = paths.python("advisor")
    variables = _names(manifest.load().variables) | owners_variables(settings)
    return Server(
        program=Path(python),
        arguments=[*arguments, "mcp", *_PATIENCE],
        environment={"ADVISOR_HOME": str(paths.home())},
        variables=sorted(variables - {"ADVISOR_HOME"}),
        timeout_seconds=_TOOL_TIMEOUT,
    )


def committed() -> Server:
    plugin = manifest.load()
    variables = _names(plugin.variables) | _names(plugin.marketplace_variables) | _hosts_variables()
    return Server(
        program=Path("scripts/serve"),
        arguments=_PATIENCE,
        environment={},
        variables=sorted(variables),
        timeout_seconds=_TOOL_TIMEOUT,
    )


def owners_variables(settings: Settings) -> set[str]:
    """What the hosts, their providers and the seats read from the environment."""
    keys = {seat.key_env for seat in settings.seats.values() if seat.key_env}
    return keys | _hosts_variables()


def _hosts_variables() -> set[str]:
    names = {programs.variable(host) for host in HOSTS}
    for host in HOSTS:
        names.update(backends.host_checkup_of(host).variables())
    return names


def _names(groups: manifest.Variables) -> set[str]:
    return {name for group in groups.values() for name in group}
