"""Works out what code prints and writes of a settings file, by following it on the real text and on a decoy.

With holes alone, `line.startswith("PORT=")` is in doubt for each line that has a secret. See `world.hidden`.
"""

from __future__ import annotations

from safeshell.base.holes import NAME, fill, is_known
from safeshell.base.limits import UnanswerableError
from safeshell.languages.interpreter.machine import Machine
from safeshell.world.effects import Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.effects import Effect


def exact_effects(first: Machine, code: str) -> list[Effect]:
    """In place of those that `first` found, with holes for the secrets. They stand if anything stays unknown."""
    if not all(isinstance(effect, Print | Write) for effect in first.effects):
        return first.effects
    hidden = first.call.disk.journal.hidden
    real = _outputs(first, code, hidden.real)
    decoy = None if real is None else _outputs(first, code, hidden.decoy)
    if real is None or decoy is None or list(map(_target, real)) != list(map(_target, decoy)):
        return first.effects
    holes = hidden.holes_in(first.secrets_read)
    for mine, other in zip(real, decoy, strict=True):
        mine.text = hidden.merged(mine.text or "", other.text or "", holes)
    return list(real)


def _target(effect: Print | Write) -> str:
    return str(effect.stream) if isinstance(effect, Print) else f"{effect.mode} {effect.path}"


def _outputs(first: Machine, code: str, view: Callable[[str], str]) -> list[Print | Write] | None:
    """All that the code writes, and then what it prints to each stream. None unless all but numbers is known."""
    call = first.call.sub(first.call.args)
    first.call.inner = None  # This call holds real values, so nothing may keep it.
    call.script = first.call.script
    call.stdin = call.stdin and view(call.stdin)
    call.wanted = True
    machine = Machine(first.language, first.parse, code, call)
    machine.view = view
    try:
        machine.run(code)
    except UnanswerableError:
        return None
    writes: list[Write] = []
    printed = {1: "", 2: ""}
    for effect in machine.effects:
        if isinstance(effect, Print) and is_known(fill(effect.text, "", NAME)) and not effect.disorder:
            printed[effect.stream] += effect.text
        elif isinstance(effect, Write) and effect.text is not None and is_known(effect.text + effect.path):
            writes.append(effect)
        else:
            return None
    return [*writes, *[Print(text, stream) for stream, text in printed.items()]]
