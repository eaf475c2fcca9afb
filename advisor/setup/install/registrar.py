"""What `install` needs from the module for each host."""

from pathlib import Path
from typing import Protocol

from advisor import hosts
from advisor.core.errors import AdvisorError
from advisor.core.records import Json
from advisor.system import manifest, process


class Registrar(Protocol):
    INSTRUCTIONS_FILE: str
    GATE_NOTE: str
    # The tiers to write on a machine where this is the only host.
    SEATS: dict[str, dict[str, str]]

    def manifests(self, about: Json, server: Json, timeout: int) -> dict[str, Json]:
        """The host's own files, by their path in the payload."""

    def source(self) -> Path | None:
        """The folder that the plugin is installed from, if it is installed."""

    def is_enabled(self) -> bool: ...

    def register(self, folder: Path) -> None: ...

    def unregister(self) -> None: ...


MANIFEST = manifest.load()
MARKETPLACE: str = MANIFEST["marketplace"]
PLUGIN_ID = f"{MANIFEST['name']}@{MARKETPLACE}"


def plugin_command(host: str, *arguments: str, absent: str | None = None) -> bytes:
    """Run `HOST plugin ...`. A failure that says `absent` means there was nothing to remove."""
    backend, shown = hosts.get(host), " ".join([host, "plugin", *arguments])
    done = process.run([backend.program(), "plugin", *arguments], watch=process.within(120, shown))
    if done.status and not (absent and absent in done.stderr):
        said = done.stderr.strip() or done.stdout.decode(errors="replace")
        raise AdvisorError("host_failed", f"`{shown}` failed: {said}", f"Update {backend.TITLE}.")
    return bytes(done.stdout)
