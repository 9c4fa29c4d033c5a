"""Hands each effect to the rules for its kind, and words what they find."""

from __future__ import annotations

from safeshell.base.holes import is_known, labels, show
from safeshell.base.limits import UnanswerableError
from safeshell.base.verdict import Finding
from safeshell.world.effects import Delete, OnPath, OnRepository, Permit
from safeshell.world.requests import ShellCommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.known.rules import RuleId
    from safeshell.losses.zones import Zones
    from safeshell.policy.tamper.files import Belongings
    from safeshell.world.effects import Effect
    from safeshell.world.trace import Context, Trace

PARTS = ("files.outside", "files.unsaved", "files.precious", "files.protected", "system.config", "guard.off")
NAMED = 3  # how many of the things at stake a reason names


class UnjudgedError(Exception):
    """No rule knows this kind of effect."""


class Judge:
    def __init__(self, trace: Trace) -> None:
        self.trace, self.host, self.config = trace, trace.host, trace.config
        self._found: dict[tuple[str, tuple[int, int], str], tuple[str, dict[str, None]]] = {}
        self._custom: list[Finding] = []
        self._zones: Zones | None = None
        self.belongings: Belongings | None = None  # filled in by `guard`

    @property
    def zones(self) -> Zones:
        if self._zones is None:
            from safeshell.losses.zones import Zones  # lazy

            self._zones = Zones(self.host, self.config)
        return self._zones

    def review(self) -> None:
        if isinstance(self.trace.request, ShellCommand):
            self._review_command(self.trace.request)
        for effect in self.trace.effects:
            # A probe only looks for targets that rest on an unset variable.
            if effect.is_judged and (not effect.at.frame.probe or isinstance(effect, Delete | Permit)):
                try:
                    self._review_effect(effect)
                except UnanswerableError as error:
                    reason = f"Can't tell what would be lost: {error}"
                    self.flag("files.unknown", effect, reason, hint="Check it with git status.")
        if self.config.custom:
            from safeshell.policy.custom import matches  # lazy

            self._custom = list(matches(self.trace))

    def _review_command(self, command: ShellCommand) -> None:
        """Judges what is wrong with a command whatever its effects."""
        if not command.has_holes and not is_known(command.text):
            # Such characters could pose as an unset variable. With stand-ins, a path may not be the one that is meant.
            reason = "Can't read the command: it holds private-use characters from U+100000 up"
            self.report("shell.unread", reason, hint="Leave them out, or put them in a file with the file tool.")
        # With its directory gone, a client runs the command somewhere else. Only the way out passes.
        is_way_out = command.text.startswith("cd /") and set(command.text).isdisjoint(";&|\n`$<>")
        if command.is_live and not is_way_out and self.host.kind(self.host.real(self.host.cwd)) != "dir":
            reason = f"The working directory {self.host.cwd} is gone, so there is no telling where this would run"
            self.report("files.unknown", reason, hint="First run cd alone, with an absolute path.")

    def _review_effect(self, effect: Effect) -> None:
        """Each family raises UnjudgedError for a kind that it doesn't know, so that none passes by being new."""
        if isinstance(effect, OnPath):
            from safeshell.policy import files  # circular

            files.review(self, effect)
        elif isinstance(effect, OnRepository):
            from safeshell.policy import git  # circular

            git.review(self, effect)
        else:
            from safeshell.policy import flows  # circular

            flows.review(self, effect)

    def flag(self, rule: RuleId, effect: Effect, reason: str, items: Sequence[str] = (), hint: str = "") -> None:
        """Notes a finding. In `reason`, "{file}" becomes a count of the items, such as "2 files". Names follow."""
        steps, words = [*effect.at.frame.chain], effect.at.words
        if steps and words:
            steps.append(" ".join(words[:8])[:80] + (" …" if len(words) > 8 else ""))
        self.report(rule, " → ".join([*steps, reason]), effect.at.span, items, hint)

    def report(
        self, rule: RuleId, reason: str, span: tuple[int, int] | None = None, items: Sequence[str] = (), hint: str = ""
    ) -> None:
        """As `flag`, for a part of the request, or with no `span` for all of it."""
        span = span or (0, len(self.trace.request.text))
        self._found.setdefault((rule, span, reason), (hint, {}))[1].update(dict.fromkeys(items))

    def is_vouched_for(self, at: Context, value: str = "") -> bool:
        """Whether an unknown arises within a script that is committed and unchanged, or installed."""
        from safeshell.losses.files import is_settled  # lazy

        if not at.frame.origin or set(labels(value)) & set(labels(at.frame.given)):
            return False
        return self.zones.is_installed(at.frame.origin) or is_settled(self.host, at.frame.origin)

    @property
    def findings(self) -> list[Finding]:
        if not self._found:
            return self._custom
        from safeshell.known.rules import RULES  # lazy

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
