"""`done` on a thread whose transcript is a gigabyte, beside the same thread when it was short."""

import json
import shutil

from advisor.core.records import HOSTS
from benchmarks.cases import real_code, unlimited
from benchmarks.measure import Row, command, compare
from tests.record import scenes
from tests.world import make

GIGABYTE = 1 << 30


def done():
    """The host writes one real turn, which is then repeated to fill the long transcript."""
    for host in HOSTS:
        with make(host) as world:
            unlimited(world)
            world.commit({"code.py": real_code(200_000)})
            scenes.converse(world, host, "The first request.", *_work(world, host))
            transcript = scenes.transcript(world, host)
            opening = transcript.stat().st_size
            scenes.converse(world, host, "The next request.", *_work(world, host), resume=True)
            short, long = (_copy(transcript, world.home / name) for name in ("short", "long"))
            turn = transcript.read_bytes()[opening:]
            with long.open("ab") as stream:
                while stream.tell() < GIGABYTE:
                    stream.write(turn)
            ours, baseline = (_done(world, copy) for copy in (long, short))
            planned = world.run(*_words(long), "--dry-run", stdin="Done.").stdout
            assert "The first request." in json.loads(planned)["requests"][0]["prompts"][0]
            row = compare(f"{host}: `done` with a 1 GB transcript", ours, baseline, 2)
            yield row
            yield Row(f"{host}: its peak memory, MB", "", "", row.megabytes, 100, "")


def _work(world, host):
    reading = [f"sed -n '{line},+150p' code.py" for line in range(1, 2000, 200)]
    others = ["grep -rn 'def __init__' .", "git status --short", "python3 -m unittest code", "ls"]
    written = scenes.writing(host, world, f"new{len(world.heard)}.py", "VALUE = 1\n")
    return [written, *(scenes.command(host, text) for text in reading + others)]


def _copy(transcript, sessions):
    (sessions / "day").mkdir(parents=True)
    shutil.copy(transcript, sessions / "day")
    return sessions / "day" / transcript.name


def _words(transcript):
    thread = ["--parent-thread", transcript.stem[-36:], "--sessions-dir", transcript.parent.parent]
    return ["run-advisor", "--done", *thread]


def _done(world, transcript):
    return command(world, *_words(transcript), stdin="Done.")


ALL = [done]
