"""Each kind through the command line and through MCP, beside one bare child sent as much text."""

from functools import partial
from typing import NamedTuple

from advisor.core.records import HOSTS
from advisor.standin.replies import Reply
from benchmarks.cases import bare, packet_of, real_code, unlimited
from benchmarks.measure import command, compare, function
from tests import rpc
from tests.world import PACKET, ROOT, make

ROUNDS = 5
SIZES = {"2 KB": 2000, "300 KB": 300_000}
DEBATE = (ROOT / "examples/debate.md").read_text()
LENSES = ["security", "simplicity"]


class Case(NamedTuple):
    """One request, as a command's words with their stdin, and as a tool's arguments."""

    name: str
    words: list[str]
    tool: str
    arguments: dict
    stdin: str = ""

    def attaching(self, path):
        words = [*self.words, f"--attach={path}"]
        return self._replace(words=words, arguments=self.arguments | {"attach": [path]})


def _cases(earlier):
    """code.py is the uncommitted change, and was attached to the `earlier` consultation."""
    packet = {"packet": PACKET}
    panel = ["panel", *(f"--lens={lens}" for lens in LENSES)]
    with_a_file = [
        Case("consult", ["consult"], "consult", packet, PACKET),
        Case("blind", ["consult", "--blind"], "consult", packet | {"blind": True}, PACKET),
        Case("ask", ["ask", "Why?"], "ask", {"question": "Why?"}),
        Case("debate", ["debate"], "debate", {"packet": DEBATE}, DEBATE),
        Case("panel of two", panel, "panel", packet | {"lenses": LENSES}, PACKET),
    ]
    going_on = {"id": earlier, "message": "And?"}
    return [
        *(case.attaching("code.py") for case in with_a_file),
        Case("follow-up", ["follow-up", earlier, "And?"], "follow_up", going_on),
        Case("review", ["review"], "review", {}),
        Case("done", ["done", "It is written."], "done", {"claim": "It is written."}),
        Case("research", ["research", "Why?"], "research", {"question": "Why?"}),
    ]


def kinds():
    for host in HOSTS:
        for size_name, size in SIZES.items():
            with make(host) as world, rpc.serve(world) as client:
                unlimited(world, '[research]\nseat = "standard"')
                world.model.respond = _reply
                world.commit()
                world.write("code.py", real_code(size))
                baseline = bare(world, packet_of(size))
                for case in _cases(world.wrapper("--attach", "code.py").id):
                    if case.name == "research" and size_name != "2 KB":
                        continue  # It takes no exhibit.
                    what = f"{host}: {case.name}, {size_name}"
                    typed = command(world, "advisor", *case.words, "--json", stdin=case.stdin)
                    yield compare(f"{what}, command", typed, baseline, rounds=ROUNDS)
                    called = function(partial(_call, client, case), world)
                    yield compare(f"{what}, MCP", called, baseline, rounds=ROUNDS)


def _reply(heard):
    """The stand-in makes up any answer but a debate's, which must rule on each claim."""
    if "rulings" not in heard.schema["required"]:
        return Reply()
    ruling = {"ruling": "unproven", "reason": "None.", "disputed": False}
    unquoted = dict.fromkeys(("file", "line", "quote"))
    rulings = [{"claim": number} | ruling | unquoted for number in (1, 2, 3)]
    lists = {key: [] for key in ("counter_claims", "concessions", "open_disputes")}
    return Reply({"rulings": rulings, "verdict": "None.", **lists})


def _call(client, case):
    result = client.call(case.tool, **case.arguments)
    assert result["status"] == "completed", result["error"]


ALL = [kinds]
