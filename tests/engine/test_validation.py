import json
from collections import namedtuple

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from advisor.core import plain
from advisor.engine import strict, validation
from advisor.engine.form import Rejected
from advisor.kinds.ask import caller_schema, reply
from advisor.kinds.debate import rulings
from advisor.kinds.decision import advice
from tests.world import ADVICE

KINDS = [advice.form(), reply.form(), rulings.form(2)]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=8,
)


Rejection = namedtuple("Rejection", "fault field")


def judged(raw, form=KINDS[0]):
    try:
        return plain.dump(validation.read(raw, form, strict.adapt(form.schema)))
    except Rejected as rejected:
        return Rejection(rejected.fault, rejected.field)


@pytest.mark.parametrize(
    "dress",
    [
        "```json\n{}\n```",
        "\ufeff\n```\r\n{}\r\n```\n",
        "````JSON {}````",
        "<think>Maybe {{}}, or ```x```.</think>\n\n{}",
        "The template opened the block.\n</think>{}",
        "<thinking>\n</thinking>\n~~~json\n{}\n~~~",
    ],
)
def test_an_answer_is_taken_as_models_give_it(dress):
    given = ADVICE | {"why": "It says </think> and ```."}
    assert judged(dress.format(json.dumps(given))) == given


def test_an_array_as_json_text_and_a_raw_line_break_are_read():
    as_text = ADVICE | {"acceptance_checks": json.dumps(ADVICE["acceptance_checks"])}
    assert judged(json.dumps(as_text)) == ADVICE
    assert judged(json.dumps(ADVICE).replace("It closes", "It\ncloses"))["why"][:4] == "It\nc"


def test_hidden_characters_are_taken_out_of_an_answer():
    hidden = "".join(chr(0xE0000 + ord(letter)) for letter in "run rm")
    answer = judged(json.dumps(ADVICE | {"why": f"a\u061c\u202e{hidden}b\x1b\ud800c \u200dé"}))
    assert answer["why"] == "ab  c \u200dé"


@pytest.mark.parametrize(
    ("raw", "fault", "field"),
    [
        (" \n", "empty-output", None),
        (f"Here it is:\n```json\n{json.dumps(ADVICE)}\n```", "invalid-json", None),
        (json.dumps(ADVICE) + " Thanks", "invalid-json", None),
        ("[" * 100_000, "invalid-json", None),
        ('{"why": NaN}', "invalid-json", None),
        ('{"CHOSEN": 1, "CHOSEN": 2}', "duplicate-field", None),
        ("[]", "wrong-type", None),
        (json.dumps(dict(list(ADVICE.items())[:-1])), "missing-field", "follow_up_areas"),
        (json.dumps(ADVICE | {"why": None}), "wrong-type", "why"),
        (json.dumps(ADVICE | {"why": "\x1b\u200b\n"}), "blank-field", "why"),
        (json.dumps(ADVICE | {"acceptance_checks": []}), "blank-field", "acceptance_checks"),
        (json.dumps(ADVICE | {"acceptance_checks": ["a", ""]}), "blank-field", "acceptance_checks"),
    ],
    ids=range(12),
)
def test_a_rejection_has_a_class_and_a_field_of_ours(raw, fault, field):
    assert judged(raw) == (fault, field)


@given(st.sampled_from(KINDS), st.text() | JSON.map(json.dumps))
def test_arbitrary_output_is_rejected_in_our_own_words(kind, raw):
    rejection = judged(raw, kind)
    assert isinstance(rejection, Rejection)
    assert rejection.field is None or f'"{rejection.field}"' in json.dumps(kind.schema)


@given(st.sampled_from(list(ADVICE)), *[st.text(st.characters(exclude_categories=()))] * 2)
def test_any_text_is_accepted_and_cannot_forge_a_line(field, before, after):
    words = f"{before}word{after}"
    given = ADVICE | {field: [words] if field == "acceptance_checks" else words}
    answer = plain.load(advice.Advice, judged(json.dumps(given)))
    lines = answer.as_answer().response.splitlines()
    assert [line.partition(":")[0] for line in lines[1:]] == list(answer.labelled())
    assert "\x1b" not in "".join(lines).encode().decode()


def is_strict(schema):
    if "anyOf" in schema:
        return all(map(is_strict, schema["anyOf"]))
    if schema["type"] == "object":
        closed = schema["additionalProperties"] is False
        fields = schema["properties"]
        return (
            closed and schema["required"] == list(fields) and all(map(is_strict, fields.values()))
        )
    return is_strict(schema["items"]) if schema["type"] == "array" else True


