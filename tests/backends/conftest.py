import os

import pytest

from advisor import backends
from advisor.backends.contract import Call
from advisor.system import config

SCHEMA = {
    "type": "object",
    "properties": {"answer": {"type": "string"}},
    "required": ["answer"],
    "additionalProperties": False,
}


@pytest.fixture
def send(monkeypatch):
    """Calls a world's backend from this process, with no engine above it."""

    def send(world, prompt="The question.", *, said=None, watch=lambda: None, **more):
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", dict(world.env))
            settings = config.load()
            for name in ("call", "empty"):
                (world.home / name).mkdir(exist_ok=True)
            call = Call(
                seat=more.pop("seat", settings.select()),
                settings=settings,
                instructions="Answer.",
                schema=SCHEMA,
                prompt=prompt,
                folder=world.home / "call",
                empty_folder=world.home / "empty",
                watch=watch,
                say=(said if said is not None else []).append,
                log=print,
                **more,
            )
            return backends.get(world.host).send(call)

    return send
