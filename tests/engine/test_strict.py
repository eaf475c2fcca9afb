"""What goes to a host's strict mode, and what a caller's schema may hold."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advisor.engine import strict, validation
from advisor.kinds.ask import caller_schema, patterns
from advisor.kinds.decision import advice
from advisor.standin.replies import Reply
from tests.engine.test_validation import NUMBER, TEXT, Rejection, judged, obj


def sent(field):
    return strict.adapt(obj(["x"], x=field)).schema["properties"]["x"]


def accepts(field, value):
    answer = judged(json.dumps({"x": value}), caller_schema.form(obj(["x"], x=field)))
    return not isinstance(answer, Rejection)


def test_bounds_are_sent():
    checks = strict.adapt(advice.form().schema).schema["properties"]["acceptance_checks"]
    assert checks["minItems"] == 1
    score = {"type": ["number", "null"], "minimum": 0, "exclusiveMaximum": 1}
    assert sent(score | {"multipleOf": 0.1}) == score
    assert sent(NUMBER | {"minimum": 1, "exclusiveMinimum": True}) == NUMBER | {"minimum": 1}


@pytest.mark.parametrize(
    "values",
    [
        [f"v{number}" for number in range(1001)],
        [f"{number:60}" for number in range(260)],
        ['a 5" disk', "other"],
        ["two\nlines"],
        ["postgres://app:sw0rdfish@db"],
    ],
    ids=["many", "long", "quote", "line break", "password"],
)
def test_an_enum_that_cannot_be_sent_still_binds_the_answer(values):
    assert sent({"enum": values}) == TEXT
    assert accepts({"enum": values}, values[0])
    assert not accepts({"enum": values}, "something else")


def test_enum_values_are_counted_over_the_whole_schema():
    six_hundred = {"enum": list(range(600))}
    fields = strict.adapt(obj("ab", a=six_hundred, b=six_hundred)).schema["properties"]
    assert fields == {"a": NUMBER | six_hundred, "b": NUMBER}


@pytest.mark.parametrize(
    ("name", "wire"), [("größe in cm", {"größe in cm": 1}), ('5"', json.dumps({'5"': 1}))]
)
def test_a_name_that_a_host_refuses_is_kept_from_it(name, wire):
    schema = obj([name], **{name: NUMBER})
    assert list(strict.adapt(schema).schema["properties"]) == ["answer"]
    assert judged(json.dumps({"answer": wire}), caller_schema.form(schema)) == {name: 1}


def test_a_description_is_screened():
    described = sent(TEXT | {"description": "As in DB_PASSWORD=sw0rdfish"})
    assert described["description"] == "As in DB_PASSWORD=[masked password]"


@pytest.mark.parametrize(
    ("pattern", "fits", "does_not"),
    [
        (r"^\p{L}+$", "é", "1"),
        (r"^(?<year>\d{4})-\k<year>$", "2020-2020", "2020-2021"),
        (r"^\u{1F600}$", "😀", "u"),
        (r"^(?!\.)[\w-.]+$", "a-.", ".a"),
        (r"^[a-\d]{1,3}$", "a-1", "b"),
        (r"^{\w+}$", "{a}", "a"),
        (r"^\<a\>$", "<a>", "a"),
        (r"^\d$", "3", "٣"),
        (r"^(?P<python>a)\Z", "a", "ab"),
    ],
)
def test_a_pattern_means_what_it_means_in_javascript(pattern, fits, does_not):
    field = TEXT | {"pattern": pattern}
    assert accepts(field, fits)
    assert not accepts(field, does_not)


@given(
    pieces=st.lists(st.sampled_from([r"[\w-]", r"[-\d]", "[a-c]", "a{2}", r"\{", r"\\", r"\p{L}"])),
    value=st.text("ab-1{\\", max_size=4),
)
def test_a_pattern_without_slips_keeps_its_meaning(pieces, value):
    pattern = f"^{''.join(pieces)}$"
    before, after = ({"pattern": one} for one in (pattern, patterns.spelled_out(pattern)))
    assert validation.validator(after).is_valid(value) == validation.validator(before).is_valid(
        value
    )


def test_each_host_takes_a_schema_as_zod_writes_it(either):
    schema = obj(
        ["name", "tags", "score", "size"],
        name=TEXT | {"pattern": r"^(?<first>\p{L}+)$"},
        tags={"type": "array", "items": {"enum": [f"t{n}" for n in range(1200)]}, "minItems": 2},
        score=NUMBER | {"exclusiveMinimum": 0, "maximum": 2**53 - 1},
        size={"enum": ['5"', '8"']},
    ) | {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    either.write("schema.json", json.dumps(schema))
    answer = {"name": "Zoë", "tags": ["t1", "t1199"], "score": 3, "size": '5"'}
    either.say(Reply(answer | {"tags": ["t1"]}), Reply(answer))
    result = either.json("ask", "Which?", "--schema", "schema.json")
    assert result["advice"] == answer
    assert result["attempts"][0]["rejection"] == {"class": "wrong-type", "field": "tags"}
    fields = either.heard[0].schema["properties"]
    assert fields["tags"] == {"type": "array", "items": TEXT, "minItems": 2}
    assert fields["score"] == schema["properties"]["score"]
    # Anthropic's own strict mode would refuse these bounds, and Claude Code does not ask for it.
    assert not any(tool.get("strict") for tool in either.heard[0].body.get("tools", []))
