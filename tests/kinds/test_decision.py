"""A decision, from a packet or from whatever a person has."""

import time

import pytest

from advisor.kinds.decision.command import is_question
from tests.world import ADVICE, AWS_KEY, PACKET

RECORDS = {
    "# 7. Use SQL\n\n## Status\nAccepted\n\n## Context\nc\n\n## Decision\nd\n": "7. Use SQL",
    "---\nstatus: proposed\ntitle: 'Events'\n---\n## Considered Options\n* a\n": "Events",
    "<!-- a template's\nnote -->\r\nCaching\r\n=======\r\nRequest: GET /orders\r\n": "Caching",
    "# Orders API\n## Context\nc\n## Decision\nd\n## Request\nPOST /o\n": "Orders API",
    "# Billing\n## Context\nc\n## Boundaries\nb\n## Decision\nd\n": "Billing",
    "# Tracing\nWe pass:\n- context: the trace\n- request: its id\n": "Tracing",
    "Events or polling?": "Events or polling?",
}


@pytest.mark.parametrize(("note", "about"), RECORDS.items(), ids=range(len(RECORDS)))
def test_a_person_may_give_any_note_and_an_agent_only_a_packet(desk, note, about):
    desk.say(ADVICE)
    assert desk.ask("decision", packet=note, free_form=True)["advice"] == ADVICE
    assert desk.heard[0].prompt.startswith(note)
    assert desk.json("history")["consultations"][0]["about"] == about
    assert desk.ask("decision", packet=note).code == "packet_invalid"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PACKET.replace("## OPTIONS", ""), "OPTIONS section is missing"),
        (PACKET.replace("## DECISION", ""), "DECISION section is missing"),
        ("CONTEXT: c\nREQUEST: pick one", "DECISION section is missing"),
        ("REQUEST: pick one", "DECISION section is missing"),
        ("**Decision**\nd\n**Boundaries**\nb", "CONTEXT section is missing"),
        (" \n", "no text"),
    ],
)
def test_what_is_plainly_meant_as_a_packet_is_checked_as_one(desk, text, cause):
    result = desk.ask("decision", packet=text, free_form=True)
    assert (result.code, desk.heard) == ("packet_invalid", [])
    assert cause in result.message


def test_the_whole_of_a_note_can_be_found_and_shared_later(desk):
    desk.ask("decision", packet="# Event log\n\nKafka loses events.\n", free_form=True)
    (found,) = desk.json("history", "--search", "kafka")["consultations"]
    assert found["about"] == "Event log"
    page = desk.run("advisor", "result", "--format", "markdown").stdout
    assert page.startswith("# Event log\n")
    assert "Kafka loses events." in page


@pytest.mark.parametrize(
    "note",
    ["---\n" + " \n" * 100_000 + "x", "---\ntitle: a" + " " * 200_000 + "b\n---\nc"],
    ids=["blank lines", "spaces"],
)
def test_a_note_with_much_white_space_is_read_at_once(desk, note):
    started = time.process_time()
    assert desk.ask("decision", packet=note, free_form=True).code is None
    assert time.process_time() - started < 5


def test_a_note_has_no_options_to_withhold(desk):
    assert "no packet" in desk.ask("decision", packet="A or B?", free_form=True, blind=True).message


def test_a_word_is_a_path_and_a_sentence_a_question(desk):
    desk.write("my note", "text")
    questions = ["Should we split docs/a.md in two?", "使用事件还是轮询"]
    paths = ["decison.md", "why?", "my note", "design notes/adr 7.md", "文档/决定"]
    assert [one for one in questions + paths if is_question(one)] == questions


def test_a_question_on_the_command_line_takes_what_is_piped_in(world):
    assert world.advisor("consult", "Events or polling?", stdin="PIPED\n")["error"] is None
    assert "1|PIPED" in world.heard[0].text
    assert "Cannot read decison.md" in world.advisor("consult", "decison.md").message
    with world.start("advisor", "consult", "Events or polling?") as idle:
        assert b"RECOMMENDATION" in idle.stdout.read()


def test_a_likely_secret_in_a_packet_is_masked_and_counted_and_a_certain_one_refused(desk):
    result = desk.ask("decision", packet=f'{PACKET}\ndb_password = "Tr0ub4dor-and-3"\n')
    assert (result["masked"], "Tr0ub4dor" in desk.heard[0].prompt) == (1, False)
    assert desk.ask("decision", packet=PACKET + AWS_KEY).code == "secret_detected"


def test_what_cannot_fit_a_seats_context_is_refused(desk):
    desk.settings('[presets.small]\nmodel = "m"\neffort = "low"\ncontext_tokens = 4000')
    desk.write("big.py", "x = 1\n" * 2000)
    assert desk.ask("decision", packet=PACKET, seat="small")["error"] is None
    result = desk.ask("decision", packet=PACKET, seat="small", attach=["big.py"])
    assert (result.code, "context_tokens" in result.message) == ("input_too_large", True)


def test_a_dry_run_shows_both_messages_of_a_blind_opinion_and_stores_nothing(desk):
    (request,) = desk.preview("decision", packet=PACKET, blind=True)["requests"]
    assert ["tentative choice." in prompt for prompt in request["prompts"]] == [False, True]
    assert (desk.heard, desk.stored()) == ([], b"")
