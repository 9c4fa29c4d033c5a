"""The temporary folder that Claude Code's sandbox gives to commands, and not to hooks."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.paths import parent
from safeshell.host.locations import client_folder, read_as_client
from safeshell.known.client_record import setting_at
from safeshell.known.clients import CLAUDE
from safeshell.system import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host

NEEDED_ON_LINUX = ("bwrap", "socat")  # Without them the client warns, and runs commands as they are.


def sandbox_temp(host: Host, command: str) -> str | None:
    """The value of TMPDIR for a command, or None unless it will run in the sandbox."""
    if host.windows:
        return None  # The client has none there.
    settings: dict[str, object] = {}
    excluded: list[object] = []
    for file in _settings_files(host):
        try:
            sandbox = setting_at(jsontext.loads(read_as_client(host, file).lstrip("\ufeff") or "{}"), "sandbox")
        except (ValueError, RecursionError):
            continue  # The client ignores such a file too.
        if isinstance(sandbox, dict):
            settings |= sandbox
            patterns = sandbox.get("excludedCommands")
            excluded += patterns if isinstance(patterns, list) else []
    may_be_excluded = any(_program_of(str(pattern)) in command for pattern in excluded)
    if settings.get("enabled") is not True or may_be_excluded:
        return None
    if not (host.bsd or settings.get("failIfUnavailable") is True or _can_start(host)):
        return None
    return f"{(host.environ.get('CLAUDE_CODE_TMPDIR') or '/tmp').rstrip('/')}/claude-{os.getuid()}"


def _settings_files(host: Host) -> list[str]:
    """The one that counts most comes last."""
    files = [f"{client_folder(host, CLAUDE.folder)}/{CLAUDE.files['user']}"]
    files += [f"{host.client_directory}/{file}" for file in CLAUDE.project_files]
    for managed in CLAUDE.managed_files:
        drop_ins = parent(managed) + "/managed-settings.d"
        files += [managed, *[f"{drop_ins}/{name}" for name in sorted(host.entries(drop_ins)) if name.endswith(".json")]]
    return files


def _program_of(pattern: str) -> str:
    """As `docker` of `docker:*` or `docker compose *`."""
    return pattern.replace(":", " ").replace("*", " ").partition(" ")[0]


def _can_start(host: Host) -> bool:
    folders = [folder for folder in host.environ.get("PATH", "").split(":") if folder.startswith("/")]
    return all(any(os.access(f"{folder}/{name}", os.X_OK) for folder in folders) for name in NEEDED_ON_LINUX)
