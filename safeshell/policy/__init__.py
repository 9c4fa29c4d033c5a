"""The only layer that judges. A rule sees effects and facts, never flags; the strictest finding is the verdict."""

from __future__ import annotations

from safeshell.base.holes import labels, show
from safeshell.base.limits import UnanswerableError
from safeshell.base.verdict import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.losses.zones import Zones
    from safeshell.policy.tamper.files import Belongings
    from safeshell.world.effects import Effect
    from safeshell.world.trace import Context, Trace

# The module that judges each kind of effect, with a function of that name in lower case. The other kinds lose nothing.
JUDGES = {
    **dict.fromkeys(("Delete", "Write", "Copy", "Move", "Link", "Permit"), "files"),
    **dict.fromkeys(("Discard", "Stage", "Stash", "Switch", "Unstash", "SetRef", "Push"), "git"),
    **dict.fromkeys(("Print", "Send", "Publish", "Act", "Unread", "Overrun"), "flows"),
}
PARTS = ("files.outside", "files.unsaved", "files.precious", "files.protected", "system.config", "guard.off")
NAMED = 3  # how many of the things at stake a reason names


class Judge:
    def __init__(self, trace: Trace) -> None:
        self.host, self.config = trace.host, trace.config
        self._found: dict[tuple[str, tuple[int, int], str], tuple[str, dict[str, None]]] = {}
        self._custom: list[Finding] = []
        self._zones: Zones | None = None
        self.belongings: Belongings | None = None  # filled in by `guard`

    @property
    def zones(self) -> Zones:
        if self._zones is None:
            from safeshell.losses.zones import Zones

            self._zones = Zones(self.host, self.config)
        return self._zones

    def review(self, trace: Trace) -> None:
        for effect in trace.effects:
            kind = type(effect).__name__
            if kind in JUDGES and (not effect.at.frame.probe or kind in ("Delete", "Permit")):
                module = __import__(f"safeshell.policy.{JUDGES[kind]}", fromlist=["*"])
                try:
                    getattr(module, kind.lower())(self, effect)
                except UnanswerableError as error:
                    reason = f"Can't tell what would be lost: {error}"
                    self.flag("files.unknown", effect, reason, hint="Check it with git status.")
        if self.config.custom:
            from safeshell.policy.custom import matches

            self._custom = list(matches(trace))

    def flag(self, rule: str, effect: Effect, reason: str, items: Sequence[str] = (), hint: str = "") -> None:
        """Notes a finding. In `reason`, "{file}" becomes a count of the items, such as "2 files". Names follow."""
        steps, words = [*effect.at.frame.chain], effect.at.words
        if steps and words:
            steps.append(" ".join(words[:8])[:80] + (" …" if len(words) > 8 else ""))
        self.report(rule, " → ".join([*steps, reason]), effect.at.span, items, hint)

    def report(self, rule: str, reason: str, span: tuple[int, int], items: Sequence[str] = (), hint: str = "") -> None:
        self._found.setdefault((rule, span, reason), (hint, {}))[1].update(dict.fromkeys(items))

    def is_vouched_for(self, at: Context, value: str = "") -> bool:
        """Whether an unknown arises within a script that is committed and unchanged, or installed."""
        from safeshell.losses.files import is_settled

        if not at.frame.origin or set(labels(value)) & set(labels(at.frame.given)):
            return False
        return self.zones.is_installed(at.frame.origin) or is_settled(self.host, at.frame.origin)

    @property
    def findings(self) -> list[Finding]:
        if not self._found:
            return self._custom
        from safeshell.known.rules import RULES

        findings = []
        for (rule, span, reason), (hint, items) in self._found.items():
            verdict = self.config.rules.get(rule, RULES[rule].verdict)
            if verdict != "allow":
                worded = show(_worded(reason, list(items)))
                findings.append(Finding(rule, verdict, worded, hint or RULES[rule].hint, span))
        # Where the whole of something goes, what it holds needs no finding of its own.
        wholes = {one.span for one in findings if (one.rule, one.verdict) == ("files.critical", "deny")}
        return [one for one in findings if one.span not in wholes or one.rule not in PARTS] + self._custom


def _worded(reason: str, items: list[str]) -> str:
    if not items:
        return reason
    plural = "s" if len(items) > 1 else ""
    for noun in ("file", "commit", "path"):
        reason = reason.replace(f"{{{noun}}}", f"{len(items):,} {noun}{plural}")
    more = f" and {len(items) - NAMED:,} more" if len(items) > NAMED else ""
    return f"{reason}: {', '.join([item[:200] for item in items[:NAMED]])}{more}"
