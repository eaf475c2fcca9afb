"""One HTTP exchange: bounded, never redirected, and given up as soon as the caller must end."""

import errno
import os
import ssl
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass

import httpx2

from advisor import __version__
from advisor.backends.api.endpoint import Endpoint
from advisor.core.errors import AdvisorError, sandboxed
from advisor.core.records import Json
from advisor.system import process
from advisor.system.config import LONGEST_DEADLINE

# Room for the largest answer with every character escaped, and for the reasoning beside it.
REPLY_LIMIT = 16 << 20
_TIMEOUT = httpx2.Timeout(LONGEST_DEADLINE, connect=20)


@dataclass(frozen=True)
class Response:
    status: int
    headers: httpx2.Headers
    body: bytes


def exchange(
    endpoint: Endpoint, url: str, body: Json | None, watch: Callable[[], None]
) -> Response:
    """POST the body, or GET if there is none."""
    outcome: Future[Response] = Future()

    def work() -> None:
        try:
            outcome.set_result(_fetch(endpoint, url, body))
        except BaseException as error:
            outcome.set_exception(error)

    # Not an executor, whose threads would hold the process until the server answered.
    threading.Thread(target=work, daemon=True).start()
    while not wait([outcome], timeout=process.TICK).done:
        watch()
    return outcome.result()


def _fetch(endpoint: Endpoint, url: str, body: Json | None) -> Response:
    method = "GET" if body is None else "POST"
    try:
        with _client(endpoint) as client, client.stream(method, url, json=body) as response:
            return Response(response.status_code, response.headers, _bounded(response, endpoint))
    except (httpx2.RemoteProtocolError, httpx2.ReadError, httpx2.WriteError):
        raise AdvisorError(
            "host_failed",
            f"{endpoint.host} closed the connection before its reply was whole.",
            "Try again, or look in the server's own log.",
        ) from None
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        raise _unreachable(endpoint, endpoint.without_key(str(error))) from None


def _client(endpoint: Endpoint) -> httpx2.Client:
    headers = {
        "user-agent": f"codex-advisor/{__version__}",
        "accept": "application/json",
        "accept-encoding": "identity",
        **endpoint.key_headers(),
    }
    try:
        return httpx2.Client(
            headers=headers,
            timeout=_TIMEOUT,
            follow_redirects=False,
            # A proxy would carry a local request, with its key, off this machine in the clear.
            trust_env=not endpoint.is_loopback,
            verify=_authorities(endpoint),
        )
    except (ImportError, ValueError, OSError, httpx2.InvalidURL) as error:
        # The library's own message can quote a proxy's password.
        raise AdvisorError(
            "config_invalid",
            f"The proxy or certificate variables cannot be used ({type(error).__name__}).",
            "Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and SSL_CERT_FILE. "
            "A SOCKS proxy needs the Python package socksio.",
        ) from None


def _authorities(endpoint: Endpoint) -> ssl.SSLContext:
    """Loading them takes longer than a local request, so plain HTTP gets an empty set."""
    if endpoint.is_encrypted:
        return httpx2.create_ssl_context()
    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _bounded(response: httpx2.Response, endpoint: Endpoint) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > REPLY_LIMIT:
            raise AdvisorError(
                "host_failed",
                f"{endpoint.host} sent a reply of more than {REPLY_LIMIT:,} bytes.",
                "Check that `base_url` names a chat-completions server.",
            )
    return bytes(body)


def _unreachable(endpoint: Endpoint, cause: str) -> AdvisorError:
    if os.strerror(errno.EPERM) in cause:
        return sandboxed("it may not use the network")
    if "CERTIFICATE_VERIFY_FAILED" in cause:
        hint = "If a private authority signed its certificate, name that file in SSL_CERT_FILE."
    elif endpoint.is_loopback:
        hint = "Start the server, or correct `base_url`."
    else:
        hint = "Check the network, the proxy and `base_url`."
    return AdvisorError("host_failed", f"{endpoint.base_url} cannot be reached: {cause}.", hint)
