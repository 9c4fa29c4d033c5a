"""The shell commands that settings hold to reach the hook, and how to know them again."""

from __future__ import annotations

import os
import re
import shlex
import site
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from safeshell.agents.once import ENTRY_VARIABLE
from safeshell.agents.protocols import worded
from safeshell.base import jsontext
from safeshell.host import Host, locations
from safeshell.install import origin, shells, shortcuts
from safeshell.install.shells import powershell_quoted
from safeshell.install.shortcuts import DONE
from safeshell.known.client_record import NAME, Client, Entry, Later
from safeshell.known.clients import CLAUDE, RECORDS
from safeshell.known.switches import as_list, as_table
from safeshell.system import HOME_VARIABLE, IS_WINDOWS, native

if TYPE_CHECKING:
    from safeshell.known.client_record import Json, Protocol, Scope

PACKAGE = Path(native(locations.PACKAGE)).absolute()
LAUNCHER = str(PACKAGE / "agents" / "launch.py")
EXTENSION = ".exe" if IS_WINDOWS else ""
SCRIPT = Path(sysconfig.get_path("scripts"), "safeshell-hook" + EXTENSION)
LINK = Path("~", locations.HOOK_LINK + EXTENSION)
LOOKUP = 'PYTHONPATH= PYTHONHOME= PATH="$HOME/.local/bin:$PATH" safeshell-hook'
ANY_LOOKUP = LOOKUP + "${WINDIR:+.exe}"  # Git Bash would take the plain script beside it, which may not start there.
POWERSHELL_LOOKUP = (
    "$env:PYTHONPATH = ''; $env:PYTHONHOME = '';"
    " $env:PATH = $HOME + '/.local/bin' + [IO.Path]::PathSeparator + $env:PATH; safeshell-hook"
)
# Python refuses with status 2 if its script is missing, which would block a prompt. This only fails.
RUN_SCRIPT = "import sys; del sys.argv[0]; __file__ = sys.argv[0]; exec(open(__file__, 'rb').read())"
SYSTEM_PATH = "/opt/homebrew/bin:/usr/local/bin:/usr/local/py-utils/bin:/usr/bin:/bin"  # py-utils: devcontainers' pipx
MARK = f"export {ENTRY_VARIABLE}="  # starts every command for sh but those of the first release
POWERSHELL_MARK = f"$env:{ENTRY_VARIABLE} = "
MARKS = (MARK, shells.FOR_BOTH + MARK, POWERSHELL_MARK)
# A hook of the user's that only mentions safeshell is not ours to replace.
OUR_COMMANDS = (
    *map(re.escape, MARKS),
    r"test -x .*[/\\]safeshell[/\\]agents[/\\]launch\.py",  # pinned
    re.escape(LOOKUP),  # portable
    r"(\S*[/\\])?safeshell-hook(\.exe)?( --(agent|event).[\w.-]+)*$",  # written by hand
)
# The two messages that an entry holds, each up to the end of its quotes in the shell or in JSON.
MISSING = "This project needs safeshell"
GONE = "safeshell is gone from"
WORDING = re.compile(rf"""({MISSING}|{GONE})(?:[^'"\\]|\\[^']|'"'"')*""")
WORD = r"""(?:[\w@%+=:,./-]|'[^']*'|"'")++"""  # as `shlex.quote` writes one
PINNED_START = re.compile(rf"test -x ({WORD}) && test -f ({WORD}) && exec(?: {WORD})++; ")


def is_ours(entry: object, shape: Entry) -> bool:
    fields = as_table(entry)
    command = str(fields.get(shape.command_field) or fields.get(shape.windows_field) or fields.get("command"))
    words = [str(word).replace("\\", "/") for word in as_list(fields.get("args"))]
    starts_launcher = any(word.endswith("/safeshell/agents/launch.py") for word in words)
    return fields.get("server") == NAME or starts_launcher or any(re.match(one, command) for one in OUR_COMMANDS)


def field_of(shape: Entry) -> str:
    """The one that holds the command for this system."""
    return shape.windows_field if IS_WINDOWS else shape.command_field


def gist(command: object) -> str:
    """A command without the wording of its messages, which is only ever printed."""
    return WORDING.sub(r"\1", str(command))


