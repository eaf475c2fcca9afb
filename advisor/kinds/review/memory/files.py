"""The code of the files that findings are in, each read once."""

import os
from collections.abc import Iterable
from functools import cached_property

from advisor.exhibits.related.source import Source
from advisor.exhibits.subject import Subject
from advisor.kinds.review.memory.anchors import Code
from advisor.kinds.review.memory.matching import Earlier
from advisor.store.findings import Remembered


class Files:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._codes: dict[str, Code] = {}
        self._renamed = {one.old_path: one.path for one in subject.sent if one.old_path}

    def read(self, paths: Iterable[str]) -> None:
        unread = [path for path in dict.fromkeys(paths) if path not in self._codes]
        texts = self._subject.revision.read_many(unread) if unread else {}
        for path in unread:
            exhibits = [one for one in self._subject.sent if one.path == path]
            source = Source(path, texts[path]) if path in texts else None
            if source and not all(map(source.agrees_with, exhibits)):
                source = None
            self._codes[path] = Code(source, exhibits)

    def code(self, path: str) -> Code:
        return self._codes.get(path) or Code(None, ())

    def locate(self, remembered: list[Remembered]) -> list[Earlier]:
        self.read(self._renamed.get(one.file, one.file) for one in remembered if one.is_verified)
        return [self._locate(one) for one in remembered]

    def _locate(self, remembered: Remembered) -> Earlier:
        file = self._renamed.get(remembered.file, remembered.file)
        if not remembered.is_verified:
            return Earlier(remembered, file, None)
        if self.code(file).is_known:
            return Earlier(remembered, file, self.code(file).find(remembered.anchor))
        # Git knows nothing of the renaming of a file that is new on both sides of it.
        revision = self._subject.revision
        is_gone = not os.path.lexists(revision.workspace.root / file)
        if is_gone and not remembered.anchor.is_removed and revision.permitted([file]):
            paths = [path for path, code in self._as_shown if code.has_lines(remembered.anchor)]
            self.read(paths)
            for path in paths:
                if lines := self.code(path).find(remembered.anchor):
                    return Earlier(remembered, path, lines)
        return Earlier(remembered, file, None)

    @cached_property
    def _as_shown(self) -> list[tuple[str, Code]]:
        return [(one.path, Code(None, [one])) for one in self._subject.sent]
