"""The hook's side of `allow` and `pause`: it uses grants up, saves under them, and remembers the last ask."""

from __future__ import annotations

import sys
import time

from safeshell import api
from safeshell.base.verdict import Result, printable
from safeshell.host import FileError, grants
from safeshell.net import pending
from safeshell.policy.consent import by_grant, known_targets, obstacle
from safeshell.policy.targets import SHOWN, shown
from safeshell.world.trace import Judgement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.agents.protocols import ToolCall
    from safeshell.base.verdict import Finding
    from safeshell.host.grants import Ask, Grant, Target
    from safeshell.undo.foreseen import Protection
    from safeshell.world.trace import Trace

TOGETHER = 10  # seconds within which the entries of one client all judge a call
REASONS = 10  # that are remembered of an ask


def excuse(call: ToolCall, judgement: Judgement) -> Judgement:
    """As `api.excuse`. A grant for one call is used up if it lets this one run."""
    host = judgement.trace.host
    consent = grants.load(host)
    is_paused = bool(consent["paused_until"])
    lasting = [grant for grant in consent["grants"] if not grant["is_once"]]
    if len(lasting) < len(consent["grants"]):
        try:
            with grants.Changing(host) as consent:
                return _use_up(call, judgement, consent["grants"], is_paused)
        except (OSError, FileError):
            pass  # What can't be used up isn't used.
    return api.excuse(judgement, lasting, is_paused)


def _use_up(call: ToolCall, judgement: Judgement, given: Sequence[Grant], is_paused: bool) -> Judgement:
    identity = grants.digest([call.session, call.id, call.label])
    entry = grants.digest(sys.argv)
    has_id = call.id == call.fields.get("tool_use_id")

    def is_open(grant: Grant) -> bool:
        """Where calls have no ids, an entry that has seen these words before is looking at a new call."""
        use = grant["use"]
        if use is None:
            return True
        is_another_entry = entry not in use["entries"] and time.time() < use["time"] + TOGETHER
        return use["call"] == identity and (has_id or is_another_entry)

    excused = api.excuse(judgement, list(filter(is_open, given)), is_paused)
    used = [] if excused.findings else excused.allowed_by
    for grant in given:
        if grant["is_once"] and by_grant(grant) in used:
            use = grant["use"] or {"call": identity, "entries": [], "time": time.time()}
            use["entries"].append(entry)
            grant["use"] = use
    return excused


def save_allowed(call: ToolCall, judgement: Judgement, can_ask: bool) -> tuple[Protection, list[str]]:
    """Saves as much as for an ask, and gives what is left to ask. With nothing left, it is a passing loss."""
    from safeshell.agents.saving import save_for  # lazy

    trace = judgement.trace
    whole = Judgement([*judgement.findings, *judgement.allowed], trace)
    protection, losses = save_for(call, whole, can_ask or not judgement.findings)
    left = Judgement([one for one in protection.result.findings if not one.allowed_by], trace)
    if len(left.findings) > len(judgement.findings):  # A copy could not be made.
        left = excuse(call, left)
    protection.result = Result(left.findings, judgement.parsed)
    protection.result.allowed = [*judgement.allowed, *left.allowed]
    awaited = pending.find(trace.host, call.session, call.id)
    if awaited and awaited["was_asked"] and not left.findings:
        awaited["was_asked"] = False  # So its losses get their notice.
        pending.put(trace.host, awaited)
    return protection, losses


def lift_refusals(call: ToolCall, trace: Trace, allowed: Sequence[Finding]) -> None:
    """A call that is let through answers earlier refusals of the same files, as one that is approved does."""
    from safeshell.agents import refusals  # lazy

    refusals.note(call.id, trace, allowed)
    try:
        refusals.lift(trace.host, call.id)
    except (OSError, FileError):
        pass  # Then they hold until the user speaks.


def remember_ask(call: ToolCall, trace: Trace, findings: Sequence[Finding]) -> bool:
    """Notes the project's last ask, and tells whether `safeshell allow` can let it through."""
    ask = _ask(call, trace, findings)
    try:
        with grants.Changing(trace.host) as consent:
            consent["ask"] = ask
    except (OSError, FileError):
        return False
    return not ask["obstacle"]


def _ask(call: ToolCall, trace: Trace, findings: Sequence[Finding]) -> Ask:
    targets: dict[tuple[str, str], Target] = {}
    obstacles = [] if trace.config.may_allow else ["the configuration has may_allow = false"]
    for finding in findings:
        its_own = known_targets(finding, trace)
        targets.update({(target["rule"], target["key"]): target for target in its_own})
        obstacles.append(obstacle(finding, trace.config) or ("" if its_own else "its target can't be worked out"))
    return {
        "time": time.time(),
        "command": shown(call.label, trace.host),
        "reasons": [printable(f"{finding.reason[:SHOWN]} [{finding.rule}]") for finding in findings[:REASONS]],
        "targets": list(targets.values()),
        "obstacle": next(filter(None, obstacles), ""),
    }
