"""The temporary folder that Claude Code's sandbox gives to commands, and not to hooks."""

from __future__ import annotations

from safeshell.host.client_settings import Settings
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
    settings = Settings(host, CLAUDE)
    may_be_excluded = any(_program_of(str(one)) in command for one in settings.items("sandbox.excludedCommands"))
    if settings.last("sandbox.enabled") is not True or may_be_excluded:
        return None
    if not (host.bsd or settings.last("sandbox.failIfUnavailable") is True or _can_start(host)):
        return None
    return f"{(host.environ.get('CLAUDE_CODE_TMPDIR') or '/tmp').rstrip('/')}/claude-{os.getuid()}"


def _program_of(pattern: str) -> str:
    """As `docker` of `docker:*` or `docker compose *`."""
    return pattern.replace(":", " ").replace("*", " ").partition(" ")[0]


def _can_start(host: Host) -> bool:
    folders = [folder for folder in host.environ.get("PATH", "").split(":") if folder.startswith("/")]
    return all(any(os.access(f"{folder}/{name}", os.X_OK) for folder in folders) for name in NEEDED_ON_LINUX)
