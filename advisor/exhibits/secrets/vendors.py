"""Tokens that their vendors made recognisable, by a prefix and a fixed form."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from advisor.exhibits.secrets import looks
from advisor.exhibits.secrets.spans import REACH, Span, compiled


class Shape(NamedTuple):
    """A group named `value` in `rest` narrows what is masked.

    A shape is not `telling` if other things look like it, or if such tokens are often public.
    """

    kind: str
    prefixes: str
    rest: str
    telling: bool = True


_ALNUM = "[A-Za-z0-9]"
_HEX = "[0-9a-f]"
_URL_SAFE = r"[\w-]"

SHAPES = (
    Shape("AWS access key", "AKIA ASIA", "[0-9A-Z]{16}"),
    Shape("AWS Bedrock key", "ABSK bedrock-api-key-", "[A-Za-z0-9+/]{100,}+=*"),
    Shape("Azure storage key", "AccountKey=", "(?P<value>[A-Za-z0-9+/]{40,}+=*)"),
    Shape("Google API key", "AIza", _URL_SAFE + "{35}"),
    Shape("Google OAuth token", "ya29. GOCSPX-", r"[\w.-]{24,}+"),
    Shape("Google refresh token", "1//0", _URL_SAFE + "{40,}+", telling=False),
    Shape("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", _ALNUM + "{30,}+"),
    Shape("GitHub token", "github_pat_", r"\w{40,}+"),
    Shape("GitLab token", "glpat- gldt- glrt- glptt- glcbt- gloas-", r"[\w.-]{20,}+"),
    Shape("Anthropic key", "sk-ant-", _URL_SAFE + "{20,}+"),
    Shape("OpenRouter key", "sk-or-v1-", _ALNUM + "{32,}+"),
    Shape("OpenAI key", "sk-proj- sk-svcacct- sk-admin-", _URL_SAFE + "{20,}+"),
    Shape("OpenAI key", "sk-", _ALNUM + "{32,}+"),
    Shape("API key", "sk- sk_ csk- sk-lf-", _URL_SAFE + "{20,}+", telling=False),
    Shape("Groq key", "gsk_", _ALNUM + "{40,}+"),
    Shape("xAI key", "xai-", _ALNUM + "{60,}+"),
    Shape("Perplexity key", "pplx-", _ALNUM + "{40,}+"),
    Shape("Replicate token", "r8_", _ALNUM + "{37,40}"),
    Shape("Hugging Face token", "hf_", _ALNUM + "{34,}+"),
    Shape("NVIDIA key", "nvapi-", _URL_SAFE + "{60,}+"),
    Shape("LangSmith key", "lsv2_pt_ lsv2_sk_", r"\w{32,}+"),
    Shape("Pinecone key", "pcsk_", r"\w{50,}+"),
    Shape("Tavily key", "tvly-", _URL_SAFE + "{32,}+"),
    Shape("Stripe key", "sk_live_ rk_live_ whsec_", _ALNUM + "{16,}+"),
    Shape("Stripe test key", "sk_test_ rk_test_", _ALNUM + "{16,}+", telling=False),
    Shape("Square token", "sq0atp- sq0csp-", _URL_SAFE + "{22,}+"),
    Shape("Shopify token", "shpat_ shpss_ shpca_ shppa_", "[0-9a-fA-F]{32}"),
    Shape("Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp-", r"[\w-]{20,}+"),
    Shape("Slack webhook", "hooks.slack.com/", r"[a-z]+/(?P<value>T\w+/[\w/]{16,}+)"),
    Shape(
        "Discord webhook",
        "discord.com/api/webhooks/ discordapp.com/api/webhooks/",
        r"\d+/(?P<value>[\w-]{40,}+)",
    ),
    Shape("Teams webhook", "webhook.office.com/", r"(?P<value>[\w@/-]{60,}+)", telling=False),
    Shape("npm token", "npm_", _ALNUM + "{36}"),
    Shape("PyPI token", "pypi-Ag", _URL_SAFE + "{50,}+"),
    Shape("RubyGems key", "rubygems_", _HEX + "{48}"),
    Shape("Docker token", "dckr_pat_ dckr_oat_", _URL_SAFE + "{27,}+"),
    Shape("SendGrid key", "SG.", r"[\w-]{22}\.[\w-]{43}"),
    Shape("Mailgun key", "key-", _HEX + "{32}", telling=False),
    Shape("Brevo key", "xkeysib-", _URL_SAFE + "{64,}+"),
    Shape("Resend key", "re_", f"{_ALNUM}{{8}}_{_ALNUM}{{24}}", telling=False),
    Shape("Twilio key", "SK", _HEX + "{32}", telling=False),
    Shape("DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", _HEX + "{64}"),
    Shape("Vault token", "hvs. hvb. hvr.", _URL_SAFE + "{24,}+"),
    Shape("Doppler token", "dp.pt. dp.st. dp.sa. dp.ct.", r"[\w.-]{40,}+"),
    Shape("1Password token", "ops_eyJ", r"[\w+/-]{100,}+=*"),
    Shape("age key", "AGE-SECRET-KEY-1", "[0-9A-Z]{58}"),
    Shape("Databricks token", "dapi", _HEX + "{32}"),
    Shape("Supabase key", "sbp_ sb_secret_", _URL_SAFE + "{30,}+"),
    Shape("PlanetScale token", "pscale_tkn_ pscale_pw_ pscale_oauth_", r"[\w.-]{32,}+"),
    Shape("Netlify token", "nfp_", _ALNUM + "{36,}+"),
    Shape("Fly.io token", "fo1_ fm2_", r"[\w+/-]{40,}+=*"),
    Shape("Heroku key", "HRKU-", _URL_SAFE + "{36,}+"),
    Shape("Pulumi token", "pul-", _HEX + "{40}"),
    Shape("Tailscale key", "tskey-", _URL_SAFE + "{30,}+"),
    Shape("Grafana token", "glsa_ glc_", r"[\w+/]{32,}+=*"),
    Shape("Sentry token", "sntrys_ sntryu_", r"[\w+/=]{60,}+"),
    Shape("New Relic key", "NRAK-", "[0-9A-Z]{27}"),
    Shape("SonarQube token", "squ_ sqp_ sqa_", _HEX + "{40}"),
    Shape("Atlassian token", "ATATT3 ATCTT3", r"[\w=-]{100,}+"),
    Shape("Linear key", "lin_api_", _ALNUM + "{40}"),
    Shape("Notion token", "ntn_", _ALNUM + "{40,}+"),
    Shape("Figma token", "figd_", _URL_SAFE + "{38,}+"),
    Shape("Postman key", "PMAK-", f"{_HEX}{{24}}-{_HEX}{{34}}"),
    Shape("JWT", "eyJ", r"(?<![-_]eyJ)[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,}+", telling=False),
)
# These have their mark in the middle.
_INNER_SHAPES = (
    Shape("Telegram token", ":AA", r"(?<![0-9])[0-9]{8,10}:AA[\w-]{33}(?![\w-])"),
    Shape("Terraform token", ".atlasv1.", r"[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,}+"),
    Shape("Azure client secret", "Q~", r"(?<![\w~.-])[\w~.]{3}\dQ~[\w~.-]{31,34}(?![\w~.-])"),
)

_AWS_SECRET = r"(?<![A-Za-z0-9+/]) [A-Za-z0-9+/]{40} (?![A-Za-z0-9+/=])"
_SAMPLE_WORDS = r"(?i) sample | dummy | fake | your | placeholder | redacted | x{5} | [-_]test"
# Parts of what vendors' own docs show: GitHub's, Stripe's, and the key of Azure's emulator.
_DOCUMENTED = ("16C7e42F292c6912E7710c838347Ae178B4a", "4eC39HqLyjWDarjt", "Eby8vdM02xNOcqFl")


def find(text: str) -> Iterator[Span]:
    for shape, token in matches(text):
        group = "value" if token.re.groupindex else 0
        value = token[group][:REACH]
        if compiled(r"(?i) example | x{8}").search(value) or _is_words(value):
            continue
        is_real = not _is_sample(value) and not _is_public(shape, token)
        yield Span(*token.span(group), shape.kind, certain=shape.telling and is_real)
        if shape.kind == "AWS access key":
            yield from _secret_half(text, token)


def matches(text: str) -> Iterator[tuple[Shape, re.Match[str]]]:
    # Every token is a long word, and those are a small part of a text to search for each prefix.
    long_words = " ".join(compiled(r"[\w./+=@-]{20,}").findall(text))
    for shape in SHAPES:
        for prefix in (re.escape(one) for one in shape.prefixes.split() if one in long_words):
            # A token starts a word, but may follow an escape such as \n, or %3D in a URL.
            edge = rf"(?: (?<!{_ALNUM}{prefix}) | (?<=\\[nrt]{prefix}) | (?<=%\w\w{prefix}) )"
            pattern = compiled(f"{prefix} {edge} {shape.rest} (?!{_ALNUM})")
            yield from ((shape, token) for token in pattern.finditer(text))
    for shape in _INNER_SHAPES:
        if shape.prefixes in text:
            yield from ((shape, token) for token in compiled(shape.rest).finditer(text))


def _is_words(value: str) -> bool:
    """As in `sk-learn-is-a-library` and `xoxb-your-bot-token-goes-here`."""
    word = r"(?: [A-Za-z][a-z]{0,15} | [A-Z]{2,16} ) [0-9]{0,5}"
    return bool(compiled(rf"{word} (?: [-_.] {word} ){{2,}}").fullmatch(value))


def _is_sample(value: str) -> bool:
    if compiled(_SAMPLE_WORDS).search(value) or any(part in value for part in _DOCUMENTED):
        return True
    # People who make one up repeat a character, or count: 0000, 1234, abcd.
    tail = value[-24:].lower()
    steps = [ord(second) - ord(first) for first, second in pairwise(tail)]
    return sum(step in (0, 1) for step in steps) > len(steps) * 0.55 or len(set(tail)) < 7


def _is_public(shape: Shape, token: re.Match[str]) -> bool:
    """A signed link shows its AWS key id, and a Firebase app ships its Google key."""
    around = token.string[max(0, token.start() - REACH) : token.end() + REACH]
    if shape.kind == "AWS access key":
        return "Signature=" in around or "X-Amz-Credential=" in around
    return shape.kind == "Google API key" and ("firebase" in around or "current_key" in around)


def _secret_half(text: str, key_id: re.Match[str]) -> Iterator[Span]:
    """It has no mark of its own, but it is kept beside its id."""
    start = max(0, key_id.start() - REACH)
    for found in compiled(_AWS_SECRET).finditer(text, start, key_id.end() + REACH):
        if looks.is_random(found[0]) and not found[0].islower() and "EXAMPLE" not in found[0]:
            yield Span(*found.span(), "AWS secret key")
