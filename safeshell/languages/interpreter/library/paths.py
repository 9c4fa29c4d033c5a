"""Making paths and taking them apart."""

from __future__ import annotations

from safeshell.base.holes import NAME, fill, is_known
from safeshell.base.paths import child
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.library import attribute_of, computes
from safeshell.languages.interpreter.values import (
    COMPUTED,
    NUMBER,
    PathText,
    choices_of,
    either,
    is_number,
    joined,
    text_of,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


def home(machine: Machine) -> str:
    variables = machine.notes.environment or machine.call.environment()
    return text_of(variables.get("HOME", COMPUTED))


def like(original: Value, path: str) -> str:
    """A path object, if the original is one."""
    return PathText(path) if isinstance(original, PathText) else path


def tidy(path: str, goes_up: bool) -> str:
    """Without `.` and extra slashes. With `goes_up`, each `..` takes the name before it away."""
    kept: list[str] = []
    for name in path.split("/"):
        if goes_up and name == ".." and kept and kept[-1] != ".." and is_known(kept[-1]):
            kept.pop()
        elif name not in ("", ".") and not (goes_up and name == ".." and not kept and path.startswith("/")):
            kept.append(name)
    return ("/" if path.startswith("/") else "") + "/".join(kept) or "."


def slashed(machine: Machine, path: str) -> str:
    """On Windows, a path in our own spelling."""
    if not machine.call.disk.host.windows:
        return path
    return machine.located(path) if path[1:2] == ":" or path.startswith("\\\\") else path.replace("\\", "/")


def joined_parts(machine: Machine, parts: list[Value], restarts: bool) -> str:
    """With `restarts`, an absolute part drops those before it."""
    path = ""
    for value in parts:
        for part in map(text_of, value if isinstance(value, list) and not machine.is_strict else [value]):
            part = slashed(machine, part)
            if not path or (restarts and part.startswith("/")):
                path = part
            else:
                path = joined([path.removesuffix("/"), "/", part.removeprefix("/")])
    return path


@computes("os.getcwd pathlib.cwd process.cwd Deno.cwd Dir.pwd|getwd getcwd cwd", takes=0)
def current_directory(machine: Machine, arguments: Arguments) -> Value:
    directory = machine.process["cwd"]
    if not arguments.dotted.startswith("pathlib"):
        return directory
    return either([PathText(text_of(one)) for one in choices_of(directory)])


@computes("pathlib.home os.homedir Dir.home", takes=0)
def home_directory(machine: Machine, arguments: Arguments) -> Value:
    return PathText(home(machine)) if machine.language == "python" else home(machine)


@attribute_of("__file__ __filename __FILE__ $0 import.url|filename")
def own_file(machine: Machine, arguments: Arguments) -> Value:
    script = machine.script or "-"
    return tidy(script if script.startswith("/") else child(machine.call.cwd, script), goes_up=True)


@attribute_of("__dirname __dir__ __DIR__ import.dirname|dir")
def own_directory(machine: Machine, arguments: Arguments) -> Value:
    return parent_of(text_of(own_file(machine, arguments)))


@attribute_of("os.sep path.sep")
def separator(machine: Machine, arguments: Arguments) -> Value:
    return "/"


@computes("os.join File.join catfile File.catfile", takes=None)
def join(machine: Machine, arguments: Arguments) -> Value:
    return joined_parts(machine, arguments, restarts=machine.language == "python")


@computes("/ pathlib.Path|PosixPath|PurePath .joinpath Pathname", takes=None)
def path_object(machine: Machine, arguments: Arguments) -> Value:
    if arguments.name == "/" and any(map(is_number, arguments)):
        return NUMBER
    path = tidy(joined_parts(machine, arguments, restarts=True), goes_up=False)
    return PathText(path) if machine.language == "python" else path


def parent_of(path: str) -> str:
    head, slash, name = (path.rstrip("/") or path).rpartition("/")
    if not is_known(fill(name, "", NAME)):  # The hole may hold slashes.
        return head + slash + vague(name)
    return head.rstrip("/") or slash or "."


@computes("path.dirname File.dirname dirname", takes=1)
@attribute_of("python:.parent")
def parent(machine: Machine, arguments: Arguments) -> Value:
    return like(arguments.get(0), parent_of(slashed(machine, arguments.string(0))))
