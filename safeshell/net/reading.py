"""Tells the calls that can change no file from those that need a checkpoint first."""

from __future__ import annotations

from safeshell.known.reading_programs import FULLY_DESCRIBED, GIT_FULLY_DESCRIBED, NO_LOCAL_CHANGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from safeshell.world.call import Call
    from safeshell.world.trace import Trace


def only_reads(trace: Trace) -> bool:
    return all(effect.only_reads for effect in trace.effects) and runs_only_described(trace)


def runs_only_described(trace: Trace, also: Container[str] = ()) -> bool:
    """Whether all that its programs can change is among its effects. Those named in `also` are taken on trust."""
    if not trace.parsed or None in trace.definitions:
        return False
    return all(
        call.is_transparent or ((_is_described(call) or call.name in also) and "/" not in at.words[0])
        for call, at in trace.calls
    )


def _is_described(call: Call) -> bool:
    """Whether all that the call changes is among its effects."""
    if call.name == "git":
        return call.operand(0) in GIT_FULLY_DESCRIBED
    if call.name in NO_LOCAL_CHANGE:
        words = [word for word in call.args if not word.startswith("-")]
        starts = [words[:1], words[:2], ["*", *words[1:2]]]
        return any(start.split() in starts for start in NO_LOCAL_CHANGE[call.name].split(","))
    return call.name in FULLY_DESCRIBED
