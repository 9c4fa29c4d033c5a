"""The process itself: its streams, arguments and environment."""

from __future__ import annotations

from safeshell.base.holes import ENVIRONMENT, unknown
from safeshell.languages.interpreter.access import get_entry
from safeshell.languages.interpreter.calling import call_builtin
from safeshell.languages.interpreter.library import acts, attribute_of, computes
from safeshell.languages.interpreter.library.streams import shown
from safeshell.languages.interpreter.values import (
    COMPUTED,
    UNDEFINED,
    Environment,
    Handle,
    contents,
    is_number,
    joined,
    text_of,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


@attribute_of("__name__")
def module_name(machine: Machine, arguments: Arguments) -> Value:
    return "module" if machine.is_imported else "__main__"


@attribute_of("sys.executable process.execPath")
def interpreter_name(machine: Machine, arguments: Arguments) -> Value:
    return "python3" if machine.language == "python" else "node"


@attribute_of("sys.stdin process.stdin STDIN $stdin")
def standard_input(machine: Machine, arguments: Arguments) -> Value:
    if machine.notes.stdin is None:
        machine.notes.stdin = Handle(machine.call.stdin or "")
    return machine.notes.stdin


@attribute_of("sys.stdout|stderr process.stdout|stderr STDOUT STDERR $stdout $stderr")
def standard_output(machine: Machine, arguments: Arguments) -> Value:
    stream = 2 if "err" in arguments.name.lower() else 1
    return Handle("", lambda text: machine.print(text, stream))


@acts("records fileinput.input ARGF.read")
def records(machine: Machine, arguments: Arguments) -> Value:
    """The files that the arguments name, or else standard input."""
    return Handle(machine.call.input(machine.call.args))


@acts("input gets")
def one_line(machine: Machine, arguments: Arguments) -> Value:
    stream = standard_input(machine, arguments)
    if not isinstance(stream, Handle) or not stream:
        return COMPUTED
    line, newline, _ = stream.read().partition("\n")
    return line + newline if arguments.name == "gets" else line


@attribute_of("os.environ process.env Bun.env ENV $ENV ENVIRON $_ENV")
def environment(machine: Machine, arguments: Arguments) -> Value:
    return variables_of(machine)


def variables_of(machine: Machine) -> Environment:
    if machine.notes.environment is None:
        machine.notes.environment = Environment(machine.call.environment())
        machine.notes.environment[COMPUTED] = unknown("the environment", ENVIRONMENT)
    return machine.notes.environment


@computes("os.getenv getenv Deno.get", takes=2, keywords="default")
def get_variable(machine: Machine, arguments: Arguments) -> Value:
    variables = environment(machine, arguments)
    if not arguments or not isinstance(variables, dict):
        return variables
    return get_entry(machine, variables, arguments.text(0), arguments.get(1, "default", default=UNDEFINED))


@attribute_of("sys.argv process.argv Bun.argv Deno.args ARGV $ARGV $argv")
def argv(machine: Machine, arguments: Arguments) -> Value:
    script = machine.call.script
    before = {"python": [script or "-c"], "php": [script], "javascript": ["node", script] if script else ["node"]}
    if arguments.name == "args":
        return [*machine.call.args]
    if machine.notes.argv is None:
        machine.notes.argv = [*before.get(machine.language, []), *machine.call.args]
    return machine.notes.argv


@acts("sys.exit exit quit os._exit process.exit Deno.exit die abort")
def leave(machine: Machine, arguments: Arguments) -> Value:
    machine.print(contents([value for value in arguments if not is_number(value)]), 2)
    machine.jump = "exit"
    return None


@acts("console.log|error|info|warn")
def log(machine: Machine, arguments: Arguments) -> Value:
    if arguments[1:] and "%" in arguments.text(0):
        text = text_of(call_builtin(machine, "util.format", arguments))
    else:
        text = joined([shown(machine, value) for value in arguments], " ")
    machine.print(text + "\n", 2 if arguments.name in ("error", "warn") else 1)
    return UNDEFINED


@acts("""p pp warn print_r var_dump pprint.pprint|pp console.dir|table rich.print click.echo
    logging.info|warning|error""")
def decorated_output(machine: Machine, arguments: Arguments) -> Value:
    """These lay their values out in ways of their own."""
    machine.print(vague(arguments) + "\n", 2 if arguments.name in ("error", "warn") else 1)
    return COMPUTED


@computes("io.StringIO|BytesIO", takes=1)
def text_as_file(machine: Machine, arguments: Arguments) -> Value:
    return Handle(arguments.string(0)) if arguments else COMPUTED
