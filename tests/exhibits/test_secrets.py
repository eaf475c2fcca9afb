import base64
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advisor.core.errors import AdvisorError
from advisor.exhibits import secrets
from advisor.exhibits.secrets import vendors
from tests import credentials
from tests.world import AWS_KEY

RANDOM = "Zq3vT8mK1xW7bN5cR2dF9gH4jL6pS0aYuE3oI7wQ5eM1tB8nV2zX6yC4kD9fG0hJ"
HEX = "9f86d081c84c7d659a2fe1a0c55ad015a3bf4f1b2b0b822cd15d6c15b0f70a08"
BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))
PEM = f"{BEGIN}\n{RANDOM}\n{RANDOM[::-1]}\nZq3v==\n{END}"
GITHUB_TOKEN = "ghp_" + RANDOM[:36]
TOKENS = [
    AWS_KEY,
    GITHUB_TOKEN,
    f"AccountKey={RANDOM}==",
    "AIza" + RANDOM[:35],
    "github_pat_" + RANDOM,
    "sk-ant-api03-" + RANDOM,
    "sk-proj-" + RANDOM,
    "gsk_" + RANDOM[:52],
    "xoxb-1234567890-1234567890123-" + RANDOM[:24],
    "https://hooks.slack.com/services/T01/B02/" + RANDOM[:24],
    f"SG.{RANDOM[:22]}.{RANDOM[:43]}",
    f"7351940286:AA{RANDOM[:33]}",
    f"{RANDOM[:14]}.atlasv1.{RANDOM}",
]
KEYS = {
    "plain": PEM,
    "with CRLF": PEM.replace("\n", "\r\n"),
    "in JSON": PEM.replace("\n", "\\n"),
    "in JSON in JSON": PEM.replace("\n", "\\\\n"),
    "on one line": PEM.replace("\n", " "),
    "commented": PEM.replace("\n", "\n# "),
    "numbered": PEM.replace("\n", "\n    12\t"),
    "appended": PEM.replace("\n", '\\n");\n        text.append("'),
    "cut short": PEM.removesuffix(END).strip(),
    "encrypted": PEM.replace("\n", f"\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES,{HEX[:32]}\n\n", 1),
    "encoded again": base64.b64encode(PEM.encode()).decode(),
    "with no markers": "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" + RANDOM,
}
EVERYDAY = list(credentials.cases("credentials.txt"))
ORDINARY = list(credentials.cases("not-credentials.txt"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("case", EVERYDAY, ids=lambda case: case.path)
def test_everyday_credentials_are_masked(case, line_end):
    for seed in range(5):
        text, planted = case.filled(random.Random(seed))
        masked, hits = secrets.mask(text.replace("\n", line_end), case.path)
        assert [secret for secret in planted if secret[-8:] in masked] == []
        assert {hit.kind for hit in hits if hit.certain} <= {"AWS access key", "Azure storage key"}
        assert secrets.mask(masked, case.path) == (masked, [])


@pytest.mark.parametrize("case", ORDINARY, ids=lambda case: case.path)
def test_names_references_and_placeholders_stay(case):
    assert secrets.mask(case.template, case.path) == (case.template, [])


@pytest.mark.parametrize(
    ("path", "text", "masked"),
    [
        ("a.yml", "password: sw0rdfish # old", "password: [masked password] # old"),
        ("a.py", 'f(token="sw0rdfish", x=1)', 'f(token="[masked token]", x=1)'),
        ("ci.yml", "  PASSWORD=swordfish psql -h db", "  PASSWORD=[masked password] psql -h db"),
        ("a.yml", "\ufeffpassword: swordfish", "\ufeffpassword: [masked password]"),
        ("a.sh", "PASSWORD=swordfish rm -r x", "PASSWORD=[masked password] rm -r x"),
        ("", "Uid=a;Password=swordfish;Port=1", "Uid=a;Password=[masked password];Port=1"),
        ("", "x://a:sw0/rd@fish@db/app", "x://a:[masked password in a URL]@db/app"),
    ],
)
def test_only_the_value_is_masked(path, text, masked):
    assert secrets.mask(text, path)[0] == masked


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:10])
@pytest.mark.parametrize("frame", ["it is {}, I think", 'API_KEY="{}"', "a\\n{}", "?q%3D{}"])
def test_a_vendors_token_is_certain(token, frame):
    masked, hits = secrets.mask(f"one\n{frame.format(token)}\n(last)")
    assert [(hit.line, hit.certain) for hit in hits] == [(2, True)]
    assert token[-14:] not in masked


@pytest.mark.parametrize("shape", vendors.SHAPES, ids=lambda shape: shape.kind)
@settings(max_examples=5)
@given(data=st.data())
def test_whatever_fits_a_shape_is_found_after_each_prefix(shape, data):
    prefix = data.draw(st.sampled_from(shape.prefixes.split()))
    rest = data.draw(st.from_regex(re.compile(shape.rest.replace("}+", "}"), re.A), fullmatch=True))
    assert shape in [found for found, _ in vendors.matches(f"see {prefix}{rest} here")]


