import pytest

from tests.turns.tree import Tree, numbered


@pytest.fixture
def at_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("ADVISOR_HOME", str(tmp_path / "advisor"))
    return tmp_path


@pytest.fixture
def tree(at_home):
    made = Tree(at_home)
    made.commit({"a.py": numbered(), "b.py": numbered()}, "first")
    return made
