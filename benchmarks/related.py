"""Related code: what it holds, how large it makes a request, and how long it takes to find.

The changes are made up, in real projects: lines chosen at random in some functions are the new
side of a diff, and the same lines with a mark at their end are the old side.
"""

import os
import random
import shutil
import statistics
import subprocess
import tempfile
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path

from advisor.exhibits import related, scopes, subject
from advisor.exhibits.workspace import Workspace
from advisor.system import config
from benchmarks import corpus
from benchmarks.measure import Row
from benchmarks.related_truth import SUFFIXES, Truth

CHANGES_IN_A_PACKAGE = 10
# How many functions a change touches, and how many lines it replaces in each.
SHAPES = {"a change of 6 lines": (1, 3), "a change of 100 lines": (5, 10)}
QUESTIONS = ("a called function's definition", "a changed function's caller", "a field's other use")


def git(folder, *arguments):
    who = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", *who, "-c", "gc.auto=0", *arguments]
    done = subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)
    return done.stdout.decode(errors="replace").strip()


@contextmanager
def repository_of(package):
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "project"
        shutil.copytree(package.folder, root)
        git(root, "init", "-q")
        git(root, "add", "-A")
        git(root, "commit", "-qm", "The package")
        yield root


def pick_change(truth, chance, shape):
    """Functions from up to three files of a folder, and the places that change in them."""
    count, length = shape
    long_enough = [function for function in truth.functions if len(function.lines) > length + 3]
    folder = os.path.dirname(chance.choice(long_enough).path)
    paths = sorted({f.path for f in long_enough if os.path.dirname(f.path) == folder})
    paths = chance.sample(paths, min(3, len(paths)))
    candidates = [function for function in long_enough if function.path in paths]
    functions = chance.sample(candidates, min(count, len(candidates)))
    places = set()
    for function in functions:
        first = chance.choice(function.lines[2:-length])
        places.update((function.path, number) for number in range(first, first + length))
    return functions, sorted(places)


def commit_before(root, truth, places):
    """A commit from which the working tree differs in just these places."""
    for path in {path for path, _ in places}:
        numbered = enumerate(truth.lines[path], 1)
        old = [f"{text} ;" if (path, number) in places else text for number, text in numbered]
        (root / path).write_text("\n".join(old))
    base = git(root, "stash", "create")
    git(root, "checkout", "-q", "--", ".")
    return base


def change_in(root, base):
    settings = config.parse((Path(__file__).parent.parent / "advisor.toml").read_bytes(), root)
    return subject.of_change(Workspace.around(root, settings), scopes.Scope("benchmark", base))


def exhibits_for(root, base):
    change = change_in(root, base)
    return change.sent, related.find(change.revision, change.sent, related.budget_for(change.sent))


def places_in(exhibits):
    return {(one.path, line.number) for one in exhibits for line in one.lines() if line.mark != "-"}


def related_code_recall(packages=corpus.HELD_OUT):
    """What the diff shows anyway is not asked for, so without related code each figure is 0."""
    asked, answered, sizes = Counter(), Counter(), defaultdict(list)
    for package in (package for package in packages if package.language in SUFFIXES):
        truth, chance = Truth(package), random.Random(package.name)
        with repository_of(package) as root:
            for size, shape in [*SHAPES.items()] * CHANGES_IN_A_PACKAGE:
                functions, places = pick_change(truth, chance, shape)
                subjects, context = exhibits_for(root, commit_before(root, truth, places))
                sizes[size].append([sum(x.weight for x in part) for part in (subjects, context)])
                in_diff, in_context = places_in(subjects), places_in(context)
                wanted = (
                    truth.callees(places),
                    truth.callers(functions),
                    truth.field_uses(places, functions),
                )
                for question, things in zip(QUESTIONS, wanted, strict=True):
                    for thing in (thing for thing in things if thing and not thing & in_diff):
                        keys = [(size, question, "all"), (size, question, package.language)]
                        asked.update(keys)
                        answered.update(keys if thing & in_context else [])
    for key in sorted(asked):
        size, question, language = key
        what = f"Related code for {size} holds {question} ({language})"
        share = 100 * answered[key] / asked[key]
        yield Row(what, str(answered[key]), f"of {asked[key]}", share, None, "%")
    for size, pairs in sizes.items():
        diff = statistics.median(subjects for subjects, _ in pairs)
        both = statistics.median(map(sum, pairs))
        what = f"Median bytes of the diff and related code for {size}"
        yield Row(what, f"{both:,.0f}", f"{diff:,.0f}", both, None, " bytes")


ALL = [related_code_recall]
