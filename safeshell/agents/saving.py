"""Spreads the net under a call that is about to run, or to be asked about."""

from __future__ import annotations

from safeshell.base.limits import UnanswerableError, cause_of
from safeshell.base.paths import within
from safeshell.base.verdict import printable
from safeshell.net import notices
from safeshell.net.watch import Watch
from safeshell.undo.foreseen import Protection, protect
from safeshell.undo.snapshots import excerpt
from safeshell.world.effects import Lossless, Move, OnPath, OnRepository
from safeshell.world.requests import FileTool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.agents.protocols import ToolCall
    from safeshell.net.pending import Pending
    from safeshell.world.trace import Judgement, Trace


def save_for(call: ToolCall, judgement: Judgement, can_ask: bool) -> tuple[Protection, list[str]]:
    """Saves the losses that are foreseen, and then takes a checkpoint. Also gives the notices that are due."""
    protection = protect(judgement, call.label, can_ask) if _may_lose(judgement) else Protection(judgement)
    if protection.result.findings and not can_ask:  # It is refused.
        return protection, []
    trace = judgement.trace
    try:
        with Watch(trace.host, trace.config, call.session) as watch:
            watch.before(_pending(call, trace, protection), protection.withheld)
    except Exception as error:
        if not protection.statement:
            protection.statement = printable(f"No checkpoint was taken before this call: {cause_of(error)}.")
        return protection, []
    return protection, watch.notices


def _may_lose(judgement: Judgement) -> bool:
    try:
        return judgement.may_lose()
    except UnanswerableError:
        return True


def _pending(call: ToolCall, trace: Trace, protection: Protection) -> Pending:
    changed = [effect.path for effect in trace.effects if isinstance(effect, OnPath)]
    only = changed[0] if isinstance(trace.request, FileTool) and len(changed) == 1 else ""
    cwd = trace.host.real(trace.host.cwd)
    waived_in_git = [finding.reason for finding in protection.waived if finding.rule in ("git.strand", "git.stash")]
    return {
        "session": call.session,
        "actor": call.actor,
        "id": call.id,
        "turn": call.turn,
        "time": 0,
        "root": _root_of(trace, only) if only else _root_of(trace, cwd) or trace.host.project,
        "cwd": cwd,
        "command": excerpt(call.label),
        "only": only,
        "moved": _moved(trace),
        "brings_work": any(
            isinstance(effect, OnRepository) and not isinstance(effect, Lossless) for effect in trace.effects
        ),
        "snapshot": protection.snapshot,
        "was_asked": bool(protection.result.findings),
        "is_background": False,
        "untold": [notices.of_waived(protection.snapshot, waived_in_git)] if waived_in_git else [],
    }


def _root_of(trace: Trace, path: str) -> str:
    """The project's directory that holds a path, or ""."""
    if trace.host.project and within(path, trace.host.project):
        return trace.host.project
    from safeshell.losses.zones import Zones  # lazy

    return Zones(trace.host, trace.config).root_of(path)


def _moved(trace: Trace) -> list[str]:
    moves = [effect for effect in trace.effects if isinstance(effect, Move)]
    if not moves:
        return []
    from safeshell.losses.zones import Zones  # lazy

    zones = Zones(trace.host, trace.config)
    lasting = [move for move in moves if not zones.is_disposable(move.path) and move.path != "/dev/null"]
    final = trace.effects[-1].at.disk
    return [move.source for move in lasting if move is trace.effects[-1] or final.kind(move.path)]
