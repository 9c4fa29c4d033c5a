"""What is on the disk: tests, listings, patterns and walks."""

from __future__ import annotations

from safeshell.base.holes import NAME, is_known, unknown
from safeshell.base.paths import basename, child, within
from safeshell.base.patterns import is_pattern
from safeshell.known.artefacts import CACHES
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.calling import call_back, call_builtin, invoke
from safeshell.languages.interpreter.library import acts
from safeshell.languages.interpreter.library.paths import home, slashed, tidy
from safeshell.languages.interpreter.loops import for_each
from safeshell.languages.interpreter.values import (
    COMPUTED,
    NUMBER,
    PRESENT,
    RANDOM,
    Function,
    PathText,
    Unplaced,
    outgoing,
    shuffled,
)
from safeshell.world.effects import Delete, Move, OnPath, Start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

MAX_CHANGES = 50  # After these, we no longer work out which files are left.
SKIPPED = CACHES | {".git"}  # A walk lists these, but doesn't enter them.
NEW_NAME = unknown("a new file", NAME)


def _is_there(machine: Machine, word: str) -> bool:
    """Whether the path surely exists. The disk doesn't show yet what this code has removed, or its commands."""
    if not word or not is_known(word + machine.cwd) or len(machine.effects) > MAX_CHANGES:
        return False
    path = machine.call.path(machine.located(word))
    machine.spend(len(machine.effects))
    for effect in machine.effects:
        if isinstance(effect, Start):
            return False
        if isinstance(effect, Delete | Move):
            gone = effect.source if isinstance(effect, Move) else effect.path
            if not is_known(gone) or within(path, machine.call.path(gone)):
                return False
    return bool(machine.call.disk.kind(path)) and all(entry.kind for entry in machine.call.disk.versions(path))


