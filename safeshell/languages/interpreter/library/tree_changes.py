"""Making, deleting, moving and entering files and directories."""

from __future__ import annotations

from safeshell.base.holes import is_known, show
from safeshell.base.paths import basename, child
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.calling import call_back
from safeshell.languages.interpreter.library import acts
from safeshell.languages.interpreter.library.files import change
from safeshell.languages.interpreter.values import (
    COMPUTED,
    NUMBER,
    RANDOM,
    Class,
    Foreign,
    Function,
    Instance,
    UnmodelledError,
    Yielded,
    choices_of,
    is_exact,
    mentions,
    outgoing,
    text_of,
)
from safeshell.world.effects import Copy, Delete, Link, MakeDirectory, Move, Permit, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

TREE_DELETERS = "tree rm_r rimraf remove_ emptyDir del."  # parts of the names of functions that need no option for it
PERMISSION_BITS = 0o7777


def _is_dry_run(machine: Machine, arguments: Arguments) -> bool:
    """Ruby's FileUtils can be told to change nothing."""
    if machine.language != "ruby" or not arguments.dotted.startswith("FileUtils."):
        return False
    option = arguments.option("noop")
    return mentions(arguments.dotted, ".DryRun. .NoWrite.") or (isinstance(option, Foreign) and option.name == "true")


@acts("contextlib.chdir")
def within_directory(machine: Machine, arguments: Arguments) -> Value:
    manager = Yielded([None])
    manager.cwd = machine.located(arguments.text(0))
    return manager


@acts("os.chdir process.chdir Dir.chdir FileUtils.cd Deno.chdir chdir")
def change_directory(machine: Machine, arguments: Arguments) -> Value:
    before = machine.process["cwd"]
    path = machine.located(arguments.text(0, "path"))
    machine.change_directory(machine.call.path(path) if is_known(path) else path)
    if isinstance(arguments.get(1), Function):  # Ruby's block
        call_back(machine, arguments, machine.cwd)
        machine.change_directory(before)
    return NUMBER


@acts("""tempfile.mkdtemp|TemporaryDirectory|mkstemp|mktemp|NamedTemporaryFile fs.mkdtemp|mkdtempSync
    Dir.mktmpdir tempdir tempnam Deno.makeTempDir""")
def temporary(machine: Machine, arguments: Arguments) -> Value:
    """The real name is random. The policy gets a made-up one, so that it can tell that the code made this path."""
    is_node = machine.language == "javascript"
    folder = arguments.option_text("dir") or machine.call.environment().get("TMPDIR", "/tmp")
    prefix = arguments.text(0) if is_node and arguments else child(folder, arguments.option_text("prefix") or "tmp")
    path = f"{prefix}{RANDOM}{machine.steps}{RANDOM}{arguments.option_text('suffix')}"
    is_file = arguments.name in ("mkstemp", "mktemp", "NamedTemporaryFile", "tempnam")
    machine.emit(Write(machine.located(path), "") if is_file else MakeDirectory(machine.located(path)))
    call_back(machine, arguments, *([None, path] if is_node else [path]))
    if arguments.name == "mkstemp":
        return [NUMBER, path]
    if arguments.name not in ("TemporaryDirectory", "NamedTemporaryFile"):
        return path
    holder = Instance(Class())
    holder["name"] = path
    if not is_file:
        holder["__enter__"] = path
    return holder


@acts("os.mkdir|makedirs .mkdir fs.mkdir|mkdirSync|ensureDirSync FileUtils.mkdir_p Dir.mkdir mkdir")
def make_directory(machine: Machine, arguments: Arguments) -> Value:
    if is_known(outgoing(arguments.text(0))):
        machine.emit(MakeDirectory(machine.located(arguments.text(0))))
    call_back(machine, arguments, None)
    return NUMBER


