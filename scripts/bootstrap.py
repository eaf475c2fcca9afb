"""Make a clone's environment. Usage: bootstrap.py FOLDER [EXTRA...]"""

import fcntl
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# environment.sh reads this too: an editable install is of no use to a clone that was moved.
STAMP = os.fsencode(ROOT) + b"\n"


def main(environment: Path, extras: list[str]) -> None:
    # Two first runs at once must not install over each other.
    fcntl.flock(os.open(ROOT, os.O_RDONLY), fcntl.LOCK_EX)
    python = environment / "bin/python"
    stamps = [environment / "made-for", *(environment / f"made-for-{extra}" for extra in extras)]
    if python.exists() and all(map(is_current, stamps)):
        return
    print(f"advisor: installing into {environment} (first use only)", flush=True)
    if not (python.exists() and (environment / "bin/pip").exists()):
        venv.create(environment, with_pip=True, symlinks=True, clear=True)
    install(python, extras)
    if lacks_host(python):
        print("advisor: neither Codex nor Claude Code was found, so Codex is fetched", flush=True)
        install(python, ["codex"])
    for stamp in stamps:
        stamp.write_bytes(STAMP)


def is_current(stamp: Path) -> bool:
    return (
        stamp.exists()
        and stamp.read_bytes() == STAMP
        and stamp.stat().st_mtime >= (ROOT / "pyproject.toml").stat().st_mtime
    )


def install(python: Path, extras: list[str]) -> None:
    wanted = f".[{','.join(extras)}]" if extras else "."
    pip = [str(python), "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if status := subprocess.call([*pip, "--editable", wanted], cwd=ROOT):
        sys.exit(status)


def lacks_host(python: Path) -> bool:
    """Broken settings fetch nothing. The command that follows says what is wrong with them."""
    question = "from advisor.setup import install; print(install.lacks_host())"
    answer = subprocess.run([python, "-I", "-c", question], capture_output=True, text=True)
    return answer.stdout.strip() == "True"


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), extras=sys.argv[2:])
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"advisor: cannot make {sys.argv[1]}: {error}")
