"""The reader of replies, against whatever a server might send."""

import json

from hypothesis import given
from hypothesis import strategies as st

from advisor.backends.api import complaints, reply
from advisor.backends.api.endpoint import Endpoint
from advisor.backends.api.reply import Complaint

KEYS = """choices message content error code usage prompt_tokens completion_tokens total_tokens cost
prompt_tokens_details cached_tokens finish_reason refusal type text model metadata raw data id"""
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)
VALUES = st.recursive(
    SCALARS | st.sampled_from(["text", "stop"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=12,
)


def document(message, **more):
    return json.dumps({"choices": [{"message": message}], **more}).encode()


COMPLETIONS = st.builds(
    document,
    st.fixed_dictionaries({"content": VALUES}, optional={"refusal": VALUES}),
    model=VALUES,
    usage=st.dictionaries(st.sampled_from(KEYS.split()), VALUES),
)
BODIES = COMPLETIONS | VALUES.map(lambda value: json.dumps(value).encode()) | st.binary()


@given(st.sampled_from([200, 200, 204, 400, 429, 500]), BODIES)
def test_any_reply_is_a_well_typed_completion_or_a_named_error(status, body):
    assert all(isinstance(name, str) for name in reply.model_names(body))
    read = reply.read(status, body)
    if isinstance(read, Complaint):
        assert complaints.error(read, Endpoint("http://localhost/v1")).code != "internal"
        return
    assert status == 200
    assert isinstance(read.answer, str)
    assert isinstance(read.model, str | None)
    assert all(type(count) is int and count >= 0 for count in vars(read.usage).values())
    json.dumps(read.cost_usd, allow_nan=False)


@given(
    st.text() | st.just("a </think> b"), st.sampled_from(["", "<think>{}</think>", "x</think>\n"])
)
def test_an_answer_comes_through_unchanged_whatever_it_quotes(words, reasoning):
    answer = json.dumps({"answer": words}, ensure_ascii=False)
    read = reply.read(200, document({"content": reasoning + answer}))
    assert (read.answer, read.used_tool) == (answer, False)


@given(st.data())
def test_a_reply_that_was_cut_short_is_never_a_completion(data):
    whole = document({"content": '{"verdict": "clean"}'}, model="m")
    assert isinstance(
        reply.read(200, whole[: data.draw(st.integers(0, len(whole) - 1))]), Complaint
    )


def test_a_reply_nested_without_end_is_a_complaint():
    assert isinstance(reply.read(200, b"[" * 100_000), Complaint)