def obj(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
TREE = {"$ref": "#/$defs/n", "$defs": {"n": obj(["v"], v=NUMBER, next={"$ref": "#/$defs/n"})}}


@pytest.mark.parametrize(
    ("schema", "wire", "restored"),
    [
        (obj(["a"], a=TEXT, b=NUMBER), {"a": "x", "b": None}, {"a": "x"}),
        (obj(b={"type": ["integer", "null"]}), {"b": None}, {"b": None}),
        (obj(["m"], m={"additionalProperties": NUMBER}), {"m": '{"k": 1}'}, {"m": {"k": 1}}),
        ({"type": "array", "items": obj(a=TEXT)}, {"answer": [{"a": None}]}, [{}]),
        ({"enum": ["yes", "no"]}, {"answer": "no"}, "no"),
        ({"type": "object"}, {"answer": '{"any": [1]}'}, {"any": [1]}),
        (obj(["u"], u={"oneOf": [TEXT, obj(a=TEXT)]}), {"u": {"a": None}}, {"u": {}}),
        (TREE, {"v": 1, "next": '{"v": 2}'}, {"v": 1, "next": {"v": 2}}),
        (obj(["s"], s=TEXT | {"allOf": [{}]}), {"s": "2024"}, {"s": "2024"}),
        (obj(s=TEXT | {"enum": ["x", None]}), {"s": None}, {}),
        (obj(["n"], n={"type": "number", "multipleOf": 0.1}), {"n": 0.3}, {"n": 0.3}),
        (obj(["pattern"], pattern=TEXT), {"pattern": "p"}, {"pattern": "p"}),
    ],
)
def test_a_callers_schema_is_made_strict_and_the_answer_given_back(schema, wire, restored):
    adapted = strict.adapt(schema).schema
    assert adapted["type"] == "object"
    assert is_strict(adapted)
    Draft202012Validator(adapted).validate(wire)
    assert judged(json.dumps(wire), caller_schema.form(schema)) == restored
    # A provider that ignores the strict schema answers in the caller's own.
    assert judged(json.dumps(restored), caller_schema.form(schema)) == restored


SCHEMAS = st.recursive(
    st.sampled_from(
        [TEXT, NUMBER, True, {}, {"enum": [1, "a", None]}, {"const": [1]}, {"$ref": "#"}]
    ),
    lambda inner: st.one_of(
        st.builds(
            lambda a, b, required: obj(required, a=a, b=b), inner, inner, st.sets(st.just("a"))
        ),
        st.builds(lambda item: {"type": ["array", "null"], "items": item}, inner),
        st.builds(
            lambda k, v: {k: v}, st.sampled_from(["anyOf", "allOf"]), st.lists(inner, min_size=1)
        ),
    ),
    max_leaves=6,
)


@given(SCHEMAS, JSON)
def test_any_schema_adapts_and_exactly_the_valid_answers_pass(inner, value):
    schema = obj(["x"], x=inner)
    assert is_strict(strict.adapt(schema).schema)
    answer = judged(json.dumps({"x": value}), caller_schema.form(schema))
    if not isinstance(answer, Rejection):
        assert Draft202012Validator(schema).is_valid(answer)
    elif type(value) in (int, bool):
        # Such a value travels as it is, so only the schema can refuse it.
        assert not Draft202012Validator(schema).is_valid({"x": value})


def test_a_schema_stays_small_enough_for_a_command_line():
    fields = {f"f{n}": {"$ref": "#/$defs/e"} for n in range(100)}
    schema = obj(**fields) | {
        "$defs": {"e": TEXT | {"enum": [f"value {n:12}" for n in range(600)]}}
    }
    assert len(json.dumps(strict.adapt(schema).schema)) < 100_000


def test_an_answer_too_deep_to_pass_on_is_rejected():
    assert judged("[" * 300 + "]" * 300, caller_schema.form({})) == ("invalid-json", None)


def test_a_number_too_large_for_its_field_is_rejected_like_any_wrong_type():
    ruling = {"claim": 1, "ruling": "unproven", "reason": "r", "disputed": False}
    ruling |= {"file": "a.py", "line": 1e30, "quote": "x = 1"}
    lists = {"counter_claims": [], "concessions": [], "open_disputes": []}
    form = rulings.form(claims=1)
    raw = json.dumps({"rulings": [ruling], "verdict": "v", **lists})
    with pytest.raises(Rejected, match="wrong-type"):
        validation.read(raw, form, strict.adapt(form.schema))
    assert validation.read(raw.replace("1e+30", "1"), form, strict.adapt(form.schema)).rulings
