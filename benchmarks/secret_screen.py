"""Both sides of the secret screen: what it masks or accuses for nothing, and what it lets by."""

import random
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


def screen_noise():
    """A mask counts as needless unless it hides a private key, whatever else it may hide."""
    for name, packages, most_masks, most_findings in (
        ("tuning", corpus.TUNING + corpus.HELD_OUT + corpus.TUNING_FOR_SCREEN, None, None),
        ("held-out", corpus.HELD_OUT_FOR_SCREEN, 50, 1),
    ):
        lines, hits = 0, []
        for package in packages:
            for path, text in package.texts():
                if is_private(path):
                    continue  # Such a file is never sent.
                lines += text.count("\n")
                hits += secrets.mask(text, path)[1]
        for what, count, budget in (
            ("needless masks", sum(hit.kind != "private key" for hit in hits), most_masks),
            ("false findings", sum(hit.certain for hit in hits), most_findings),
        ):
            yield Row(
                f"secret screen: {what} in {len(packages)} {name} packages",
                f"{count:,}",
                f"{lines:,} lines",
                count / lines * 1_000_000,
                budget,
                " in a million lines",
            )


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
