"""A call of the tool `apply_patch`."""

from __future__ import annotations

from safeshell.base.holes import without_holes
from safeshell.evaluate.changes import apply
from safeshell.evaluate.process import Process
from safeshell.languages.patch import effects_of
from safeshell.languages.patch.sections import sections_of
from safeshell.world.call import Call
from safeshell.world.effects import OnPath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.requests import Patch
    from safeshell.world.trace import Trace


def evaluate_patch(patch: Patch, trace: Trace) -> None:
    """A finding's span is the header of the file that it is about."""
    text = without_holes(patch.text)
    process = Process(trace)
    process.frame = process.frame.but(sources=(text,))
    before = process.disk
    call = Call("apply_patch", [], process.cwd, before, process.environment, stdin=None, wanted=False)
    for section in sections_of(text):
        process.span = section.span if text == patch.text else (0, len(patch.text))
        for effect in effects_of(section, call, before):
            if isinstance(effect, OnPath):
                apply(process, effect, call.cwd)
                call.disk = process.disk
