"""Opening, reading and writing files."""

from __future__ import annotations

from safeshell.base.holes import fill, is_known, show, unknown
from safeshell.base.paths import basename
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.calling import call_back, call_builtin
from safeshell.languages.interpreter.library import acts
from safeshell.languages.interpreter.values import (
    COMPUTED,
    NUMBER,
    Foreign,
    Function,
    Handle,
    UnmodelledError,
    choices_of,
    either,
    items_of,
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
MAX_MODE = 3  # characters, as in "rb+". A longer text is the name of an encoding.


def read(machine: Machine, word: str) -> str:
    if word in STANDARD_INPUT:
        return machine.call.stdin or ""
    if "://" in word:
        return text_of(call_builtin(machine, "fetch", [word]))
    path = machine.located(word)
    written = machine.notes.written.get(path)
    if isinstance(written, Copy):
        path = written.source
    elif written and written.mode == "replace":
        return text_of(written.text)
    text = machine.call.disk.content(path, "/", skim=not (machine.needs_values or path.endswith(".json")))
    if text is None:
        return MISSING
    return text + text_of(written.text) if isinstance(written, Write) else text


def change(machine: Machine, effect: Write | Copy | Link) -> None:
    """Writing to a path that is wholly unknown is ordinary work."""
    if fill(basename(effect.path), ""):
        machine.emit(effect)
        if isinstance(effect, Link):
            machine.notes.written.pop(effect.path, None)
        else:
            machine.notes.written[effect.path] = effect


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
    change(machine, effect)

    def add(text: str) -> None:
        effect.text = joined([effect.text or "", text])

    return Handle(content, add)


@acts(""".read_text|read_bytes fs.readFile|readFileSync File.read|binread IO.read file_get_contents read_file
    Deno.readTextFile|readTextFileSync YAML.load_file""")
def read_file(machine: Machine, arguments: Arguments) -> Value:
    text = str(read(machine, arguments.text(0)))
    call_back(machine, arguments, None, text)
    return text


@acts("File.readlines|foreach php:file")
def read_lines(machine: Machine, arguments: Arguments) -> Value:
    lines = items_of(opened(machine, arguments.text(0), "r"))
    if isinstance(arguments.get(1), Function):
        return call_builtin(machine, ".each", [lines, arguments[1]])
    return lines


@acts("fs.createReadStream Bun.file")
def read_stream(machine: Machine, arguments: Arguments) -> Value:
    return opened(machine, arguments.text(0), "r")


@acts("dotenv.dotenv_values|config")
def read_settings(machine: Machine, arguments: Arguments) -> Value:
    values: Value = {COMPUTED: vague(read(machine, arguments.text(0, "path", "dotenv_path") or ".env"))}
    return {"parsed": values} if arguments.name == "config" else values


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


@acts("os.truncate fs.truncate|truncateSync File.truncate truncate")
def truncate(machine: Machine, arguments: Arguments) -> Value:
    if not isinstance(arguments.get(0), Handle):
        opened(machine, arguments.text(0), "w")
    return NUMBER


@acts("logging.basicConfig|FileHandler shelve.open dbm.open")
def open_store(machine: Machine, arguments: Arguments) -> Value:
    """These add to their file, unless told to start anew."""
    path = arguments.text(0, "filename")
    if path and arguments.text(1, "filemode", "mode", "flag").startswith(("w", "n")):
        change(machine, Write(machine.located(path)))
    raise UnmodelledError


@acts(""".to_csv|to_json|to_parquet|to_excel|to_pickle|to_html|to_markdown|write_csv|write_parquet|savefig|save
    .toFile|download_file|download_to_filename numpy.savetxt cv2.imwrite joblib.dump xml.write lxml.write
    xlsx.writeFile""")
def save(machine: Machine, arguments: Arguments) -> Value:
    """Libraries that replace the file that they are given."""
    own = arguments[1:] if arguments.dotted.startswith(".") else arguments  # A method's object is no path.
    texts = [value for value in own if type(value) is str]
    if arguments.name == "download_file":  # The bucket and the key come first.
        texts.reverse()
    path = arguments.option("path_or_buf", "path", "fname", "filename", "Filename", default=next(iter(texts), None))
    if isinstance(path, str) and not arguments.option_text("mode").startswith(("a", "x")):
        change(machine, Write(machine.located(path)))
    raise UnmodelledError
