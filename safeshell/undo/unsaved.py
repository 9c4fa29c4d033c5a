"""Asks about the losses that would have passed, had their copies been made."""

from __future__ import annotations

from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.known.secrets import is_precious
from safeshell.losses.copies import OnlyCopies
from safeshell.losses.zones import Zones
from safeshell.policy.notes import Notes
from safeshell.world.effects import OnRepository

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.base.verdict import Finding
    from safeshell.known.rules import RuleId
    from safeshell.undo.stakes import Stakes
    from safeshell.world.effects import Effect
    from safeshell.world.trace import Judgement

REASON = "Destroys the only copy of {file} that can't be saved first"
HINT = "Move it to a free name instead, or leave this to the user."


def findings_for(result: Judgement, stakes: Stakes, unsaved: Iterable[str]) -> list[Finding]:
    """For the parts of the command that nothing stops yet. A rule that the user has set to allow finds nothing."""
    trace = result.trace
    stopped = {finding.span for finding in result.findings}
    paths = [path for path in unsaved if path in stakes.needed and stakes.needed[path].at.span not in stopped]
    paths = [path for path in paths if trace.host.kind(path) == "file"]
    if not paths:
        return []
    zones = Zones(trace.host, trace.config, trace.effects)
    try:
        paths = OnlyCopies(zones, stakes.needed[paths[0]].at.disk).unique(paths)
    except (LimitError, UnanswerableError):
        pass  # They all count as only copies.
    notes = Notes()
    for path in paths:
        effect = stakes.needed[path]
        notes.add(_rule_for(zones, effect, path), effect.at.span, REASON, [zones.name(path)], HINT)
    findings = notes.findings(trace.config)
    for finding in findings:
        finding.verdict = "ask"  # Had the user's stricter verdict been meant for this, it would have applied already.
    return findings


def _rule_for(zones: Zones, effect: Effect, path: str) -> RuleId:
    if zones.is_outside(path):
        return "files.outside"
    if is_precious(path):
        return "files.precious"
    return "git.discard" if isinstance(effect, OnRepository) else "files.unsaved"
