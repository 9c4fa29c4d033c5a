"""Tells whether a file's change after an edit is the work of one of the user's own hooks, and so part of the edit."""

from __future__ import annotations

from safeshell.host import FileError, Host
from safeshell.host.client_settings import Settings
from safeshell.known.client_record import NAME
from safeshell.known.clients import RECORDS
from safeshell.net.stamps import look_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.net.pending import Pending

SECONDS = 5  # after the edit, within which such a hook has written the file
EDITING = ("edit", "write", "patch", "replace")  # One of these is in the name of each tool that edits.
OTHER_TOOLS = ("mcp_", "todo", "notebook")  # how those start that have such a word, but make no plain edit
ANY_TOOL = ("*", ".*", ".+")


def has_formatted(host: Host, call: Pending, ended: float) -> bool:
    found = look_at(call["only"])
    if not found or not found.st_size or found.st_ctime > ended + SECONDS:
        return False
    there = Host(call["cwd"], host.environ, [call["root"]])
    try:
        return any(map(_is_on_edits, _groups_after_calls(there)))
    except FileError:
        return False


def _groups_after_calls(host: Host) -> list[object]:
    groups = []
    for client in RECORDS:
        settings = Settings(host, client)
        for event in client.protocol.later.values():
            groups += settings.items(f"hooks.{event.name}") if event.moment == "after" else []
    return groups


def _is_on_edits(group: object) -> bool:
    if not isinstance(group, dict):
        return False
    matcher = str(group.get("matcher") or "*").lower()
    entries = group.get("hooks")
    is_anothers = isinstance(entries, list) and any(NAME not in str(entry).lower() for entry in entries)
    return is_anothers and any(_names_an_edit(choice.strip("^($)")) for choice in matcher.split("|"))


def _names_an_edit(pattern: str) -> bool:
    return pattern in ANY_TOOL or (any(word in pattern for word in EDITING) and not pattern.startswith(OTHER_TOOLS))
