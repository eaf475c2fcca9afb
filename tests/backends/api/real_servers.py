"""The api backend against real servers. `.ci/llama` installs them and runs this file.

The model is far too small to advise. Its answers prove the wire.
"""

import inspect
import json
import os
import socket
import subprocess
from contextlib import contextmanager

import httpx2
import pytest

from tests.world import until

CONTEXT = 1024
LONGEST_ANSWER = 60
KEY = "made-up-for-this-test"
# Bounded, so that even this model must come to an end.
SCHEMA = {
    "type": "object",
    "properties": {"city": {"enum": ["Lima", "Oslo", "Paris"]}},
    "required": ["city"],
    "additionalProperties": False,
}
QUESTION = "Which city is the capital of France? Answer in one word."
MODELFILE = '''
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER num_thread 1
PARAMETER top_k 1
PARAMETER repeat_penalty 1
'''
CODE = inspect.getsource(json.decoder) + inspect.getsource(json.encoder)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_up(url):
    try:
        return httpx2.get(url, trust_env=False).status_code == 200
    except httpx2.TransportError:
        return False


@contextmanager
def running(argv, env, health):
    with subprocess.Popen(["nice", *map(str, argv)], env=env, stderr=subprocess.DEVNULL) as server:
        try:
            until(lambda: server.poll() is not None or is_up(health))
            assert server.poll() is None, f"{argv[0]} ended"
            yield
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def llama():
    port = free_port()
    argv = [
        *("llama-server", "--model", os.environ["TINY_MODEL"], "--alias", "tiny"),
        *("--host", "127.0.0.1", "--port", port, "--api-key", KEY),
        *("--ctx-size", CONTEXT, "--parallel", 1, "--threads", 1, "--temp", 0),
        *("--predict", LONGEST_ANSWER),
    ]
    with running(argv, os.environ, f"http://127.0.0.1:{port}/health"):
        yield f"http://127.0.0.1:{port}/v1"


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    home, address = tmp_path_factory.mktemp("ollama"), f"127.0.0.1:{free_port()}"
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "OLLAMA_HOST": address,
        "OLLAMA_CONTEXT_LENGTH": str(CONTEXT),
        "OLLAMA_NO_CLOUD": "1",
    }
    (home / "Modelfile").write_text(
        f"FROM {os.environ['TINY_MODEL']}{MODELFILE}PARAMETER num_predict {LONGEST_ANSWER}\n"
    )
    with running(["ollama", "serve"], env, f"http://{address}/"):
        create = ["ollama", "create", "tiny"]
        subprocess.run(create, env=env, cwd=home, check=True, capture_output=True)
        yield f"http://{address}/v1"


@pytest.fixture(params=["llama", "ollama"])
def address(request):
    return request.getfixturevalue(request.param)


def seat(world, address, *more):
    """Make both tiers a local model."""
    world.env["SEAT_KEY"] = KEY
    world.write("schema.json", json.dumps(SCHEMA))
    for tier in ("standard", "specialist"):
        done = world.run(
            *("advisor-models", "set", tier, "--backend", "api", "--base-url", address),
            *("--model", "tiny", "--effort", "none", "--key-env", "SEAT_KEY", *more),
        )
        assert done.returncode == 0, done.stderr


def ask(world, *more, **options):
    return world.advisor("ask", QUESTION, "--schema", "schema.json", *more, **options)


def test_a_question_and_its_follow_up_are_answered_and_proven(hostless, address):
    seat(hostless, address)
    first = hostless.advisor("ask", QUESTION)
    assert first["advice"]["answer"]
    assert (first["runtime"]["served_model"], first["runtime"]["tool_calls"]) == ("tiny", 0)
    second = hostless.advisor("follow-up", first.id, "And of Norway? Answer in one word.")
    assert second["runtime"]["thread_id"] == first["runtime"]["thread_id"]
    assert second["usage"]["totals"]["input"] > first["usage"]["totals"]["input"]


def test_a_callers_schema_is_enforced_and_the_length_limit_is_named(hostless, address):
    seat(hostless, address)
    assert ask(hostless)["advice"]["city"] in SCHEMA["properties"]["city"]["enum"]
    cities = {"type": "array", "items": SCHEMA["properties"]["city"], "minItems": LONGEST_ANSWER}
    hostless.write("schema.json", json.dumps(SCHEMA | {"properties": {"city": cities}}))
    assert ask(hostless)["error"]["detail"] == "length-limit"


def test_the_doctor_finds_the_model(hostless, address):
    seat(hostless, address)
    done = hostless.run("advisor-models", "doctor")
    assert (done.returncode, f"{address} lists tiny" in done.stdout) == (0, True), done.stdout


def test_a_review_that_does_not_fit_is_never_clean(hostless, address):
    seat(hostless, address)
    hostless.commit()
    hostless.write("codec.py", CODE[:3000])
    result = hostless.advisor("review")
    assert result["status"] == "unavailable"
    assert result.code == "input_too_large", result["error"]


def test_a_model_that_is_not_served_is_named(hostless, address):
    seat(hostless, address, "--model", "large")
    # llama.cpp answers with the one model that it has, whichever is asked for.
    error = ask(hostless)["error"]
    assert (error["detail"] or error["code"]) in ("wrong_model", "model_unavailable")


def test_llama_refuses_another_key(hostless, llama):
    seat(hostless, llama)
    assert ask(hostless, env={"SEAT_KEY": "another"}).code == "not_signed_in"


def test_ollama_refuses_an_effort_for_a_model_that_does_not_think(hostless, ollama):
    seat(hostless, ollama, "--effort", "high")
    assert 'effort = "none"' in ask(hostless)["error"]["hint"]


def test_ollama_drops_an_earlier_message_in_silence_and_is_caught(hostless, ollama):
    seat(hostless, ollama)
    hostless.write("first.py", CODE[:1300])
    hostless.write("second.py", CODE[1300:2800])
    first = ask(hostless, "--attach", "first.py")
    assert first["status"] == "completed", first["error"]
    second = hostless.advisor("follow-up", first.id, "And now?", "--attach", "second.py")
    assert second["error"]["detail"] == "prompt_cut"
