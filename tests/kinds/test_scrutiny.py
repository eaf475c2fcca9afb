"""Panels, blind opinions and debates."""

import threading

from advisor.standin.replies import Reply
from tests.world import ADVICE, BUGGY, PACKET

DEBATE = "The mean is safe.\n\n1. It divides by the count.\n2. It handles an empty list.\n"


def rulings(quote="return total / len(items)", disputed=False, claims=(1, 2)):
    common = {"reason": "See it.", "file": "app.py", "line": 1, "quote": quote}
    return {
        "rulings": [
            common
            | {"claim": n, "ruling": "refuted" if n > 1 else "supported", "disputed": disputed}
            for n in claims
        ],
        "counter_claims": [],
        "concessions": [],
        "open_disputes": [],
        "verdict": "It is not safe.",
    }


def test_panel_members_run_at_once_apart_and_across_vendors(world):
    world.settings('[presets.claude]\nbackend = "claude"\nmodel = "opus"\neffort = "low"')
    together = threading.Barrier(3, timeout=60)

    def respond(heard):
        together.wait()
        return Reply(ADVICE | {"why": f"OPINION of {heard.body['model']}"})

    world.model.respond = respond
    seats = ["--seat=standard", "--seat=specialist", "--seat=claude"]
    result = world.advisor("panel", *seats, "--lens", "security", stdin=PACKET)
    members = result["members"]
    assert [m["selection"]["backend"] for m in members] == ["codex", "codex", "claude"]
    assert len({m["runtime"]["thread_id"] for m in members}) == 3
    assert all(m["runtime"]["model"] in m["advice"]["why"] for m in members)
    assert all("OPINION" not in h.text and "trust boundaries" in h.text for h in world.heard)
    assert result.done.stderr.splitlines()[0] == "advisor: starting 3 runs"
    assert result["usage"]["totals"]["input"] == 300
    world.model.respond = lambda heard: Reply()
    assert world.advisor("follow-up", members[1]["consultation_id"], "Why?")["error"] is None
    assert world.heard[-1].text.count("OPINION") == 1


def test_a_failed_member_is_reported_and_the_rest_stand(either):
    lenses = ["--lens=security", "--lens=simplicity"]
    either.model.respond = lambda heard: Reply(model="x" if "trust bound" in heard.text else None)
    result = either.advisor("panel", *lenses, stdin=PACKET)
    assert [m["status"] for m in result["members"]] == ["unavailable", "completed"]
    assert (result["status"], "FAILED" in result["response"]) == ("completed", True)
    either.model.respond = lambda heard: Reply(model="x")
    assert either.advisor("panel", *lenses, stdin=PACKET).code == "runtime_unverified"


def test_a_panel_counts_against_the_limit_before_it_starts(world):
    world.settings("[limits]\ndaily_consultations = 3")
    flags = ["--seat=standard", "--seat=specialist", "--lens=security", "--lens=operations"]
    result = world.advisor("panel", *flags, stdin=PACKET)
    assert (result.code, world.heard) == ("limit_reached", [])
    assert "4 runs" in result.message


def test_a_blind_advisor_commits_before_it_sees_the_options(either):
    later = ADVICE | {"recommendation": "Retry instead."}
    either.say(ADVICE, later | {"changed_mind": True})
    result = either.advisor("consult", "--blind", stdin=PACKET)
    assert result["blind"] == {"first_view": ADVICE, "changed_mind": True}
    assert (result["advice"], len(result["response"].splitlines())) == (later, 8)
    first, second = (heard.text for heard in either.heard)
    assert "This is the tentative choice" not in first
    assert "No new infrastructure" in first
    assert "This is the tentative choice" in second
    assert ADVICE["why"] in second


def test_a_debate_ends_when_nothing_is_disputed(either):
    either.write("app.py", BUGGY)
    either.say(rulings(claims=[1]), rulings(quote="invented quotation"), rulings())
    first = either.advisor("debate", "--attach", "app.py", stdin=DEBATE)
    assert first["attempts"][0]["rejection"] == {"class": "missing-field", "field": "rulings"}
    assert [r["outcome"] for r in first["advice"]["rulings"]] == ["unproven"] * 2
    assert not first["advice"]["ended"]
    (either.project / "app.py").unlink()
    advice = either.advisor("follow-up", first.id, "Quote it properly.", cwd="/")["advice"]
    assert [(r["outcome"], r["line"]) for r in advice["rulings"]] == [
        ("supported", 2),
        ("refuted", 2),
    ]
    assert (advice["round"], advice["ended"]) == (2, True)
    assert "has ended" in either.advisor("follow-up", first.id, "More?").message


def test_a_debate_ends_after_three_rounds(world):
    world.write("app.py", BUGGY)
    world.model.respond = lambda heard: Reply(rulings(disputed=True))
    assert world.advisor("debate", stdin=DEBATE).code == "usage"
    first = world.advisor("debate", "--attach", "app.py", stdin=DEBATE)
    later = [world.advisor("follow-up", first.id, "I rebut 2.") for _ in range(3)]
    assert [r["advice"] and r["advice"]["ended"] for r in later] == [False, True, None]
    assert len(world.heard) == 3
