"""The benchmarks. Each yields rows, and is named on the command line by its function's name."""

import importlib
import json
import os
import sqlite3
import sys
import sysconfig
import uuid
from contextlib import closing
from functools import partial
from pathlib import Path
from unittest import mock

from advisor import hosts
from advisor.backends.contract import Call
from advisor.core.records import HOSTS
from advisor.engine import strict
from advisor.exhibits import secrets, subject
from advisor.exhibits.manifest import Manifest
from advisor.exhibits.workspace import Workspace
from advisor.jobs.running import quietly
from advisor.kinds.decision import advice
from advisor.standin.replies import Reply
from advisor.system import config, manifest
from benchmarks.measure import Row, command, compare, function
from tests import rpc
from tests.world import PACKET, ROOT, make

WRAPPER = ROOT / "scripts/run-advisor.sh"


def real_code(size):
    """Text that nothing here was tuned to: the standard library's own source."""
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py"))
    text = "".join(path.read_text() for path in files).encode("ascii", "ignore").decode()
    return (text * (size // len(text) + 1))[:size]


def packet_of(size):
    return PACKET + (f"\n`````\n{secrets.mask(real_code(size))[0]}\n`````\n" if size else "")


def bare(world, prompt=PACKET):
    """The very child that the wrapper starts, with its files made beforehand."""
    form, folder = advice.form(), world.home / f"bare-{uuid.uuid4()}"
    (folder / "empty").mkdir(parents=True)
    with mock.patch.dict(os.environ, world.env, clear=True):
        settings = config.load()
        call = Call(
            seat=settings.select(),
            settings=settings,
            instructions=form.instructions,
            schema=strict.adapt(form.schema).schema,
            prompt=prompt,
            folder=folder,
            empty_folder=folder / "empty",
            watch=quietly,
            say=quietly,
            log=quietly,
        )
        launch = importlib.import_module(f"advisor.backends.{world.host}.launch").prepare(call)
    return command(world, *launch.argv, stdin=launch.stdin, env=launch.env, cwd=folder / "empty")


def unlimited(world, more=""):
    world.settings(f"[limits]\ndaily_consultations = 1000000\n[gate]\ndaily_reviews = 9999\n{more}")


def wire():
    for host, budget in zip(HOSTS, (3800, 3800), strict=True):
        with make(host) as world:
            world.wrapper()
            plain = ["exec", "--skip-git-repo-check", "-s", "read-only", "-m", "gpt-6.1-terra", "-"]
            world.run(hosts.get(host).program(), *{"codex": plain}.get(host, ["-p"]), stdin=PACKET)
            ours, theirs = world.heard[0], max(world.heard[1:], key=lambda heard: len(heard.raw))
            extra = [len(heard.raw) - len(PACKET) for heard in (ours, theirs)]
            yield Row(
                f"{host}: bytes beyond the packet", *map("{:,}".format, extra), extra[0], budget, ""
            )
            tools = [len(set(heard.tools) - {"StructuredOutput"}) for heard in (ours, theirs)]
            yield Row(f"{host}: tools offered", *map(str, tools), tools[0], 0, "")


def wrapper():
    for host, budget in zip(HOSTS, (2.5, 2.5), strict=True):
        with make(host) as world:
            unlimited(world)
            for name, packet in (("1 KB", PACKET), ("900 KB", packet_of(900_000))):
                ours = command(world, WRAPPER, stdin=packet)
                yield compare(
                    f"{host}: `run-advisor`, {name}", ours, bare(world, packet), budget, 21
                )


def crowded():
    with make() as empty, make() as full:
        env = {"CODEX_THREAD_ID": (parent := str(uuid.uuid4()))}
        for world in (empty, full):
            unlimited(world)
            world.wrapper()
            transcript = _transcript(world, 0, parent)
        turn = {"type": "turn_context", "payload": {"sandbox_policy": {"type": "read-only"}}}
        block = (json.dumps({"type": "response_item", "payload": "x" * 4000}) + "\n") * 250
        with transcript.open("a") as stream:
            stream.writelines([block] * 1000 + [json.dumps(turn) + "\n"])
        for number in range(20_000):
            _transcript(full, number % 700, str(uuid.uuid4()))
        os.sync()
        pair = [command(world, WRAPPER, stdin=PACKET, env=env) for world in (full, empty)]
        row = compare("`run-advisor`, 20,000 threads and a 1 GB parent", *pair, 1.25, 21)
        yield row
        yield Row("its own peak memory there", "", "", row.megabytes, 100, " MB")


def _transcript(world, day, thread):
    folder = (
        world.home
        / f".codex/sessions/{2024 + day // 336}/{day // 28 % 12 + 1:02}/{day % 28 + 1:02}"
    )
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"rollout-2025-01-01T00-00-00-{thread}.jsonl"
    path.write_text(json.dumps({"type": "session_meta", "payload": {"id": thread}}) + "\n")
    return path


def store():
    with make() as empty, make() as full:
        for world in (empty, full):
            unlimited(world)
        full.wrapper()
        with closing(sqlite3.connect(full.state / "store.sqlite3")) as db, db:
            _copy_first_row(db, 100_000)
        for argv, stdin in ((("advisor", "history"), ""), ((WRAPPER,), PACKET)):
            pair = [command(world, *argv, stdin=stdin) for world in (full, empty)]
            yield compare(f"`{Path(argv[-1]).stem}`, 100,000 rows", *pair, 1.25, 21)


def review():
    code = secrets.mask(real_code(500_000))[0]
    for others in (0, 20_000):
        with make() as world:
            unlimited(world)
            names = [f"src/{n // 20}/{n}.py" for n in range(200)]
            rest = {f"lib/{n // 100}/{n}.py": f"x = {n}\n" for n in range(others)}
            world.commit(dict.fromkeys(names, "old\n") | rest)
            for number, name in enumerate(names):
                world.write(name, code[number * 2500 : (number + 1) * 2500])
            plain = command(world, WRAPPER, stdin=PACKET)
            what = f"200 files, 500 KB, {others:,} other files"
            # It may add three plain consultations. Related code has a budget of its own.
            alone = command(world, "advisor", "review", "--no-context", "--json")
            yield compare(f"`review --no-context`, {what}", alone, plain, 4)
            row = compare(f"`review`, {what}", command(world, "advisor", "review", "--json"), plain)
            yield row
            yield Row("its own peak memory there", "", "", row.megabytes, 200, " MB")


def linear():
    shapes = {
        "source code": real_code,
        "one long line": lambda size: real_code(size).replace("\n", " "),
        "near-miss secrets": lambda size: ("eyJ-sk-://a:-----BEGIN PRIVATE KEY" * size)[:size],
    }
    with make() as world:
        world.commit()
        workspace = Workspace.around(world.project, config.parse(b"", Path("settings")))

        def work(name):
            sent = Manifest()
            sent.add(subject.of_files(workspace, [name]).sent)
            for line in range(20):
                sent.locate(name, line, f"a quotation that is not there {line}")

        for shape, text in shapes.items():
            for name, size in (("large", 3_000_000), ("small", 300_000)):
                world.write(name, text(size))
            pair = [function(partial(work, name)) for name in ("large", "small")]
            yield compare(f"gather, screen and check 3 MB against 300 KB: {shape}", *pair, 12)


def panel():
    for host in HOSTS:
        with make(host) as world:
            world.model.respond = lambda heard: Reply(delay=2)
            lenses = ["--lens=security", "--lens=simplicity", "--lens=operations"]
            three = command(world, "advisor", "panel", *lenses, "--json", stdin=PACKET)
            one = command(world, "advisor", "consult", "--json", stdin=PACKET)
            yield compare(f"{host}: a panel of three, the model taking 2 s", three, one, 1.3, 3)


def server():
    with make() as world:

        def start():
            with rpc.serve(world) as client:
                listed = client.reply(client.send("tools/list", {}))
                client.process.kill()
            return listed

        # Both are cut short once ready, so that neither pays for unloading the SDK.
        importing = "import os, mcp.server.lowlevel, mcp.server.stdio; os._exit(0)"
        sdk = command(world, sys.executable, "-c", importing)
        yield compare("MCP server, start to tool list", function(start), sdk, 1.3)
        world.run("advisor", "install", "--agent", "codex")
        for _ in range(10):
            world.run(hosts.get("codex").program(), "exec", "--skip-git-repo-check", "Hello")
        late = sum(manifest.load().trigger not in heard.text for heard in world.heard)
        yield Row("Codex starts whose first request lacks the trigger", "of 10", "", late, 0, "")
        yield Row("MCP `tools/list`, bytes", "", "", len(json.dumps(start())), 8000, "")
    yield Row("`SKILL.md`, bytes", "", "", (ROOT / "SKILL.md").stat().st_size, 4800, "")


def results():
    """What a tool's result costs the root, and the ways of looking at the past."""
    with make() as world, rpc.serve(world) as client:
        unlimited(world)
        world.commit({"app.py": "old\n"})
        world.write("app.py", real_code(3000))
        thread = {"threadId": str(uuid.uuid4())}
        for tool, given in (("consult", {"packet": PACKET}), ("review", {})):
            result = client.call(tool, thread, **given)
            beyond = len(json.dumps(result)) - len(json.dumps(result["advice"]))
            yield Row(f"`{tool}` tool: bytes beyond the advice", "", "", beyond, 800, "")
        plain = command(world, "advisor", "history")
        page = command(world, "advisor", "result", "--format", "markdown")
        yield compare("`result --format markdown`, against `history`", page, plain)
        with closing(sqlite3.connect(world.state / "store.sqlite3")) as db, db:
            _copy_first_row(db, 10_000, with_text=True)
        search = command(world, "advisor", "history", "--search", "nowhere")
        yield compare("`history --search`, 10,000 answers, against `history`", search, plain)


def _copy_first_row(db, times, with_text=False):
    (_, _, _, *rest) = db.execute("SELECT * FROM consultations").fetchone()
    names = [str(uuid.uuid4()) for _ in range(times)]
    marks = ",".join("?" * (len(rest) + 3))
    db.executemany(
        f"INSERT INTO consultations VALUES ({marks})", ([None, n, n, *rest] for n in names)
    )
    if with_text:
        (_, *text) = db.execute("SELECT * FROM texts").fetchone()
        db.executemany("INSERT INTO texts VALUES (?, ?, ?, ?)", ([name, *text] for name in names))


ALL = [wire, wrapper, crowded, store, review, linear, panel, server, results]
