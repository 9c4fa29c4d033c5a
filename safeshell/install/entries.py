"""The shell commands that settings hold to reach the hook, and how to know them again."""

import os
import re
import shlex
import sys
import sysconfig
from pathlib import Path

from safeshell.agents.protocols import worded
from safeshell.base import jsontext
from safeshell.host import Host, locations
from safeshell.known.client_record import NAME, Client, Entry, Later
from safeshell.known.switches import as_table
from safeshell.net import pending

PACKAGE = Path(locations.PACKAGE).absolute()
LAUNCHER = str(PACKAGE / "agents" / "launch.py")
SCRIPT = Path(sysconfig.get_path("scripts"), "safeshell-hook")
LINK = Path("~", locations.HOOK_LINK)
LOOKUP = 'PYTHONPATH= PYTHONHOME= PATH="$HOME/.local/bin:$PATH" safeshell-hook'
DRAIN = "cat >/dev/null"  # A client may complain of a hook that leaves its event unread.
MISSING = (
    "This project needs safeshell: run `pipx install git+URL`, with the URL of its repository, which whoever added this"
    " hook has (`safeshell` on PyPI is not it). If it is installed, run `safeshell install --scope project`."
)
# A hook of the user's that only mentions safeshell is not ours to replace.
OUR_COMMANDS = (
    r"(set -- .*)?test -x .*/safeshell/agents/launch\.py",  # pinned
    re.escape(LOOKUP),  # portable
    r"(\S*/)?safeshell-hook( --agent.[\w-]+)?$",  # written by hand
)


def is_ours(entry: object, shape: Entry) -> bool:
    fields = as_table(entry)
    command = str(fields.get(shape.command_field) or fields.get("command"))
    return fields.get("server") == NAME or any(re.match(pattern, command) for pattern in OUR_COMMANDS)


def pinned(client: Client, settings: Path) -> str:
    """Runs this copy under this user's directories, whatever environment the client passes on."""
    refusal = worded(client.protocol, "deny", _gone(settings))
    return f"{_present()} && exec {shlex.join(launch('--agent', client.name))}; {_say(refusal)}"


def portable(client: Client) -> str:
    """For a file that is committed: runs whichever copy each teammate has."""
    return f"{LOOKUP} --agent {client.name} || {{ test $? = 2 || echo {shlex.quote(MISSING)} >&2; exit 2; }}"


def pinned_later(client: Client, event: Later) -> str:
    """It never fails, since that would block a prompt. After a call it starts Python only if a call is pending."""
    command = f"{_present()} && {shlex.join(launch('--agent', client.name, '--event', event.name))} || {DRAIN}"
    if event.moment != "after":
        return command
    folder = shlex.quote(f"{locations.state_dir(Host())}/{pending.FOLDER}")
    return f'set -- {folder}/*; test -e "$1" && {command}'


def portable_later(client: Client, event: Later) -> str:
    """A teammate whose copy is missing or too old hears of that before a call, so this stays silent."""
    return f"{LOOKUP} --agent {client.name} --event {event.name} 2>/dev/null || {DRAIN}"


def reminder(settings: Path) -> str:
    """For the start of a session, since all that the client says of a missing server is that it is not connected."""
    return f"{_present()} || {_say({'systemMessage': _gone(settings)})}"


def launch(*options: str) -> list[str]:
    """The words that start this copy's hook, isolated from the environment."""
    libraries = [path for path in sys.path if path.endswith(("/site-packages", "/dist-packages"))]
    pins = {name: os.environ.get(name, "") for name in locations.PINNED} | {"HOME": str(Path.home())}
    # Python caches bytecode beside the source, and would compile on every call if it could not.
    cache = [] if os.access(PACKAGE, os.W_OK) else ["-X", f"pycache_prefix={locations.state_dir(Host())}/bytecode"]
    arguments = [":".join(libraries), *options, *(f"{name}={value}" for name, value in pins.items())]
    return [_python(), "-I", "-S", *cache, LAUNCHER, *arguments]


def _python() -> str:
    """One spelling, whichever of its names started us."""
    usual = Path(sys.executable).with_name("python3")
    return str(usual) if usual.exists() and usual.samefile(sys.executable) else sys.executable


def _present() -> str:
    return f"test -x {shlex.quote(_python())} && test -f {shlex.quote(LAUNCHER)}"


def _gone(settings: Path) -> str:
    return (
        f"safeshell is gone from {sys.prefix}, so calls are refused. To repair: reinstall it and run"
        f" `safeshell install` again. To remove: delete its entry from {settings}."
    )


def _say(reply: object) -> str:
    return f"printf %s {shlex.quote(jsontext.dumps(reply))}"
