"""Making paths and taking them apart."""

from __future__ import annotations

from safeshell.base.holes import NAME, fill, is_known, unknown
from safeshell.base.paths import basename, child, normal
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.library import acts, attribute_of, computes
from safeshell.languages.interpreter.values import (
    COMPUTED,
    NUMBER,
    Handle,
    UnmodelledError,
    Unplaced,
    is_number,
    joined,
    text_of,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

MAX_PARENTS = 8


def home(machine: Machine) -> str:
    variables = machine.notes.environment or machine.call.environment()
    return text_of(variables.get("HOME", COMPUTED))


def _tidy(path: str, goes_up: bool) -> str:
    """Without `.` and extra slashes. With `goes_up`, each `..` takes the name before it away."""
    kept: list[str] = []
    for name in path.split("/"):
        if goes_up and name == ".." and kept and kept[-1] != ".." and is_known(kept[-1]):
            kept.pop()
        elif name not in ("", ".") and not (goes_up and name == ".." and not kept and path.startswith("/")):
            kept.append(name)
    return ("/" if path.startswith("/") else "") + "/".join(kept) or "."


def _joined_parts(machine: Machine, parts: list[Value], restarts: bool) -> str:
    """With `restarts`, an absolute part drops those before it."""
    path = ""
    for value in parts:
        for part in map(text_of, value if isinstance(value, list) and not machine.is_strict else [value]):
            if not path or (restarts and part.startswith("/")):
                path = part
            else:
                path = joined([path.removesuffix("/"), "/", part.removeprefix("/")])
    return path


@computes("os.getcwd pathlib.cwd process.cwd Deno.cwd Dir.pwd|getwd getcwd cwd", takes=0)
def current_directory(machine: Machine, arguments: Arguments) -> Value:
    return machine.process["cwd"]


@computes("pathlib.home os.homedir Dir.home", takes=0)
def home_directory(machine: Machine, arguments: Arguments) -> Value:
    return home(machine)


@computes("tempfile.gettempdir os.tmpdir Dir.tmpdir sys_get_temp_dir", takes=0)
def temp_directory(machine: Machine, arguments: Arguments) -> Value:
    return machine.call.environment().get("TMPDIR", "/tmp").rstrip("/")


@attribute_of("__file__ __filename __FILE__ $0 import.url|filename")
def own_file(machine: Machine, arguments: Arguments) -> Value:
    script = machine.script or "-"
    return _tidy(script if script.startswith("/") else child(machine.call.cwd, script), goes_up=True)


@attribute_of("__dirname __dir__ __DIR__ import.dirname|dir")
def own_directory(machine: Machine, arguments: Arguments) -> Value:
    return _parent(text_of(own_file(machine, arguments)))


@attribute_of("os.sep path.sep")
def separator(machine: Machine, arguments: Arguments) -> Value:
    return "/"


@computes("URL url.URL", takes=2)
def address(machine: Machine, arguments: Arguments) -> Value:
    """The address of a file is kept as its path."""
    if len(arguments) == 1:
        return arguments.string(0)
    target, base = arguments.string(0), arguments.string(1)
    if "://" in target:
        return target
    if base.startswith("/"):
        return normal(target, base.rpartition("/")[0])
    return (
        base.rstrip("/") + "/" + target.lstrip("/") if base.rstrip("/").count("/") <= 2 else child(base, vague(target))
    )


@computes("url.fileURLToPath", takes=1)
@attribute_of("python:.path javascript:.pathname")
def path_itself(machine: Machine, arguments: Arguments) -> Value:
    """Of a file's address, or of an entry in a listing."""
    path = arguments.string(0).removeprefix("file://")
    if "://" in path:
        raise UnmodelledError
    return path


@computes("os.join File.join catfile File.catfile", takes=None)
def join(machine: Machine, arguments: Arguments) -> Value:
    return _joined_parts(machine, arguments, restarts=machine.language == "python")


@computes("/ pathlib.Path|PosixPath|PurePath .joinpath Pathname", takes=None)
def path_object(machine: Machine, arguments: Arguments) -> Value:
    if arguments.name == "/" and any(map(is_number, arguments)):
        return NUMBER
    return _tidy(_joined_parts(machine, arguments, restarts=True), goes_up=False)


@computes("path.join|normalize os.normpath", takes=None)
def normal_join(machine: Machine, arguments: Arguments) -> Value:
    path = _joined_parts(machine, [part for part in arguments if part != ""], restarts=False)
    tidy = _tidy(path, goes_up=True)
    return child(tidy, "") if path.endswith("/") and machine.language == "javascript" else tidy


@acts("path.resolve os.abspath")
def absolute(machine: Machine, arguments: Arguments) -> Value:
    return _tidy(machine.located(_joined_parts(machine, arguments, restarts=True) or "."), goes_up=True)


@acts("os.realpath .resolve|absolute fs.realpathSync realpath")
def real(machine: Machine, arguments: Arguments) -> Value:
    path = machine.located(arguments.string(0) or ".")
    return machine.call.path(path) if is_known(path) and arguments.name != "absolute" else _tidy(path, goes_up=False)


@computes("os.expanduser .expanduser", takes=1)
def expand_user(machine: Machine, arguments: Arguments) -> Value:
    path = arguments.text(0)
    first, slash, rest = path.partition("/")
    if not first.startswith("~"):
        return path
    return (home(machine) if first == "~" else unknown(first)) + slash + rest


@acts("File.expand_path")
def expand_path(machine: Machine, arguments: Arguments) -> Value:
    parts = [expand_user(machine, Arguments([part])) for part in reversed(arguments)]
    return absolute(machine, Arguments(parts))


@computes("os.expandvars", takes=1)
def expand_variables(machine: Machine, arguments: Arguments) -> Value:
    path = arguments.text(0).replace("${HOME}", home(machine))
    names = [home(machine) if name == "$HOME" else name for name in path.split("/")]
    return "/".join([unknown(name) if "$" in name else name for name in names])


def _parent(path: str) -> str:
    head, slash, name = (path.rstrip("/") or path).rpartition("/")
    if not is_known(fill(name, "", NAME)):  # The hole may hold slashes.
        return head + slash + vague(name)
    return head.rstrip("/") or slash or "."


@computes("path.dirname File.dirname dirname", takes=1)
@attribute_of("python:.parent")
def parent(machine: Machine, arguments: Arguments) -> Value:
    return _parent(arguments.string(0))


@computes("os.dirname", takes=1)
def before_last_slash(machine: Machine, arguments: Arguments) -> Value:
    path = arguments.string(0)
    if path.endswith("/"):
        return path.rstrip("/") or path
    return "" if "/" not in path and is_known(path) else _parent(path)


@attribute_of("python:.parents")
def parents(machine: Machine, arguments: Arguments) -> Value:
    found = [arguments.string(0)]
    while found[-1] not in ("/", ".") and len(found) <= MAX_PARENTS:
        found.append(_parent(found[-1]))
    return [*found[1:], *([] if found[-1] in ("/", ".") else [Unplaced(COMPUTED)])]


@computes("os.basename path.basename File.basename basename", takes=1)
@attribute_of("python:.name")
def last_name(machine: Machine, arguments: Arguments) -> Value:
    path = arguments.string(0)
    if isinstance(path, Handle):
        return COMPUTED
    return path.rpartition("/")[2] if arguments.dotted.startswith("os.") else basename(path)


def _split_suffix(path: str) -> tuple[str, str]:
    name = path.rpartition("/")[2].lstrip(".")
    suffix = name[name.rfind(".") :] if "." in name else ""
    if not is_known(suffix or name) or suffix == ".":  # The languages disagree about a final dot.
        raise UnmodelledError
    return path.removesuffix(suffix), suffix


@computes("os.splitext path.extname File.extname", takes=1)
@attribute_of("python:.stem|suffix")
def suffix_parts(machine: Machine, arguments: Arguments) -> Value:
    base, suffix = _split_suffix(arguments.string(0))
    if arguments.name == "splitext":
        return [base, suffix]
    return basename(base) if arguments.name == "stem" else suffix


@computes(".with_suffix|with_name", takes=2)
def renamed(machine: Machine, arguments: Arguments) -> Value:
    path, new = arguments.string(0), arguments.string(1)
    if arguments.name == "with_name":
        return _tidy(child(_parent(path), new), goes_up=False)
    return (_split_suffix(path)[0] if is_known(basename(path)) else path) + new
