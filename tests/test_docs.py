"""The docs say what the product does."""

import dataclasses
import re
import runpy
import shutil
import tomllib
import typing
from pathlib import Path

import pytest

from advisor.core.errors import Code
from advisor.doors.mcp import tools
from advisor.standin.replies import Reply
from advisor.system import config
from tests.kinds.test_scrutiny import rulings
from tests.world import BIN, ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("references/*.md")])
GENERATOR = runpy.run_path(str(ROOT / "docs/generate.py"))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.fixture
def reader(world):
    """Someone at the top of a clone, with the commands on PATH."""
    shutil.copytree(ROOT / "examples", world.project / "examples")
    world.commit()
    (world.project / "scripts").symlink_to(ROOT / "scripts")
    world.env["PATH"] = f"{BIN}:{world.env['PATH']}"
    ruled = Reply(rulings(claims=(1, 2, 3), disputed=True))
    world.model.respond = lambda heard: ruled if "rulings" in heard.schema["required"] else Reply()
    return world


def follow(reader, commands):
    for command in commands:
        if re.search(r"\b(ID|3f2a)\b", command):
            latest = reader.json("history")["consultations"][0]["consultation_id"]
            command = re.sub(r"\b(ID|3f2a)\b", latest, command)
        done = reader.run("sh", "-c", command)
        assert done.returncode == 0, (command, done.stdout, done.stderr)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_the_commands_on_a_page_run(reader, page):
    follow(reader, [line[2:] for block in blocks(page, "console") for line in block.splitlines()])


def test_the_commands_on_the_readmes_first_screen_run(reader):
    *commands, last = blocks(ROOT / "README.md", "sh")[0].splitlines()
    assert last.startswith("scripts/test")
    follow(reader, commands)


def test_every_command_has_an_example_that_runs(reader):
    examples = {
        name: text.split("Example:\n")[1].split("\n")[0] for name, text in GENERATOR["helps"]()
    }
    del examples["inspect-agent-runtime.sh"]  # Its example has a placeholder for a thread.
    reader.settings('[research]\nseat = "standard"')
    follow(reader, examples.values())


def test_generated_pages_are_current():
    for name, content in GENERATOR["pages"]().items():
        assert (ROOT / "docs" / name).read_text() == content, "run docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = linked.read_text().lower().replace("`", "")
            assert f"# {anchor.replace('-', ' ')}\n" in headings, anchor


def test_the_settings_page_shows_the_real_defaults():
    (shown,) = blocks(ROOT / "docs/settings.md", "toml")
    written, default = (config.parse(text.encode(), Path("x")) for text in (shown, ""))
    options = [one.name for one in dataclasses.fields(config.Settings)][4:]
    assert [getattr(written, name) for name in options] == [getattr(default, n) for n in options]
    everything = tomllib.loads(re.sub(r"(?m)^# ", "", shown))
    for table, rules in config.options.TABLES.items():
        assert set(rules) == set(everything[table])


def test_every_error_code_and_tool_argument_is_documented():
    operations, agents = (
        (ROOT / n).read_text() for n in ("references/operations.md", "docs/agents.md")
    )
    assert [code for code in typing.get_args(Code) if f"| `{code}` |" not in operations] == []
    names = {name for tool in tools.listing() for name in tool["inputSchema"]["properties"]}
    assert [name for name in [*tools.by_name(), *names] if f"`{name}`" not in agents] == []