@acts("""os.remove|unlink .unlink|rmtree pathlib.unlink shutil.rmtree unlink rmtree remove_tree
    File.delete|unlink|rmtree|remove_tree
    fs.unlink|unlinkSync|rm|rmSync|rmdir|rmdirSync|remove|removeSync|emptyDir|emptyDirSync Deno.remove|removeSync
    rimraf rimraf.sync|rimraf|rimrafSync del.deleteAsync|deleteSync shelljs.rm rm_rf rm_r distutils.remove_tree
    FileUtils.rm|rm_f|rm_r|rm_rf|rmtree|remove|remove_dir|remove_entry|remove_entry_secure""")
def delete(machine: Machine, arguments: Arguments) -> Value:
    if _is_dry_run(machine, arguments):
        return NUMBER
    if machine.language in ("python", "php"):
        words = [text_of(one) for one in choices_of(arguments.get(0, "path", default=COMPUTED))]
    elif machine.language == "perl" and not arguments:
        words = [text_of(machine.variable("$_", ""))]
    else:
        words = arguments.words()
    if arguments.named.get("dir_fd") is not None:  # The path starts from a directory that we don't know.
        words = [child(COMPUTED, word) for word in words]
    is_fs_extra = machine.language == "javascript" and arguments.name.startswith("remove")
    is_tree = mentions(arguments.dotted, TREE_DELETERS) or "-rf" in words or is_fs_extra
    recursive = is_tree or _may_be_recursive(machine, arguments)
    if recursive or "rmdir" not in arguments.name:
        for word in words:
            machine.emit(Delete(machine.located(word), recursive, force=recursive), outgoing(word))
    call_back(machine, arguments, None)
    return NUMBER


def _may_be_recursive(machine: Machine, arguments: Arguments) -> bool:
    options = arguments.get(1)
    takes_options = machine.language == "javascript" and arguments.name.startswith("rm")
    if takes_options and isinstance(options, str | dict) and not is_exact(list(options)):
        return True
    return machine.truth(arguments.option("recursive")) is not False


@acts("""os.rename|replace|renames|symlink .rename shutil.move|copy|copy2|copyfile|copytree rename move copy symlink
    fs.rename|renameSync|move|moveSync|copy|copySync|copyFile|copyFileSync|cp|cpSync|symlinkSync File.rename|copy|move
    FileUtils.mv|move|cp|cp_r|copy Deno.rename|copyFile""")
def place(machine: Machine, arguments: Arguments) -> Value:
    if _is_dry_run(machine, arguments):
        return NUMBER
    destination, given = arguments.get(1, "dst", "target"), arguments.get(0, "src")
    if not isinstance(destination, str):
        raise UnmodelledError
    target = machine.located(destination)
    may_enter = arguments.name in ("move", "mv", "copy", "copy2") or machine.language == "ruby"
    enters = may_enter and machine.call.kind(target) == "dir"
    is_exclusive = arguments.option("force", "overwrite") is False or "EXCL" in show(arguments.text(2))
    for source in filter(None, Arguments([given]).words()):
        path = child(target, basename(source)) if enters else target
        if is_exclusive and machine.language == "javascript" and machine.call.kind(path):
            continue
        if "link" in arguments.name:
            change(machine, Link(outgoing(source), path))
        elif arguments.name.startswith(("cp", "copy")):
            change(machine, Copy(machine.located(source), path))
        else:
            change(machine, Move(machine.located(source), path))
    call_back(machine, arguments, None)
    if machine.language != "python":
        return NUMBER
    return child(destination, basename(text_of(given))) if enters else destination


@acts("os.chmod .chmod fs.chmod|chmodSync chmod File.chmod FileUtils.chmod|chmod_R")
def change_mode(machine: Machine, arguments: Arguments) -> Value:
    if _is_dry_run(machine, arguments):
        return NUMBER
    if machine.language in ("perl", "ruby"):
        mode, paths = arguments.get(0), arguments[1:]
    else:
        mode, paths = arguments.get(1, "mode"), arguments[:1]
    spelled = f"{mode & PERMISSION_BITS:o}" if isinstance(mode, int) else "u+x"
    for word in Arguments(paths).words():
        machine.emit(Permit(machine.located(word), spelled, arguments.name == "chmod_R"))
    return NUMBER
