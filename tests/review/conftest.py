import pytest

from tests.world import BUGGY


@pytest.fixture
def branch(desk):
    """On `topic`, one commit from `main`, which has moved on since."""
    desk.commit({"lib.py": "def helper():\n    return 1\n", ".gitignore": "*.log\n"})
    desk.git("checkout", "-qb", "topic")
    desk.write("src/app.py", BUGGY)
    desk.write("docs/app.md", "About the mean.\n")
    desk.git("add", "-A")
    desk.git(
        "commit", "-qm", "Add the mean\n\nIt is for reports.\n\nSigned-off-by: A <a@b.invalid>"
    )
    desk.git("checkout", "-q", "main")
    desk.commit({"later.py": "on_main = 1\n"})
    desk.git("checkout", "-q", "topic")
    return desk
