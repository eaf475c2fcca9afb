import pytest
from hypothesis import given
from hypothesis import strategies as st

from advisor.exhibits import secrets
from tests.world import AWS_KEY

RANDOM = "Zq3vT8mK1xW7bN5cR2dF9gH4jL6pS0aYuE3oI7wQ5eM1tB8nV2zX6yC4kD9fG0hJ"
BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))
SAMPLES = [
    AWS_KEY,
    f"aws_secret_access_key = {RANDOM[:40]}",
    f"AccountKey={RANDOM}==",
    "AIza" + RANDOM[:35],
    "ya29." + RANDOM,
    "ghp_" + RANDOM[:36],
    "github_pat_" + RANDOM,
    "glpat-" + RANDOM[:20],
    "sk-ant-api03-" + RANDOM,
    "sk-proj-" + RANDOM,
    "sk-" + RANDOM[:48],
    "sk_live_" + RANDOM[:24],
    "xoxb-" + RANDOM[:30],
    "hooks.slack.com/services/T01/B02/" + RANDOM[:24],
    "npm_" + RANDOM[:36],
    "pypi-Ag" + RANDOM,
    "hf_" + RANDOM[:34],
    f"SG.{RANDOM[:22]}.{RANDOM[:43]}",
    f"eyJ{RANDOM[:20]}.eyJ{RANDOM[:20]}.{RANDOM[:20]}",
    f"postgres://app:{RANDOM[:12]}@db.internal/x",
    f"redis://:p@{RANDOM[:12]}@cache",
    f"{BEGIN}\n{RANDOM}\n{RANDOM}\nab==\n{END}",
    f"{BEGIN}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n{RANDOM}\n{END}",
    f"{BEGIN}\\n{RANDOM}\\n{END}",
    f'"{BEGIN}" +\n  "{RANDOM}"',
]


def test_every_shape_has_a_sample():
    found = {hit.kind for sample in SAMPLES for hit in secrets.mask(sample)[1]}
    assert found == {shape.kind for shape in secrets.SHAPES}


@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
@pytest.mark.parametrize("frame", ["the key is {}, I think", 'X="{}"', "a\\n{}"])
def test_a_secret_is_masked_in_place(sample, frame):
    text = f"one\n{frame.format(sample)}\n(last)"
    masked, hits = secrets.mask(text)
    assert [hit.line for hit in hits] == [2]
    assert RANDOM[:12] not in masked
    assert AWS_KEY not in masked
    assert (masked.count("\n"), masked[-6:]) == (text.count("\n"), "(last)")


@pytest.mark.parametrize(
    "text",
    [
        "sha256:" + "0f3a" * 16,
        "01a2d668-a0cf-7d23-8ae8-fcc799eabb72",
        "task-runner-with-a-long-descriptive-name sk-learn-is-a-library-for-things",
        "https://example.com:8080/a@b ssh://git@example.com:22/x",
        "postgres://user:${PASSWORD}@db postgres://user:password@db x://{u}:{p}@h",
        f'if line == "{BEGIN}":',
    ],
)
def test_ordinary_text_passes(text):
    assert secrets.mask(text) == (text, [])


@given(
    st.lists(st.sampled_from([*SAMPLES, BEGIN, END, "\n", " "]) | st.text(max_size=6), max_size=8)
)
def test_masking_keeps_every_line_number(pieces):
    text = "".join(pieces)
    masked, hits = secrets.mask(text)
    assert masked.count("\n") == text.count("\n")
    assert all("[masked " in masked.split("\n")[hit.line - 1] for hit in hits)
