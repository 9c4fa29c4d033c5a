"""Spreads the net under a call that is about to run, or to be asked about."""

from __future__ import annotations

from safeshell.agents.forecast import label_of, only_file, pending_for, root_of
from safeshell.base.limits import UnanswerableError, cause_of
from safeshell.base.verdict import printable
from safeshell.net.status import Ahead
from safeshell.world.effects import Move

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.agents.protocols import ToolCall
    from safeshell.net.checkpoint import Checkpointer
    from safeshell.undo.foreseen import Protection
    from safeshell.world.effects import Effect
    from safeshell.world.trace import Judgement, Trace


def save_for(call: ToolCall, judgement: Judgement, can_ask: bool) -> tuple[Protection, list[str]]:
    """Saves the losses that are foreseen, and takes a checkpoint. Also gives the notices that are due."""
    trace = judgement.trace
    only = only_file(trace)
    with Ahead(trace.host, "" if only else trace.host.project) as ahead:
        from safeshell.undo.foreseen import Protection  # lazy

        notices: list[str] = []
        if only and not judgement.findings and "/.git/" not in only and root_of(trace, only):
            protection = Protection(judgement)  # The checkpoint has asked git already, and nearly always has the file.
            taken = _take_checkpoint(call, trace, protection, notices, ahead)
            if (taken and taken.now.covers(only)) or not _may_lose(judgement):
                return protection, notices
        protection = Protection(judgement)
        if _may_lose(judgement):
            from safeshell.undo.protecting import protect  # lazy

            protection = protect(judgement, label_of(call, trace), can_ask)
        if can_ask or not protection.result.findings:  # Else it is refused.
            _take_checkpoint(call, trace, protection, notices, ahead)
        return protection, notices


def _take_checkpoint(
    call: ToolCall, trace: Trace, protection: Protection, notices: list[str], ahead: Ahead
) -> Checkpointer | None:
    from safeshell.net.watch import Watch  # lazy

    try:
        with Watch(trace.host, trace.config, call.session, ahead) as watch:
            taken = watch.before(pending_for(call, trace, protection))
    except Exception as error:
        if not protection.statement:
            protection.statement = printable(f"No checkpoint was taken before this call: {cause_of(error)}.")
        return None
    notices += watch.notices
    return taken


def _may_lose(judgement: Judgement) -> bool:
    from safeshell.undo.foreseen import empties  # lazy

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
