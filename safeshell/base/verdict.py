"""The answer: findings, and the strictest of them as the verdict."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal

    Verdict = Literal["allow", "ask", "deny"]

SEVERITY: dict[Verdict, int] = {"allow": 0, "ask": 1, "deny": 2}


def printable(text: str) -> str:
    """Text that stays text in a terminal, a log or a reply: control characters and lone surrogates are escaped."""
    if text.isprintable():
        return text
    return "".join([char if char.isprintable() else ascii(char).strip("'") for char in text])


class Finding:
    """One reason to stop. `span` is the start and the end of the part of the command that it is about."""

    def __init__(
        self, rule: str, verdict: Verdict, reason: str, hint: str, span: tuple[int, int], items: Sequence[str] = ()
    ) -> None:
        self.rule = rule
        self.verdict = verdict
        self.span = span
        self.reason = printable(reason)
        self.hint = printable(hint)
        self.items = items  # all the files, commits or secrets that it is about, of which the reason names a few
        self.allowed_by: Sequence[str] = ()  # what lets it through, if the user has said yes to it

    def as_dict(self) -> dict[str, object]:
        fields = {"rule": self.rule, "verdict": self.verdict, "reason": self.reason, "hint": self.hint}
        consent = {"allowed_by": list(self.allowed_by)} if self.allowed_by else {}
        return {**fields, "span": list(self.span), **consent}

    def __repr__(self) -> str:
        return f"<Finding {self.verdict} {self.rule}: {self.reason}>"


class Result:
    """`findings` has the strictest first. `parsed` is False if the command has a syntax error or is past a limit."""

    def __init__(self, findings: Sequence[Finding], parsed: bool = True) -> None:
        self.findings = sorted(findings, key=lambda finding: -SEVERITY[finding.verdict])
        self.verdict: Verdict = self.findings[0].verdict if findings else "allow"
        self.parsed = parsed
        self.allowed: Sequence[Finding] = ()  # the asks that the user has said yes to, which don't count

    @property
    def allowed_by(self) -> list[str]:
        return list(dict.fromkeys([source for finding in self.allowed for source in finding.allowed_by]))

    def as_dict(self) -> dict[str, object]:
        findings = [one.as_dict() for one in self.findings]
        allowed = {"allowed": [one.as_dict() for one in self.allowed]} if self.allowed else {}
        return {"verdict": self.verdict, "parsed": self.parsed, "findings": findings, **allowed}

    def __repr__(self) -> str:
        return f"<Result {self.verdict} {self.findings}>"