def _listed(machine: Machine, found: list[Value], newcomer: Value) -> list[Value]:
    """A listing has no order. Once the code has changed the disk, some of it may be gone, and more may be there."""
    machine.spend(len(machine.effects) // MAX_CHANGES)
    if not any(isinstance(effect, OnPath | Start) for effect in machine.effects):
        return shuffled(found)
    return [Unplaced(one) for one in found or [newcomer]]


@acts("os.isdir|isfile .is_dir|is_file|isDirectory|isFile File.directory?|file? is_dir is_file")
def is_kind(machine: Machine, arguments: Arguments) -> Value:
    word = arguments.text(0)
    kind = machine.call.kind(machine.located(word)) if is_known(word) else ""
    if kind and kind != ("dir" if "dir" in arguments.name.lower() else "file"):
        return False
    return exists(machine, arguments)


@acts("os.exists|lexists .exists fs.existsSync|pathExists|pathExistsSync File.exist?|exists? Dir.exist? file_exists")
def exists(machine: Machine, arguments: Arguments) -> Value:
    """What is missing now may have been made by then, so the answer is never a plain no."""
    return _is_there(machine, arguments.text(0)) or NUMBER


@acts("os.stat|lstat .stat|lstat fs.access|accessSync|stat|statSync|lstatSync Deno.stat|statSync")
def status(machine: Machine, arguments: Arguments) -> Value:
    is_there = _is_there(machine, arguments.text(0))
    call_back(machine, arguments, None if is_there else COMPUTED, COMPUTED)
    return PRESENT if is_there else COMPUTED


@acts("os.listdir|scandir .iterdir fs.readdir|readdirSync Dir.children|entries|each_child scandir opendir")
def listing(machine: Machine, arguments: Arguments) -> Value:
    folder = arguments.text(0, "path") or "."
    gives_paths = arguments.name == "scandir" and machine.language == "python"

    def entry(name: str) -> Value:
        if arguments.option("withFileTypes"):
            return {"name": name, COMPUTED: COMPUTED}
        if arguments.name == "iterdir":
            return PathText(name if folder == "." else child(folder, name))
        return child(folder, name) if gives_paths else name

    if is_known(machine.located(folder)) and not arguments.option("recursive"):
        names = sorted(machine.call.disk.entries(machine.call.path(machine.located(folder))))
        machine.notes.listed.update(names)
        found = _listed(machine, [entry(name) for name in names], entry(NEW_NAME))
    else:
        found = [Unplaced(entry(COMPUTED))]
    if arguments.name == "each_child":
        return call_builtin(machine, ".each", [found, arguments.get(1)])
    call_back(machine, arguments, None, found)
    return found


@acts("glob glob.glob|iglob|sync|globSync fs.globSync .glob|rglob Dir.glob")
def matching(machine: Machine, arguments: Arguments) -> Value:
    is_method = machine.language == "python" and isinstance(arguments.get(1), str)
    pattern = slashed(machine, arguments.text(0, "pathname"))
    if is_method:
        below = f"**/{arguments.text(1)}" if arguments.name == "rglob" else arguments.text(1)
        pattern = below if pattern == "." else child(pattern, below)
    elif machine.language == "perl" and pattern.startswith("~"):
        pattern = home(machine) + pattern[1:]
    base = machine.located(arguments.option_text("root_dir", "cwd", "base") or ".").removesuffix("/.")
    has_braces = "{" in pattern and machine.language != "python"
    found: list[Value]
    if RANDOM in pattern and is_known(outgoing(pattern) + base):  # The folder is new, and so is all that it holds.
        found = [Unplaced(pattern.replace("**/", "").replace("*", NEW_NAME))]
    elif not is_known(pattern + base) or has_braces or ("**" in pattern and not machine.is_risky):
        found = [Unplaced(pattern.partition("{")[0].replace("*", COMPUTED) + COMPUTED * has_braces)]
    else:
        with_hidden = is_method or machine.truth(arguments.option("include_hidden", "dot")) is not False
        words = _matches(machine, pattern, base, with_hidden)
        is_deep = is_method or machine.language != "python" or arguments.option("recursive") is not None
        if is_deep and pattern.endswith("/**"):  # It also matches no name at all.
            words += machine.call.disk.glob(pattern.removesuffix("**"), base)
        if is_pattern(pattern):
            machine.notes.listed.update(map(basename, words))
        matched: list[Value] = [PathText(tidy(word, goes_up=False)) if is_method else word for word in words]
        found = _listed(machine, matched, pattern.replace("*", NEW_NAME))
        may_be_narrower = "**" in pattern or arguments.option("ignore", "exclude", "nodir") is not None
        if may_be_narrower:  # We take `**` in its widest sense.
            found = [Unplaced(one) for one in found]
    if arguments and isinstance(arguments[-1], Function) and machine.language == "ruby":
        return call_builtin(machine, ".each", [found, arguments[-1]])
    call_back(machine, arguments, None, found)
    return found


def _matches(machine: Machine, pattern: str, base: str, with_hidden: bool) -> list[str]:
    from safeshell.world.globs import glob  # lazy

    return glob(machine.call.disk, pattern + "/*" if pattern.endswith("**") else pattern, base, dots=with_hidden)


class Folder:
    """One step of a walk."""

    def __init__(self, path: str, folders: list[str], files: list[str]) -> None:
        self.path = path
        self.folders = folders
        self.files = files


def _walk(machine: Machine, roots: list[str]) -> list[Folder]:
    if not machine.is_risky or not is_known(outgoing("".join(roots)) + machine.cwd):
        return [Folder(child(root, COMPUTED), [COMPUTED], [COMPUTED]) for root in roots]
    found = []
    pending = list(roots)
    for path in pending:
        entries = machine.call.disk.entries(machine.call.path(machine.located(path)))
        machine.notes.listed.update(entries)
        folders = [name for name, kind in entries.items() if kind == "dir"]
        found.append(Folder(path, folders, [name for name, kind in entries.items() if kind != "dir"]))
        pending += [child(path, name) for name in folders if name not in SKIPPED]
    return found


@acts("os.walk .walk")
def walk(machine: Machine, arguments: Arguments) -> Value:
    """The code may prune the walk as it goes, so no step is sure."""
    steps = _walk(machine, [arguments.text(0, "top")])
    return [Unplaced([step.path, shuffled(step.folders), shuffled(step.files)]) for step in steps]


@acts("perl:find perl:finddepth Find.find")
def find(machine: Machine, arguments: Arguments) -> Value:
    steps = _walk(machine, arguments.words())
    paths: list[Value] = [Unplaced(child(step.path, name)) for step in steps for name in step.folders + step.files]
    visit = next((value for value in arguments if isinstance(value, Function)), None)
    return for_each(machine, paths, lambda path: invoke(machine, visit, Arguments([path])))
