"""What a reviewer of some lines would look up, according to universal-ctags and plain patterns.

Nothing here comes from the product, so that the product's own parser is not its judge.
"""

import json
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass

SUFFIXES = {
    "C": (".c", ".h"),
    "Go": (".go",),
    "Java": (".java",),
    "JavaScript": (".js",),
    "PHP": (".php",),
    "Python": (".py",),
    "Ruby": (".rb",),
    "Rust": (".rs",),
}
_NOT_PRODUCT = re.compile(r"(?i)test|spec|example|bench|vendor|deps/|dist/|docs?/|\.pb\.|\.min\.")
_COMMENT = re.compile(r"\s*(//|/\*|\*|#)")
_CALL = re.compile(r"\b([A-Za-z_]\w+)\(")
_FIELD = re.compile(r"(?:[\w)\]]\.|->|@)([A-Za-z_]\w+)\b(?![(!?])")
_OWN_FIELD = re.compile(r"(?:self\.|this\.|this->|@)(\w+)\s*=[^=]")


@dataclass(frozen=True)
class Function:
    name: str
    path: str
    lines: range


class Truth:
    """A place is a path and a line number."""

    def __init__(self, package):
        self.lines = {
            path: text.split("\n")
            for path, text in package.texts()
            if path.endswith(SUFFIXES[package.language]) and not _NOT_PRODUCT.search(path)
        }
        self.functions, self._fields = [], set()
        self._named, self._calls, self._uses = (defaultdict(list) for _ in range(3))
        self._read_tags(package)
        for function in self.functions:
            self._named[function.name].append(function)
        for path, lines in self.lines.items():
            for number, text in enumerate(lines, 1):
                if not _COMMENT.match(text):
                    self._read_line((path, number), text)

    def callees(self, places):
        """For each function that these lines call, and that is defined once: where that is."""
        names = self._matches(_CALL, places)
        found = [self._named[name][0] for name in names if len(self._named[name]) == 1]
        return [{(function.path, function.lines[0])} for function in found]

    def callers(self, functions):
        """For each of these that has a name of its own: the lines that call it."""
        unique = [function for function in functions if len(self._named[function.name]) == 1]
        return [
            {place for place in self._calls[function.name] if not _holds(function, place)}
            for function in unique
        ]

    def field_uses(self, places, functions):
        """For each field on these lines: its uses outside the changed functions."""
        names = [name for name in self._matches(_FIELD, places) if name in self._fields]
        return [
            {place for place in self._uses[name] if not any(_holds(f, place) for f in functions)}
            for name in names
        ]

    def _matches(self, pattern, places):
        texts = [self.lines[path][number - 1] for path, number in places]
        return sorted(
            {n for text in texts if not _COMMENT.match(text) for n in pattern.findall(text)}
        )

    def _read_line(self, place, text):
        is_prototype = place[0].endswith(".h") or (text[:1].isalpha() and place[0].endswith(".c"))
        for name in [] if is_prototype else _CALL.findall(text):
            self._calls[name].append(place)
        for name in _FIELD.findall(text):
            self._uses[name].append(place)
        self._fields.update(_OWN_FIELD.findall(text))

    def _read_tags(self, package):
        output = subprocess.run(
            ["ctags", "--output-format=json", "--fields=+ne", "--sort=no", "-L", "-"],
            input="\n".join(self.lines).encode(),
            cwd=package.folder,
            capture_output=True,
            check=True,
        ).stdout
        tags = [json.loads(row) for row in output.splitlines()]
        kinds = {"function", "func", "method", "singletonMethod"}
        if package.language == "Python":
            kinds.add("member")
        fields = {"field", "member", "property"} - kinds
        self._fields = {tag["name"] for tag in tags if tag["kind"] in fields}
        for tag in (tag for tag in tags if tag["kind"] in kinds):
            last = tag.get("end") or self._closing_line(tag["path"], tag["line"])
            self.functions.append(Function(tag["name"], tag["path"], range(tag["line"], last + 1)))

    def _closing_line(self, path, first):
        """For some languages ctags does not say where a function ends, but its indentation does."""
        lines = self.lines[path]
        indent = re.match(r"\s*", lines[first - 1])[0]
        if not lines[first - 1].rstrip().endswith((";", "}")):
            for number in range(first + 1, len(lines) + 1):
                if lines[number - 1].startswith((indent + "}", indent + "end")):
                    return number
        return first


def _holds(function, place):
    return place[0] == function.path and place[1] in function.lines
