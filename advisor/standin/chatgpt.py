"""What Codex asks of ChatGPT about an account, before it asks a model."""

from dataclasses import dataclass, field

from advisor.core.records import Json

_WORKSPACE = {
    "id": "stand-in",
    # It must be an HTTPS address, and is never called.
    "workspace_backend_origin": "https://stand-in.invalid",
    "account_routing_override": "NO_CONSTRAINT",
}


@dataclass
class Account:
    commit_attribution: bool = False
    # What an employer manages, as the text of a config.toml and of a requirements.toml.
    managed_config: str = ""
    managed_requirements: str = ""
    # Codex tries a WebSocket first. 426 sends it to HTTP at once; others only after retries.
    websocket_status: int = 426
    # The statuses with which the next look-ups of the account fail.
    lookup_failures: list[int] = field(default_factory=list)

    def get(self, path: str) -> tuple[int, Json]:
        """The status and the body that answer a GET."""
        if path.endswith("/responses"):
            return self.websocket_status, {}
        if path.endswith("/accounts/check"):
            if self.lookup_failures:
                return self.lookup_failures.pop(0), {}
            return 200, {"accounts": [_WORKSPACE]}
        if path.endswith("/settings/user"):
            return 200, {"commit_attribution_enabled": self.commit_attribution}
        if path.endswith("/config/bundle"):
            return 200, self._managed_settings()
        return 404, {}

    def _managed_settings(self) -> Json:
        files = {"config_toml": self.managed_config, "requirements_toml": self.managed_requirements}
        return {
            name: {"enterprise_managed": [{"id": name, "name": name, "contents": contents}]}
            for name, contents in files.items()
            if contents
        }
