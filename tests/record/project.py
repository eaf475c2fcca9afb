"""A project in which commands are really run, and whose record is made without a host."""

import os
import subprocess
from dataclasses import replace

from advisor.exhibits import record
from advisor.exhibits.workspace import Workspace
from advisor.roots.events import Command, History, Provider
from advisor.system import config


class Project:
    def __init__(self, folder, monkeypatch):
        self.home = folder.resolve() / "home"
        self.root = self.home / "my project"
        self.root.mkdir(parents=True)
        monkeypatch.setenv("HOME", str(self.home))
        monkeypatch.setenv("ADVISOR_HOME", str(self.home / "advisor"))
        for name in list(os.environ):
            if name.startswith(("CODEX_", "CLAUDE_", "ANTHROPIC_")):
                monkeypatch.delenv(name)
        self.settings = config.load()
        self.run("git init -q . && git config user.name t && git config user.email t@t.invalid")

    def set(self, **changes):
        self.settings = replace(self.settings, **changes)

    def write(self, files):
        for name, content in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(content)

    def run(self, text, folder="."):
        done = subprocess.run(
            ["bash", "-c", text],
            cwd=self.root / folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        outcome = "failed" if done.returncode else "passed"
        return Command(text, str(self.root / folder), outcome, done.returncode, done.stdout)

    def ran(self, text, status=0, output=""):
        return Command(text, str(self.root), "failed" if status else "passed", status, output)

    @property
    def workspace(self):
        return Workspace.around(self.root, self.settings)

    def record(self, *events, seat=None, host="codex", provider="openai", **more):
        past = History((Provider(provider), *events), **more)
        return record.of_history(past, host, self.workspace, seat or self.settings.select())

    def sent(self, *events):
        (exhibit,) = self.record(*events).exhibits
        return exhibit.render()
