"""How long related code takes to find, beside one `git grep` of the same tree.

The tree is one Python project, padded with copies of others: every file is in the language of the
change, so none can be passed over for its name.
"""

import itertools
import multiprocessing
import os
import random
import resource
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor

from advisor.exhibits import related
from benchmarks import corpus
from benchmarks.measure import Row
from benchmarks.related import SHAPES, change_in, commit_before, git, pick_change, repository_of
from benchmarks.related_truth import Truth

PROJECT = corpus.Package("Python", "python-aiohttp")
CHANGES = 7
ALLOWANCE_SECONDS = 0.3


def pad(root, files):
    others = [one for one in (*corpus.TUNING, *corpus.HELD_OUT) if one != PROJECT]
    names = sorted(path for one in others for path in one.folder.rglob("*.py"))
    random.Random(0).shuffle(names)
    originals = {}
    present = len(git(root, "ls-files").splitlines())
    for number, name in enumerate(itertools.islice(itertools.cycle(names), files - present)):
        copy = root / f"other/{number // 1000}/{number // 25}/{number}_{name.name}"
        copy.parent.mkdir(parents=True, exist_ok=True)
        if name in originals:
            os.link(originals[name], copy)
        else:
            originals[name] = copy
            copy.write_bytes(name.read_bytes())
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Other projects")


def time_to_find(root, base):
    """Seconds and megabytes, in a process of its own, which has no grammar loaded yet."""
    change = change_in(root, base)
    started = time.perf_counter()
    found = related.find(change.revision, change.sent, related.budget_for(change.sent))
    seconds = time.perf_counter() - started
    assert found
    unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit


def time_to_grep(root):
    started = time.perf_counter()
    git(root, "grep", "-n", "ClientTimeout")
    return time.perf_counter() - started


def related_code_time():
    truth = Truth(PROJECT)
    fresh = multiprocessing.get_context("forkserver")
    for files in (500, 50_000):
        chance = random.Random(files)
        with repository_of(PROJECT) as root:
            pad(root, files)
            ours, greps = [], []
            for _ in range(CHANGES):
                _, places = pick_change(truth, chance, SHAPES["a change of 100 lines"])
                base = commit_before(root, truth, places)
                greps.append(time_to_grep(root))
                with ProcessPoolExecutor(1, fresh) as pool:
                    ours.append(pool.submit(time_to_find, root, base).result())
        seconds = statistics.median(seconds for seconds, _ in ours)
        grep = statistics.median(greps)
        yield Row(
            f"Related code for 100 changed lines in {files:,} files, less {ALLOWANCE_SECONDS} s",
            f"{seconds * 1000:,.0f} ms",
            f"{grep * 1000:,.0f} ms",
            max(seconds - ALLOWANCE_SECONDS, 0) / grep,
            3,
            megabytes=max(megabytes for _, megabytes in ours),
        )


ALL = [related_code_time]
