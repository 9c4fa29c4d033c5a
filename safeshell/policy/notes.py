"""Gathers what the rules find, and words it as findings."""

from __future__ import annotations

from safeshell.base.holes import show
from safeshell.base.verdict import Finding
from safeshell.known.rules import RULES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.config import Config
    from safeshell.known.rules import RuleId
    from safeshell.world.trace import Span

# Where the whole of something goes, what it holds needs no finding of its own under these rules.
PARTS: tuple[RuleId, ...] = (
    "files.outside",
    "files.unsaved",
    "files.precious",
    "files.protected",
    "system.config",
    "guard.off",
)
COUNTED_NOUNS = ("file", "commit", "path")  # In braces in a reason, each becomes a count of the items.
NAMED = 3  # how many of the items a reason names
NAME_LENGTH = 200  # characters of each


class Note:
    """One rule's objection to one part of the request, with all the items that it has been raised for."""

    def __init__(self, rule: RuleId, span: Span, reason: str, hint: str) -> None:
        self.rule = rule
        self.span = span
        self.reason = reason
        self.hint = hint or RULES[rule].hint
        self.items: dict[str, None] = {}  # in their order, each once

    def worded(self) -> str:
        if not self.items:
            return show(self.reason)
        count = len(self.items)
        reason = self.reason
        for noun in COUNTED_NOUNS:
            reason = reason.replace(f"{{{noun}}}", f"{count:,} {noun}{'s' if count > 1 else ''}")
        names = ", ".join([item[:NAME_LENGTH] for item in list(self.items)[:NAMED]])
        more = f" and {count - NAMED:,} more" if count > NAMED else ""
        return show(f"{reason}: {names}{more}")


class Notes:
    """The same objection to the same part is one note, so `rm notes/*` gives one finding and not one for each file."""

    def __init__(self) -> None:
        self._notes: dict[tuple[RuleId, Span, str], Note] = {}

    def add(self, rule: RuleId, span: Span, reason: str, items: Sequence[str], hint: str) -> None:
        note = self._notes.setdefault((rule, span, reason), Note(rule, span, reason, hint))
        note.hint = hint or note.hint  # A later one knows of more items.
        note.items.update(dict.fromkeys(items))

    def findings(self, config: Config) -> list[Finding]:
        """Each with its rule's verdict under this configuration. Those that it allows are left out."""
        findings = []
        for note in self._notes.values():
            verdict = config.rules.get(note.rule, RULES[note.rule].verdict_in(config.profile))
            if verdict != "allow":
                findings.append(Finding(note.rule, verdict, note.worded(), note.hint, note.span, list(note.items)))
        wholes = {one.span for one in findings if one.rule == "files.critical" and one.verdict == "deny"}
        return [one for one in findings if one.span not in wholes or one.rule not in PARTS]
