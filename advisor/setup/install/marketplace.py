"""The repository as its own marketplace: its committed files, and plugins that came from it."""

import json
import os
import subprocess
import tempfile

from advisor import __version__
from advisor.core.errors import AdvisorError
from advisor.roots.installation import MARKETPLACE, Registration
from advisor.setup.install import payload, server
from advisor.setup.install.roots import INSTALLATIONS
from advisor.system import launcher, paths

_ORIGIN_FILE = "origin"


def committed_files() -> payload.Files:
    content = payload.skill()
    start = server.committed()
    for installation in INSTALLATIONS.values():
        manifests = installation.manifests(__version__, start, installation.COMMITTED_SERVER_FILE)
        content |= {name: json.dumps(value, indent=2) + "\n" for name, value in manifests.items()}
    return content


def is_source_of(plugin: Registration) -> bool:
    """By its URL, or as a clone that was added as a marketplace."""
    return plugin.url is not None or (plugin.folder / "pyproject.toml").exists()


def remember_origin(url: str) -> None:
    """`install` takes the marketplace away, and with it this user's way to get new versions."""
    if runtime := launcher.runtime():
        paths.replace_file(runtime / _ORIGIN_FILE, url.encode())


def origin() -> str | None:
    """Where to get a newer version of this program, unless a clone or pip is the way to it."""
    runtime = launcher.runtime()
    if runtime and (runtime / _ORIGIN_FILE).exists():
        return (runtime / _ORIGIN_FILE).read_text("utf-8")
    return None


def run_newest(url: str, arguments: list[str]) -> None:
    """Fetch the repository, and run its `advisor` on the user's terminal."""
    with tempfile.TemporaryDirectory() as scratch:
        # At such a path, the launcher knows that it is a marketplace's copy and not a clone.
        copy = os.path.join(scratch, "marketplaces", MARKETPLACE)
        if subprocess.call(["git", "clone", "--quiet", "--depth", "1", "--", url, copy]):
            message = "The marketplace's repository could not be fetched."
            raise AdvisorError("host_failed", message, "See git's message above.")
        if subprocess.call(["/bin/sh", f"{copy}/scripts/advisor", *arguments]):
            message = "The new version could not be installed."
            raise AdvisorError("host_failed", message, "See its message above.")
