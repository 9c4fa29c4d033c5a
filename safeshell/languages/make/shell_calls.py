"""`$(shell …)`: its command is followed like any other, and a hole stands for its output."""

from __future__ import annotations

from safeshell.base.holes import LONGEST_LABEL, is_known, unknown
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


class ShellCalls:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._outputs: dict[str, str] = {}  # each command's hole, oldest first
        self._pending: list[str] = []

    def output_of(self, command: str) -> str:
        if command == "pwd":
            return self._call.cwd
        if command not in self._outputs:
            # A long label is cut short, so a number keeps commands that start alike apart.
            label = f"{len(self._outputs)}: {command}" if len(command) > LONGEST_LABEL else command
            self._outputs[command] = unknown(label)
            self._pending.append(command)
        return self._outputs[command]

    def started(self) -> Effects:
        """The commands that expansions have run since this was last asked."""
        pending, self._pending = self._pending, []
        for command in pending:
            yield Code(capture=True).of("shell", command, path=self._call.script, label="$(shell)")

    def left_to_shell(self, line: str) -> str:
        """A recipe's line that gets each output from a substitution, which the evaluator may be able to work out."""
        if is_known(line):
            return line
        # Newest first, since a command may hold the output of an older one. `echo` joins the lines, as make does.
        for number, (command, hole) in reversed(list(enumerate(self._outputs.items()))):
            if hole in line:
                line = f"_{number}=$(echo $({command}\n))\n" + line.replace(hole, f"${{_{number}}}")
        return line
