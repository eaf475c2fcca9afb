"""Follow-ups on a server that remembers nothing, and how long we remember for it."""

import json
import sqlite3
from contextlib import closing

import pytest

from advisor import backends
from advisor.backends.api import BACKEND
from tests.backends.api.servers import complaint, completion
from tests.world import BUGGY, finding, review

CODE = "ATTACHED-CODE"
REJECTED = "REJECTED-CONTENT"


def answer(words):
    return completion(json.dumps({"answer": words, "questions": []}))


def seat(server, more=""):
    lines = f'backend = "api"\nbase_url = "{server.url}/v1"\nmodel = "small"\neffort = "none"'
    return f"[standard]\n{lines}\n{more}"


def last_conversation(server):
    return [(one["role"], one["content"]) for one in server.heard[-1].body["messages"][1:]]


@pytest.fixture
def owner(desk, server, monkeypatch):
    monkeypatch.setattr(backends, "get", lambda name: BACKEND)
    server.respond = lambda heard: answer(f"Answer {len(server.heard)}.")
    desk.settings(seat(server))
    desk.commit({"app.py": CODE})
    return desk


def first(owner):
    return owner.ask("ask", question="First?", attach=["app.py"])


def follow(owner, earlier, message="Second?"):
    return owner.ask("follow_up", id=earlier.id, message=message)


def test_a_follow_up_carries_its_own_thread_and_no_other(owner, server):
    earlier = first(owner)
    owner.ask("ask", question="Unrelated?")
    later = follow(owner, follow(owner, earlier), "Third?")
    assert later["runtime"]["thread_id"] == earlier["runtime"]["thread_id"]
    roles, texts = zip(*last_conversation(server), strict=True)
    assert roles == ("user", "assistant", "user", "assistant", "user")
    for text, wanted in zip(
        texts, (CODE, "Answer 1.", "Second?", "Answer 3.", "Third?"), strict=True
    ):
        assert wanted in text
    assert (owner.state / "store.sqlite3").stat().st_mode & 0o077 == 0


def test_a_rejected_answer_is_neither_kept_nor_sent_back(owner, server):
    earlier = first(owner)
    server.script = [completion(REJECTED)]
    assert follow(owner, earlier)["status"] == "completed"
    *_, (role, retry) = last_conversation(server)
    assert (role, "Second?" in retry, "invalid-json" in retry) == ("user", True, True)
    follow(owner, earlier, "Third?")
    assert "Second?" in str(last_conversation(server))
    assert REJECTED not in str(server.heard)
    assert REJECTED.encode() not in owner.stored()


@pytest.mark.parametrize(
    "failing",
    [
        [complaint(402, "No credit")],
        [completion(REJECTED), completion(REJECTED)],
        [completion(REJECTED, model="another")],
    ],
)
def test_a_follow_up_that_failed_leaves_the_thread_as_it_was(owner, server, failing):
    earlier = first(owner)
    server.script = list(failing)
    assert follow(owner, earlier, "Lost?")["status"] == "unavailable"
    assert follow(owner, earlier)["status"] == "completed"
    assert "Lost?" not in str(last_conversation(server))
    assert REJECTED.encode() not in owner.stored()


def test_clearing_the_history_erases_the_thread(owner):
    follow(owner, first(owner))
    assert CODE.encode() in owner.stored()
    assert owner.run("advisor", "history", "--clear").returncode == 0
    assert CODE.encode() not in owner.stored()


def test_a_thread_expires_with_its_first_answer(owner, server):
    earlier = first(owner)
    later = follow(owner, earlier)
    with closing(sqlite3.connect(owner.state / "store.sqlite3")) as db, db:
        db.execute("UPDATE texts SET expires = 1 WHERE id = ?", (earlier.id,))
    assert (follow(owner, later).code, len(server.heard)) == ("not_found", 2)
    assert CODE.encode() not in owner.stored()


def test_with_keep_text_off_a_review_has_its_rounds_and_no_prompt_is_written(owner, server):
    owner.settings(seat(server, "[history]\nkeep_text = false"))
    owner.write("mean.py", BUGGY)
    rounds = [review(needs=[{"path": "app.py"}]), review(finding("mean.py"))]
    server.script = [completion(json.dumps(one)) for one in rounds]
    result = owner.ask("review")
    assert [one["verified"] for one in result["advice"]["findings"]] == [True]
    assert [role for role, _ in last_conversation(server)] == ["user", "assistant", "user"]
    assert CODE.encode() not in owner.stored()


@pytest.mark.parametrize("dropped", ["base_url", "key_env"])
def test_a_follow_up_goes_to_no_server_and_with_no_key_that_the_owner_has_dropped(
    owner, server, monkeypatch, dropped
):
    monkeypatch.setenv("SEAT_KEY", "made-up")
    owner.settings(seat(server, 'key_env = "SEAT_KEY"'))
    earlier = first(owner)
    owner.settings("" if dropped == "base_url" else seat(server))
    assert (follow(owner, earlier).code, len(server.heard)) == ("config_invalid", 1)


def test_what_cannot_fit_the_context_is_not_sent(owner, server):
    owner.settings(seat(server, "context_tokens = 2000"))
    result = owner.ask("ask", question="Why? " * 2000)
    assert (result.code, server.heard) == ("input_too_large", [])


def test_a_review_that_was_cut_is_never_clean(owner, server):
    owner.write("long.py", "".join(f"value_{number} = {number}\n" for number in range(3000)))
    usage = {"prompt_tokens": 4096, "completion_tokens": 30}
    server.respond = lambda heard: completion(json.dumps(review()), usage=usage)
    result = owner.ask("review")
    assert (result["advice"], result["error"]["detail"]) == (None, "prompt_cut")


def test_an_answer_that_hit_the_length_limit_still_counts_as_spent(owner, server):
    usage = {"prompt_tokens": 200, "completion_tokens": 9000, "cost": 0.25}
    server.script = [completion(REJECTED, ending="length", usage=usage)]
    result = first(owner)
    assert (result["error"]["detail"], len(server.heard)) == ("length-limit", 1)
    assert (result["usage"]["totals"]["output"], result["usage"]["cost_usd"]) == (9000, 0.25)
    assert REJECTED.encode() not in owner.stored()
