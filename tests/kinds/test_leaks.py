"""No credential reaches a request, by whichever way its file comes into a review."""

import json
import random

import pytest

from tests import credentials
from tests.exhibits.test_secrets import GITHUB_TOKEN
from tests.world import PACKET, review

CASES = list(credentials.cases("credentials.txt"))
SAMPLES = """
postgres://postgres:postgres@localhost/app amqp://guest:guest@127.0.0.1 x://USER:YOUR_PASSWORD@h
postgres://app:#{pw}@db https://u:p@example.com AKIAIOSFODNN7EXAMPLE xoxb-your-bot-token
docker://alpine:3.18@sha256:4ff3ca91275773af45cb4b0834e12b7eb47d1c18f770a0b151381cd227f4c253
"""


def plant(desk, seed):
    """Write every case into a folder of its own, and return the secrets."""
    chance, planted = random.Random(seed), []
    for number, case in enumerate(CASES):
        if not case.path.endswith(".ipynb"):
            text, values = case.filled(chance)
            desk.write(f"site{number}/{case.path.lstrip('/') or 'notes'}", text)
            planted += values
    return planted


def leaked(planted, preview):
    sent = json.dumps(preview["requests"])
    assert sent.count("[masked ") > len(CASES)
    return [secret for secret in planted if secret[-8:] in sent]


@pytest.mark.parametrize("arguments", [{}, {"paths": ["."]}], ids=["untracked", "named"])
def test_new_files(desk, arguments):
    desk.commit()
    assert leaked(plant(desk, 1), desk.preview("review", **arguments)) == []


@pytest.mark.parametrize("piped", [False, True], ids=["from git", "piped"])
def test_a_change_that_replaces_each_secret_sends_neither(desk, piped):
    planted = plant(desk, 1)
    desk.commit()
    planted += plant(desk, 2)
    arguments = {"patch": desk.git("diff").encode()} if piped else {}
    assert leaked(planted, desk.preview("review", **arguments)) == []


def test_a_notebooks_cell(desk):
    desk.commit()
    source = ['password = "sw0rdfish"\n', "%env API_TOKEN=marmalade\n", "connect(password=given)"]
    cell = {"cell_type": "code", "source": source, "outputs": [], "metadata": {}}
    desk.write("a.ipynb", json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}))
    sent = json.dumps(desk.preview("review")["requests"])
    assert "connect(password=given)" in sent
    assert "sw0rdfish" not in sent
    assert "marmalade" not in sent


def test_only_a_real_token_that_nobody_allowed_is_a_finding(desk):
    desk.commit()
    desk.write("samples.yml", SAMPLES + "password: sw0rdfish\n")
    desk.write("app.py", f'a = "{GITHUB_TOKEN}"  # gitleaks:allow\nb = "{GITHUB_TOKEN}"\n')
    desk.say(review())
    result = desk.ask("review")
    assert [(one["file"], one["line"]) for one in result["advice"]["findings"]] == [("app.py", 2)]
    assert {one["source"]: one["masked"] for one in result["exhibits"]} == {
        "app.py": 2,
        "samples.yml": 1,
    }
    assert GITHUB_TOKEN not in desk.heard[0].prompt


def test_a_packet_with_samples_and_a_password_is_sent_masked(desk):
    result = desk.ask("decision", packet=f"{PACKET}{SAMPLES}DB_PASSWORD=sw0rdfish\n")
    assert result["status"] == "completed"
    assert f"{SAMPLES}DB_PASSWORD=[masked password]" in desk.heard[0].prompt
