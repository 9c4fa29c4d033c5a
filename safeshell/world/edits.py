"""What the tools that edit files share, whichever form they take an edit in."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.disk import Disk


def after_edit(disk: Disk, word: str, cwd: str, edit: Callable[[str], str | None]) -> str | None:
    """What `edit` makes of a file's text, or None if we can't tell."""
    text = disk.content(word, cwd)
    journal = disk.journal
    if text is None or not journal.is_exact(text):
        return None
    if not journal.hides_in(text):
        return edit(text)
    edited = edit(journal.hidden.real(text))  # The edit may reach into a secret.
    return edited and journal.hidden.hide(disk.resolve(word, cwd, follow=False), edited, disk.host)
