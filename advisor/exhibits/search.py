"""A literal search of the workspace, for an advisor that asks for one."""

from advisor.exhibits import exhibit, files, secrets
from advisor.exhibits.exhibit import Exhibit, Line
from advisor.exhibits.workspace import Workspace
from advisor.system import git

_MOST_LINES = 200
_MOST_READ = 64 << 20


def search(workspace: Workspace, literal: str, room: files.Room) -> tuple[list[Exhibit], bool]:
    """Matching lines by file, and whether that is all of them.

    Lines are matched after masking, so that a search cannot spell out a secret piece by piece.
    """
    workspace.require()
    if not 0 < len(literal) <= 500 or not literal.replace("\t", " ").isprintable():
        raise files.refusal(literal[:80], "a search is one line of at most 500 characters")
    found, lines_left, bytes_left = [], _MOST_LINES, _MOST_READ
    for name, reason in _candidates(workspace, literal):
        try:
            content = files.load(workspace, name, reason, files.FILE_LIMIT)
        except files.Omitted:
            continue
        bytes_left -= len(content)
        rows = secrets.mask(content)[0].split("\n") if literal in content else []
        lines = [Line(number, "", row) for number, row in enumerate(rows, 1) if literal in row]
        if lines:
            body = exhibit.numbered(x for line in lines[:lines_left] for x in (line, None))
            made = Exhibit(name, name, "matching lines", body, body.count("[masked "))
            found.append(room.fit(made))
            lines_left -= len(lines)
        if lines_left <= 0 or bytes_left <= 0:
            return found, False
    return found, True


def _candidates(workspace: Workspace, literal: str) -> list[tuple[str, str | None]]:
    if not workspace.in_git:
        return files.listing(workspace, ".")
    grep = ("grep", "-l", "-z", "-F", "--untracked", "--no-textconv", "--no-color", "-e", literal)
    return [(name, None) for name in git.Repository(str(workspace.root)).names(*grep, ok=(0, 1))]
