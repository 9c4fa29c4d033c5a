"""pwsh, and Windows PowerShell."""

from __future__ import annotations

from safeshell.base.holes import derived, is_known, without_holes
from safeshell.programs import program
from safeshell.world.effects import Code, Exit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# Each option that matters, with the shortest prefix that pwsh takes for it, and its other spellings.
OPTIONS = {
    "commandwithargs": ("commandwithargs", "cwa"),
    "command": ("c", ""),
    "file": ("f", ""),
    "executionpolicy": ("ex", "ep"),
    "encodedcommand": ("e", "ec"),
    "encodedarguments": ("encodeda", "ea"),
    "workingdirectory": ("wo", "wd"),
    "windowstyle": ("w", ""),
    "outputformat": ("o", "of"),
    "inputformat": ("inp", "if"),
    "configurationname": ("config", ""),
    "configurationfile": ("configurationfile", ""),
    "custompipename": ("cus", ""),
    "settingsfile": ("settings", ""),
    "psconsolefile": ("psc", ""),
    "version": ("v", ""),
    "help": ("h", "?"),
}
TAKE_THE_REST = ("command", "commandwithargs", "file")
DASHES = "-\u2013\u2014\u2015"


@program("pwsh pwsh-preview powershell", style="raw")
def powershell(call: Call) -> Effects:
    """A first operand is a script for pwsh, and a command for Windows PowerShell."""
    is_legacy = call.name.startswith("powershell")
    language = "powershell 5.1" if is_legacy else "powershell"
    given, rest = _read(call.args, "command" if is_legacy else "file")
    cwd = given.get("workingdirectory")
    if "help" in given or ("version" in given and not is_legacy):
        return
    if "encodedcommand" in given:
        text = _decoded(given["encodedcommand"])
        yield Exit(False) if text is None else Code(cwd=cwd).of(language, text).as_last()
    elif rest in ([], ["-"]):
        yield Code(cwd=cwd, stdin="").of(language, call.stdin or "").as_last()
    elif "file" in given:
        path = call.disk.from_windows(rest[0], call.cwd) if "\\" in rest[0] else rest[0]
        yield Code(rest[1:], cwd=cwd).of(language, path=path).as_last()
    elif "commandwithargs" in given:
        yield Code(rest[1:], cwd=cwd).of(language, rest[0]).as_last()
    else:
        yield Code(cwd=cwd).of(language, " ".join(rest)).as_last()


def _read(args: list[str], default: str) -> tuple[dict[str, str], list[str]]:
    """The options by their full names, and the words that follow the one that takes the rest."""
    given: dict[str, str] = {}
    index = 0
    while index < len(args):
        word = args[index]
        is_slashed = word.startswith("/") and word[1:].isalpha()
        if word == "-" or not (word.startswith(tuple(DASHES)) or is_slashed):
            return given | {default: ""}, args[index:]
        name = _full_name(word.lstrip(DASHES + "/").lower())
        index += 1
        if name in TAKE_THE_REST:
            return given | {name: ""}, args[index:]
        if name:
            given[name] = "".join(args[index : index + 1])
            index += 1
    return given, []


def _full_name(key: str) -> str:
    """Empty for a switch that changes nothing here, such as -NoProfile."""
    for name, (shortest, other) in OPTIONS.items():
        if key and (key == other or (name.startswith(key) and key.startswith(shortest))):
            return name
    return ""


def _decoded(word: str) -> str | None:
    """None if it isn't base64, which pwsh refuses."""
    from binascii import a2b_base64  # lazy

    if not is_known(word):
        return derived("-EncodedCommand", word)
    try:
        return without_holes(a2b_base64(word).decode("utf-16-le", "replace"))
    except ValueError:
        return None
