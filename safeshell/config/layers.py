"""Lays one file over another. A file that is untrusted or broken may only tighten."""

from __future__ import annotations

from typing import TYPE_CHECKING

from safeshell.base.verdict import SEVERITY, printable
from safeshell.config.document import read
from safeshell.config.schema import DEFAULTS, Settings
from safeshell.known.rules import RULES

if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.base.verdict import Verdict
    from safeshell.config import Authority, Layer

MAY_LOOSEN: set[Authority] = {"user", "trusted project"}
STRICTEST = {"profile": "strict", "approve": "never", "on_loss": "ask"}  # of the choices that have an order
PROTECTIONS = {"protected_paths", "protected_branches"}


def combine(layers: Iterable[Layer]) -> dict[str, object]:
    """The arguments of `Config` that the layers give, as plain data."""
    combined = Settings()
    problems = []
    ignored = []
    for layer in layers:
        settings, mistakes = read(layer.text)
        problems += [f"{layer.path}: {mistake}" for mistake in mistakes]
        has_authority = layer.authority in MAY_LOOSEN
        refused = _lay_over(combined, settings, may_loosen=has_authority and not mistakes)
        if not has_authority:
            ignored += [f"{layer.path}: {one} is ignored until you run `safeshell trust`" for one in refused]
    return {
        **combined.values,
        **combined.lists,
        "rules": combined.rules,
        "custom": combined.custom,
        "problems": [printable(line) for line in problems],
        "ignored": [printable(line) for line in ignored],
    }


def _lay_over(below: Settings, above: Settings, may_loosen: bool) -> list[str]:
    """Adds `above` to `below`, and gives the assignments that were refused because they would loosen it."""
    refused = []
    for key, value in above.values.items():
        if may_loosen or value in (_in_force(below, key), STRICTEST.get(key)):
            below.values[key] = value
        else:
            refused.append(f"{key} = {value!r}")
    for key, items in above.lists.items():
        for item in items:
            if may_loosen or _adding_tightens(below, key):
                below.lists.setdefault(key, []).append(item)
            else:
                refused.append(f"{key} = {item!r}")
    for rule, verdict in above.rules.items():
        if may_loosen or _is_as_strict(below, rule, verdict):
            below.rules[rule] = verdict
        else:
            refused.append(f"rules.{rule} = {verdict!r}")
    below.custom += above.custom  # These can only ask or deny.
    return refused


def _in_force(settings: Settings, key: str) -> object:
    return settings.values.get(key, DEFAULTS[key])


def _adding_tightens(settings: Settings, key: str) -> bool:
    if key == "wrappers":  # With approval on, a wrapper could be approved for the sake of what it wraps.
        return _in_force(settings, "approve") == "never"
    return key in PROTECTIONS


def _is_as_strict(settings: Settings, rule: str, verdict: Verdict) -> bool:
    return SEVERITY[verdict] >= SEVERITY[settings.rules.get(rule, RULES[rule].verdict)]
