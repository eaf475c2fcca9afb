"""The main job: one packet to one advisor, plainly or blind."""

from advisor.engine import envelope
from advisor.engine.plan import Plan, Script, single_turn
from advisor.engine.thread import Thread
from advisor.exhibits import exhibit
from advisor.kinds import decision, packet
from advisor.kinds.kind import prose
from advisor.workflows import continuity
from advisor.workflows.request import Request, words


def plan(request: Request, written: str, blind: bool = False) -> Plan:
    written = words(written, "The packet")
    asked, exhibits = question(written), request.exhibits()
    shown = exhibit.render(exhibits)
    script = single_turn(decision.kind(), written + shown, decision.render)
    made = request.plan("decision", script, asked, exhibits)
    if not blind:
        return continuity.with_digest(made, request.continuity)
    start, end = packet.options_span(written)
    withheld = f"{written[:start]}{written[end:]}\n\n{prose('blind')}{shown}"
    reveal = f"{prose('reveal')}\n\n{written[start:end]}"
    return made._replace(work=Script(script.kind, withheld, _conduct_blind, (reveal,)))


def question(written: str) -> str:
    _, body, end = packet.sections(written)["DECISION"]
    return written[body:end].strip()


def _conduct_blind(thread: Thread, script: Script) -> None:
    first = thread.turn(script.kind, script.prompt)
    thread.stage = "with the options"
    advice = thread.turn(decision.reconsidered(), script.later[0])
    thread.report["blind"] = {"first_view": first, "changed_mind": advice.pop("changed_mind")}
    envelope.complete(thread.report, advice, decision.render(advice))
