"""What a worker tells the process that started it, one line of JSON each."""

import msgspec


class Progressed(msgspec.Struct, tag=True):
    who: str
    what: str


class Begun(msgspec.Struct, tag=True):
    """The job is admitted. Unless it is `stored`, its id is of no use to anyone."""

    envelope_line: str
    stored: bool


class Finished(msgspec.Struct, tag=True):
    envelope_line: str


Message = Progressed | Begun | Finished


def to_line(message: Message) -> str:
    return msgspec.json.encode(message).decode() + "\n"


def from_line(line: bytes | bytearray) -> Message:
    message: Message = msgspec.json.decode(line, type=Message)
    return message
