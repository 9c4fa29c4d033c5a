"""Where the user's configuration and our state are kept. A repository has no say in either."""

from __future__ import annotations

import os

from safeshell.base import jsontext, limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host


def config_dir(host: Host) -> str:
    return _directory(host, "XDG_CONFIG_HOME", ".config")


def state_dir(host: Host) -> str:
    return _directory(host, "XDG_STATE_HOME", ".local/state")


def _directory(host: Host, variable: str, default: str) -> str:
    usual = f"{host.home}/{default}"
    base = host.environ.get(variable, "")
    moved = base[:1] == "/" and base != usual and not _chosen_by_project(host, variable, base)
    return (host.real(base) if moved else usual) + "/safeshell"


def _chosen_by_project(host: Host, variable: str, value: str) -> bool:
    if host.project and any(f"{path}/".startswith(host.project + "/") for path in (value, host.real(value))):
        return True
    roots = {host.client_directory, host.project} - {""}
    # Started in the home, the client's "project" settings are the user's own.
    folders = [root + "/.claude" for root in roots if host.real(root) != host.home]
    texts = (host.read(f"{folder}/{name}.json") for folder in folders for name in ("settings", "settings.local"))
    return any(text and _sets(text, variable, value) for text in texts)


def _sets(settings: str, variable: str, value: str) -> bool:
    """Whether the `env` block of a client's settings may be where the value comes from."""
    try:
        given = jsontext.loads(settings)["env"][variable]
    except (KeyError, TypeError):
        return False
    except (ValueError, RecursionError):
        return variable in settings or len(settings.encode(errors="replace")) > limits.SIZE
    return given == value or not isinstance(given, str)


def make_private(folder: str) -> None:
    """Makes the folder if need be, and closes it to other users."""
    os.makedirs(folder, 0o700, exist_ok=True)
    os.chmod(folder, 0o700)


def write_state(host: Host, name: str, text: str) -> None:
    """Replaces a file in the state directory in one step, so that no reader sees half of it. Raises OSError."""
    folder = state_dir(host)
    make_private(folder)
    draft = f"{folder}/{name}.{os.urandom(6).hex()}"
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        with open(descriptor, "wb") as file:
            file.write(text.encode())
        os.replace(draft, f"{folder}/{name}")
    except OSError:
        os.unlink(draft)
        raise
