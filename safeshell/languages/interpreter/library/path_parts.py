"""Taking paths apart, and the ways to make one that short scripts seldom use."""

from __future__ import annotations

import posixpath

from safeshell.base.holes import NAME, fill, is_known, unknown
from safeshell.base.paths import basename, child, normal, within
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.library import acts, attribute_of, computes
from safeshell.languages.interpreter.library.paths import home, joined_parts, like, parent_of, slashed, tidy
from safeshell.languages.interpreter.values import (
    COMPUTED,
    Fixed,
    Handle,
    PathText,
    UnmodelledError,
    Unplaced,
    either,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


MAX_PARENTS = 8


@computes("tempfile.gettempdir os.tmpdir Dir.tmpdir sys_get_temp_dir", takes=0)
def temp_directory(machine: Machine, arguments: Arguments) -> Value:
    return machine.call.environment().get("TMPDIR", "/tmp").rstrip("/")


@computes("shutil.which", takes=1)
def program_on_path(machine: Machine, arguments: Arguments) -> Value:
    """Where it lies is unknown, but not which program it is."""
    return either([f"{unknown('a folder on PATH')}/{arguments.string(0)}", None])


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
    has_path = "/" in base.rstrip("/").split("//", 1)[-1]
    return child(base, vague(target) if has_path else target.lstrip("/"))


@computes("url.fileURLToPath", takes=1)
@attribute_of("python:.path javascript:.pathname")
def path_itself(machine: Machine, arguments: Arguments) -> Value:
    """Of a file's address, or of an entry in a listing."""
    path = arguments.string(0).removeprefix("file://")
    if "://" in path:
        raise UnmodelledError
    return path


@computes("path.join|normalize os.normpath", takes=None)
def normal_join(machine: Machine, arguments: Arguments) -> Value:
    path = joined_parts(machine, [part for part in arguments if part != ""], restarts=False)
    shortest = tidy(path, goes_up=True)
    return child(shortest, "") if path.endswith("/") and machine.language == "javascript" else shortest


@acts("path.resolve os.abspath")
def absolute(machine: Machine, arguments: Arguments) -> Value:
    return tidy(machine.located(joined_parts(machine, arguments, restarts=True) or "."), goes_up=True)


@computes("os.relpath path.relative", takes=2, keywords="start")
def way_to(machine: Machine, arguments: Arguments) -> Value:
    """Python takes the path first, and Node the start."""
    if arguments.name == "relative":
        start, path = arguments.known_string(0), arguments.known_string(1)
    else:
        start, path = arguments.text(1, "start"), arguments.known_string(0)
    ends = [machine.located(word or ".") for word in (path, start)]
    if not is_known("".join(ends)):
        raise UnmodelledError
    way = posixpath.relpath(*ends)  # Both are absolute, so it doesn't ask for our own directory.
    return "" if way == "." and arguments.name == "relative" else way


@acts("os.realpath .resolve|absolute fs.realpathSync realpath")
def real(machine: Machine, arguments: Arguments) -> Value:
    path = machine.located(arguments.string(0) or ".")
    path = machine.call.path(path) if is_known(path) and arguments.name != "absolute" else tidy(path, goes_up=False)
    return like(arguments[0], path) if arguments.dotted.startswith(".") else path


@computes("os.expanduser .expanduser", takes=1)
def expand_user(machine: Machine, arguments: Arguments) -> Value:
    path = arguments.text(0)
    first, slash, rest = path.partition("/")
    if first.startswith("~"):
        first = home(machine) if first == "~" else unknown(first)
    return like(path, first + slash + rest) if arguments.dotted.startswith(".") else first + slash + rest


@acts("File.expand_path")
def expand_path(machine: Machine, arguments: Arguments) -> Value:
    parts = [expand_user(machine, Arguments([part])) for part in reversed(arguments)]
    return absolute(machine, Arguments(parts))


@computes("os.expandvars", takes=1)
def expand_variables(machine: Machine, arguments: Arguments) -> Value:
    path = arguments.text(0).replace("${HOME}", home(machine))
    names = [home(machine) if name == "$HOME" else name for name in path.split("/")]
    return "/".join([unknown(name) if "$" in name else name for name in names])


@computes("os.dirname", takes=1)
def before_last_slash(machine: Machine, arguments: Arguments) -> Value:
    path = slashed(machine, arguments.string(0))
    if path.endswith("/"):
        return path.rstrip("/") or path
    return "" if "/" not in path and is_known(fill(path, "", NAME)) else parent_of(path)


@attribute_of("python:.parents")
def parents(machine: Machine, arguments: Arguments) -> Value:
    found = [arguments.string(0)]
    while found[-1] not in ("/", ".") and len(found) <= MAX_PARENTS:
        found.append(parent_of(found[-1]))
    return [*map(PathText, found[1:]), *([] if found[-1] in ("/", ".") else [Unplaced(COMPUTED)])]


@computes("os.basename path.basename File.basename basename", takes=1)
@attribute_of("python:.name")
def last_name(machine: Machine, arguments: Arguments) -> Value:
    path = arguments.string(0)
    if isinstance(path, Handle):
        return COMPUTED
    if isinstance(path, PathText) and path == "." and arguments.name == "name":
        return ""
    path = slashed(machine, path)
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
        return like(path, tidy(child(parent_of(path), new), goes_up=False))
    return like(path, (_split_suffix(path)[0] if is_known(basename(path)) else path) + new)


@attribute_of("python:.parts")
def parts(machine: Machine, arguments: Arguments) -> Value:
    path = arguments.known_string(0)
    if not isinstance(path, PathText):
        raise UnmodelledError
    names: list[Value] = [name for name in path.split("/") if name not in ("", ".")]
    return ["/", *names] if path.startswith("/") else names


@computes("os.split", takes=1)
def head_and_tail(machine: Machine, arguments: Arguments) -> Value:
    return Fixed([before_last_slash(machine, arguments), last_name(machine, arguments)])


@computes("python:.relative_to", takes=2)
def relative_to(machine: Machine, arguments: Arguments) -> Value:
    path, base = arguments.known_string(0), tidy(arguments.known_string(1), goes_up=False)
    if base == "." and not path.startswith("/"):
        return path
    if not within(path, base):
        raise UnmodelledError
    return PathText(path.removeprefix(base).lstrip("/") or ".")
