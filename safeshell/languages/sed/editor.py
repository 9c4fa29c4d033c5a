"""Carries out a simple sed script. A line that may or may not be selected is printed, and left as it is."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import NAME, SECRET, fill, is_known, labels, lines_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.sed.script import Address, Command
    from safeshell.world.call import Call

SIMPLE_COMMANDS = "spdqe="
ADDING_COMMANDS = "aic"
MODELLED_OPTIONS = ("-n", "-e", "-f", "-E", "-i", "-l", "-u", "--sandbox")
MAX_WORK = 20_000  # lines times commands that are worked out
MAX_DIGITS = 9  # of a line's number


class _CannotTellError(Exception):
    """The script does something that we can't work out."""


def edited(commands: list[Command], call: Call, text: str, quiet: bool) -> str | None:
    """What the script prints, or None if we can't tell."""
    return call.disk.journal.through(lambda given: _edited(commands, call, given, quiet), text)


def _edited(commands: list[Command], call: Call, text: str, quiet: bool) -> str | None:
    # The names in a secret file are no secret. Plain text in their place lets a pattern tell them from the values.
    lines = lines_of(fill(text, "NAME", NAME) if labels(text, SECRET) else text)
    if not all(map(_is_simple, commands)) or not call.has_only(*MODELLED_OPTIONS):
        return None
    if len(lines) * len(commands) > MAX_WORK or _may_be_slow(commands, text, call.has("-E")):
        return None
    editor = _Editor(lines, is_exact=is_known(text), extended=call.has("-E"), quiet=quiet)
    try:
        editor.run(commands)
    except _CannotTellError:
        return None
    output = "".join([line + "\n" for line in editor.output])
    lacks_newline = is_known(text) and not text.endswith("\n") and editor.printed_at == len(lines)
    return output.removesuffix("\n") if lacks_newline else output


def _is_simple(command: Command) -> bool:
    if command.name in ADDING_COMMANDS:
        return command.is_verbatim and len(command.addresses) < 2
    return command.name in SIMPLE_COMMANDS and is_known(command.pattern + command.flags)


def _may_be_slow(commands: list[Command], text: str, extended: bool) -> bool:
    patterns = [command.pattern for command in commands if command.pattern]
    patterns += [address.text for command in commands for address in command.addresses if address.kind == "pattern"]
    if not patterns:
        return False
    from safeshell.base.regex import MAX_TRIES, worst_case  # lazy

    return sum([worst_case(pattern, extended, text) for pattern in patterns]) > MAX_TRIES


class _Editor:
    """Without `is_exact`, holes hide how many lines there really are, so no line's number is known."""

    def __init__(self, lines: list[str], is_exact: bool, extended: bool, quiet: bool) -> None:
        self._lines = lines
        self._is_exact = is_exact
        self._extended = extended
        self._quiet = quiet
        self._line = ""
        self._number = 0
        self._in_range: set[Command] = set()
        self._has_quit = False
        self._appended: list[str] = []  # what comes after this line
        self._tried_at: dict[Command, int] = {}  # the last line that reached each
        self.output: list[str] = []
        self.printed_at = 0  # the number of the line that the output ends with, if it ends with one

    def run(self, commands: list[Command]) -> None:
        for line in self._lines:
            self._line = line
            self._number += 1
            is_kept = self._edit_line(commands)
            if is_kept and not self._quiet:
                self._print(self._line)
            while self._appended:
                self._add(self._appended.pop(0))
            if self._has_quit:
                return

    def _print(self, line: str) -> None:
        self.output.append(line)
        self.printed_at = self._number

    def _add(self, text: str) -> None:
        self.output.append(text)
        self.printed_at = 0

    def _edit_line(self, commands: list[Command]) -> bool:
        """False if the line is deleted."""
        for command in commands:
            selected = self._selects(command)
            if selected is False:
                continue
            if command.name == "s":
                self._substitute(command, is_sure=bool(selected))
            elif command.name == "p":
                self._print(self._line)
            elif command.name == "=":
                self._add(str(self._number))
            elif command.name == "a":
                self._appended.append(command.argument)
            elif command.name in "ic":
                self._add(command.argument)
                if command.name == "c" and selected:
                    return False
            elif command.name == "d" and selected:
                return False
            elif command.name == "q" and selected:
                self._has_quit = True
                break
        return True

    def _substitute(self, command: Command, is_sure: bool) -> None:
        from safeshell.base.regex import substitute  # lazy

        result = substitute(command.pattern, command.argument, self._line, command.flags, self._extended)
        if result is None:
            raise _CannotTellError
        changed, count = result
        if len(changed) * len(self._lines) > limits.SIZE:
            raise _CannotTellError
        # A hole may hold a match, but a pattern that ends in `=.*` would then take the value away with it.
        may_match = not is_known(self._line) and not command.pattern.rstrip("$").endswith("=.*")
        if "p" in command.flags and (count or may_match):
            self._print(changed)
        if is_sure:
            self._line = changed

    def _selects(self, command: Command) -> bool | None:
        """Whether the command applies to this line. None if a hole keeps us from telling."""
        hits = [self._is_at(address) for address in command.addresses]
        is_numbered_range = len(hits) > 1 and any(address.text.isdecimal() for address in command.addresses)
        if is_numbered_range and self._tried_at.get(command, 0) != self._number - 1 and self._is_exact:
            raise _CannotTellError  # Its first or last line may have been deleted before it came here.
        self._tried_at[command] = self._number
        if None in hits and self._is_exact:
            raise _CannotTellError
        is_range = len(hits) > 1
        selected = self._advance_range(command, starts=bool(hits[0]), ends=bool(hits[1])) if is_range else all(hits)
        return None if None in hits else selected != command.negated

    def _advance_range(self, command: Command, starts: bool, ends: bool) -> bool:
        """Whether this line lies in the command's range, which it may open or close."""
        was_open = command in self._in_range
        if not (was_open or starts):
            return False
        last = command.addresses[1]
        if last.kind == "pattern":
            ends = ends and was_open  # It is first tried on the line after the start.
        elif self._is_exact:
            ends = self._number >= (self._number_of(last) or 0)
        if ends:
            self._in_range.discard(command)
        else:
            self._in_range.add(command)
        return True

    def _is_at(self, address: Address) -> bool | None:
        if address.kind == "pattern":
            from safeshell.base.regex import search  # lazy

            return search(address.text, self._line, self._extended)
        number = self._number_of(address)
        return number == self._number if number else None

    def _number_of(self, address: Address) -> int | None:
        """The line that a plain position names, if we can tell."""
        if address.kind != "position" or not self._is_exact:
            return None
        if address.text == "$":
            return len(self._lines)
        return int(address.text) if address.text.isdecimal() and len(address.text) <= MAX_DIGITS else None
