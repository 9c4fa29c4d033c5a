"""Opening, reading and writing files."""

from __future__ import annotations

from safeshell.base.holes import MAYBE, fill, is_known, show, unknown
from safeshell.base.paths import basename
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.calling import call_back, call_builtin
from safeshell.languages.interpreter.library import acts
from safeshell.languages.interpreter.values import (
    COMPUTED,
    NUMBER,
    Foreign,
    Handle,
    UnmodelledError,
    choices_of,
    either,
    hedged,
    joined,
    mentions,
    text_of,
    vague,
)
from safeshell.world.effects import Copy, Link, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

MISSING = unknown("a file that is not there yet")
STANDARD_INPUT = ("0", "-", "/dev/stdin", "php://stdin")
STANDARD_OUTPUT = ("1", "/dev/stdout", "/dev/stderr", "php://stdout")
MAX_KEPT = 4000  # characters of a file that may or may not have been replaced
MAX_MODE = 3  # characters, as in "rb+". A longer text is the name of an encoding.


def read(machine: Machine, word: str) -> str:
    if word in STANDARD_INPUT:
        return machine.call.stdin or ""
    if "://" in word:
        return text_of(call_builtin(machine, "fetch", [word]))
    path = machine.located(word)
    writes = machine.notes.written.get(path, [])
    machine.spend(len(writes))
    texts = [text_of(write.text) for write in writes if isinstance(write, Write)]
    first = writes[0] if writes else None
    if isinstance(first, Write) and first.mode == "replace":
        return joined(texts)
    path = first.source if isinstance(first, Copy) else path
    text = machine.call.disk.content(path, "/", skim=not (machine.needs_values or path.endswith(".json")))
    machine.secrets_read += machine.call.disk.journal.hidden_in(text or "")
    return joined([MISSING if text is None else machine.view(text), *texts])


def change(machine: Machine, effect: Write | Copy | Link) -> None:
    """Writing to a path that is wholly unknown is ordinary work."""
    if fill(basename(effect.path), ""):
        machine.emit(effect)
        note_written(machine, effect)


def note_written(machine: Machine, effect: Write | Copy | Link) -> None:
    """The disk doesn't show the code's own changes until it has ended."""
    written = machine.notes.written
    if isinstance(effect, Link):
        written.pop(effect.path, None)
    elif isinstance(effect, Copy):
        written[effect.path] = [effect] if effect.source not in written else list(written[effect.source])
    elif effect.mode == "replace":
        written[effect.path] = [effect]
    else:
        written.setdefault(effect.path, []).append(effect)


def _may_stay(machine: Machine, path: str) -> str:
    """What a file still holds if the code that replaces it doesn't run."""
    if writes := machine.notes.written.get(path):
        text = joined([write.text or "" for write in writes if isinstance(write, Write)])
        return (hedged(text) or MAYBE) if len(text) <= MAX_KEPT else vague(text)
    return MAYBE if is_known(path) and machine.call.kind(path) else ""


def opened(machine: Machine, word: str, mode: str) -> Handle:
    """`mode` is as for C's `fopen`."""
    if word in STANDARD_OUTPUT:
        return Handle("", machine.print)
    content = "" if "w" in mode else read(machine, word)
    if set(mode).isdisjoint("wax+"):
        return Handle(content)
    if "r" in mode and "w" not in mode:
        change(machine, Write(machine.located(word), None, "edit"))
        return Handle(content)
    effect = Write(machine.located(word), "", "replace" if "w" in mode else "append")
    doubt = machine.memory.doubt if "w" in mode else None  # Under the same doubt, what is written is the whole file.
    if doubt:
        effect.text = _may_stay(machine, effect.path)
    change(machine, effect)

    def add(text: str) -> None:
        effect.text = joined([effect.text or "", text if machine.memory.doubt is doubt else hedged(text)])

    return Handle(content, add)


@acts(""".read_text|read_bytes fs.readFile|readFileSync File.read|binread IO.read file_get_contents read_file
    Deno.readTextFile|readTextFileSync YAML.load_file""")
def read_file(machine: Machine, arguments: Arguments) -> Value:
    text = str(read(machine, arguments.text(0)))
    call_back(machine, arguments, None, text)
    return text


@acts("readfile highlight_file show_source")
def show_file(machine: Machine, arguments: Arguments) -> Value:
    machine.print(read(machine, arguments.text(0)))
    return NUMBER


@acts("""open io.open codecs.open gzip.open .open fopen File File.open fs.open|openSync|createWriteStream os.open
    zipfile.ZipFile tarfile.open|TarFile bz2.open|BZ2File lzma.open gzip.GzipFile io.FileIO aiofiles.open h5py.File""")
def open_file(machine: Machine, arguments: Arguments) -> Value:
    first = arguments.get(0)
    if arguments.dotted == ".open" and not _may_be_path(arguments):
        raise UnmodelledError
    word = arguments.text(0, "file", "filename", "name") if not isinstance(first, Handle) else COMPUTED
    handles = [opened(machine, word, _mode(arguments, one)) for one in choices_of(arguments.get(1, "mode", "flags"))]
    for handle in handles:
        call_back(machine, arguments, *([None, handle] if machine.language == "javascript" else [handle]))
    return either(handles)


def _may_be_path(arguments: Arguments) -> bool:
    """Whether the object whose `open` is called may be a path, and not an archive or a module."""
    owner = arguments.get(0)
    if isinstance(owner, Foreign):
        return "." not in owner.name and (len(arguments) == 1 or len(arguments.text(1)) == 1)
    return not isinstance(owner, Handle)


def _mode(arguments: Arguments, given: Value) -> str:
    default = "w" if arguments.name == "createWriteStream" else "r"
    if not isinstance(given, str):
        return default
    if is_known(given):
        mode = given.partition(":")[0]
        return mode if len(mode) <= MAX_MODE else default
    flags = show(given)
    if "O_" not in flags or "O_TRUNC" in flags:  # A mode that we don't know may empty the file.
        return "w"
    return "a" if mentions(flags, "O_WRONLY O_RDWR") else "r"


@acts(""".write_text|write_bytes fs.writeFile|writeFileSync|appendFile|appendFileSync
    fs.outputFile|outputFileSync|writeJson|writeJsonSync|outputJson|outputJsonSync
    File.write|binwrite IO.write file_put_contents Bun.write Deno.writeTextFile|writeTextFileSync""")
def write_file(machine: Machine, arguments: Arguments) -> Value:
    constant = arguments.get(2)
    flags = constant.name if isinstance(constant, Foreign) else arguments.option_text("flag", "mode")
    appends = "append" in arguments.name or "APPEND" in flags or flags.startswith("a") or "x" in flags
    data = arguments.get(1, "data") if machine.language == "python" else arguments.get(1)
    if "Json" in arguments.name:
        data = call_builtin(machine, "JSON.stringify", [data])
    opened(machine, arguments.text(0), "a" if appends else "w").write(machine.as_text(data))
    call_back(machine, arguments, None)
    return NUMBER
