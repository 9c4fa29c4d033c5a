"""Whether the user's own permission rules in Claude Code may keep it from reading a file."""

from __future__ import annotations

from safeshell.base.patterns import matches
from safeshell.host.client_settings import Settings
from safeshell.known.clients import CLAUDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.host import Host

RULE_LISTS = ("permissions.deny", "permissions.ask")
READERS = ("Read", "Grep")
ANYWHERE = ("", ".", "..", "~", "**")  # parts of a rule's path that name nothing


def may_restrict(host: Host, paths: Sequence[str]) -> bool:
    """In doubt they do, as when a file of settings is broken. Raises FileError."""
    names = {name.lower() for path in paths for name in path.split("/")}
    settings = Settings(host, CLAUDE, also_from=host.project)
    rules = [str(rule) for key in RULE_LISTS for rule in settings.items(key)]
    return settings.has_broken_file or any(_may_cover(rule, names) for rule in rules)


def _may_cover(rule: str, names: set[str]) -> bool:
    """Whether each part of the rule's path fits a name on the way to the file, wherever that path starts."""
    tool, _, pattern = rule.strip().removesuffix(")").partition("(")
    if not any(matches(tool, reader) for reader in READERS):
        return False
    parts = [part for part in pattern.lower().split("/") if part not in ANYWHERE]
    return "{" in pattern or all(any(matches(part, name) for name in names) for part in parts)
