"""Printing, and reading and writing what is open."""

from __future__ import annotations

from safeshell.languages.interpreter.calling import call_builtin
from safeshell.languages.interpreter.library import acts, changes
from safeshell.languages.interpreter.values import (
    NUMBER,
    Bytes,
    Handle,
    UnmodelledError,
    candidates,
    choices_of,
    contents,
    joined,
    text_of,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


def shown(machine: Machine, value: Value) -> str:
    return vague(value) if isinstance(value, Bytes) else machine.as_text(value)


@acts("python:print")
def python_print(machine: Machine, arguments: Arguments) -> Value:
    separator, end = arguments.named.get("sep"), arguments.named.get("end")
    text = joined([shown(machine, value) for value in arguments], " " if separator is None else text_of(separator))
    text += "\n" if end is None else text_of(end)
    for target in choices_of(arguments.named.get("file")):
        if isinstance(target, Handle):
            target.write(text)
        elif target is None:
            machine.print(text)
    return None


@acts(".write|writelines|send|sendall|sendto|end|puts|print|pipe fwrite fputs fs.writeSync")
def write(machine: Machine, arguments: Arguments) -> Value:
    handle, value = arguments.get(0), arguments.get(1, default="")
    if arguments.name == "pipe":
        handle, value = value, handle
    if not isinstance(handle, Handle):
        raise UnmodelledError
    if arguments.name == "writelines":
        value = call_builtin(machine, ".join", ["", value])
    handle.write(machine.as_text(value) + ("\n" if arguments.name == "puts" else ""))
    return handle if arguments.name == "pipe" else NUMBER


@changes(".read|text stream_get_contents", takes=1)
def read_all(machine: Machine, arguments: Arguments) -> Value:
    source = arguments.string(0)
    return source.read() if isinstance(source, Handle) else source


@acts("fpassthru")
def show_rest(machine: Machine, arguments: Arguments) -> Value:
    machine.print(text_of(read_all(machine, arguments)))
    return NUMBER


@acts("print printf echo say puts")
def output(machine: Machine, arguments: Arguments) -> Value:
    """As in Perl, Ruby and PHP."""
    values = arguments or [machine.variable("$_", "")]
    if arguments.name == "printf":
        text = text_of(call_builtin(machine, "sprintf", arguments))
    elif arguments.name == "puts":
        lines = [line for value in values for line in (candidates(value) if isinstance(value, list) else [value])]
        text = joined([contents(line).removesuffix("\n") + "\n" for line in lines])
    else:
        end = "\n" if arguments.name == "say" else machine.variable("$\\", "")
        text = joined([contents(value) for value in (*values, end)])
    machine.print(text)
    return True
