"""A review: findings that are checked against what was sent, and a verdict that is earned."""

from collections.abc import Iterable

from advisor.core.records import SEVERITIES, Json, Severity, at_least
from advisor.core.text import one_line
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.quotes import Sent
from advisor.kinds.kind import Kind, Rejection, instructions, schema


def kind() -> Kind:
    return Kind("review", instructions("review"), schema("review"), _check)


def verify(finding: Json, sent: Sent) -> Json:
    place = sent.locate(finding["file"], int(finding["line"]), finding["quote"])
    if place is None:
        return finding | {"verified": False}
    return finding | {"file": place[0], "line": place[1], "verified": True}


def secret_findings(exhibits: Iterable[Exhibit]) -> list[Json]:
    """The advisor never sees these, so the wrapper reports them."""
    return [
        {
            "severity": "high",
            "file": exhibit.path,
            "line": hit.line,
            "quote": f"[masked {hit.kind}]",
            "finding": f"This line holds a secret ({hit.kind}).",
            "recommendation": "Take it out, and revoke it if it is real.",
            "confidence": 1.0,
            "verified": True,
        }
        for exhibit in exhibits
        for hit in exhibit.exposed
    ]


def conclude(summary: str, findings: list[Json], needs: list[Json], missing: list[str]) -> Json:
    """The verdict follows from the facts, whatever the advisor called it."""
    findings = sorted(findings, key=lambda f: (not f["verified"], SEVERITIES.index(f["severity"])))
    return {
        "verdict": "findings" if findings else "insufficient_context" if missing else "clean",
        "summary": summary,
        "findings": findings,
        "needs": needs,
        "missing": missing,
    }


def severe(advice: Json, threshold: Severity, verified: bool = True) -> list[Json]:
    return [
        finding
        for finding in advice["findings"]
        if finding["verified"] == verified and at_least(finding["severity"], threshold)
    ]


def describe(finding: Json) -> str:
    place = f"{finding['file']}:{finding['line']}"
    return one_line(
        f"[{finding['severity']}] {place}: {finding['finding']} Fix: {finding['recommendation']}"
    )


def render(advice: Json) -> str:
    return "\n".join(
        [
            "ADVISOR REVIEW",
            f"VERDICT: {advice['verdict']}",
            f"SUMMARY: {one_line(advice['summary'])}",
            *(
                f"{'FINDING' if finding['verified'] else 'UNVERIFIED'}: {describe(finding)}"
                for finding in advice["findings"]
            ),
            *(f"MISSING: {one_line(gap)}" for gap in advice["missing"]),
        ]
    )


def _check(answer: Json) -> Rejection | None:
    if answer["verdict"] == "findings" and not answer["findings"]:
        return Rejection("blank-field", "findings")
    if any(bool(need["path"]) == bool(need["search"]) for need in answer["needs"]):
        return Rejection("wrong-type", "needs")
    return None
