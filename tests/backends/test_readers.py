"""The event and transcript readers give evidence or a named error, whatever they read."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advisor import backends
from advisor.backends.claude import evidence as claude
from advisor.backends.claude import transcript as claude_transcript
from advisor.backends.codex import evidence as codex
from advisor.backends.codex import transcript as codex_transcript
from advisor.core.errors import AdvisorError
from advisor.core.records import HOSTS, Seat
from advisor.engine import inspection
from advisor.hosts import traces
from advisor.system.process import Finished

THREAD = "01a2d668-a0cf-7d23-8ae8-fcc799eabb72"
READERS = {"codex": codex, "claude": claude}
TRANSCRIPTS = {"codex": codex_transcript, "claude": claude_transcript}
KEYS = """type payload item message content role id model effort sandbox_policy info event delta
total_token_usage input_tokens internal_chat_message_metadata_passthrough content_item_kinds text
attachment context params output_config shape tools subtype content_block usage error name plugins
partial_json thread_id session_id totalCostUSD total_cost_usd errors is_error toolUseResult results
action queries arguments call_id output namespace url index metadata
rendered files reasoning""".split()  # noqa: SIM905
TYPES = """turn_context response_item event_msg message assistant user task_started task_complete
thread.started turn.completed turn.failed error attachment session_context api-request cost-state
api-request-shape system init result message_start content_block_start tool_use content_block_delta
function_call function_call_output web_search_call additional_tools configuration_update""".split()  # noqa: SIM905
LEAVES = st.sampled_from([*TYPES, THREAD, None, True, -1, 10**30, 1.5, "", "user.text"])
VALUES = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=12,
)
RECORDS = st.lists(
    st.builds(
        lambda kind, rest: rest | {"type": kind},
        st.sampled_from(TYPES),
        st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=6),
    ),
    max_size=6,
)
META = {"type": "session_meta", "payload": {"id": THREAD}}
INIT = {"type": "system", "subtype": "init", "tools": []}
END = {"type": "event_msg", "payload": {"type": "task_complete"}}


@pytest.mark.parametrize("name", HOSTS)
@given(RECORDS, st.booleans())
def test_a_jumbled_transcript_never_passes(name, records, web_search):
    backend = backends.get(name)
    expected = inspection.Expected(Seat("s", name, "m", "high"))
    evidence = TRANSCRIPTS[name].read(THREAD, [META, *records, END], web_search=web_search)
    with pytest.raises(AdvisorError) as raised:
        inspection.inspect(evidence, expected, backend)
    assert raised.value.code == "runtime_unverified"


@pytest.mark.parametrize("name", HOSTS)
@given(RECORDS, st.binary(max_size=8), st.sampled_from([0, 1, -9]))
def test_a_jumbled_event_stream_is_a_named_error(name, records, junk, status):
    output = "".join(json.dumps(record) + "\n" for record in records).encode() + junk
    with pytest.raises(AdvisorError) as raised:
        READERS[name].observe(Finished(status, output, ""))
    assert raised.value.code != "internal"


@given(RECORDS)
def test_events_only_ever_add_to_the_doubts(records):
    for add in (
        lambda evidence: codex.add_events(evidence, [*records, {"type": "turn.completed"}]),
        lambda evidence: claude.add_events(evidence, claude.Stream(records)),
    ):
        evidence = codex_transcript.read(THREAD, [META, END])
        evidence.tool_calls = 1
        with suppress(AdvisorError):
            add(evidence)
        assert evidence.tool_calls >= 1
        assert min(vars(evidence.usage).values()) >= 0


@pytest.mark.parametrize("kind", ["web_search_call", "tool_of_the_future", "x_output", None])
def test_an_unknown_item_counts_as_a_tool_call(kind):
    item = {"type": "response_item", "payload": {"type": kind}}
    assert codex_transcript.read(THREAD, [META, item, END]).tool_calls == 1
    evidence = codex_transcript.read(THREAD, [META, END])
    codex.add_events(evidence, [{"type": "turn.completed", "item": {"type": kind}}])
    assert evidence.tool_calls == 1
    block = {"type": "assistant", "message": {"content": [{"type": kind}]}}
    assert claude_transcript.read(THREAD, [block]).tool_calls == 1
    start = {"event": {"type": "content_block_start", "content_block": {"type": kind}}}
    evidence = claude_transcript.read(THREAD, [])
    claude.add_events(evidence, claude.Stream([INIT, start]))
    assert (evidence.tool_calls, evidence.unknown_items) == (1, {str(kind)})


@pytest.mark.parametrize(
    "records", [[END], [META], [{"type": "session_meta", "payload": {"id": "other"}}, END]]
)
def test_a_codex_transcript_must_name_its_thread_and_end(records):
    with pytest.raises(AdvisorError, match="cannot be proven"):
        codex_transcript.read(THREAD, records)


def codex_item(payload, **more):
    item = {"type": "response_item", "payload": payload, **more}
    return codex_transcript.read(THREAD, [META, item, END])


def codex_context(label, role="developer"):
    labels = {"internal_chat_message_metadata_passthrough": {"content_item_kinds": [label]}}
    return codex_item({"type": "message", "role": role} | labels)


def claude_context(**attachment):
    return claude_transcript.read(THREAD, [{"type": "attachment", "attachment": attachment}])


def test_a_fork_or_an_unlabelled_message_from_the_user_is_foreign():
    fork = {"type": "session_meta", "payload": {"id": THREAD, "forked_from_id": "x"}}
    assert codex_transcript.read(THREAD, [fork, END]).foreign_context
    assert codex_item({"type": "message", "role": "user"}).foreign_context
    assert codex_item({"type": "message", "role": "developer"}).host_context


@pytest.mark.parametrize(
    "label",
    [
        "skills.catalog",
        "skills.selected_skill_instructions",
        "memories.instructions",
        "hooks.additional_context",
        "plugins.instructions",
        "user.goal",
    ],
)
def test_the_users_context_in_codex_is_foreign(label):
    evidence = codex_context(label)
    assert (evidence.foreign_context, evidence.host_context) == ({label}, set())


@pytest.mark.parametrize(
    "label",
    ["generic.content_filter_guidance", "model_switch.instructions", "never.seen_before"],
)
def test_whatever_else_codex_adds_is_named(label):
    evidence = codex_context(label)
    assert (evidence.foreign_context, evidence.host_context) == (set(), {label})


@pytest.mark.parametrize(
    "kind",
    [
        "skill_listing",
        "invoked_skills",
        "nested_memory",
        "relevant_memories",
        "hook_additional_context",
        "async_hook_response",
        "mcp_instructions_delta",
        "instructions",
        "file",
    ],
)
def test_the_users_context_in_claude_is_foreign(kind):
    evidence = claude_context(type=kind)
    assert (evidence.foreign_context, evidence.host_context) == ({kind}, set())


@pytest.mark.parametrize("kind", ["remote_session_change", "total_tokens_reminder", "never_seen"])
def test_whatever_else_claude_adds_is_named(kind):
    evidence = claude_context(type=kind)
    assert (evidence.foreign_context, evidence.host_context) == (set(), {kind})


def test_each_part_of_claudes_session_context_is_judged_alone():
    parts = {"userEmail": "", "neverSeen": "", "gitStatus": ""}
    evidence = claude_context(type="session_context", context=parts)
    assert evidence.host_context == {"userEmail", "neverSeen"}
    assert evidence.foreign_context == {"gitStatus"}


def test_an_employers_instructions_to_claude_are_named_unless_the_users_come_with_them():
    managed, own = {"type": "Managed"}, {"type": "User"}
    alone = claude_context(type="instructions", files=[managed])
    assert (alone.foreign_context, alone.host_context) == (set(), {"managed instructions"})
    assert claude_context(type="instructions", files=[managed, own]).foreign_context


def test_a_new_item_that_codex_itself_wrote_is_not_laid_to_the_model():
    marked = codex_item({"type": "new"}, metadata={"harness_authored_configuration": True})
    for evidence in (marked, codex_item({"type": "new", "role": "developer"})):
        assert (evidence.tool_calls, evidence.host_context) == (0, {"new"})
    unmarked = codex_item({"type": "new"}, metadata={"harness_authored_configuration": False})
    assert (unmarked.tool_calls, unmarked.unknown_items) == (1, {"new"})


def test_an_update_of_codexs_configuration_is_evidence_of_the_effort():
    evidence = codex_item({"type": "configuration_update", "reasoning": {"effort": "low"}})
    assert (evidence.efforts, evidence.tool_calls) == (["low"], 0)


def test_an_errand_of_claudes_on_another_model_is_not_the_advisors_turn():
    def request(source):
        return {"type": "api-request", "querySource": source, "params": {"model": source}}

    records = [request("generate_session_title"), request("compact"), request("sdk")]
    assert claude_transcript.read(THREAD, records).models == ["sdk"]


@pytest.mark.parametrize("loaded", [{"mcp_servers": ["s"]}, {"plugins": [{"path": "/p"}]}])
def test_a_server_or_plugin_in_claudes_events_is_foreign(loaded):
    evidence = claude_transcript.read(THREAD, [])
    claude.add_events(evidence, claude.Stream([INIT | loaded]))
    assert evidence.foreign_context


@given(st.text())
def test_only_a_uuid_is_a_thread_id(value):
    assert not traces.is_thread_id(value + "/" + THREAD)
    assert traces.is_thread_id(THREAD + value) == (value == "")


@pytest.mark.parametrize(
    ("name", "requested", "seen", "same"),
    [
        ("codex", "gpt-6-sol", "gpt-6-sol-mini", False),
        ("codex", "gpt-6.1", "gpt-6x1", False),
        ("claude", "opus", "claude-sonnet-5-6", False),
        ("claude", "sonnet[1m]", "claude-sonnet-5-6", True),
        ("claude", "claude-opus-5", "claude-opus-5-6", False),
    ],
)
def test_which_served_names_are_the_requested_model(name, requested, seen, same):
    assert backends.get(name).is_model(Seat("s", name, requested, "high"), seen) is same


def test_codex_events_must_name_one_thread_and_end():
    with pytest.raises(AdvisorError, match="stop before the end"):
        codex.add_events(codex_transcript.read(THREAD, [META, END]), [])
    started = json.dumps({"type": "thread.started", "thread_id": THREAD}).encode() + b"\n"
    with pytest.raises(AdvisorError, match="one thread"):
        codex.observe(Finished(0, started * 2, ""))


def test_two_transcripts_are_no_evidence(tmp_path):
    (tmp_path / "t").write_text("{}")
    with pytest.raises(AdvisorError, match="2 transcripts"):
        list(traces.transcript([tmp_path / "t"] * 2))


def test_late_commentary_is_not_the_answer():
    def said(text, phase):
        message = {"type": "message", "role": "assistant", "phase": phase}
        return {"type": "response_item", "payload": message | {"content": [{"text": text}]}}

    records = [META, said("final", "final_answer"), said("late", "commentary"), END]
    assert codex_transcript.read(THREAD, records).answer == "final"


def test_claudes_transcript_alone_shows_offers_models_and_efforts():
    offer = {"type": "api-request-shape", "shape": {"tools": [{"name": "Read"}]}}
    request = {"type": "api-request", "params": {"output_config": {"effort": "max"}}}
    reply = {"type": "assistant", "effort": "low", "message": {"model": "served"}}
    evidence = claude_transcript.read(THREAD, [offer, request, reply])
    assert (evidence.tools_offered, evidence.served_models) == (1, ["served"])
    assert evidence.efforts == ["max", "low"]
    with pytest.raises(AdvisorError, match="another thread"):
        claude_transcript.read(THREAD, [{"sessionId": "another"}])


def test_claudes_events_alone_show_offers_models_and_calls():
    events = [
        {"type": "system", "subtype": "init", "tools": ["Read"]},
        {"event": {"type": "message_start", "message": {"model": "served"}}},
        {"event": {"type": "content_block_start", "content_block": {"type": "server_tool_use"}}},
    ]
    evidence = claude_transcript.read(THREAD, [])
    claude.add_events(evidence, claude.Stream(events))
    assert (evidence.tools_offered, evidence.served_models) == (1, ["served"])
    assert evidence.tool_calls == 1
    with pytest.raises(AdvisorError, match="which tools"):
        claude.add_events(evidence, claude.Stream([]))
