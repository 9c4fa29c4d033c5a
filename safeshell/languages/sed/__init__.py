"""sed: what a script runs and writes, and what a simple one makes of its input.

`script` reads the commands. `editor` carries them out and `in_place` serves -i; most calls need neither.
"""

from __future__ import annotations

from safeshell.base.holes import SECRET, derived, labels, taints
from safeshell.languages.sed.script import read_script
from safeshell.world.effects import Code, Exit, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.sed.script import Command
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def effects(code: str, call: Call) -> Effects:
    """The call's operands are the files to read."""
    commands = read_script(code)
    runs_output = any(command.runs_line() for command in commands)
    call.wanted = call.wanted or runs_output
    text = call.input_lines(call.operands)
    if not call.has("--sandbox"):
        for command in commands:
            yield from _reaching_out(command, call, text)
    if runs_output:
        yield Code().of("shell", _output(commands, call, text, quiet=False))
    elif call.has("-i"):
        from safeshell.languages.sed.in_place import edit_file  # lazy

        for word in call.operands:
            yield from edit_file(commands, call, word)
    elif call.wanted or labels(text + code, SECRET):
        quiet = call.has("-n") or code.startswith("#n\n")
        is_exact = call.disk.journal.is_exact(text)
        yield Print(_output(commands, call, text, quiet), shuffled=not is_exact)  # A line may not be selected.
    else:
        yield Print(text)  # It is only displayed, so nothing but its taints matters.
    yield Exit(None)


def _reaching_out(command: Command, call: Call, text: str) -> Effects:
    """What a command does to files and programs that it names itself."""
    if command.file.startswith("/dev/std"):
        yield Print(derived("sed", text))
    elif command.file:
        yield Write(command.file, derived("sed", text))
    elif command.name == "e" and command.argument:
        yield Code().of("shell", command.argument)
    elif command.name in "rR":
        yield Print(taints(call.input([command.argument])))


def _output(commands: list[Command], call: Call, text: str, quiet: bool) -> str:
    from safeshell.languages.sed.editor import edited  # lazy

    result = edited(commands, call, text, quiet)
    if result is None:
        return derived("sed", text + "".join([command.argument for command in commands]))
    return result
