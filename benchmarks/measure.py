"""Time commands beside their baselines, taking turns so that drift falls on both."""

import os
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from tests.world import command_line


class Sample(NamedTuple):
    seconds: float
    megabytes: float = 0


class Row(NamedTuple):
    """`budget` is the most that `value` may be; None for a figure that is only reported."""

    what: str
    measured: str
    baseline: str
    value: float
    budget: float | None
    unit: str = "×"  # noqa: RUF001
    megabytes: float = 0

    @property
    def holds(self):
        return self.budget is None or self.value <= self.budget

    def __str__(self):
        digits = 2 if self.unit == "×" else 0  # noqa: RUF001
        budget = "" if self.budget is None else f"{self.budget:,g}{self.unit}"
        memory = f"{self.megabytes:.0f} MB" if self.megabytes else ""
        value = f"{self.value:,.{digits}f}{self.unit}" + ("" if self.holds else " **over**")
        return (
            f"| {self.what} | {self.measured} | {self.baseline} | {value} | {budget} | {memory} |"
        )


def command(world, *argv, stdin=b"", env=None, cwd=None):
    """A function that runs the command once. Any failure stops the benchmark."""

    def once(memory=False):
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
            given.write(stdin if isinstance(stdin, bytes) else stdin.encode())
            given.seek(0)
            streams = {"stdin": given, "stdout": output, "stderr": subprocess.STDOUT}
            started = time.perf_counter()
            process = world.start(*argv, env=env, cwd=cwd, **streams)
            peak = _peak(process) if memory else 0
            status = process.wait()
            seconds = time.perf_counter() - started
            output.seek(0)
            assert status == 0, (argv, output.read()[-2000:])
        world.heard.clear()
        return Sample(seconds, peak)

    return once


def function(work, world=None):
    """With a world, memory is that of our processes in it together: a server and its worker."""

    def once(memory=False):
        started, peak = time.perf_counter(), 0
        if not (memory and world):
            work()
            return Sample(time.perf_counter() - started)
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(work)
            while not running.done():
                ours = [pid for pid in world.processes() if _is_python(pid)]
                peak = max(peak, sum(map(_high_water, ours)))
            running.result()
        return Sample(0, peak)

    return once


def compare(what, subject, baseline, budget=None, rounds=11):
    """Medians. The first round warms caches and measures memory, and is not timed."""
    megabytes = subject(memory=True).megabytes
    baseline()
    pairs = [(subject().seconds, baseline().seconds) for _ in range(rounds)]
    ours, theirs = (statistics.median(times) for times in zip(*pairs, strict=True))
    shown = [f"{seconds * 1000:,.0f} ms" for seconds in (ours, theirs)]
    return Row(what, *shown, ours / theirs, budget, megabytes=megabytes)


def _is_python(pid):
    return os.path.basename(command_line(pid).partition(b"\0")[0]).startswith(b"python")


def _peak(process):
    peak = 0
    while process.poll() is None:
        peak = max(peak, _high_water(process.pid))
        time.sleep(0.001)
    return peak


def _high_water(pid):
    """A process's own peak, in megabytes. `getrusage` would count its children's too."""
    with suppress(OSError), open(f"/proc/{pid}/status") as lines:
        return sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024
    return 0
