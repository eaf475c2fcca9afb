"""Where the product's own files are, and how it starts itself again."""

import os
import site
import sys
from pathlib import Path
from typing import BinaryIO

from advisor.core.errors import AdvisorError

MAKE_HOME_WRITABLE = "Make it writable, or set ADVISOR_HOME to a folder that is."
_PACKAGE = Path(__file__).parent.parent


def home() -> Path:
    """The folder of the owner's settings and the store.

    Worked out here, not by a library, because the preflight must run with nothing installed.
    """
    if named := os.environ.get("ADVISOR_HOME"):
        folder = Path(named).expanduser()
        if not folder.is_absolute():
            raise AdvisorError(
                "config_invalid",
                "ADVISOR_HOME is a relative path, which would take settings from the workspace.",
                "Set it to an absolute path.",
            )
        return folder
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/codex-advisor"
    data = os.environ.get("XDG_DATA_HOME", "")
    return (Path(data) if os.path.isabs(data) else Path.home() / ".local/share") / "codex-advisor"


def home_is_writable() -> bool:
    """Or can be made, if it is not there yet."""
    nearest = next(folder for folder in (home(), *home().parents) if os.path.exists(folder))
    return os.access(nearest, os.W_OK)


def private_folder(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def shipped(name: str) -> Path:
    """A file that lies at the top of a clone, and inside the package in a wheel."""
    bundle = _PACKAGE / "shipped"
    return (bundle if bundle.is_dir() else _PACKAGE.parent) / name


def python(module: str) -> list[str]:
    """A command that runs one of our modules and imports nothing from the current folder."""
    # Isolated mode also hides the user's site folder, where `pip install --user` puts us.
    flags = "-EP" if _PACKAGE.is_relative_to(site.getusersitepackages()) else "-I"
    return [sys.executable, flags, "-m", module]


def replace_file(path: Path, data: bytes) -> None:
    """Write a whole file or none of it, keeping its mode and any symlink that leads to it."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        with draft.open("wb") as stream:
            if target.exists():
                os.fchmod(stream.fileno(), target.stat().st_mode)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def open_regular(path: Path) -> BinaryIO:
    """It may have become a pipe or a link since it was judged. Neither is waited on or followed."""
    return open(os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW), "rb")


def current_folder() -> Path:
    try:
        return Path.cwd()
    except FileNotFoundError:
        raise AdvisorError("usage", "The current folder is gone.", "Change to another.") from None
