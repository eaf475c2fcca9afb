"""Both sides of the secret screen: what it masks or accuses for nothing, and what it lets by."""

import random
import re
from collections import Counter
from functools import partial

from advisor.exhibits import secrets
from advisor.exhibits.private_names import is_private
from benchmarks import corpus
from benchmarks.measure import Row, compare, function
from tests import credentials

# Texts made to have the screen read the same characters again and again.
HOSTILE = {
    "names": "password=token=key=",
    "open quotes": 'password="secret=\'token=`key=\\"',
    "random references": "key=${Xk9mQ2vZq3vT8mK1xW7b",
    "pairs": "name: password> value: ",
    "nested YAML": "".join(" " * depth + "secrets: |\n" for depth in range(400)),
    "tables": "password,token|key\n",
    "inserts": "insert into a(password) values ('",
    "commands": "curl mysql sshpass echo Bearer ://a:b/",
    "token prefixes": "eyJ-sk-ghp_MII-----BEGIN PRIVATE KEY-----",
}


# Model-labelled: lines of the held-out packages that do hold a credential. Only the largest groups
# are listed, so that the count of needless masks errs on the high side.
CREDENTIALS = {
    "jetty9": r'"(?:set-)?cookie": "|OBF:',  # captured browser sessions, and key stores' passwords
    "netplan.io": r"password: |psk=|\bkey: ",  # Wi-Fi passwords and WireGuard's private keys
}


def screen_noise():
    tuning = corpus.TUNING + corpus.HELD_OUT + corpus.TUNING_FOR_SCREEN
    for name, packages, budgets in (
        ("tuning", tuning, {}),
        ("held-out", corpus.HELD_OUT_FOR_SCREEN, {"needless masks": 50, "false findings": 1}),
    ):
        counts = sum(map(_screened, packages), Counter())
        for what in ("all masks", "needless masks", "false findings"):
            yield Row(
                f"secret screen: {what} in {len(packages)} {name} packages",
                f"{counts[what]:,}",
                f"{counts['lines']:,} lines",
                counts[what] / counts["lines"] * 1_000_000,
                budgets.get(what),
                " in a million lines",
            )


def _screened(package):
    """Every finding counts as false. So does every mask, but for private keys and CREDENTIALS."""
    counts = Counter()
    labelled = CREDENTIALS.get(package.name)
    for path, text in package.texts():
        if is_private(path):
            continue  # Such a file is never sent.
        lines = text.split("\n")
        counts["lines"] += len(lines) - 1
        for hit in secrets.mask(text, path)[1]:
            counts["all masks"] += 1
            is_labelled = labelled and re.search(labelled, lines[hit.line - 1])
            if hit.kind != "private key" and not is_labelled:
                counts["needless masks"] += 1
            if hit.certain:
                counts["false findings"] += 1
    return counts


def screen_recall():
    for name, file in (("tuning", "credentials.txt"), ("held-out", "credentials-held-out.txt")):
        planted = missed = 0
        for case in credentials.cases(file):
            for seed in range(20):
                text, values = case.filled(random.Random(seed))
                masked = secrets.mask(text, case.path)[0]
                planted += len(values)
                missed += sum(value[-8:] in masked for value in values)
        what = f"secret screen: model-labelled credentials masked, {name}"
        share = 100 * (planted - missed) / planted
        yield Row(what, f"{planted - missed:,}", f"of {planted:,}", share, None, "%")


def screen_linear():
    for name, unit in HOSTILE.items():
        large, small = (unit * (size // len(unit)) for size in (1_000_000, 100_000))
        pair = [function(partial(secrets.mask_fragment, text, "")) for text in (large, small)]
        yield compare(f"secret screen, ten times the text: {name}", *pair, 12, rounds=3)


ALL = [screen_noise, screen_recall, screen_linear]