@dataclass(frozen=True)
class Commands:
    """Those of one client in one scope.

    A project's file is committed, so it runs whichever copy each teammate has, in sh or in PowerShell. The others run
    this copy, whatever environment the client passes on, and all but the managed one under this user's directories.
    """

    client: Client
    scope: Scope
    settings: Path
    source: str = ""  # where safeshell can be installed from

    def fields(self, shape: Entry, event: Later | None = None) -> Json:
        """The part of an entry that starts the hook, before a call or for a later event."""
        if words := self.words(shape, event):
            return {shape.command_field: words[0], "args": words[1:]}
        names = [shape.command_field, shape.windows_field] if self.scope == "project" else [field_of(shape)]
        return dict.fromkeys(names, self.later(event) if event else self.before)

    def words(self, shape: Entry, event: Later | None = None) -> list[str]:
        """Empty if the entry is for a shell. On Windows there is no telling which shell Claude Code would take."""
        if not IS_WINDOWS or not shape.takes_args or self.scope == "project":
            return []
        if not event:
            return launch("--agent", self.client.name)
        words = launch("--agent", self.client.name, "--event", event.name)
        script = words.index(LAUNCHER)
        return [*words[:script], "-c", RUN_SCRIPT, *words[script:]]

    @property
    def before(self) -> str:
        if self.scope == "project":
            sh = self._mark + self._portable(ANY_LOOKUP, _hiding_errors(self.client))
            return shells.for_both(sh, self._powershell_before(self._missing))
        if IS_WINDOWS:
            return self._powershell_before(self._gone)
        return self._mark + self._pinned + self.without_this_copy

    @property
    def bare(self) -> str:
        """The least that guards: it starts the hook as `before` does, and refuses if there is none."""
        return self._portable(LOOKUP, None) if self.scope == "project" else self._pinned + self._refusal

    @property
    def without_this_copy(self) -> str:
        """What a pinned command goes on to."""
        search = self._search('"$hook" {} && exit; test $? = 2 && exit 2')
        return f"{shortcuts.AS_SH}; {search}{self._refusal}"

    def is_from_elsewhere(self, command: str) -> bool:
        """Whether it is `before` as another machine wrote it, for a copy that this one doesn't have."""
        start = PINNED_START.match(command, len(self._mark))
        if self.scope not in ("user", "local") or not command.startswith(self._mark) or not start:
            return False
        is_here = all(os.path.exists(shlex.split(word)[0]) for word in start.groups())
        return not is_here and gist(command[start.end() :]) == gist(self.without_this_copy)

    def later(self, event: Later) -> str:
        """It never fails and is silent about a missing copy. It starts Python only if there is something to do."""
        start = f"{self._mark}exec 2>/dev/null; {shortcuts.AS_SH}; "
        if_awaited = f"{shortcuts.unless_any_call_waits()}; " if event.moment == "after" else ""
        options = ("--event", event.name)
        powershell = f"{self._powershell_start(*options)}; exit 0"
        if self.scope == "project":
            sh = f"{start}{if_awaited}{ANY_LOOKUP} --agent {self.client.name} {shlex.join(options)} || {DONE}"
            return shells.for_both(sh, powershell)
        if IS_WINDOWS:
            return powershell
        hook = self._launch(*options)
        search = self._search(f'"$hook" {{}} {shlex.join(options)} && exit')
        any_copy = f"{if_awaited}{_present()} && {{ {hook} && exit; {DONE}; }}; {search}{DONE}"
        if self.scope == "managed":
            return start + any_copy
        states = _own_states()
        is_after = event.moment == "after"
        shortcut = shortcuts.after_call(states) if is_after else shortcuts.on_prompt(states[0], self.client.protocol)
        is_own_machine = f"{_present()} && test -d {shlex.quote(states[0])}"
        return f'{start}if {is_own_machine}; then {shortcut}; printf %s "$event" | {hook}; exit 0; fi; {any_copy}'

    @property
    def reminder(self) -> str:
        """For the start of a session, since all that the client says of a missing server is "not connected"."""
        return f"{_present()} || {_say({'systemMessage': self._gone})}"

    @property
    def _mark(self) -> str:
        return f"{MARK}{self.scope}; "

    @property
    def _pinned(self) -> str:
        return f"{_present()} && exec {self._launch()}; "

    def _launch(self, *options: str) -> str:
        return shlex.join(launch("--agent", self.client.name, *options, is_shared=self.scope == "managed"))

    def _powershell_start(self, *options: str) -> str:
        options = ("--agent", self.client.name, *options)
        if self.scope == "project":
            start = " ".join([POWERSHELL_LOOKUP, *options])
        else:
            start = " ".join(["&", *map(powershell_quoted, launch(*options))])
        return f"{POWERSHELL_MARK}'{self.scope}'; try {{ {start} }} catch {{}}"

    def _powershell_before(self, message: str) -> str:
        """A program that could not be started leaves no status."""
        complaint = f"[Console]::Error.WriteLine({powershell_quoted(message)})"
        if hiding_errors := _hiding_errors(self.client):
            complaint += "; " + powershell_quoted(jsontext.dumps(worded(hiding_errors, "deny", message)))
        ending = f"if ($LASTEXITCODE -eq 0) {{ exit 0 }}; if ($LASTEXITCODE -ne 2) {{ {complaint} }}; exit 2"
        return f"{self._powershell_start()}; {ending}"

    @property
    def _missing(self) -> str:
        return f"{MISSING}: {origin.advice(self.source)}. If it is installed, run `{self._install}`."

    def _portable(self, lookup: str, hiding_errors: Protocol | None) -> str:
        message = self._missing
        complaint = f"echo {shlex.quote(message)} >&2"
        if hiding_errors:
            complaint = f"{{ {complaint}; {_say(worded(hiding_errors, 'deny', message))}; }}"
        return f"{lookup} --agent {self.client.name} || {{ test $? = 2 || {complaint}; exit 2; }}"

    def _search(self, action: str) -> str:
        """Runs `action` on this machine's own hook, as when the settings are synced or mounted from another.

        No folder in the project counts, and nor do HOME and PATH if the project's settings may have set them.
        """
        if self.scope == "managed":
            return ""  # A copy that the user chose would be no floor.
        client = self.client
        root = f"${{{client.project_variable}:-$PWD}}" if client.project_variable else "$PWD"
        steps = [f"root={root}", 'user=$(command -p id -un 2>/dev/null) && eval "own=~$user" || own=/nonexistent']
        if client.env_setting:
            files = " ".join(f'"$root"/{file}' for file in client.project_files)
            steps.append(rf"""command -p grep -qsE '"(HOME|PATH)"|\\u00' {files} && HOME=$own PATH={SYSTEM_PATH}""")
        steps += [
            f'IFS=:; for hook in "$HOME"/.local/bin $PATH; do hook=$hook/{SCRIPT.name}',
            f'case $hook in [!/]*) continue;; "$own"/{locations.HOOK_LINK}) ;; "$root"/*) continue;; esac',
            'test -x "$hook" || continue',
            "unset PYTHONPATH PYTHONHOME PYTHONUSERBASE PYTHONPYCACHEPREFIX",
            action.format(f"--agent {client.name}"),
            "break; done; ",
        ]
        return "; ".join(steps)

    @property
    def _install(self) -> str:
        agent = "" if self.client is CLAUDE else f" --agent {self.client.name}"
        return f"safeshell install{agent}" + ("" if self.scope == "user" else f" --scope {self.scope}")

    @property
    def _gone(self) -> str:
        repair = f"{origin.advice(self.source)}, then `{self._install}`"
        if self.scope == "managed":
            repair = f"have an administrator put it back there and run `{self._install}`"
        return (
            f"{GONE} {sys.prefix}, or these settings came from another machine, so calls are refused."
            f" To repair, on this machine: {repair}. To remove: delete its entries from {self._settings_anywhere}."
        )

    @property
    def _settings_anywhere(self) -> str:
        """The settings file, by a name that still holds once it is synced or mounted under another home."""
        if self.scope == "local":
            return f"the project's {self.client.files[self.scope]}"
        is_in_home = self.scope == "user" and self.settings.is_relative_to(Path.home())
        return f"~/{self.settings.relative_to(Path.home())}" if is_in_home else str(self.settings)

    @property
    def _refusal(self) -> str:
        return _say(worded(self.client.protocol, "deny", self._gone))


