"""Make a clone's environment. Arguments are extras to install as well."""

import fcntl
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"


def is_current(stamp: Path) -> bool:
    return (
        stamp.exists()
        and stamp.read_bytes() == os.fsencode(ROOT) + b"\n"
        and stamp.stat().st_mtime >= (ROOT / "pyproject.toml").stat().st_mtime
    )


def main(extras: list[str]) -> int:
    # Two first runs at once must not install over each other.
    fcntl.flock(os.open(ROOT, os.O_RDONLY), fcntl.LOCK_EX)
    python = VENV / "bin/python"
    stamps = [VENV / "-".join(["made-for", *names]) for names in ([], extras)]
    if python.exists() and all(map(is_current, stamps)):
        return 0
    if not (os.environ.get("ADVISOR_CODEX_BIN") or shutil.which("codex")):
        print("advisor: no `codex` was found, so OpenAI's package of it is fetched too")
        extras = [*extras, "codex"]
    print(f"advisor: installing into {VENV} (first use only)", flush=True)
    if not (python.exists() and (VENV / "bin/pip").exists()):
        venv.create(VENV, with_pip=True, symlinks=True, clear=True)
    wanted = f".[{','.join(extras)}]" if extras else "."
    pip = [python, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if status := subprocess.call([*pip, "--editable", wanted], cwd=ROOT):
        return status
    for stamp in stamps:
        stamp.write_bytes(os.fsencode(ROOT) + b"\n")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"advisor: cannot make {VENV}: {error}")
