"""The product as a marketplace on loopback, and its libraries as a folder of wheels."""

import os
import shutil
import subprocess
import sys
import threading
import tomllib
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata

from packaging.requirements import Requirement

from advisor import __version__
from tests.world import ROOT


def pack_wheels(folder):
    """Pack the installed dependencies again, since the tests have no network."""
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    waiting = [Requirement(line) for line in declared]
    seen = set()
    while waiting:
        wanted = waiting.pop()
        installed = metadata.distribution(wanted.name)
        for extra in ("", *wanted.extras):
            if (installed.name, extra) not in seen:
                seen.add((installed.name, extra))
                waiting += _needs(installed, extra)
    for name in {name for name, _ in seen}:
        _pack(metadata.distribution(name), folder)


def _needs(installed, extra):
    needs = map(Requirement, installed.requires or [])
    return [need for need in needs if not need.marker or need.marker.evaluate({"extra": extra})]


def _pack(installed, folder):
    name = installed.name.replace("-", "_").replace(".", "_")
    with zipfile.ZipFile(folder / f"{name}-{installed.version}-py3-none-any.whl", "w") as wheel:
        for file in installed.files:
            if file.parts[0] != ".." and file.suffix != ".pyc":
                wheel.write(file.locate(), str(file))


def copy_of_repository(target):
    """The files as they are now, committed or not."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, target / name)
    return target


class Marketplace:
    def __init__(self, world, folder, url):
        self.world, self.folder, self.url = world, folder, url
        world.git("init", "-q", "-b", "main", cwd=folder)
        self._commit()

    def release(self, version, marker):
        """Publish a version whose advisor is told `marker`."""
        for name in (
            "advisor/__init__.py",
            ".codex-plugin/plugin.json",
            ".claude-plugin/plugin.json",
        ):
            file = self.folder / name
            file.write_text(file.read_text().replace(__version__, version))
        for instructions in self.folder.glob("advisor/**/*.md"):
            instructions.write_text(f"{instructions.read_text()}{marker}\n")
        self._commit()

    def _commit(self):
        self.world.git("add", "-A", cwd=self.folder)
        self.world.git("commit", "-q", "-m", "release", cwd=self.folder)


@contextmanager
def marketplace(world):
    folder = copy_of_repository(world.home / "served/codex-advisor.git")
    with ThreadingHTTPServer(("127.0.0.1", 0), _Git) as server:
        server.root = folder.parent
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield Marketplace(world, folder, f"http://127.0.0.1:{server.server_port}/{folder.name}")
        finally:
            server.shutdown()


class _Git(BaseHTTPRequestHandler):
    """Git's smart protocol, which a shallow clone needs."""

    def do_GET(self):
        path, _, query = self.path.partition("?")
        cgi = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        done = subprocess.run(["git", "http-backend"], env=cgi, input=body, capture_output=True)
        sys.stderr.write(done.stderr.decode())
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + done.stdout)

    do_POST = do_GET

    def log_message(self, *_):
        pass