@pytest.mark.parametrize("key", KEYS.values(), ids=KEYS)
def test_a_private_key_is_certain_however_it_is_written(key):
    masked, hits = secrets.mask(f"before\nclient-key-data: {key}\nafter: this line")
    assert [(hit.kind, hit.line, hit.certain) for hit in hits] == [("private key", 2, True)]
    assert masked.split() == [
        "before",
        "client-key-data:",
        "[masked",
        "private",
        "key]",
        "after:",
        "this",
        "line",
    ]


def test_a_certificate_is_no_secret():
    certificate = f"-----BEGIN CERTIFICATE-----\nMIIDdzCCAl+gAwIBAgIE{RANDOM}\n"
    text = f"{certificate}ca-data: {base64.b64encode(certificate.encode()).decode()}"
    assert secrets.mask(text) == (text, [])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("", f"{GITHUB_TOKEN}  # gitleaks:allow"),
        ("", f"{GITHUB_TOKEN}  # advisor:allow"),
        ("", f"{GITHUB_TOKEN}  # pragma: allowlist secret"),
        ("", "ghp_1234567890abcdefghijklmnopqrstuvwxyz"),
        ("", "ghp_" + "a" * 36),
        ("", "sk-ant-api03-fake" + RANDOM),
        ("", "sk_test_" + RANDOM[:24]),
        ("", f"eyJ{RANDOM[:20]}.eyJ{RANDOM[:20]}.{RANDOM[:20]}"),
        ("", f"https://b.internal/x?X-Amz-Credential={AWS_KEY}%2F2026"),
        ("", f"postgres://app:{RANDOM[:12]}@localhost/app"),
        ("", f'{{"kty": "EC", "d": "{RANDOM[:43]}"}}'),
        ("src/test/java/TlsTest.java", PEM),
    ],
)
def test_a_sample_or_an_allowed_line_is_masked_and_accuses_nobody(path, text):
    masked, hits = secrets.mask(text, path)
    assert "[masked " in masked
    assert [hit.certain for hit in hits] == [False]


def test_an_allow_mark_covers_its_own_line_only():
    hits = secrets.mask(f"# advisor:allow\n{GITHUB_TOKEN}")[1]
    assert [hit.certain for hit in hits] == [True]


@pytest.mark.parametrize(
    ("path", "hunk"),
    [
        ("a.yml", f"  {RANDOM}\n  {RANDOM[::-1]}\n  Zq3v==\n"),
        ("a.yml", f"  Zq3v==\n  {END}\n"),
        ("a.yml", "- name: DB_PASSWORD\n  value: Zq3vold\n  value: Zq3vnew\n"),
        ("keys.csv", f"ann,{RANDOM[:20]}\n"),
    ],
)
def test_a_hunk_is_masked_without_what_stands_above_it(path, hunk):
    masked, hits = secrets.mask_fragment(hunk, path)
    assert "Zq3v" not in masked
    assert not any(hit.certain for hit in hits)


def test_a_callers_text_is_refused_only_for_a_certain_secret():
    assert secrets.screen_caller_text("DB_PASSWORD=swordfish", "The packet") == (
        "DB_PASSWORD=[masked password]",
        1,
    )
    with pytest.raises(AdvisorError, match="line 2: GitHub token") as refused:
        secrets.screen_caller_text(f"DB_PASSWORD=swordfish\n{GITHUB_TOKEN}", "The packet")
    assert refused.value.code == "secret_detected"
    assert RANDOM[:12] not in str(refused.value)


@given(
    seed=st.integers(),
    length=st.integers(24, 64),
    frame=st.sampled_from(['SECRET_KEY = "{}"', "password: '{}'", '{{"apiKey": "{}"}}']),
)
def test_a_generated_secret_is_masked_whatever_symbols_it_drew(seed, length, frame):
    alphabet = credentials.ALPHANUMERIC + "!@#$%^&*(-_=+)"
    secret = "".join(random.Random(seed).choices(alphabet, k=length))
    assert secret[-10:] not in secrets.mask(frame.format(secret), "settings.py")[0]


PIECES = [*TOKENS, PEM, BEGIN, END, *"\n \"'`\\:=,|{}<>", "password", "name: token\n", "  value: "]


@given(
    pieces=st.lists(st.sampled_from([*PIECES, "sw0rdfish"]) | st.text(max_size=4), max_size=14),
    path=st.sampled_from(["", "a.py", "a.yml", "a.sh", "a.csv"]),
)
def test_masking_keeps_every_line_in_its_place(pieces, path):
    text = "".join(pieces)
    masked, hits = secrets.mask_fragment(text, path)
    touched = {line for hit in hits for line in range(hit.line, hit.last + 1)}
    rows = enumerate(zip(text.split("\n"), masked.split("\n"), strict=True), start=1)
    assert {number for number, (before, after) in rows if before != after} <= touched
    assert all("[masked " in masked.split("\n")[hit.line - 1] for hit in hits)
