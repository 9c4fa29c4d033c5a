"""The programs that turn one spelling of a path into another."""

from __future__ import annotations

from typing import TYPE_CHECKING

from safeshell.base.holes import is_known, unknown
from safeshell.programs import program
from safeshell.world.effects import DONE, Print

if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


@program("wslpath cygpath", "-u|--unix -w|--windows -m|--mixed -a|--absolute")
def respell(call: Call) -> Effects:
    """A relative path comes out absolute, which names the same file from here."""
    if call.unlisted or not is_known("".join(call.operands)):
        yield Print(unknown(call.name) + "\n")
        return
    for word in call.operands:
        path = call.disk.from_windows(word, call.cwd)
        if call.has("-w", "-m"):
            path = call.disk.to_windows(path)
        yield Print((path.replace("\\", "/") if call.has("-m") else path) + "\n")
    yield DONE
