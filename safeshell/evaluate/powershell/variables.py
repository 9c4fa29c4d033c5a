"""Reads and sets variables: the command's own, the automatic ones, and those of the environment."""

from __future__ import annotations

from safeshell.base.holes import NAME, actual, is_known, unknown
from safeshell.base.paths import basename, parent
from safeshell.base.wording import found, made_from
from safeshell.evaluate.powershell.session import ALIAS, FUNCTION, LOCAL, StatementError
from safeshell.evaluate.powershell.values import Block, Record, as_value, text_of
from safeshell.evaluate.state import EXPORTED, VARIABLE, Inherited, Namespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value
    from safeshell.evaluate.state import Key

CONSTANTS: dict[str, Value] = {"true": True, "false": False, "null": None}
READ_ONLY = frozenset(
    """home true false pid host error pshome psversiontable psedition psculture psuiculture shellid executioncontext
    iswindows islinux ismacos iscoreclr ?""".split()
)
DEFAULTS: dict[str, Value] = {"erroractionpreference": "Continue", "whatifpreference": False, "args": (), "input": ()}
UNMODELLED = ("this", "foreach", "switch", "psstyle", "outputencoding", "stacktrace")
SCOPES = ("", "global", "script", "local", "private", "using", "variable")
# Code that we couldn't read has been dot-sourced, and may have set any variable.
HAS_UNSEEN_VARIABLES: Key[bool] = Namespace(False), "unseen variables"
TEMP_VARIABLES = ("TEMP", "TMP")
RANDOM_NAME = unknown("a random name", NAME)


def read(ps: Session, scope: str, name: str) -> Value:
    scope = scope.lower()
    if scope == "env":
        return environment_variable(ps, name)
    if scope not in SCOPES and not scope.isdecimal():
        return _on_drive(ps, scope, name)
    name = name.lower()
    if name in CONSTANTS:
        return CONSTANTS[name]
    value = ps.find(LOCAL, "_" if name == "psitem" else name, ps.scopes_for(scope))
    return _automatic(ps, name) if isinstance(value, Inherited) else value


def _on_drive(ps: Session, drive: str, name: str) -> Value:
    function = ps.find(FUNCTION, name.lower()) if drive == "function" else None
    return function if isinstance(function, Block) else unknown(f"${drive}:{name}")


def _automatic(ps: Session, name: str) -> Value:
    match name:
        case "?":
            return as_value(ps.status)
        case "home":
            return ps.outer_spelling(home(ps))
        case "pwd":
            return location(ps, found(ps.cwd))
        case "psscriptroot":
            return ps.file and ps.outer_spelling(found(parent(ps.file)))
        case "pscommandpath":
            return ps.outer_spelling(found(ps.file))
        case "myinvocation":
            path = ps.outer_spelling(found(ps.file)) or None
            script = Record("object", basename(ps.file), {"path": path, "definition": path, "source": path})
            return Record("object", "", {"mycommand": script})
        case "iswindows" | "islinux" | "ismacos":
            system = "ismacos" if ps.host.bsd else "islinux"
            return None if ps.is_legacy else name == ("iswindows" if ps.is_windows else system)
        case "profile":
            folder = "Documents/PowerShell" if ps.is_windows else ".config/powershell"
            return f"{home(ps)}/{folder}/Microsoft.PowerShell_profile.ps1"
        case "pscmdlet" | "executioncontext":
            return Record("instance", name)
        case "psdefaultparametervalues":
            table = ps.new_table({})
            ps.define(LOCAL, name, table, "global")
            return table
        case "pid":
            return unknown("$PID", NAME)
    if name in DEFAULTS:
        return DEFAULTS[name]
    return unknown(f"${name}") if name in READ_ONLY or name in UNMODELLED or ps.get(HAS_UNSEEN_VARIABLES) else None


def location(ps: Session, path: str) -> Record:
    """As `$PWD` and Resolve-Path give it."""
    text = ps.outer_spelling(path)
    return Record("object", text, {"path": text, "providerpath": text})


def home(ps: Session) -> str:
    elsewhere = ps.frame.place and ps.variable("HOME")
    return found(elsewhere if isinstance(elsewhere, str) else ps.host.home)


def temp_folder(ps: Session) -> str:
    return text_of(environment_variable(ps, "TEMP" if ps.is_windows else "TMPDIR")) or "/tmp"


def _spelling(ps: Session, name: str) -> str:
    """On Windows, letter case doesn't matter."""
    return ps.spelling_of(name) if ps.is_windows else name


def environment_variable(ps: Session, name: str) -> Value:
    if not is_known(name):
        return unknown("an environment variable")
    name = _spelling(ps, name)
    value = ps.variable(name)
    if value is None and ps.is_windows and not ps.host.windows:
        return _seen_from_wsl(ps, name)
    if value is None and ps.get(HAS_UNSEEN_VARIABLES):
        return unknown(f"$env:{name}")
    return value if isinstance(value, str) else None


def _seen_from_wsl(ps: Session, name: str) -> str:
    """Windows' own environment can't be seen. Our home and temp folder, which can be listed, stand in for its own."""
    from safeshell.known.windows_places import usual_variables  # lazy

    if name == "USERPROFILE":
        return home(ps)
    if name in TEMP_VARIABLES:
        return "/tmp"
    return usual_variables(unknown("$env:USERNAME", NAME)).get(name, unknown(f"$env:{name}"))


def assign(ps: Session, scope: str, name: str, value: Value) -> None:
    scope = scope.lower()
    if scope == "env":
        name = _spelling(ps, name)
        text = text_of(value)
        ps.put(VARIABLE[name], made_from(text, actual(text)) or None)
        ps.put(EXPORTED[name], True)
    elif scope == "function":
        ps.define(FUNCTION, name, value if isinstance(value, Block) else None)
    elif scope == "alias":
        ps.define(ALIAS, name, text_of(value) or None)
    elif not is_known(name):
        ps.put(HAS_UNSEEN_VARIABLES, True)
    elif name.lower() in READ_ONLY:
        raise StatementError
    elif scope in SCOPES or scope.isdecimal():
        ps.define(LOCAL, name, value, scope)