def _own_states() -> list[str]:
    """The state directory, and the usual one, which the hook takes in a project whose settings name the first."""
    return list(dict.fromkeys([locations.state_dir(Host()), locations.state_dir(Host(environ={}))]))


def _hiding_errors(client: Client) -> Protocol | None:
    """The protocol of a client that runs this one's entries, and hides what a failed hook writes to standard error."""
    guests = [protocol for other in RECORDS for protocol in other.as_claude.values()] if client is CLAUDE else []
    return next((protocol for protocol in (client.protocol, *guests) if protocol.drops_errors), None)


def launch(*options: str, is_shared: bool = False) -> list[str]:
    """The words that start this copy's hook, isolated from the environment. If shared, they name nothing of a user."""
    start = [*interpreter(is_shared), LAUNCHER, libraries(is_shared), *options]
    if is_shared:
        return start
    pins = {name: os.environ.get(name, "") for name in locations.PINNED} | {HOME_VARIABLE: str(Path.home())}
    return [*start, *(f"{name}={value}" for name, value in pins.items())]


def interpreter(is_shared: bool) -> list[str]:
    cache = "" if is_shared else bytecode_folder()
    return [python(), "-I", "-S", *(["-X", f"pycache_prefix={cache}"] if cache else [])]


def bytecode_folder() -> str:
    """Empty if Python can cache bytecode beside the source. Without any cache, it would compile on every call."""
    return "" if os.access(PACKAGE, os.W_OK) else native(locations.state_dir(Host()) + "/bytecode")


def libraries(is_shared: bool) -> str:
    """The launcher's first argument."""
    return os.pathsep.join(shared_libraries() if is_shared else _libraries())


def _libraries() -> list[str]:
    return [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]


def shared_libraries() -> list[str]:
    return [path for path in _libraries() if path != site.getusersitepackages()]


def python() -> str:
    """One spelling, whichever of its names started us."""
    usual = Path(sys.executable).with_name("python3")
    return str(usual) if usual.exists() and usual.samefile(sys.executable) else sys.executable


def _present() -> str:
    return f"test -x {shlex.quote(python())} && test -f {shlex.quote(LAUNCHER)}"


def _say(reply: object) -> str:
    return f"printf %s {shlex.quote(jsontext.dumps(reply))}"
