"""What every call that may write has to know of foreseen losses. `protecting.py` saves them."""

from __future__ import annotations

from safeshell.undo.versions import BLANK_BYTES
from safeshell.world.effects import Write
from safeshell.world.requests import FileTool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.base.verdict import Finding, Result
    from safeshell.world.effects import Effect
    from safeshell.world.trace import Trace


class Protection:
    """What came of saving a command's foreseen losses."""

    def __init__(self, result: Result, statement: str = "") -> None:
        self.result = result  # as it stands once they are saved, or can't be
        self.statement = statement  # for the user, if any is due
        self.snapshot = ""  # its id
        self.waived: list[Finding] = []  # what `on_loss` lets through
        self.withheld: set[str] = set()  # the files that must never be copied


def empties(trace: Trace, effect: Effect) -> bool:
    """Whether a file tool's edit leaves nothing of a file."""
    request = trace.request
    if not isinstance(request, FileTool) or not isinstance(effect, Write) or effect.mode != "edit":
        return False
    if effect.text is not None:
        return not effect.text.strip()
    old, new = request.arguments.get("old_string"), request.arguments.get("new_string")
    found = trace.host.stat(effect.path)  # It is too large to have been read.
    takes_all = isinstance(old, str) and found and len(old.encode(errors="replace")) + BLANK_BYTES >= found.st_size
    return bool(takes_all) and isinstance(new, str) and not new.strip()
