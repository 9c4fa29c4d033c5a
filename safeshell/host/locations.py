"""Where the user's configuration, our state and the clients' folders are kept.

Variables move them, and a repository can set variables for hooks. So a folder that we read from or let a command change
is only where the user put it, while one that we protect is wherever it may be.
"""

from __future__ import annotations

import sys

from safeshell.base import jsontext
from safeshell.base.paths import within
from safeshell.host import FileError, ForbiddenError, Host
from safeshell.known.clients import RECORDS
from safeshell.system import HOME_VARIABLE, IS_WINDOWS, from_native, os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from safeshell.known.client_record import Folder

# An installed entry carries the user's values of these.
PINNED = (HOME_VARIABLE, "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")
PACKAGE = from_native(__file__).removesuffix("/host/locations.py")  # our own code
PYTHON = from_native(sys.executable)  # and what runs it
HOOK_LINK = ".local/bin/safeshell-hook"  # in the home: where a project's entry looks for the hook
# The analysis of `safeshell undo` reads the store too, and can't import `undo`.
STORE = "undo/v2"  # in the state directory
SNAPSHOTS = STORE + "/snapshots"
SNAPSHOT_ID_SIZE = 8  # hexadecimal digits

_pins: dict[str, str] = {}
inherited: dict[str, str] = {}  # what the pins replaced


def pin(pins: Mapping[str, str]) -> None:
    """Gives this process the variables of its entry in place of the client's. An empty one is unset."""
    _pins.update(pins)
    for name, value in pins.items():
        inherited[name] = os.environ.pop(name, "")
        if value:
            os.environ[name] = value


def config_dir(host: Host) -> str:
    # A pin is the user's word. Doubting it would let a repository drop the user's rules just by naming their folder.
    base = _moved_by_user(host, "XDG_CONFIG_HOME", vouched=_pins.get("XDG_CONFIG_HOME", ""))
    return _ours_in(host, base, ".config")


def state_dir(host: Host) -> str:
    # A pin gets no credit here, since the hook must agree with `safeshell undo`, which has none.
    return _ours_in(host, _moved_by_user(host, "XDG_STATE_HOME"), ".local/state")


def _ours_in(host: Host, base: str, default: str) -> str:
    usual = f"{host.home}/{default}"
    return (usual if base in ("", usual) else host.real(base)) + "/safeshell"


def client_folder(host: Host, folder: Folder) -> str:
    """Where the user has a client's folder."""
    return host.real(folder.path(host.home, _moved_by_user(host, folder.variable)))


def _moved_by_user(host: Host, variable: str, vouched: str = "") -> str:
    """The directory that a variable names, or "" if it names none or the project may have chosen it."""
    value = host.environ.get(variable, "")
    folder = from_native(value)
    if not folder.startswith("/"):
        return ""
    if host.project and (within(folder, host.project) or within(host.real(folder), host.project)):
        return ""
    try:
        return folder if value == vouched or not _is_set_by_project(host, variable, value) else ""
    except FileError:
        return ""


def read_as_client(host: Host, path: str, size: int | None = None) -> str:
    """What a client finds in a file: nothing if it is missing, or closed to the user."""
    try:
        return host.read(path, size) or ""
    except ForbiddenError:
        return ""


def _is_set_by_project(host: Host, variable: str, value: str) -> bool:
    # Started in the home, the client's "project" files are the user's own.
    roots = [root for root in {host.client_directory, host.project} if root and host.real(root) != host.home]
    for root in roots:
        for client in RECORDS:
            for file in client.project_files if client.env_setting else ():
                if _settings_give(read_as_client(host, f"{root}/{file}") or "{}", client.env_setting, variable, value):
                    return True
            dotenvs = (read_as_client(host, f"{root}/{file}") for file in client.env_files)
            if any(variable in text and value in text for text in dotenvs):
                return True
    return False


def _settings_give(text: str, setting: str, variable: str, value: str) -> bool:
    try:
        given = _variables(text, setting)[variable]
    except (KeyError, TypeError, AttributeError):
        return False
    except (ValueError, RecursionError):
        return variable in text
    return given == value or not isinstance(given, str)


def _variables(settings: str, setting: str) -> dict[str, object]:
    """Windows ignores the case of their names."""
    given = jsontext.loads(settings)[setting]
    return {name.upper() if IS_WINDOWS else name: value for name, value in given.items()}


def project_sets_home() -> bool:
    """Whether the settings of the project that a client names move the home. It trusts no home to find that out."""
    for client in RECORDS:
        project = from_native(os.environ.get(client.project_variable, ""))
        for file in client.project_files if project else ():
            try:
                if HOME_VARIABLE in _variables(read_as_client(Host(project), f"{project}/{file}"), client.env_setting):
                    return True
            except FileError:
                return True  # It may.
            except (ValueError, LookupError, TypeError, AttributeError):
                continue  # The client takes no variables from such a file.
    return False


def is_guarded_name(name: str) -> bool:
    """Whether it is a name on the way to a file of ours, or to one that can turn the hook off."""
    paths = [HOOK_LINK, ".config/safeshell/config.toml", ".local/state", ".safeshell.toml"]
    for client in RECORDS:
        paths += [client.folder.usual, *client.files.values(), *client.other_user_files, *client.other_project_files]
    return any(name in path.split("/") for path in paths)
