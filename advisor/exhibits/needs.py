"""What an advisor asks to see: a path or a literal search, as of the revision under review."""

import os

from advisor.exhibits import exhibit, files, listing, secrets
from advisor.exhibits.exhibit import Exhibit, Line
from advisor.exhibits.scopes import INDEX
from advisor.exhibits.workspace import Workspace
from advisor.system import git

_MOST_LINES = 200
_MOST_READ = 64 << 20


class Source:
    """`tip` is a commit, the index, or None for the files as they are."""

    def __init__(self, workspace: Workspace, tip: str | None) -> None:
        self._workspace, self._tip = workspace._replace(folder=workspace.root), tip
        self._repository = git.Repository(str(workspace.root)) if workspace.in_git else None

    def path(self, spec: str, room: files.Room) -> list[Exhibit]:
        """An advisor cannot know a file's length, so a range may run past the end."""
        if self._tip is None:
            return list(files.attach(self._workspace, spec, room, exact=False))
        given, span = files.split(self._workspace, spec)
        wanted = os.path.relpath(self._workspace.root / given, self._workspace.root)
        outside = wanted.partition("/")[0] == ".."
        if reason := exhibit.OUTSIDE if outside else self._workspace.objection(wanted):
            raise files.refusal(spec, reason)
        found = []
        for name, reason in self._holding("", wanted):
            try:
                content = self._load(name, reason, files.FILE_LIMIT if span else room.left)
                found.append(room.fit(exhibit.from_text(name, content, span)))
            except files.Omitted as omitted:
                if name == wanted and omitted.reason != exhibit.TOO_LARGE:
                    raise files.refusal(spec, omitted.reason) from None
                found.append(exhibit.omit(name, omitted.reason))
        if not found:
            raise files.refusal(spec, exhibit.MISSING)
        return found

    def search(self, literal: str, room: files.Room) -> tuple[list[Exhibit], bool]:
        """Matching lines by file, and whether that is all of them.

        Lines are matched after masking, so that a search cannot spell out a secret bit by bit.
        """
        if not 0 < len(literal) <= 500 or not literal.replace("\t", " ").isprintable():
            raise files.refusal(literal[:80], "a search is one line of at most 500 characters")
        found, lines_left, bytes_left = [], _MOST_LINES, _MOST_READ
        for name, reason in self._holding(literal, "."):
            try:
                content = self._load(name, reason, files.FILE_LIMIT)
            except files.Omitted:
                continue
            bytes_left -= len(content)
            rows = secrets.mask(content)[0].split("\n") if literal in content else []
            lines = [Line(number, "", row) for number, row in enumerate(rows, 1) if literal in row]
            if lines and lines_left:
                body = exhibit.numbered(x for line in lines[:lines_left] for x in (line, None))
                made = Exhibit(name, name, "matching lines", body, body.count("[masked "))
                found.append(room.fit(made))
            lines_left -= len(lines)
            if lines_left < 0 or bytes_left < 0:
                return found, False
        return found, True

    def _holding(self, literal: str, below: str) -> listing.Entries:
        """The files that may hold the text."""
        if not self._repository:
            return listing.below(self._workspace, below)
        where = {None: "--untracked", INDEX: "--cached"}.get(self._tip, str(self._tip))
        grep = ("--literal-pathspecs", "grep", "-l", "-z", "-F", "--no-textconv", "--no-color")
        matches = self._repository.names(*grep, "-e", literal, where, "--", below, ok=(0, 1))
        return listing.judged(self._workspace, [m.removeprefix(f"{where}:") for m in matches])

    def _load(self, name: str, reason: str | None, limit: int) -> str:
        if reason or self._tip is None or not self._repository:
            return files.load(self._workspace, name, reason, limit)
        blob = f"{':0' if self._tip == INDEX else self._tip}:{name}"
        done = self._repository.run("cat-file", "blob", blob, limit=limit, ok=(0, 128))
        if done.overflowed or done.status:
            raise files.Omitted(exhibit.TOO_LARGE if done.overflowed else exhibit.UNREADABLE)
        return files.as_text(bytes(done.stdout))
