"""What an advisor asks to see: a path or a literal search, as of the revision under review."""

from advisor.exhibits import exhibit, files, secrets
from advisor.exhibits.exhibit import Exhibit, Line
from advisor.exhibits.revision import Revision
from advisor.exhibits.workspace import Workspace

_MOST_LINES = 200
_MOST_READ = 64 << 20


class Source:
    """`tip` is a commit, the index, or None for the files as they are."""

    def __init__(self, workspace: Workspace, tip: str | None) -> None:
        self._revision = Revision(workspace._replace(folder=workspace.root), tip)

    def path(self, spec: str, room: files.Room) -> list[Exhibit]:
        """An advisor cannot know a file's length, so a range may run past the end."""
        given, span = files.split(self._revision.workspace, spec)
        try:
            return [room.fit(exhibit.from_text(given, self._revision.read(given), span))]
        except files.Omitted as omitted:
            if omitted.reason not in (exhibit.MISSING, "a folder"):
                raise files.refusal(spec, omitted.reason) from None
        texts = self._revision.read_many(name for name, _ in self._revision.files_below(given))
        if not texts:
            raise files.refusal(spec, exhibit.MISSING)
        return [room.fit(exhibit.from_text(name, text)) for name, text in texts.items()]

    def search(self, literal: str, room: files.Room) -> tuple[list[Exhibit], bool]:
        """Matching lines by file, and whether that is all of them.

        Lines are matched after masking, so that a search cannot spell out a secret bit by bit.
        """
        if not 0 < len(literal) <= 500 or not literal.replace("\t", " ").isprintable():
            raise files.refusal(literal[:80], "a search is one line of at most 500 characters")
        found, lines_left, bytes_left = [], _MOST_LINES, _MOST_READ
        for name in self._revision.files_holding([literal]):
            try:
                content = self._revision.read(name)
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
