"""The code that goes with a change, in real repositories."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advisor.exhibits import exhibit, related, scopes, subject
from advisor.exhibits.related import excerpts, mentions
from advisor.exhibits.related.source import Source
from advisor.exhibits.workspace import Workspace
from advisor.system import config
from tests.exhibits.test_secrets import BEGIN, END, RANDOM
from tests.world import AWS_KEY

# For each language: how a function is written, a statement, and a field.
LANGUAGES = {
    "py": ("def {name}(cart):\n{body}\n", "    {};\n", "cart.{}"),
    "js": ("export const {name} = (cart) => {{\n{body}}};\n", "  {};\n", "cart.{}"),
    "ts": ("export function {name}(cart: Cart): void {{\n{body}}}\n", "  {};\n", "cart.{}"),
    "tsx": ("class Shop {{\n  {name}(cart: Cart) {{\n{body}  }}\n}}\n", "    {};\n", "cart.{}"),
    "go": ("package shop\n\nfunc (s *Shop) {name}(cart *Cart) {{\n{body}}}\n", "\t{}\n", "cart.{}"),
    "rs": ("impl S {{\n  pub fn {name}(cart: &Cart) {{\n{body}  }}\n}}\n", "    {};\n", "cart.{}"),
    "java": ("class S {{\n  void {name}(Cart cart) {{\n{body}  }}\n}}\n", "    {};\n", "cart.{}"),
    "c": ("static char *\n{name}(struct cart *cart)\n{{\n{body}}}\n", "\t{};\n", "cart->{}"),
    "cpp": ("const Sum &Shop::{name}(Cart &cart) {{\n{body}}}\n", "  {};\n", "cart.{}"),
    "cs": ("class S {{\n  void {name}(Cart cart)\n  {{\n{body}  }}\n}}\n", "    {};\n", "cart.{}"),
    "rb": ("class Shop\n  def {name}(cart)\n{body}  end\nend\n", "    {}\n", "cart.{}"),
    "php": ("<?php\nfunction {name}($cart) {{\n{body}}}\n", "  {};\n", "$cart->{}"),
}  # fmt: skip
CALLER = "def checkout(cart):\n    return order_total(cart)  # CALLER\n"
BEFORE = "def order_total(cart):\n    return 0\n"
AFTER = "def order_total(cart):\n    return tax_rate(cart)\n"
CALLEE = "def tax_rate(cart):\n    return 'CALLEE'\n"


def function(language, name, *statements):
    template, statement, _ = LANGUAGES[language]
    return template.format(name=name, body="".join(map(statement.format, statements)))


def steps(first, last):
    return [f"step_{number}()" for number in range(first, last)]


def workspace_of(desk):
    return Workspace.around(desk.project, config.load())


def deny(desk, folder):
    desk.settings(f'[projects]\ndeny = ["{desk.project / folder}"]')


def find(desk, scope="worktree", budget=related.LEAST_BUDGET):
    workspace = workspace_of(desk)
    change = subject.of_change(workspace, scopes.resolve(workspace, scope))
    return related.find(change.revision, change.sent, budget)


def shown(desk, scope="worktree"):
    return exhibit.render(find(desk, scope))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_change_comes_with_its_function_a_callee_a_caller_and_a_use_of_its_field(desk, language):
    field = LANGUAGES[language][2].format("net_price")

    def total(statement):
        return function(language, "order_total", *steps(0, 22), statement, *steps(22, 44))

    desk.commit(
        {
            f"shop/total.{language}": total(f"{field} = 1"),
            f"lib/tax.{language}": function(language, "tax_rate", *steps(50, 64), "in_callee()"),
            f"web/pay.{language}": function(language, "pay", *steps(70, 99), "order_total(1)"),
            f"web/undo.{language}": function(language, "refund", f"give_back({field})"),
            f"web/other.{language}": function(language, "unrelated", 'log("see order_total here")'),
        }
    )
    desk.write(f"shop/total.{language}", total(f"{field} = tax_rate(1)"))
    found = {one.path.partition(".")[0]: one for one in find(desk)}
    assert list(found)[:2] == ["shop/total", "lib/tax"]
    assert set(list(found)[2:]) == {"web/pay", "web/undo"}
    assert {one.role for one in found.values()} == {"context"}
    enclosing = found["shop/total"].body
    assert all(part in enclosing for part in ("order_total", "step_0(", "step_43("))
    assert not any(part in enclosing for part in ("net_price", "step_19(", "step_24("))
    assert "in_callee" in found["lib/tax"].body
    caller = found["web/pay"]
    assert "pay" in caller.body
    assert "step_80" not in caller.body
    assert caller.note.startswith("from pay ")


def test_a_long_function_is_cut_to_its_signature_a_window_and_the_variables_that_changed(desk):
    def report(last):
        return function("py", "report", *steps(0, 50), "rows = None", *steps(50, 600), last)

    desk.commit({"a.py": report("show(1)")})
    desk.write("a.py", report("show(rows)"))
    (found,) = find(desk)
    assert found.note == "from report 1-603"
    assert all(part in found.body for part in ("1|def report", "rows = None", "step_590("))
    assert "step_300(" not in found.body


@pytest.mark.parametrize("how", ["removed", "deleted with its file", "renamed"])
def test_what_still_uses_a_function_that_is_gone_is_shown(desk, how):
    desk.commit({"total.py": "KEPT = 1\n\n\n" + BEFORE, "far/away/pay.py": CALLER})
    if how == "deleted with its file":
        desk.git("rm", "-q", "total.py")
    else:
        renamed = "\n\n" + BEFORE.replace("order_total", "grand_total")
        desk.write("total.py", "KEPT = 1\n" + (renamed if how == "renamed" else ""))
    assert "CALLER" in shown(desk)


def test_a_changed_constant_key_or_constructor_leads_to_its_users(desk):
    def state(number):
        return {
            "limits.py": f"MOST_RETRIES = {number}\n",
            "app.yaml": f"idle_seconds: {number}\n",
            "pool.py": f"class Pool:\n    def __init__(self):\n        wait({number})\n",
        }

    users = {
        "a.py": "def go():\n    return range(MOST_RETRIES)\n",
        "b.go": 'package b\n\nfunc f() {\n\tread("idle_seconds")\n}\n',
        "c.py": "def start():\n    return Pool()\n",
    }
    desk.commit(state(1) | users)
    desk.commit(state(2))
    assert {one.path for one in find(desk, "HEAD")} == set(users)


def test_what_still_uses_a_name_that_is_no_longer_imported_is_shown(desk):
    rest = "\n" * 40 + function("py", "stamp", "monotonic()") + "\n" * 40
    desk.commit({"a.py": f"from time import monotonic, sleep\n{rest}x = 1\n"})
    desk.write("a.py", f"from time import sleep\n{rest}x = 2\n")
    assert "monotonic();" in shown(desk)


@pytest.mark.parametrize("names", ["tax_rate as rate", "(\n    tax_rate as rate,\n)"])
def test_a_callee_is_found_under_the_name_that_an_import_gives_it(desk, names):
    head = f"from tax import {names}\n" + "\n" * 40
    desk.commit({"tax.py": function("py", "tax_rate", "in_callee()"), "a.py": f"{head}x = 1\n"})
    desk.write("a.py", f"{head}x = rate()\n")
    assert "in_callee" in shown(desk)


def test_a_property_that_is_assigned_is_not_taken_for_a_type(desk):
    reader = function("cs", "Show", "Print(order.NetPrice)")
    desk.commit({"Order.cs": function("cs", "Settle", "NetPrice = 1"), "Report.cs": reader})
    desk.write("Order.cs", function("cs", "Settle", "NetPrice = 2"))
    assert "order.NetPrice" in shown(desk)


def test_a_changed_decorator_is_a_change_to_its_function(desk):
    desk.commit({"total.py": f"@cached(5)\n{BEFORE}", "pay.py": CALLER})
    desk.write("total.py", f"@cached(500)\n{BEFORE}")
    assert "CALLER" in shown(desk)


def test_of_several_functions_with_one_name_the_imported_one_comes(desk):
    parsers = {f"formats/kind{n}.py": f"def parse(text):\n    return {n}\n" for n in range(9)}
    desk.commit(parsers | {"app/main.py": "from formats.kind6 import parse\n"})
    desk.write("app/main.py", "from formats.kind6 import parse\nparse('')\n")
    assert [one.path for one in find(desk)] == ["formats/kind6.py"]


@pytest.mark.parametrize("name", ["notes.txt", "broken.py", "Main.kt"])
def test_other_text_and_a_file_that_does_not_parse_get_a_window(desk, name):
    text = "".join(f") row {number} (]\n" for number in range(1, 200))
    desk.commit({name: text})
    desk.write(name, text.replace("row 100 ", "changed "))
    (found,) = find(desk)
    assert [line.number for line in found.lines()] == [*range(85, 97), *range(104, 116)]


def test_a_text_that_would_take_minutes_to_parse_is_not_parsed():
    assert not Source("a.js", "/* a;\n" * 40_000).is_parsed
    assert not Source("A.java", "a < b <\n" * 1000).is_parsed
    assert not Source("A.cs", "(a) - (b) *\n" * 2000).is_parsed
    assert Source("a.js", "/* é */ const é = 'ééé';\n" * 5000).parses


def test_a_language_without_a_grammar_still_gets_callees(desk):
    desk.commit({"a.kt": "run(0)\n", "b.kt": "fun taxRate(): Int {\n  return CALLEE\n}\n"})
    desk.write("a.kt", "run(taxRate())\n")
    assert "CALLEE" in shown(desk)


@pytest.mark.parametrize("scope", ["HEAD", "staged"])
def test_it_comes_from_the_revision_under_review(desk, scope):
    desk.commit({"total.py": BEFORE, "tax.py": CALLEE})
    desk.write("total.py", AFTER)
    desk.git("add", "-A")
    if scope == "HEAD":
        desk.commit()
    desk.write("tax.py", CALLEE.replace("CALLEE", "LATER"))
    desk.write("pay.py", CALLER)
    assert [one.body for one in find(desk, scope)] == [exhibit.from_text("", CALLEE).body]


def test_a_patch_that_is_not_applied_gets_no_lines_of_the_file_that_it_changes(desk):
    text = function("py", "order_total", *steps(0, 20))
    desk.commit({"total.py": text, "tax.py": CALLEE})
    desk.write("total.py", text.replace("step_9()", "tax_rate(cart)"))
    patch = desk.git("diff") + "\n"
    desk.git("checkout", "--", ".")
    change = subject.of_patch(workspace_of(desk), patch.encode())
    assert [one.path for one in related.find(change.revision, change.sent, 9000)] == ["tax.py"]


def test_nothing_comes_from_a_file_that_may_not_be_sent_or_is_noise(desk):
    withheld = [".ssh/a.py", "denied/a.py", "build/a.py", "made/a.py", "crypt/a.py"]
    desk.commit(
        {
            ".gitignore": "build/\n",
            ".gitattributes": "made/* linguist-generated\ncrypt/* filter=git-crypt\n",
            "total.py": BEFORE,
            "pay.py": CALLER,
            "stub.py": "# Code generated by a tool. DO NOT EDIT.\n" + CALLEE + CALLER,
        }
        | dict.fromkeys(withheld, CALLEE + CALLER)
    )
    desk.git("config", "filter.git-crypt.clean", "cat")
    deny(desk, "denied")
    (desk.project.parent / "outside.py").write_text(CALLEE)
    (desk.project / "link.py").symlink_to("../outside.py")
    desk.write("total.py", AFTER)
    assert [one.path for one in find(desk)] == ["pay.py"]


def test_a_file_is_screened_whole_before_a_window_is_cut_from_it(desk):
    key = f"{BEGIN}\n" + f"{RANDOM}\n" * 30 + f"{END}\n"
    tail = "a\nb\nc\nd\ne\n"
    callee = CALLEE.replace("CALLEE", AWS_KEY)
    desk.commit({"run.sh": key + tail + "old\n", "tax.py": callee, "total.py": BEFORE})
    desk.write("run.sh", key + tail + "new\n")
    desk.write("total.py", AFTER)
    found = find(desk)
    assert {one.path: one.masked for one in found} == {"run.sh": 1, "tax.py": 1}
    assert not any(one.exposed or RANDOM in one.body or AWS_KEY in one.body for one in found)


def test_in_a_long_branch_the_room_goes_to_changed_logic(desk):
    def state(name, word):
        def body(changed):
            return function("py", "work", *steps(0, 20), changed, *steps(20, 40))

        tests = {f"tests/test_{n}.py": body(f"check({word}, {n})") for n in range(30)}
        renames = {f"a/{n}.py": body(f"{name}({n})") for n in range(30)}
        docs = {f"docs/{n}.md": body(f"{word} {n}") for n in range(30)}
        return tests | renames | docs

    desk.commit(state("old_name", "1") | {"z.py": BEFORE, "tax.py": CALLEE, "pay.py": CALLER})
    desk.commit(state("new_name", "2") | {"z.py": AFTER})
    paths = [one.path for one in find(desk, "HEAD", budget=3000)]
    assert paths[:2] == ["tax.py", "pay.py"]
    assert not any(path.startswith("docs/") for path in paths)


def test_the_hundreds_of_calls_in_a_long_branch_do_not_crowd_out_a_caller(desk):
    def state(word):
        calls = [[f"{word}_{n}_{m}()" for m in range(5)] for n in range(60)]
        return {f"a{n}.py": function("py", f"work_{n}", *calls[n]) for n in range(60)}

    desk.commit(state("old") | {"z.py": BEFORE, "pay.py": CALLER})
    desk.commit(state("new") | {"z.py": BEFORE.replace("0", "1")})
    assert "CALLER" in shown(desk, "HEAD")


def test_a_caller_is_found_far_away_in_a_large_tree(desk):
    others = {f"p{n % 40}/m{n}.py": "value = 1\n" for n in range(1700)}
    desk.commit(others | {"p1/total.py": BEFORE, "p2/x/tax.py": CALLEE, "p3/y/pay.py": CALLER})
    desk.write("p1/total.py", AFTER)
    assert [one.path for one in find(desk)] == ["p2/x/tax.py", "p3/y/pay.py"]


@pytest.mark.parametrize("budget", [0, 300, 2000])
def test_the_budget_holds(desk, budget):
    callers = {f"pay{n}.py": CALLER * 9 for n in range(20)}
    desk.commit(callers | {"total.py": BEFORE, "tax.py": CALLEE})
    desk.write("total.py", AFTER)
    found = find(desk, budget=budget)
    assert bool(found) == bool(budget)
    assert sum(len(one.render().encode()) for one in found) <= budget


PIECES = ["def f(x):", "class A {", "}", "(", "fn g() {", "end", '"""', "é = '", "\r", "  ", "\n"]


@settings(max_examples=150)
@given(st.sampled_from(list(LANGUAGES)), st.lists(st.sampled_from(PIECES) | st.text(max_size=5)))
def test_in_any_text_an_excerpt_holds_its_line_and_no_line_that_is_not_there(language, pieces):
    source = Source(f"a.{language}", "".join(pieces))
    for number in source.numbers:
        text = source.line(number)
        for start, end in mentions.names_in(text):
            mentions.use_of(text, start, end)
            source.definition_named(text[start:end], number)
        changed = excerpts.around_change(source, range(number, number + 1), 50)
        for excerpt in (changed, excerpts.around_use(source, number)):
            assert number in excerpt.lines
            assert excerpt.lines <= set(source.numbers)
