"""Only the key that the seat names is sent, and only to the seat's server."""

import ssl
import subprocess
from pathlib import Path

import pytest

from advisor.backends.api import BACKEND
from advisor.core.errors import AdvisorError
from advisor.system import config
from tests.backends.api.servers import ANSWER, Said, call_to, complaint, seat_on, serving

KEY = "made-up-for-this-test"
PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy")


@pytest.fixture(autouse=True)
def _environment(monkeypatch):
    for name in (*PROXIES, "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SEAT_KEY", KEY + "\n")


def failure(call):
    with pytest.raises(AdvisorError) as raised:
        BACKEND.send(call)
    assert KEY not in raised.value.message + raised.value.hint
    return raised.value


def test_no_stray_key_is_sent(server, monkeypatch, tmp_path):
    (tmp_path / ".netrc").write_text(f"default login me password {KEY}\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "AZURE_OPENAI_API_KEY"):
        monkeypatch.setenv(name, KEY)
    BACKEND.send(call_to(server))
    assert set(server.heard[0].headers) == {
        *("host", "user-agent", "connection", "accept", "accept-encoding"),
        *("content-length", "content-type"),
    }


def test_the_named_key_is_a_bearer_token(server):
    BACKEND.send(call_to(server, key_env="SEAT_KEY"))
    assert server.heard[0].headers["authorization"] == f"Bearer {KEY}"


def test_azures_dated_api_gets_its_own_header_and_keeps_its_query(server):
    address = f"{server.url}/openai/deployments/d?api-version=2024-10-21"
    BACKEND.send(call_to(server, key_env="SEAT_KEY", base_url=address))
    (heard,) = server.heard
    assert heard.path == "/openai/deployments/d/chat/completions?api-version=2024-10-21"
    assert (heard.headers["api-key"], heard.headers.get("authorization")) == (KEY, None)


@pytest.mark.parametrize("value", ["", " ", f"{KEY}\nsecond line", f"“{KEY}”"])
def test_without_a_usable_key_nothing_is_sent(server, monkeypatch, value):
    monkeypatch.setenv("SEAT_KEY", value)
    error = failure(call_to(server, key_env="SEAT_KEY"))
    assert (error.code, "SEAT_KEY" in error.message, server.heard) == ("not_signed_in", True, [])


def test_a_key_that_the_server_repeats_is_not_shown(server):
    server.script = [complaint(401, f"Incorrect API key provided: {KEY}")]
    assert "SEAT_KEY" in failure(call_to(server, key_env="SEAT_KEY")).hint


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_named_and_not_followed(server, status):
    with serving() as other:
        server.script = [Said(b"", status, {"location": f"{other.url}/v2"})]
        error = failure(call_to(server, key_env="SEAT_KEY"))
        assert other.heard == []
    assert f"{other.url}/v2" in error.message


@pytest.mark.parametrize(
    ("address", "allowed"),
    [
        ("http://localhost:1/v1", True),
        ("http://127.0.0.2/v1", True),
        ("http://[::1]:1/v1", True),
        ("https://models.example/v1", True),
        ("http://models.example/v1", False),
        ("HTTP://192.0.2.1/v1", False),
        ("http://localhost.example/v1", False),
        ("http://127.0.0.1.example/v1", False),
    ],
)
def test_a_key_needs_https_beyond_loopback(server, address, allowed):
    problem = BACKEND.seat_problem(seat_on(server, base_url=address, key_env="SEAT_KEY"))
    assert (problem is None) is allowed
    assert BACKEND.seat_problem(seat_on(server, base_url=address)) is None


def test_a_local_server_is_never_reached_through_a_proxy(server, monkeypatch):
    with serving() as proxy:
        for name in PROXIES:
            monkeypatch.setenv(name, proxy.url)
        assert BACKEND.send(call_to(server, key_env="SEAT_KEY")).answer == ANSWER
        assert proxy.heard == []


def test_a_proxy_is_asked_for_a_tunnel_and_sees_no_key(server, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", server.url)
    server.script = [Said(b"", 403)]
    error = failure(call_to(server, key_env="SEAT_KEY", base_url="https://models.invalid/v1"))
    assert "proxy" in error.hint
    (heard,) = server.heard
    assert (heard.path, KEY in str(heard.headers)) == ("models.invalid:443", False)


def test_a_certificate_must_be_from_a_trusted_authority(monkeypatch, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*make.split(), *files], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with serving(context) as server:
        assert "SSL_CERT_FILE" in failure(call_to(server, key_env="SEAT_KEY")).hint
        assert server.heard == []
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert BACKEND.send(call_to(server, key_env="SEAT_KEY")).answer == ANSWER


@pytest.mark.parametrize(
    ("lines", "named"),
    [
        (f'backend = "api"\nbase_url = "https://me:{KEY}@models.example/v1"', "base_url"),
        (f'backend = "api"\nbase_url = "https://models.example/v1?key={KEY}"', "base_url"),
        ('backend = "api"\nbase_url = "localhost:11434/v1"', "base_url"),
        (f'backend = "api"\nbase_url = "https://models.example"\nkey_env = "{KEY}"', "key_env"),
        ('backend = "api"', "base_url` is missing"),
        ('base_url = "http://localhost:11434/v1"', "for the api backend only"),
    ],
)
def test_a_bad_seat_is_refused_without_repeating_a_key(lines, named):
    text = f'[standard]\nmodel = "m"\neffort = "none"\n{lines}'
    with pytest.raises(AdvisorError) as raised:
        config.parse(text.encode(), Path("advisor.toml"))
    assert named in raised.value.message
    assert KEY not in raised.value.message + raised.value.hint
