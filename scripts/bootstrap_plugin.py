"""Make the environment of a plugin that came from the marketplace. Usage: SCRIPT RELEASE

A host deletes the plugin's folder at an update, even under a running server. So all that runs
lies in a folder of our own, the runtime:

    libraries-HASH/     the dependencies, fetched once for every release that has the same ones
    release-CHECKSUM/   a small environment: a copy of the plugin, and a path to its libraries
    advisor             a link to the launcher of the latest release
    installed-in-HOST   a link to that of the release which `advisor install` registered
    origin              the marketplace's URL, once `advisor install` has taken its place
"""

import compileall
import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Each host may be on a release of its own, with a session that still runs the one before.
RELEASES_KEPT = 4


def main(release: Path) -> None:
    runtime = release.parent
    runtime.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    runtime.mkdir(exist_ok=True)
    # Two sessions may start at once.
    fcntl.flock(os.open(runtime, os.O_RDONLY), fcntl.LOCK_EX)
    launcher = release / "bin/advisor"
    if launcher.exists() and (release / "bin/python").exists():
        return
    # The copy comes first: the plugin's folder may be gone by the time that pip has finished.
    venv.create(release, symlinks=True, clear=True)
    source = release / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    compileall.compile_dir(source / "advisor", quiet=2)
    libraries = fetch_libraries(runtime, source / "pyproject.toml")
    (release / "libraries").symlink_to(libraries)
    search_path = f"{source}\n{site_packages(libraries)}\n"
    (site_packages(release) / "advisor.pth").write_bytes(os.fsencode(search_path))
    remember_hosts(release / "bin/python")
    # The launcher comes last, since environment.sh takes it to mean that the release is whole.
    write_launcher(launcher, release / "bin/python")
    (runtime / "advisor").unlink(missing_ok=True)
    (runtime / "advisor").symlink_to(launcher)
    sweep(runtime)


def fetch_libraries(runtime: Path, pyproject: Path) -> Path:
    wanted = tomllib.loads(pyproject.read_text("utf-8"))["project"]["dependencies"]
    # Compiled libraries fit one version of Python on one platform.
    identity = repr((wanted, sysconfig.get_config_var("SOABI")))
    folder = runtime / f"libraries-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"
    if (folder / "complete").exists():
        return folder
    print(f"advisor: installing its libraries into {folder} (first use only)", flush=True)
    # As a command, `venv` says what to install where Debian has split it off.
    run([sys.executable, "-I", "-m", "venv", "--clear", str(folder)])
    pip = [f"{folder}/bin/python", "-I", "-m", "pip", "install"]
    run([*pip, "--quiet", "--no-input", "--disable-pip-version-check", *wanted])
    (folder / "complete").touch()
    return folder


def run(command: list[str]) -> None:
    """A command that fails has said why."""
    if status := subprocess.call(command, cwd="/"):
        sys.exit(status)


def remember_hosts(python: Path) -> None:
    """As `advisor install` does, for the shell route. The release works without it."""
    code = "from advisor.setup import install; install.remember_hosts()"
    subprocess.call([python, "-I", "-c", code], stderr=subprocess.DEVNULL)


def site_packages(environment: Path) -> Path:
    return Path(sysconfig.get_path("purelib", "venv", vars={"base": str(environment)}))


def write_launcher(launcher: Path, python: Path) -> None:
    script = f'#!/bin/sh\nexec {shlex.quote(str(python))} -I -m advisor "$@"\n'
    draft = launcher.with_suffix(".new")
    draft.write_bytes(os.fsencode(script))
    draft.chmod(0o755)
    draft.replace(launcher)


def sweep(runtime: Path) -> None:
    """Remove old releases that no link leads into, and the libraries that only they used."""
    linked = {link.readlink().parent.parent.name for link in runtime.iterdir() if link.is_symlink()}
    releases = sorted(runtime.glob("release-*"), key=lambda release: release.stat().st_mtime)
    for release in releases[:-RELEASES_KEPT]:
        if release.name not in linked:
            shutil.rmtree(release)
    used = {link.resolve().name for link in runtime.glob("release-*/libraries")}
    for libraries in runtime.glob("libraries-*"):
        if libraries.name not in used:
            shutil.rmtree(libraries)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except OSError as error:
        sys.exit(f"advisor: cannot make {sys.argv[1]}: {error}")
