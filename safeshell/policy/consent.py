"""Lets through the asks that the user has said yes to: by `[[allow]]`, by a grant, or by a pause."""

from __future__ import annotations

from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.base.paths import lineage, parent, within
from safeshell.config import MANAGED_FILE
from safeshell.known.rules import LOSING_FILES
from safeshell.losses.zones import Zones
from safeshell.policy.targets import targets_of
from safeshell.world.trace import Judgement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.base.verdict import Finding
    from safeshell.config import Allowance, Config
    from safeshell.host.grants import Grant, Target
    from safeshell.world.trace import Trace

BY_CONFIGURATION = "configuration"
BY_PAUSE = "pause"


def by_grant(grant: Grant) -> str:
    return f"grant {grant['id']}"


def obstacle(finding: Finding, config: Config) -> str:
    """Why no grant or pause lets a finding through, or ""."""
    if finding.verdict != "ask":
        return f"{finding.rule} is a deny"
    if _is_about_the_guard(finding):
        return f"{finding.rule} protects the guard itself here"
    if finding.rule in config.locked:
        return f"the managed configuration fixes {finding.rule}"
    return ""


def _is_about_the_guard(finding: Finding) -> bool:
    is_managed = any(within(item, parent(MANAGED_FILE)) or within(MANAGED_FILE, item) for item in finding.items if item)
    return is_managed or finding.rule.startswith("guard.")


def known_targets(finding: Finding, trace: Trace) -> list[Target]:
    """Empty if they can't be worked out."""
    try:
        return targets_of(finding, trace)
    except (LimitError, UnanswerableError):
        return []


def excuse(
    judgement: Judgement, grants: Sequence[Grant], is_paused: bool, judge_entry: Callable[[Allowance], Judgement]
) -> Judgement:
    """Moves the findings that are let through to `allowed`. `judge_entry` judges the command of an `[[allow]]`."""
    consent = _Consent(judgement.trace, grants, is_paused, judge_entry)
    sources = [consent.sources_for(finding) for finding in judgement.findings]  # All first, as it may raise.
    for finding, its_own in zip(judgement.findings, sources, strict=True):
        finding.allowed_by = its_own
    excused = Judgement([one for one in judgement.findings if not one.allowed_by], judgement.trace)
    excused.allowed = [one for one in judgement.findings if one.allowed_by]
    return excused


class _Consent:
    def __init__(
        self, trace: Trace, grants: Sequence[Grant], is_paused: bool, judge_entry: Callable[[Allowance], Judgement]
    ) -> None:
        self._trace = trace
        self._config = trace.config
        self._zones = Zones(trace.host, trace.config)
        self._is_paused = is_paused and trace.config.may_pause
        self._judge_entry = judge_entry
        self._entry_keys: dict[Allowance, set[str]] = {}
        usable = sorted(grants, key=lambda grant: not grant["is_once"]) if trace.config.may_allow else []
        # Those that last come later and win, which spares a grant that would be used up.
        self._grants = {(one["rule"], one["key"]): grant for grant in usable for one in grant["targets"]}

    def sources_for(self, finding: Finding) -> list[str]:
        """What lets all of it through. Empty if any of its targets is left."""
        if finding.verdict != "ask" or _is_about_the_guard(finding):
            return []
        is_free = not obstacle(finding, self._config)
        if is_free and self._is_paused:
            return [BY_PAUSE]
        sources = [self._source_for(target, is_free) for target in known_targets(finding, self._trace)]
        return list(dict.fromkeys(sources)) if all(sources) else []

    def _source_for(self, target: Target, is_free: bool) -> str:
        # To allow a loss is also to take back its refusal.
        rules = LOSING_FILES if target["rule"] == "files.refused" and is_free else (target["rule"],)
        keys = lineage(target["key"]) if target["kind"] == "path" else [target["key"]]
        for entry in self._config.allow:
            if entry.rule in rules and self._is_in(entry, target, keys):
                return BY_CONFIGURATION
        grants = (self._grants.get((rule, key)) for rule in rules for key in keys)
        grant = next(filter(None, grants), None)
        return by_grant(grant) if grant and is_free else ""

    def _is_in(self, entry: Allowance, target: Target, keys: list[str]) -> bool:
        if entry.paths:
            return target["kind"] == "path" and self._zones.matches(target["key"], entry.paths)
        if entry not in self._entry_keys:
            example = self._judge_entry(entry)
            findings = [finding for finding in example.findings if finding.rule == entry.rule]
            self._entry_keys[entry] = {one["key"] for each in findings for one in known_targets(each, example.trace)}
        return not self._entry_keys[entry].isdisjoint(keys)
