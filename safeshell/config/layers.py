"""Lays one file over another. None goes below the managed one, and one that is untrusted or broken may only tighten."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from safeshell.base.verdict import SEVERITY, printable
from safeshell.config.document import read
from safeshell.config.floor import Floor
from safeshell.config.schema import DEFAULTS, PERMISSIONS, STRICTEST, Assignments
from safeshell.known.rules import RULES

if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.base.verdict import Verdict
    from safeshell.config.files import Authority, Layer

MAY_LOOSEN: set[Authority] = {"managed", "user", "trusted project"}
PROTECTIONS = {"protected_paths", "protected_branches"}
BELOW_THE_FLOOR = ": the managed configuration sets a floor"


class Refusal(NamedTuple):
    assignment: str
    is_by_floor: bool


def combine(layers: Iterable[Layer]) -> dict[str, object]:
    """The arguments of `Config` that the layers give, as plain data."""
    combined = Assignments()
    floor = Floor(Assignments())
    is_floor_broken = False
    problems = []
    ignored = []
    for layer in layers:
        settings, mistakes = read(layer.text)
        problems += [f"{layer.path}: {mistake}" for mistake in mistakes]
        is_forbidden = not _in_force(combined, "may_loosen")
        may_loosen = layer.authority in MAY_LOOSEN and not is_forbidden and not mistakes
        for refusal in _lay_over(combined, settings, floor, may_loosen):
            if refusal.is_by_floor:
                ignored.append(f"{layer.path}: {refusal.assignment} is ignored{BELOW_THE_FLOOR}")
            elif is_forbidden:
                ignored.append(f"{layer.path}: {refusal.assignment} is ignored: an earlier file lets none loosen")
            elif layer.authority not in MAY_LOOSEN:
                ignored.append(f"{layer.path}: {refusal.assignment} is ignored until you run `safeshell trust`")
        if layer.authority == "managed":
            is_floor_broken = bool(mistakes)
            if is_floor_broken:  # There is no telling what it meant to forbid.
                combined.values |= dict.fromkeys(PERMISSIONS, False)
            floor = Floor(combined)
    return {
        **combined.values,
        **combined.lists,
        "rules": combined.rules,
        "custom": combined.custom,
        "allow": combined.allow,
        "locked": floor.locked,
        "is_profile_fixed": not floor.admits_value("profile", "default"),
        "is_floor_broken": is_floor_broken,
        "problems": [printable(line) for line in problems],
        "ignored": [printable(line) for line in ignored],
    }


def _lay_over(below: Assignments, above: Assignments, floor: Floor, may_loosen: bool) -> list[Refusal]:
    """Adds `above` to `below`, and gives the assignments that were refused because they would loosen it."""
    refused = []

    def admits(assignment: str, is_above_floor: bool, tightens: bool) -> bool:
        if is_above_floor and (may_loosen or tightens):
            return True
        refused.append(Refusal(assignment, is_by_floor=not is_above_floor))
        return False

    for key, value in above.values.items():
        tightens = value in (_in_force(below, key), STRICTEST.get(key))
        if admits(f"{key} = {value!r}", floor.admits_value(key, value), tightens):
            below.values[key] = value
    for key, items in above.lists.items():
        kept = [
            one for one in items if admits(f"{key} = {one!r}", floor.admits_item(key), _adding_tightens(below, key))
        ]
        if kept or not items:
            below.lists.setdefault(key, []).extend(kept)
    for rule, verdict in above.rules.items():
        tightens = _is_as_strict(below, rule, verdict)
        if admits(f"rules.{rule} = {verdict!r}", floor.admits_verdict(rule, verdict), tightens):
            below.rules[rule] = verdict
    for entry in above.allow:
        if admits(f"[[allow]] for {entry['rule']}", floor.admits_allowance(str(entry["rule"])), tightens=False):
            below.allow.append(entry)
    below.custom += above.custom  # These can only ask or deny.
    return refused


def _in_force(settings: Assignments, key: str) -> object:
    return settings.values.get(key, DEFAULTS[key])


def _adding_tightens(settings: Assignments, key: str) -> bool:
    if key == "wrappers":  # With approval on, a wrapper could be approved for the sake of what it wraps.
        return _in_force(settings, "approve") == "never"
    return key in PROTECTIONS


def _is_as_strict(settings: Assignments, rule: str, verdict: Verdict) -> bool:
    """The profile may still be made strict, by a later file or by an option, so that one's verdict counts."""
    return SEVERITY[verdict] >= SEVERITY[settings.rules.get(rule, RULES[rule].strict)]
