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
from collections import defaultdict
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
QUESTIONS = (
    "a changed function's signature",
    "all of a changed function of up to 50 lines",
    "a called function's definition",
    "a changed function's caller",
    "a field's other use",
)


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


def judge(truth, functions, places, in_diff, in_context):
    """Each thing that a reviewer would look up, and whether the related code holds it.

    What the diff shows anyway is left out, so that without related code every figure would be 0.
    """
    signatures, wholes, callees, callers, fields = QUESTIONS
    for function in (function for function in functions if len(function.lines) <= 50):
        code = {(function.path, n) for n in function.lines if truth.lines[function.path][n - 1]}
        if unseen := code - in_diff:
            yield wholes, unseen <= in_context
    any_place_will_do = {
        signatures: [{(function.path, function.lines[0])} for function in functions],
        callees: truth.callees(places),
        callers: truth.callers(functions),
        fields: truth.field_uses(places, functions),
    }
    for question, things in any_place_will_do.items():
        for thing in things:
            if thing and not thing & in_diff:
                yield question, bool(thing & in_context)


def related_code_recall(packages=corpus.HELD_OUT):
    outcomes, sizes = defaultdict(list), defaultdict(list)
    for package in (package for package in packages if package.language in SUFFIXES):
        truth, chance = Truth(package), random.Random(package.name)
        with repository_of(package) as root:
            for size, shape in [*SHAPES.items()] * CHANGES_IN_A_PACKAGE:
                functions, places = pick_change(truth, chance, shape)
                subjects, context = exhibits_for(root, commit_before(root, truth, places))
                sizes[size].append([sum(x.weight for x in part) for part in (subjects, context)])
                seen = places_in(subjects), places_in(context)
                for question, is_held in judge(truth, functions, places, *seen):
                    outcomes[size, question].append((package.language, is_held))
    for size in SHAPES:
        for question in QUESTIONS:
            yield _share(f"For {size}, related code holds {question}", outcomes[size, question])
        diff = statistics.median(subjects for subjects, _ in sizes[size])
        both = statistics.median(map(sum, sizes[size]))
        what = f"For {size}, the median bytes of the diff with related code, and without"
        yield Row(what, f"{both:,.0f}", f"{diff:,.0f}", both, None, " bytes")
    everything = [outcome for some in outcomes.values() for outcome in some]
    for language in sorted({language for language, _ in everything}):
        some = [outcome for outcome in everything if outcome[0] == language]
        yield _share(f"All of these, in {language}", some)


def _share(what, outcomes):
    held = len([is_held for _, is_held in outcomes if is_held])
    return Row(what, str(held), f"of {len(outcomes)}", 100 * held / len(outcomes), None, "%")


ALL = [related_code_recall]
