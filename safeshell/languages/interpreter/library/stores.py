"""Libraries and helpers that open a file by themselves."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.interpreter.access import set_item
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.calling import call_builtin
from safeshell.languages.interpreter.library import acts
from safeshell.languages.interpreter.library.files import change, opened, read
from safeshell.languages.interpreter.library.process import variables_of
from safeshell.languages.interpreter.values import (
    COMPUTED,
    NUMBER,
    Function,
    Handle,
    PathText,
    UnmodelledError,
    items_of,
    vague,
)
from safeshell.world.effects import Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


@acts("File.readlines|foreach php:file")
def read_lines(machine: Machine, arguments: Arguments) -> Value:
    lines = items_of(opened(machine, arguments.text(0), "r"))
    if isinstance(arguments.get(1), Function):
        return call_builtin(machine, ".each", [lines, arguments[1]])
    return lines


@acts("fs.createReadStream Bun.file")
def read_stream(machine: Machine, arguments: Arguments) -> Value:
    return opened(machine, arguments.text(0), "r")


@acts("dotenv.dotenv_values|config|load_dotenv")
def read_settings(machine: Machine, arguments: Arguments) -> Value:
    """All but `dotenv_values` also put the variables into the environment."""
    from safeshell.known.settings_text import dotenv_variables  # lazy

    file = arguments.get(0, "path", "dotenv_path")
    text = read(machine, file if isinstance(file, str) and file else ".env")
    is_the_file = file is None or isinstance(file, str | dict)
    values: dict[str, Value] = {COMPUTED: vague(text)}
    if is_the_file and machine.call.disk.journal.is_exact(text):
        # A reference may bring in any of the others.
        values = {name: vague(text) if "$" in given else given for name, given in dotenv_variables(text).items()}
    if arguments.name == "dotenv_values":
        return values
    variables = variables_of(machine)
    for name, value in values.items():
        if is_known(name) and (name not in variables or arguments.flag("override")):
            set_item(machine, variables, name, value)
    return {"parsed": values} if arguments.name == "config" else NUMBER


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
    texts = [value for value in own if type(value) in (str, PathText)]
    if arguments.name == "download_file":  # The bucket and the key come first.
        texts.reverse()
    path = arguments.option("path_or_buf", "path", "fname", "filename", "Filename", default=next(iter(texts), None))
    if isinstance(path, str) and not arguments.option_text("mode").startswith(("a", "x")):
        change(machine, Write(machine.located(path)))
    raise UnmodelledError
