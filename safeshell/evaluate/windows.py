"""How Windows starts a program: by a name in any letter case, with or without its ending, or from a batch file."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import basename, parent
from safeshell.base.windows_paths import is_absolute
from safeshell.base.wording import Wording, marked, written
from safeshell.evaluate.launch import WINDOWS_ENDINGS
from safeshell.evaluate.shell import Shell
from safeshell.known import places
from safeshell.programs.index import module_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.process import Process
    from safeshell.world.call import Call
    from safeshell.world.effects import Code

BATCH_ENDINGS = (".bat", ".cmd")
# Windows has programs of these names, and so has Git Bash. Which one runs depends on PATH.
ALSO_IN_GIT_BASH = ("find", "sort", "timeout", "more", "mkdir", "rmdir", "dir", "type")
BUILD_WRAPPERS = ("gradlew", "mvnw")  # Their batch files only fetch and start the tool.
KEEP_THEIR_WORDS = ("powershell", "pwsh", "echo", "printf")
CMD_ONLY = ("rd", "erase", "copy", "move", "ren", "md", "call")
ON_FILES = "del erase rd rmdir md mkdir move ren rename copy mklink type dir".split()  # cmd's own commands
ALSO_IN_BASH = ("rmdir /", "del /", "if exist ", "if not exist ", "for /", "cd /d ")


def batch_file(process: Process, word: str, looks_here: bool) -> str:
    """The batch file that a word runs, or "". One that only launches a program that we know doesn't count."""
    if not is_known(word) or not (looks_here or "/" in word or "\\" in word):
        return ""
    endings = ("",) if word.lower().endswith(BATCH_ENDINGS) else BATCH_ENDINGS
    for ending in endings:
        path = process.disk.resolve(word + ending, process.cwd, windows=True)
        if process.disk.kind(path) == "file":
            name = _bare(path)
            _, module = module_of(name)
            is_launcher = places.is_installed_with_a_tool(path) or "/program files" in path.lower()
            return "" if module and (is_launcher or name in BUILD_WRAPPERS) else path
    return ""


def _bare(word: str) -> str:
    name = basename(word.replace("\\", "/")).lower()
    return name.rpartition(".")[0] if name.endswith(WINDOWS_ENDINGS) else name


def adapt(process: Process, call: Call, word: str) -> str:
    """Gives a call the name of its entry, and its paths our spelling. Returns the batch file that it runs, or ""."""
    is_from_bash = isinstance(process, Shell)
    call.name = _bare(word)
    if _is_windows_own(call, word, is_from_git_bash=is_from_bash and process.host.windows):
        call.name += ".exe"
    if word.removesuffix(".exe") in ON_FILES:  # The ending is only our way to find it, so no message shows it.
        process.words = [word.removesuffix(".exe"), *call.args]
    is_batch = word.lower().endswith(BATCH_ENDINGS)
    path = batch_file(process, word, looks_here=is_batch) if is_batch or not is_from_bash else ""
    _, module = module_of(call.name)
    if not path and not module.startswith("windows.") and call.name not in KEEP_THEIR_WORDS:
        call.args = [_respelled(call, arg) if "\\" in arg or is_absolute(arg) else arg for arg in call.args]
    return path


def _is_windows_own(call: Call, word: str, is_from_git_bash: bool) -> bool:
    """Whether a name that Unix has too means Windows' program. Their options tell, where PATH would."""
    _, module = module_of(call.name + ".exe")
    if not module or call.name not in ALSO_IN_GIT_BASH or "system32" in word.lower():
        return bool(module)
    runs_a_command = call.name == "timeout" and sum(not arg.startswith("/") for arg in call.args) > 1
    has_unix_options = call.name in ("find", "sort") and any(arg.startswith("-") for arg in call.args)
    return not (is_from_git_bash or runs_a_command or has_unix_options)


def _respelled(call: Call, word: str) -> str:
    """A word that is plainly a path, as our descriptions expect one. Any other may be a pattern or code."""
    if is_absolute(word):
        return Wording([word]).credit(call.disk.from_windows(word, call.cwd))
    path = call.disk.from_windows(word, call.cwd)
    place = call.disk.resolve(parent(path) if "*" in word else path, call.cwd, windows=True)
    is_there = not word.startswith("\\") and call.disk.kind(place)
    if is_there or word.startswith((".\\", "..\\")):
        return marked(word.replace("\\", "/"), written(word).replace("\\", "/"))
    return word


def is_for_cmd(process: Process, code: Code) -> bool:
    """Whether a command line for the system's shell goes to cmd. From Python or Node it does; of a task, words tell."""
    if code.text is None or "SHELLOPTS" in code.env or process.frame.place:
        return False
    commands = [part.lstrip(" (@") for part in code.text.lower().replace("|", "&").split("&")]
    by_words = any(part.partition(" ")[0] in CMD_ONLY or part.startswith(ALSO_IN_BASH) for part in commands)
    return by_words or not process.words
