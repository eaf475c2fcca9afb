"""Each runtime check has a case that only it refuses."""

import ast
import inspect

import pytest

from advisor import backends
from advisor.backends.contract import Evidence
from advisor.core.errors import AdvisorError
from advisor.core.records import Seat
from advisor.engine import inspection

EXPECTED = inspection.Expected(Seat("s", "codex", "m", "high", "p"), {"parent"}, None, "packet")
SOUND = {
    "originator": "codex_exec",
    "provider": "p",
    "models": ["m"],
    "efforts": ["high"],
    "sandboxes": ["read-only"],
    "prompts": ["packet"],
}
CASES = [
    ({"models": []}, None, "evidence_missing"),
    ({"prompts": ["other text"]}, None, "evidence_missing"),
    ({"thread_id": "parent"}, None, "same_thread"),
    ({}, "another", "provenance"),
    ({"originator": "codex_vscode"}, None, "provenance"),
    ({"provider": "q"}, None, "provenance"),
    ({"models": ["m", "n"]}, None, "wrong_model"),
    ({"served_models": [None]}, None, "wrong_model"),
    ({"efforts": ["high", None]}, None, "wrong_effort"),
    ({"sandboxes": ["workspace-write", "read-only"]}, None, "not_read_only"),
    ({"tool_calls": 1}, None, "tool_use"),
    ({"unknown_items": {"new"}}, None, "tool_use"),
    ({"tools_offered": 1}, None, "tool_use"),
    ({"foreign_context": {"skill"}}, None, "foreign_context"),
    ({"prompts": ["smuggled", "packet"]}, None, "foreign_context"),
]


def verdict(judge, flaw, resumed):
    evidence = Evidence("child")
    vars(evidence).update(SOUND | flaw)
    try:
        judge(evidence, EXPECTED._replace(resumed=resumed), backends.get("codex"))
    except AdvisorError as error:
        return error.detail
    return None


@pytest.mark.parametrize(("flaw", "resumed", "detail"), [({}, None, None), *CASES])
def test_evidence_is_judged(flaw, resumed, detail):
    assert verdict(inspection.inspect, flaw, resumed) == detail


def checks(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.If)]


SOURCE = inspect.getsource(inspection.inspect)


@pytest.mark.parametrize("number", range(len(checks(ast.parse(SOURCE)))))
def test_breaking_any_one_check_lets_a_case_through(number):
    tree, scope = ast.parse(SOURCE), dict(vars(inspection))
    checks(tree)[number].body = [ast.Pass()]
    exec(compile(ast.fix_missing_locations(tree), "broken", "exec"), scope)
    assert any(verdict(scope["inspect"], flaw, resumed) is None for flaw, resumed, _ in CASES)
