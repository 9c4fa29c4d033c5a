"""What the tools that edit files share, whichever form they take an edit in."""

from __future__ import annotations

from safeshell.base.holes import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.call import Call
    from safeshell.world.disk import Disk


def from_home(word: str, call: Call) -> str:
    """No shell sees a tool's path, but most tools expand a leading `~` themselves."""
    return call.disk.host.home + word[1:] if word == "~" or word.startswith("~/") else word


def after_edit(disk: Disk, word: str, cwd: str, edit: Callable[[str], str | None]) -> str | None:
    """What `edit` makes of a file's text, or None if we can't tell."""
    text = disk.content(word, cwd)
    return edit(text) if text is not None and is_known(text) else None
