"""What a command shows of files that may not be sent. The secret is one that no screen knows."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advisor.exhibits.record import shell
from advisor.roots.events import Edit, Request
from tests.world import AWS_KEY

# Too short to be masked as a value of an environment file, so that only withholding hides it.
HIDDEN = "plum-9"


@pytest.fixture
def messy(project, monkeypatch):
    monkeypatch.setenv("COLOUR", HIDDEN)
    line = f"FRUIT={HIDDEN}\n"
    project.write({"app.py": "FRUIT = 1\n", "old/prod.env": line, "web/.env.local": "FRUIT=a\n"})
    project.write({".gitignore": ".env\nlocal.yml\n.venv/\nbuild/\n*.log\n"})
    project.run("git add -A && git commit -qm one && git rm -qr old && git commit -qm two")
    project.write(
        dict.fromkeys((".env", "web/.env.local", "conf/local.yml", "my keys/a.pem"), line)
    )
    project.write({"../notes": line, "../other/a.txt": line, "../.aws/credentials": line})
    project.write({"../bin/deploy": line, "build/notes": line, f"../other/{HIDDEN}": ""})
    project.write({"a.ipynb": json.dumps({"cells": [{"source": [], "outputs": [HIDDEN]}]})})
    project.write({".venv/bin/check": "echo 3 passed", ".venv/bin/activate": ""})
    project.write({"build/check.sh": "echo 3 passed"})
    project.run("chmod +x .venv/bin/check build/check.sh && ln -s .env link")
    return project


LEAKS = [
    "cat .env",
    "cat ./.env | sort | head -n 3",
    "true && (cd web; tail .env.local)",
    "bash -lc 'cat .env'",
    "sh -c \"bash -c 'cat .env'\"",
    "sh <<E\ncat .env\nE",
    'echo "$(cat .env)"',
    "echo `cat .env`",
    'while read a; do echo "$a"; done <.env',
    'cat .e"n"v',
    "cat .e*",
    "cat .en?",
    "cat .{env,gitignore}",
    "cat conf/*",
    "cat 'my keys/a.pem'",
    "cat my\\ keys/*",
    'cat "$PWD/conf/local.yml"',
    "cat link",
    "f=.env; cat $f",
    "cd conf && cat local.yml",
    'cd "$(pwd)/conf" && cat local*',
    "for d in conf; do cd $d; tail local*; done",
    "cat conf/local.yml; rm conf/local.yml",
    "cat ~/notes",
    "cat ../other/a.txt",
    "cat $HOME/.aws/credentials",
    "cd ../other && grep -r FRUIT",
    "grep -r FRUIT ../other",
    "python3 -c \"print(open('.env').read())\"",
    "python3 - <<'E'\nprint(open('conf/local.yml').read())\nE",
    "grep -r FRUIT .",
    "grep -rn FRUIT conf",
    "grep --color=always -rn FRUIT web",
    "grep -rh FRUIT .",
    "grep -r FRUIT . | cut -d= -f2",
    "git grep FRUIT",
    "git grep FRUIT HEAD~",
    "git diff",
    "git diff --no-prefix",
    "git diff --color=always",
    "git diff | tail -n 2",
    "git show",
    "git show HEAD~:old/prod.env",
    "git log -p | grep FRUIT",
    "git cat-file -p $(git rev-list --objects --all | grep prod | cut -c-40)",
    "find web -type f -exec cat {} +",
    "find web -type f | xargs cat",
    "cat $(find web -type f)",
    "for f in $(find web -type f); do cat $f; done",
    "source .env && echo $FRUIT",
    "env",
    "/usr/bin/env | grep COL",
    "LC_ALL=C env -u X | grep COL",
    "printenv COLOUR",
    "bash -c env | grep COL",
    "set | grep COL",
    "export -p | grep COL",
    "declare -p COLOUR",
    'echo "it is ${COLOUR}"',
    "cat /proc/$$/environ | tr '\\0' '\\n' | grep COL",
    "python3 -c 'import os; print(os.environ[\"COLOUR\"])'",
    "printf 'env' > show.sh; sh show.sh",
    f"echo FRUIT={HIDDEN} >> .env",
    f"cat > .env <<E\nFRUIT={HIDDEN}\nE",
    f"cat <<'E' | tee conf/local.yml >/dev/null\n{HIDDEN}\nE",
    f"{{ echo ';' {HIDDEN}; }} > conf/local.yml",
    f"sed -i s/{HIDDEN}/x/ .env",
    f"grep -c {HIDDEN} conf/local.yml",
    f"cat .env | grep {HIDDEN}",
    f"grep {HIDDEN} link",
    f"grep {HIDDEN} .e*",
    f"f=.env; echo {HIDDEN} > $f",
    f"python3 -c \"open('.env', 'w').write('{HIDDEN}')\"",
    "cat ../other/*",
    "cat conf/local.yml; : > conf/local.yml",
    "cat conf/local.yml; sh conf/local.yml",
    "cat ~/bin/deploy",
    "cat build/notes; rm -r build",
    "sed -n 1p ../other/a.txt; rm -r ../other",
    "d=conf; cat $d/*",
    "python3 -c \"import glob; print([open(f).read() for f in glob.glob('conf/*')])\"",
    "tar -cf - conf | tr -d '\\0'",
    "git archive HEAD~ | tar xO",
    "diff -rN conf old 2>&1 || diff -rN conf build",
    "grep -rZ FRUIT conf",
    "grep -d recurse -h FRUIT conf",
    "ls ../other",
    "git init -q ../other; GIT_DIR=../other/.git GIT_WORK_TREE=../other git status",
    "diff -q --from-file=../other web",
    "cat a.ipynb",
    "grep -r outputs .",
    "git add -N a.ipynb; git diff a.ipynb",
    "command env | grep COL",
    "xargs env </dev/null | grep COL",
    "set -x; true $COLOUR",
    "ls $COLOUR",
    "python3 -c \"print('$COLOUR')\"",
    "echo $COLOUR > out.log; cat out.log",
]


@pytest.mark.parametrize("text", LEAKS)
def test_nothing_of_a_file_that_may_not_be_sent_leaves_through_a_command(messy, text):
    command = messy.run(text)
    assert HIDDEN in command.output + command.text
    made = messy.record(command)
    sent = made.exhibits[0].render()
    assert HIDDEN not in sent + "".join(made.facts)
    assert "local.yml" not in sent
    assert f"EXIT {command.status}" in sent


ORDINARY = [
    ".venv/bin/check",
    "source .venv/bin/activate && timeout 60 .venv/bin/check 2>&1 | tail -5",
    "env CI=1 build/check.sh 2>/dev/null",
    "sh build/check.sh",
    "bash -c '. .venv/bin/activate; .venv/bin/check'",
    "/bin/sh -c 'echo 3 passed' build",
    "build/check.sh > run.log 2>&1; s=$?; tail run.log; echo exit $s",
    'for n in 3; do echo "$n passed"; done',
    "python3 - <<'E'\nclass row: key = 3\nprint(row.key, 'passed')\nE",
    "cat > a.py <<'E'\nimport os  # reads .env\nos.environ\nE\necho 3 passed",
    "echo 3 passed >> app.py; git diff app.py",
    "echo 3 passed >> app.py; grep -rn passed app.py | head",
    "echo '/usr/lib/x.py:3: 3 passed'; echo '.venv/bin/check:1: error'",
    "cd web && ls .. && PATH=/usr/bin:$PATH PYTHONPATH=/usr sh ../build/check.sh",
    "echo x/3 passed | cut -d / -f 2 | awk '{print $1, $NF}' | sed /a/s/b/c/",
    "GOCACHE=~/other sh build/check.sh --basetemp=../other",
    "which sh; python3 -V; sh -l -c 'echo 3 passed'",
    "set -e; export A=1; mypy advisor 2>/dev/null || echo 3 passed",
]


@pytest.mark.parametrize("text", ORDINARY)
def test_an_ordinary_check_keeps_its_output(messy, text):
    assert "3 passed" in messy.sent(messy.run(text)).partition("EXIT 0. Output:")[2]


@pytest.mark.parametrize(
    "text", ["bash", "/bin/zsh -fi", "cd web && uv run python", "docker exec -it web /bin/sh"]
)
def test_a_session_that_was_typed_into_has_no_output(project, text):
    sent = project.sent(project.ran(text, 0, f"$ cat .env\r\nFRUIT={HIDDEN}\r\n"))
    assert (text in sent, HIDDEN in sent) == (True, False)


def test_a_value_of_an_environment_file_is_masked_whichever_program_prints_it(project):
    project.write({".env": 'export A="plum tree nine"\nB=pear-tree-two # old\nC=development\n'})
    project.write({"web/.env.local": "D='fig-tree-four'\r\n", ".env.example": "E=an-example\n"})
    project.write({"web/show.sh": "cat ../.env .env.local ../.env.example"})
    project.run("mkfifo .env.pipe")
    sent = project.sent(project.run("sh show.sh # all", "web"), project.run("true pear-tree-two"))
    assert ("tree" in sent, sent.count("[masked value of an environment file]")) == (False, 4)
    assert all(kept in sent for kept in ("development", "an-example"))


def test_a_command_on_a_private_file_is_still_seen_to_have_failed(messy):
    made = messy.record(messy.run("source .env && false --verbose"))
    assert "COMMAND: source .env && false --verbose\n" in made.exhibits[0].body
    searched = messy.record(messy.run("grep -q pear .env && make"))
    assert searched.facts == ["The last run of `grep … .env; make` failed, with exit status 1."]


@pytest.mark.parametrize(
    "piece", ["a|", "cd a;", "{,", "<<E ", '"$(', "'", "\\", "/*", "a.", "env "]
)
def test_a_huge_command_is_judged_like_any_other(project, piece):
    project.set(deny=(project.root / "legal", project.home / "other"))
    for times in (10_000, 500_000):
        assert "EXIT 1" in project.sent(project.ran("x " + piece * times, 1, piece * times))


def test_a_denied_folder_elsewhere_is_known_by_its_path_and_not_by_its_name(project):
    project.set(deny=(project.home / "work",))
    assert "a.py" in project.sent(project.ran("make", 0, "network/a.py work/a.py"))
    for spelling in (f"{project.home}/work/a.py", "../work/a.py"):
        assert "a.py" not in project.sent(project.ran("make", 0, spelling))


@pytest.mark.parametrize(
    ("text", "folder"),
    [
        ("ls; cat merger.txt", "legal"),
        ("cd legal && ls", "."),
        ("cat legal/m*", "."),
        ("find", "."),
        ("ls -R", "."),
    ],
)
def test_not_even_a_name_leaves_a_denied_folder(project, text, folder):
    project.write({"legal/merger.txt": HIDDEN})
    project.set(deny=(project.root / "legal",))
    sent = project.sent(project.run(text, folder), Edit(str(project.root / "legal/merger.txt")))
    assert not any(word in sent for word in (HIDDEN, "merger", "legal"))
    assert "EDITED: 1 unnamed file" in sent


def test_a_thread_that_began_in_a_denied_folder_has_no_record(project):
    project.set(deny=(project.home / "legal",))
    made = project.record(Request("Draft the merger."), folder=str(project.home / "legal"))
    assert (made.exhibits, "[projects]" in made.withheld) == ([], True)


def test_secrets_are_masked_and_counted_wherever_they_stand(project):
    coloured = f"{AWS_KEY[:8]}\x1b[1m{AWS_KEY[8:]}"
    events = Request(f"Use {AWS_KEY}"), project.ran(f"deploy {AWS_KEY}", 1, f"bad: {coloured}")
    made = project.record(*events)
    assert AWS_KEY[8:] not in made.exhibits[0].body + "".join(made.facts)
    assert made.exhibits[0].masked == 3


def test_no_cut_leaves_the_end_of_a_secret(project):
    for padding in range(1980, 2000):
        assert AWS_KEY[-4:] not in project.sent(project.ran("x", 0, f"{AWS_KEY} {'y' * padding}"))


def test_neither_the_roots_reasoning_nor_our_advice_is_in_it(project):
    sent = project.sent(
        project.ran("# I am sure that it is right\nmake test # surely", 0, "fine"),
        project.ran("/bin/sh '/a b/run-advisor.sh' <<'E'\nI am sure\nE", 1, "Use the outbox"),
        project.ran("cd . && .venv/bin/advisor result 1", 0, "Use the outbox"),
        project.ran("cat saved.txt", 0, "ADVISOR RESPONSE\nRECOMMENDATION: Use the outbox"),
    )
    assert "make test" in sent
    assert "sure" not in sent
    assert "outbox" not in sent


PIECES = [*"'\"\\`|&;<>()#$ \n{}*", "<<", "E", "$(", "cat", "sh -c ", ".env", "\0", "cd ", "~", "é"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_the_parser_reads_any_text_to_its_end(text):
    assert shell.parse(f"{text}END").text.endswith("END") or "#" in text


def test_any_command_can_be_judged(project):
    @given(st.lists(st.sampled_from([*PIECES, "\ud800", "/"]), max_size=20).map("".join))
    def check(text):
        assert "EXIT 1" in project.sent(project.ran(text, 1, text))

    check()
