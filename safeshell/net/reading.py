"""Tells the calls that can change no file from those that need a checkpoint first."""

from __future__ import annotations

from safeshell.known.reading_programs import FULLY_DESCRIBED, GH_READERS, GIT_FULLY_DESCRIBED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.trace import Trace


def only_reads(trace: Trace) -> bool:
    if not trace.parsed or None in trace.definitions or not all(effect.only_reads for effect in trace.effects):
        return False
    return all(call.is_transparent or (_is_described(call) and "/" not in at.words[0]) for call, at in trace.calls)


def _is_described(call: Call) -> bool:
    """Whether all that the call changes is among its effects."""
    if call.name == "git":
        return call.operand(0) in GIT_FULLY_DESCRIBED
    if call.name == "gh":
        words = [word for word in call.args if not word.startswith("-")]
        return words[:1] in (["api"], ["search"]) or any(word in GH_READERS for word in words[1:2])
    return call.name in FULLY_DESCRIBED
