"""`advisor-models` and `doctor`, for someone who has a server and no host."""

import pytest

from tests.backends.api.servers import Said, complaint, completion

LISTED = Said({"data": [{"id": "small:latest"}, {"id": "large"}]})


def set_seat(world, name, server, *more):
    flags = ["--backend", "api", "--base-url", f"{server.url}/v1", "--model", "small"]
    return world.json("models", "set", name, *flags, "--effort", "none", *more)


@pytest.fixture
def owner(hostless, server):
    hostless.env["SEAT_KEY"] = "made-up"
    seat = f'backend = "api"\nbase_url = "{server.url}/v1"\nmodel = "small"\neffort = "none"\n'
    seat += 'key_env = "SEAT_KEY"\n'
    (hostless.state / "advisor.toml").write_text(f"[standard]\n{seat}[specialist]\n{seat}")
    return hostless


def test_set_writes_every_key_and_a_key_never_follows_a_seat_to_another_server(hostless, server):
    more = ["--key-env", "SEAT_KEY", "--served-as", "s.gguf", "--context-tokens", "32000"]
    seat = set_seat(hostless, "local", server, *more)["presets"]["local"]
    assert [seat["key_env"], seat["served_as"], seat["context_tokens"]] == [*more[1:4:2], 32000]
    assert f"{server.url}/v1 with SEAT_KEY" in hostless.run("advisor-models", "show").stdout
    kept = hostless.json("models", "set", "local", "--model", "large")
    assert kept["presets"]["local"]["key_env"] == "SEAT_KEY"
    moved = hostless.json("models", "set", "local", "--base-url", "https://models.invalid/v1")
    assert moved["presets"]["local"]["key_env"] is None
    back = hostless.json("models", "set", "local", "--backend", "codex", "--model", "gpt-6-sol")
    assert back["presets"]["local"]["base_url"] is None


def test_set_refuses_a_key_over_plain_http(hostless):
    flags = ["--base-url", "http://models.invalid/v1", "--key-env", "SEAT_KEY"]
    assert "unencrypted" in hostless.advisor("models", "set", "standard", *flags).message


def test_list_asks_each_server_once_and_a_named_one_with_no_key(owner, server):
    server.respond = lambda heard: LISTED
    listed = owner.json("models", "list")["models"]
    assert [model["name"] for model in listed] == ["small:latest", "large"]
    assert "large" in owner.run("advisor-models", "list", "--base-url", server.url).stdout
    asked = [(heard.path, heard.headers.get("authorization")) for heard in server.heard]
    assert asked == [("/v1/models", "Bearer made-up"), ("/models", None)]


@pytest.mark.parametrize(
    ("said", "status", "words"),
    [
        (LISTED, "ok", "lists small"),
        (Said({"data": [{"id": "large"}]}), "warn", "does not list small"),
        (Said(b"", 404), "warn", "lists no models"),
        (complaint(401, "No"), "fail", "SEAT_KEY"),
    ],
)
def test_both_doctors_ask_the_server_and_spend_nothing(owner, server, said, status, words):
    server.respond = lambda heard: said
    for command in (["doctor"], ["models", "doctor"]):
        report = owner.json(*command)
        (check,) = (one for one in report["checks"] if one["name"] == "api.seat.standard")
        assert (check["status"], words in check["message"]) == (status, True)
        assert report["ok"] is (status != "fail"), report["checks"]
    assert {heard.path for heard in server.heard} == {"/v1/models"}


def test_a_model_is_tried_on_the_owners_server_when_authorized(owner, server):
    server.respond = lambda heard: completion('{"answer": "ok", "questions": []}', model="large")
    command = ["models", "test", "large", "--backend", "api"]
    assert (owner.advisor(*command).code, server.heard) == ("usage", [])
    runtime = owner.advisor(*command, "--authorize-usage")["runtime"]
    assert (runtime["served_model"], runtime["effort"]) == ("large", "none")
    assert server.heard[0].headers["authorization"] == "Bearer made-up"
