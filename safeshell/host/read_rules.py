"""Whether the user's own permission rules in Claude Code may keep it from reading a file."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.paths import child, parent
from safeshell.base.patterns import matches
from safeshell.host import locations
from safeshell.known.client_record import setting_at
from safeshell.known.clients import CLAUDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.host import Host

RULE_LISTS = ("permissions.deny", "permissions.ask")
READERS = ("Read", "Grep")
DROP_INS = "managed-settings.d"  # beside the managed file
FROM_SERVER = "remote-settings.json"  # in the user's folder: the client's copy of an organisation's settings
ANYWHERE = ("", ".", "..", "~", "**")  # parts of a rule's path that name nothing


def may_restrict(host: Host, paths: Sequence[str]) -> bool:
    """In doubt they do, as when a file of settings is broken. Raises FileError."""
    names = {name.lower() for path in paths for name in path.split("/")}
    for file in _settings_files(host):
        try:
            settings = jsontext.loads(locations.read_as_client(host, file).lstrip("\ufeff").strip() or "{}")
        except (ValueError, RecursionError):
            return True
        lists = [setting_at(settings, key) for key in RULE_LISTS]
        if any(_may_cover(str(rule), names) for rules in lists if isinstance(rules, list) for rule in rules):
            return True
    return False


def _settings_files(host: Host) -> list[str]:
    folder = locations.client_folder(host, CLAUDE.folder)
    files = [child(folder, CLAUDE.files["user"]), child(folder, FROM_SERVER), *CLAUDE.managed_files]
    files += [child(root, file) for root in (host.client_directory, host.project) for file in CLAUDE.project_files]
    for drop_ins in [child(parent(file), DROP_INS) for file in CLAUDE.managed_files]:
        files += [child(drop_ins, name) for name in host.entries(drop_ins) if name.endswith(".json")]
    return list(dict.fromkeys(files))


def _may_cover(rule: str, names: set[str]) -> bool:
    """Whether each part of the rule's path fits a name on the way to the file, wherever that path starts."""
    tool, _, pattern = rule.strip().removesuffix(")").partition("(")
    if not any(matches(tool, reader) for reader in READERS):
        return False
    parts = [part for part in pattern.lower().split("/") if part not in ANYWHERE]
    return "{" in pattern or all(any(matches(part, name) for name in names) for part in parts)
