"""Spreads the net under a call that is about to run, or to be asked about."""

from __future__ import annotations

from safeshell.base.limits import UnanswerableError, cause_of
from safeshell.base.paths import within
from safeshell.base.verdict import printable
from safeshell.net.watch import Watch
from safeshell.undo.foreseen import Protection, empties, protect
from safeshell.undo.snapshots import excerpt
from safeshell.world.effects import Lossless, Move, OnPath, OnRepository
from safeshell.world.requests import FileTool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.agents.protocols import ToolCall
    from safeshell.net.checkpoint import Checkpointer
    from safeshell.net.pending import Pending
    from safeshell.world.effects import Effect
    from safeshell.world.trace import Judgement, Trace


def save_for(call: ToolCall, judgement: Judgement, can_ask: bool) -> tuple[Protection, list[str]]:
    """Saves the losses that are foreseen, and takes a checkpoint. Also gives the notices that are due."""
    trace = judgement.trace
    only = _only_file(trace)
    notices: list[str] = []
    if only and not judgement.findings and "/.git/" not in only and _root_of(trace, only):
        protection = Protection(judgement)  # The checkpoint has asked git already, and nearly always has the file.
        look = _take_checkpoint(call, trace, protection, notices)
        if (look and look.now.covers(only)) or not _may_lose(judgement):
            return protection, notices
    protection = protect(judgement, call.label, can_ask) if _may_lose(judgement) else Protection(judgement)
    if can_ask or not protection.result.findings:  # Else it is refused.
        _take_checkpoint(call, trace, protection, notices)
    return protection, notices


def _take_checkpoint(call: ToolCall, trace: Trace, protection: Protection, notices: list[str]) -> Checkpointer | None:
    try:
        with Watch(trace.host, trace.config, call.session) as watch:
            look = watch.before(_pending(call, trace, protection))
    except Exception as error:
        if not protection.statement:
            protection.statement = printable(f"No checkpoint was taken before this call: {cause_of(error)}.")
        return None
    notices += watch.notices
    return look


def _may_lose(judgement: Judgement) -> bool:
    trace = judgement.trace
    try:
        return judgement.may_lose() or any(empties(trace, one) or _sets_aside(trace, one) for one in trace.effects)
    except UnanswerableError:
        return True


def _sets_aside(trace: Trace, effect: Effect) -> bool:
    """Whether it moves something to where a later call may delete it unasked."""
    if not isinstance(effect, Move):
        return False
    from safeshell.losses.zones import Zones  # lazy

    return Zones(trace.host, trace.config).is_disposable(effect.path)


def _only_file(trace: Trace) -> str:
    """The one file that a file tool can change, or ""."""
    changed = [effect.path for effect in trace.effects if isinstance(effect, OnPath)]
    return changed[0] if isinstance(trace.request, FileTool) and len(changed) == 1 else ""


def _pending(call: ToolCall, trace: Trace, protection: Protection) -> Pending:
    only = _only_file(trace)
    cwd = trace.host.real(trace.host.cwd)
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
        "withheld": sorted(protection.withheld),
        "untold": [],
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
