"""Public source code to measure on. `python -m benchmarks.corpus` downloads it into `.corpus/`.

That needs apt, with Debian 12's sources, and npm. The benchmarks themselves use no network.
Rules are tuned on the TUNING packages only, so that the HELD_OUT ones give a fair figure.
"""

import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / ".corpus"
_LARGEST_FILE = 1_000_000


@dataclass(frozen=True)
class Package:
    """A Debian source package, or with `npm` a published npm package and its version."""

    language: str
    name: str
    npm: bool = False

    @property
    def folder(self) -> Path:
        return FOLDER / self.name.replace("/", "-")

    def texts(self) -> Iterator[tuple[str, str]]:
        """The relative path and the content of each text file."""
        if not self.folder.is_dir():
            raise SystemExit(f"{self.folder} is missing. Run: python -m benchmarks.corpus")
        for path in sorted(self.folder.rglob("*")):
            if path.is_symlink() or not path.is_file() or path.stat().st_size > _LARGEST_FILE:
                continue
            content = path.read_bytes()
            if b"\0" not in content:
                yield str(path.relative_to(self.folder)), content.decode(errors="replace")


TUNING = (
    Package("Python", "python-django"),
    Package("Python", "python-urllib3"),
    Package("Python", "sqlalchemy"),
    Package("JavaScript", "node-express"),
    Package("JavaScript", "axios@1.7.4", npm=True),
    Package("JavaScript", "sequelize@6.37.3", npm=True),
    Package("TypeScript", "next-auth@4.24.7", npm=True),
    Package("TypeScript", "mongodb@6.8.0", npm=True),
    Package("Go", "prometheus"),
    Package("Go", "restic"),
    Package("Rust", "rust-reqwest"),
    Package("Rust", "rust-ripgrep"),
    Package("Java", "httpcomponents-client"),
    Package("Java", "libcommons-net-java"),
    Package("C", "redis"),
    Package("C", "libgit2"),
    Package("Ruby", "ruby-devise"),
    Package("Ruby", "puma"),
    Package("PHP", "composer"),
    Package("configuration", "docker-compose"),
    Package("configuration", "ansible-core"),
)
HELD_OUT = (
    Package("Python", "flask"),
    Package("Python", "python-aiohttp"),
    Package("Python", "python-scrapy"),
    Package("JavaScript", "undici@6.19.8", npm=True),
    Package("JavaScript", "knex@3.1.0", npm=True),
    Package("TypeScript", "rxjs@7.8.1", npm=True),
    Package("TypeScript", "@apollo/server@4.11.0", npm=True),
    Package("Go", "caddy"),
    Package("Go", "etcd"),
    Package("Rust", "rust-tokio"),
    Package("Rust", "rust-serde-json"),
    Package("Java", "jsoup"),
    Package("Java", "hikaricp"),
    Package("C", "nginx"),
    Package("C", "tmux"),
    Package("Ruby", "ruby-sinatra"),
    Package("Ruby", "ruby-sidekiq"),
    Package("PHP", "php-monolog"),
    Package("PHP", "php-twig"),
    Package("configuration", "cloud-init"),
)
# The secret screen has been fitted to both of those and to these, and is measured on the last set.
TUNING_FOR_SCREEN = (
    Package("Python", "httpx"),
    Package("Python", "pytest"),
    Package("Python", "gunicorn"),
    Package("JavaScript", "webpack@5.93.0", npm=True),
    Package("JavaScript", "fastify@4.28.1", npm=True),
    Package("JavaScript", "nodemailer@6.9.14", npm=True),
    Package("TypeScript", "graphql@16.9.0", npm=True),
    Package("Go", "hugo"),
    Package("Go", "fzf"),
    Package("Go", "rclone"),
    Package("Rust", "rust-clap"),
    Package("Rust", "rust-rand"),
    Package("Java", "maven"),
    Package("Java", "junit4"),
    Package("C", "memcached"),
    Package("C", "haproxy"),
    Package("Ruby", "ruby-faraday"),
    Package("Ruby", "rubocop"),
    Package("PHP", "php-guzzlehttp-psr7"),
    Package("PHP", "phpunit"),
    Package("configuration", "supervisor"),
    Package("configuration", "fail2ban"),
    Package("configuration", "logrotate"),
)
HELD_OUT_FOR_SCREEN = (
    Package("Python", "python-pip"),
    Package("Python", "sphinx"),
    Package("Python", "borgbackup"),
    Package("Python", "mercurial"),
    Package("JavaScript", "eslint@9.8.0", npm=True),
    Package("JavaScript", "mongoose@8.5.2", npm=True),
    Package("JavaScript", "passport@0.7.0", npm=True),
    Package("TypeScript", "@trpc/server@10.45.2", npm=True),
    Package("TypeScript", "@tanstack/query-core@5.51.21", npm=True),
    Package("Go", "git-lfs"),
    Package("Go", "syncthing"),
    Package("Go", "runc"),
    Package("Rust", "rust-bat"),
    Package("Rust", "rust-fd-find"),
    Package("Java", "ant"),
    Package("Java", "jetty9"),
    Package("C", "lighttpd"),
    Package("C", "jq"),
    Package("Ruby", "rake"),
    Package("PHP", "phpmyadmin"),
    Package("configuration", "netplan.io"),
    Package("configuration", "docker-registry"),
)


def download() -> None:
    packages = (*TUNING, *HELD_OUT, *TUNING_FOR_SCREEN, *HELD_OUT_FOR_SCREEN)
    missing = [package for package in packages if not package.folder.exists()]
    if not missing:
        return
    FOLDER.mkdir(exist_ok=True)
    failed = []
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        apt = _apt_with_sources(Path(scratch))
        for package in missing:
            try:
                _download(package, apt, Path(tempfile.mkdtemp(dir=scratch)))
            except subprocess.CalledProcessError:
                failed.append(package.name)
    if failed:
        raise SystemExit(f"Could not download: {', '.join(failed)}")


def _apt_with_sources(scratch: Path) -> list[str]:
    """An apt-get that knows source packages, and leaves the machine's own lists alone."""
    mirrors = _run("apt-get", "indextargets", "--format=$(REPO_URI)", "Release: bookworm")
    (scratch / "sources.list").write_text(f"deb-src {mirrors.split()[0]} bookworm main\n")
    (scratch / "lists/partial").mkdir(parents=True)
    apt = [
        "apt-get",
        f"--option=Dir::Etc::SourceList={scratch}/sources.list",
        f"--option=Dir::Etc::SourceParts={scratch}/none",
        f"--option=Dir::State::Lists={scratch}/lists",
        f"--option=Dir::Cache={scratch}",
    ]
    _run(*apt, "update")
    return apt


def _download(package: Package, apt: list[str], scratch: Path) -> None:
    if package.npm:
        _run("npm", "pack", "--ignore-scripts", package.name, cwd=scratch)
        [archive] = scratch.glob("*.tgz")
    else:
        _run(*apt, "source", "--download-only", "--only-source", package.name, cwd=scratch)
        [archive] = scratch.glob("*.orig.tar.*[!c]")  # Not its signature, which ends in .asc.
    unpacked = scratch / "unpacked"
    with tarfile.open(archive) as tar:
        files = [member for member in tar if member.isfile()]
        tar.extractall(unpacked, files, filter="data")
    top_level = list(unpacked.iterdir())
    (top_level[0] if len(top_level) == 1 else unpacked).rename(package.folder)


def _run(*command: str, cwd: Path | None = None) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


if __name__ == "__main__":
    download()
