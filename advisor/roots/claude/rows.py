"""What one line of a Claude Code transcript says. A call and its result are on separate lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from advisor.core.records import Json
from advisor.hosts import traces
from advisor.roots import reading
from advisor.roots.events import Event, Provider, Request, TurnStart

ANTHROPIC = "Anthropic"
ELSEWHERE = "another endpoint"

# What the host, or an editor, says in the user's name.
_NOT_THE_USER = re.compile(
    r"""\s*(?:
        <(?:task-notification|ide_\w+|local-command-\w+|bash-\w+)>
      | <(?:user-prompt-submit-hook|teammate-message)\b
      | <command-name>                # one of its own commands, such as /compact
      | \[Request\ interrupted\ by\ user
      | Stop\ hook\ feedback:
    )""",
    re.VERBOSE,
)
# Some versions add these to a prompt or a result. One may quote a file, or a project's rules.
_REMINDER = re.compile(r"^ *<system-reminder>.*?(?:</system-reminder>|\Z)", re.DOTALL | re.M)
_BEFORE_A_REFUSALS_WORDS = "the user said:\n"
_EXIT_CODE = re.compile(r"exit code (?P<status>[0-9]{1,3})\)?$")


@dataclass(frozen=True)
class Call:
    id: str
    tool: str
    arguments: Json
    folder: str


@dataclass(frozen=True)
class Result:
    """`saved_at` is the file that holds an output too long for the transcript."""

    call_id: str
    text: str
    is_error: bool
    # The exit status was not 0, but only meant something like "no match".
    excused: bool = False
    unfinished: bool = False
    saved_at: str | None = None
    agent_id: str | None = None


@dataclass(frozen=True)
class Ended:
    """Work that was left to run in the background has ended."""

    call_id: str
    status: int | None


@dataclass(frozen=True)
class Position:
    """The number of the turn that the next request begins. It falls when the user goes back."""

    turn: int


Row = Event | Call | Result | Ended | Position


def _rows(record: Json) -> Iterator[Row]:
    kind = record.get("type") or traces.table(record, "message").get("role")
    content = traces.table(record, "message").get("content")
    blocks = traces.tables(content)
    results = [block for block in blocks if block.get("type") == "tool_result"]
    if kind == "assistant":
        yield from (_call(block, record) for block in blocks if block.get("type") == "tool_use")
    elif kind == "user" and results:
        yield from (_result(block, traces.table(record, "toolUseResult")) for block in results)
        yield from _replies(record, results[0])
    elif kind == "user":
        yield from _prompt(record, content)
    elif kind == "attachment":
        yield from _interjection(traces.table(record, "attachment"))
    elif kind == "api-request-route":
        yield Provider(ANTHROPIC if record.get("provider") == "anthropic" else ELSEWHERE)


def _call(block: Json, record: Json) -> Call:
    return Call(
        id=traces.string(block.get("id")) or "",
        tool=traces.string(block.get("name")) or "",
        arguments=traces.table(block, "input"),
        folder=traces.string(record.get("cwd")) or "",
    )


def _result(block: Json, details: Json) -> Result:
    return Result(
        call_id=traces.string(block.get("tool_use_id")) or "",
        text="\n".join(_texts(block.get("content"))),
        is_error=bool(block.get("is_error")),
        excused=bool(details.get("returnCodeInterpretation")),
        unfinished=bool(details.get("backgroundTaskId") or details.get("interrupted")),
        saved_at=traces.string(details.get("persistedOutputPath")),
        agent_id=traces.string(details.get("agentId")),
    )


def _prompt(record: Json, content: object) -> Iterator[Row]:
    yield from _ended(content)
    if any(record.get(flag) for flag in ("isMeta", "isCompactSummary", "isSidechain")):
        return
    if words := _users_words(record, content):
        yield TurnStart()
        yield Position(traces.number(traces.table(record, "turnPosition").get("turnIndex")))
        yield Request(words)


def _interjection(attachment: Json) -> Iterator[Row]:
    """What arrives while the root is at work."""
    if attachment.get("type") != "queued_command":
        return
    yield from _ended(attachment.get("prompt"))
    if attachment.get("commandMode", "prompt") != "prompt" or attachment.get("isMeta"):
        return
    if words := _users_words(attachment, attachment.get("prompt")):
        yield Request(words)


def _replies(record: Json, result: Json) -> Iterator[Request]:
    """The user also speaks by answering the root's question, or by refusing a call or a plan."""
    details = traces.table(record, "toolUseResult")
    if "questions" in details:
        for question, answer in traces.table(details, "answers").items():
            yield Request.answering(question, str(answer))
    if record.get("holdsPersonsWords") and result.get("is_error"):
        said = "\n".join(_texts(result.get("content")))
        yield Request("(Refusing a step)\n" + said.rpartition(_BEFORE_A_REFUSALS_WORDS)[2])


def _users_words(record: Json, content: object) -> str:
    if traces.table(record, "origin").get("kind", "human") != "human":
        return ""
    written = "\n".join(text for text in _texts(content) if not _NOT_THE_USER.match(text))
    if written.startswith("<command-message>"):
        written = f"{_tagged('command-name', written)} {_tagged('command-args', written)}"
    return written.strip()


def _ended(content: object) -> Iterator[Ended]:
    for text in _texts(content):
        if text.startswith("<task-notification>"):
            code = _EXIT_CODE.search(_tagged("summary", text))
            yield Ended(_tagged("tool-use-id", text), int(code["status"]) if code else None)


def _tagged(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def _texts(content: object) -> list[str]:
    texts = [block.get("text") for block in traces.tables(content)] or [content]
    return [_REMINDER.sub("", text) for text in texts if isinstance(text, str)]


def _may_be_request(line: bytes) -> bool:
    if _is_copy(line):
        return False
    if b'"tool_result"' in line:
        return b'"holdsPersonsWords"' in line or b'"answers"' in line
    return b'"user"' in line or b'"queued_command"' in line


def _may_matter(line: bytes) -> bool:
    marks = (b'"user"', b'"tool_use"', b'"queued_command"', b'"api-request-route"')
    return not _is_copy(line) and any(mark in line for mark in marks)


def _is_copy(line: bytes) -> bool:
    """The host also keeps its requests to the model, which repeat the other rows."""
    return line.startswith((b'{"type":"api-request"', b'{"type":"api-request-blob"'))


FORMAT = reading.Format[Row](may_matter=_may_matter, may_be_request=_may_be_request, parse=_rows)
