"""Write a thread's entries as one exhibit, within the limit, the most telling first."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from advisor.core import text
from advisor.exhibits import exhibit, secrets
from advisor.exhibits.exhibit import Exhibit, Line
from advisor.exhibits.record.digest import Edited, Entry, Ran
from advisor.exhibits.record.disclosure import Shown
from advisor.roots.events import Command, Request

NAME = "record"
LIMIT = 24_000
NOTE = "what the host wrote down of the agent's thread, in order"
# For the frame, and the lines that say what is left out.
_RESERVED = 700
# A line's number and its bar, or the mark of a gap.
_PER_LINE = 6
# The screen is given this much more than is sent, so that no cut falls inside a secret.
_MARGIN = 4000
_MOST_NAMES = 30


@dataclass(frozen=True)
class Page:
    """`evidence` numbers the lines that say what happened. The rest are requests, or ours."""

    exhibit: Exhibit
    evidence: frozenset[int]


@dataclass(frozen=True)
class _Block:
    lines: list[str]
    masked: int = 0

    @property
    def size(self) -> int:
        return sum(text.size(line) + _PER_LINE for line in self.lines) + _PER_LINE


def page(entries: list[Entry], remarks: list[str]) -> Page:
    blocks = _fitted(entries)
    left_out = [entry for index, entry in enumerate(entries) if index not in blocks]
    notes = [*remarks, *_count(left_out)]
    lines: list[Line | None] = [Line(n, "", f"NOTE: {note}") for n, note in enumerate(notes, 1)]
    number, evidence = len(lines), set()
    for index, entry in enumerate(entries):
        if index not in blocks:
            if lines[-1] is not None:
                lines.append(None)
            continue
        for line in blocks[index].lines:
            number += 1
            lines.append(Line(number, "", line))
            if not isinstance(entry, Request):
                evidence.add(number)
    made = Exhibit(
        source=NAME,
        path=NAME,
        note=NOTE,
        body=exhibit.numbered(lines),
        masked=sum(block.masked for block in blocks.values()),
        role="record",
    )
    return Page(made, frozenset(evidence))


def _fitted(entries: list[Entry]) -> dict[int, _Block]:
    blocks: dict[int, _Block] = {}
    room = LIMIT - _RESERVED
    for index, longest in _offers(entries):
        held = blocks[index].size if index in blocks else 0
        if room < 3 * _PER_LINE:
            break
        block = _block(entries[index], longest)
        if held < block.size <= room + held:
            blocks[index] = block
            room -= block.size - held
    return blocks


def _offers(entries: list[Entry]) -> Iterator[tuple[int, int]]:
    """Each entry with the bytes that its text may take, best first. A later offer may be larger."""
    newest_first = list(enumerate(entries))[::-1]
    requests = [index for index, entry in newest_first if isinstance(entry, Request)]
    edits = [index for index, entry in newest_first if isinstance(entry, Edited)]
    ran = {index: entry for index, entry in newest_first if isinstance(entry, Ran) and entry.shown}
    work = [index for index, entry in ran.items() if not entry.is_lookup]
    failed = [index for index in work if ran[index].failed]
    still_failing = [index for index in failed if ran[index].stands]
    first_and_latest = requests[-1:] + requests[:1]
    for indexes, longest in (
        (first_and_latest, 4000),
        (still_failing[:3], 1200),
        (list(ran)[:2] + work[:3], 800),
        (requests[1:4], 1500),
        (still_failing[3:10], 400),
        (work[3:10], 300),
        (edits[:5], 0),
        (requests[4:100], 1000),
        (first_and_latest, 10_000),
        (failed, 400),
        (edits[5:100], 0),
        (work[10:], 200),
        (list(ran), 200),
        (requests[:100], 20_000),
        (work[:20] + list(ran)[:20], 2000),
    ):
        yield from ((index, longest) for index in indexes)


def _block(entry: Entry, longest: int) -> _Block:
    if isinstance(entry, Request):
        words = _clipped(entry.text, start=longest * 2 // 3, end=longest // 3)
        return _Block(["USER:", *_indented(words.lines)], words.masked)
    if isinstance(entry, Edited):
        return _Block([f"EDITED: {listed(entry)}"])
    assert entry.shown
    return _command_block(entry.shown, longest)


def listed(edited: Edited, most: int = _MOST_NAMES) -> str:
    names = [secrets.excerpt(name, 120) for name in edited.names[:most]]
    if others := edited.unnamed + len(edited.names[most:]):
        names.append(text.count(others, "other file" if names else "unnamed file"))
    return ", ".join(names)


def _command_block(shown: Shown, longest: int) -> _Block:
    command = shown.command
    place = f" in {secrets.excerpt(command.folder, 120)}" if command.folder not in ("", ".") else ""
    typed = _clipped(command.text, start=max(200, longest // 3), end=100)
    lines = [f"COMMAND{place}: {typed.lines[0]}", *_indented(typed.lines[1:])]
    if shown.withheld:
        lines.append(f"{ending(command)}. Output withheld: {shown.withheld}.")
    elif not command.output:
        lines.append(f"{ending(command)}.")
    else:
        output = _clipped(command.output, start=0, end=longest)
        lines += [f"{ending(command)}. Output:", *_indented(output.lines)]
        return _Block(lines, typed.masked + output.masked)
    return _Block(lines, typed.masked)


def ending(command: Command) -> str:
    if command.outcome == "passed":
        return "EXIT 0"
    if command.outcome == "failed":
        return "FAILED" if command.status is None else f"EXIT {command.status}, FAILED"
    return "NOT RUN" if command.outcome == "not run" else "NO EXIT STATUS: unfinished, or stopped"


def _clipped(written: str, *, start: int, end: int) -> _Block:
    """The screened text; if it is too long, that many bytes of its start and its end."""
    if len(written) <= start + end + 2 * _MARGIN:
        head = tail = _screened(written)
        if text.size(head) <= start + end:
            return _counted(head)
    else:
        head = _screened(written[: start + _MARGIN]) if start else ""
        tail = _screened(written[-end - _MARGIN :])
    head = head.encode()[:start].decode(errors="ignore")
    tail = tail.encode()[-end:].decode(errors="ignore")
    if "\n" in tail[: len(tail) // 2]:
        tail = tail.partition("\n")[2]
    cut = max(1, len(written) - len(head) - len(tail))
    pieces = [head, f"[{text.count(cut, 'character')} cut]", tail]
    return _counted("\n".join(filter(None, pieces)))


def _screened(written: str) -> str:
    return secrets.mask_fragment(text.printable(written), "")[0]


def _counted(screened: str) -> _Block:
    return _Block(screened.split("\n"), masked=secrets.masks_in(screened))


def _indented(lines: list[str]) -> list[str]:
    """Only our own headings begin a line, so no text can pose as one."""
    return [f"  {line}".rstrip() for line in lines]


def _count(left_out: list[Entry]) -> list[str]:
    counts: Counter[str] = Counter()
    for entry in left_out:
        if isinstance(entry, Ran):
            counts["failed command" if entry.failed else "other command"] += 1
        elif isinstance(entry, Edited):
            counts["edit"] += len(entry.names) + entry.unnamed
        else:
            counts["request"] += 1
    said = ", ".join(text.count(number, noun) for noun, number in counts.items())
    return [f"Cut for room, where ... stands: {said}."] if counts else []
