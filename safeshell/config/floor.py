"""What the managed file holds in place. A setting that would get around one of its own is refused too."""

from __future__ import annotations

from typing import TYPE_CHECKING

from safeshell.base.verdict import SEVERITY
from safeshell.config.schema import DEFAULTS, STRICTEST
from safeshell.known.rules import LOSING_FILES, RULES, loss_of

if TYPE_CHECKING:
    from safeshell.base.verdict import Verdict
    from safeshell.config.schema import Assignments

UNDO_LIMITS = ("undo_max_mb", "undo_max_files", "undo_days", "undo_store_mb")
ON_IS_SAFER = ("undo", "audit", "audit_mcp")
ENFORCERS = {  # the rules without which each list would protect nothing
    "protected_paths": ("files.protected",),
    "protected_branches": ("git.push-default", "git.push"),
}


class Floor:
    """With no managed file, its `Assignments` are empty and it admits everything."""

    def __init__(self, managed: Assignments) -> None:
        self._values = dict(managed.values)
        self._rules = _least_verdicts(managed)
        self.locked = [*self._rules, *[str(rule["id"]) for rule in managed.custom]]  # no consent passes these
        if self._values.get("undo"):
            self._values = {key: DEFAULTS[key] for key in UNDO_LIMITS} | self._values
        if self._values.get("audit_mcp"):
            self._values.setdefault("audit", True)
        if any(loss_of(rule) == "waivable" for rule in self._rules):
            self._values.setdefault("on_loss", "ask")
        self._fixes_disposable = "disposable_paths" in managed.lists or any(
            rule in LOSING_FILES for rule in self._rules
        )

    def admits_value(self, key: str, value: object) -> bool:
        least = self._values.get(key, value)
        if key in UNDO_LIMITS and isinstance(value, int) and isinstance(least, int):
            return value >= least
        return value in (least, True if key in ON_IS_SAFER else STRICTEST.get(key))

    def admits_item(self, key: str) -> bool:
        return key != "disposable_paths" or not self._fixes_disposable

    def admits_verdict(self, rule: str, verdict: Verdict) -> bool:
        return SEVERITY[verdict] >= SEVERITY[self._rules.get(rule, "allow")]

    def admits_allowance(self, rule: str) -> bool:
        return rule not in self.locked and self._values.get("may_allow") is not False


def _least_verdicts(managed: Assignments) -> dict[str, Verdict]:
    implied = [rule for key, rules in ENFORCERS.items() if managed.lists.get(key) for rule in rules]
    profile = str(managed.values.get("profile"))
    if profile == "strict":
        implied += [name for name, rule in RULES.items() if name.startswith("strict.") or rule.strict != rule.verdict]
    verdicts = {rule: RULES[rule].verdict_in(profile) for rule in implied} | managed.rules
    return {rule: verdict for rule, verdict in verdicts.items() if verdict != "allow"}
