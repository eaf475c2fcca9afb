"""A seat's server, and the one key that it may be sent."""

import ipaddress
import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from advisor.core.errors import AdvisorError
from advisor.core.records import Seat
from advisor.system import keys

_OPERATION = "/chat/completions"


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    key_env: str | None = None
    key: str | None = field(default=None, repr=False)

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).hostname or ""

    @property
    def is_encrypted(self) -> bool:
        return urlsplit(self.base_url).scheme == "https"

    @property
    def is_loopback(self) -> bool:
        try:
            address = ipaddress.ip_address(self.host)
        except ValueError:
            return self.host == "localhost"
        # Servers print 0.0.0.0 as their address, and a connection to it stays on this machine.
        return address.is_loopback or address.is_unspecified

    def url(self, operation: str = _OPERATION) -> str:
        parts = urlsplit(self.base_url)
        # Providers' pages often show the whole address of the operation, and people copy that.
        base = parts.path.rstrip("/").removesuffix(_OPERATION)
        return parts._replace(path=base + operation).geturl()

    def key_headers(self) -> dict[str, str]:
        if self.key is None:
            return {}
        # Azure's dated API takes a bearer token for a Microsoft sign-in, and never for a key.
        if urlsplit(self.base_url).query.startswith("api-version="):
            return {"api-key": self.key}
        return {"authorization": f"Bearer {self.key}"}

    def without_key(self, said: str) -> str:
        """Some servers repeat the key that they refuse."""
        return said.replace(self.key, "[key]") if self.key else said


def seat_problem(seat: Seat) -> str | None:
    if seat.provider:
        return "`provider` is for the codex backend only"
    if seat.base_url is None:
        return "`base_url` is missing"
    try:
        if urlsplit(seat.base_url).port == 0:
            return "`base_url` has the port 0"
        endpoint = Endpoint(seat.base_url)
        is_private = endpoint.is_encrypted or endpoint.is_loopback
    except ValueError:
        return "`base_url` is not a valid address"
    if seat.key_env and not is_private:
        return f"{seat.key_env} would cross the network unencrypted; use https, or no `key_env`"
    return None


def of(seat: Seat) -> Endpoint:
    if problem := seat_problem(seat):
        message = f"The seat `{seat.name}` cannot be used: {problem}."
        raise AdvisorError("config_invalid", message, "Change it with `advisor-models set`.")
    key = _key(seat.key_env, seat) if seat.key_env else None
    return Endpoint(base_url=str(seat.base_url), key_env=seat.key_env, key=key)


def _key(variable: str, seat: Seat) -> str:
    key = os.environ.get(variable, "").strip()
    if not key:
        raise keys.missing(variable, f"the seat `{seat.name}`")
    if not (key.isascii() and key.isprintable()):
        raise AdvisorError(
            "not_signed_in",
            f"{variable} holds a line break or another character that no key has.",
            "Set it to the key alone.",
        )
    return key
