"""Reads a sed script into its commands. Nothing is an error: what we misread is a command that we can't carry out."""

from __future__ import annotations

from safeshell.base.holes import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

BETWEEN_COMMANDS = " \t\n;"
DIGITS = "0123456789"
TAKE_A_LABEL = ":btT"
TAKE_THE_LINE = "aicerRwW#"
LONGEST_BRACKET = 80  # characters searched for a `]`, which keeps the time linear


class Address:
    """`text` is a pattern, or a position such as `3`, `$` or `0~2`. A pattern with flags is "other"."""

    def __init__(self, kind: Literal["pattern", "position", "other"], text: str) -> None:
        self.kind = kind
        self.text = text


class Command:
    negated = False
    pattern = ""  # of `s` and `y`
    argument = ""  # their replacement, or another command's text, label, file or command line
    is_verbatim = False  # whether that text is all on the command's line, with no escape
    flags = ""
    file = ""  # that it writes

    def __init__(self, addresses: list[Address], name: str) -> None:
        self.addresses = addresses
        self.name = name

    def runs_line(self) -> bool:
        """Whether the line itself is run as a shell command."""
        return "e" in self.flags or (self.name == "e" and not self.argument)


def read_script(code: str) -> list[Command]:
    reader = _Reader(code)
    commands = []
    while reader.pos < len(code):
        command = reader.command()
        if command.name not in ("", "#"):
            commands.append(command)
    return commands


class _Reader:
    def __init__(self, code: str) -> None:
        self.code = code
        self.pos = 0

    def command(self) -> Command:
        addresses = self._address()
        while self._accept(","):
            addresses += self._address()
        negated = self._accept("!")
        self._take(" ")
        command = Command(addresses, self._next())
        command.negated = negated
        if command.name in ("s", "y"):
            self._substitution(command)
        elif command.name in TAKE_A_LABEL:
            command.argument = self._until(";\n").strip()
        elif command.name in TAKE_THE_LINE:
            start = self.pos
            command.argument = self._until("\n").strip()
            written = self.code[start : self.pos].removesuffix("\n").lstrip(" \t")
            command.is_verbatim = bool(written) and written == command.argument and "\\" not in written
            if command.name in "wW":
                command.file = command.argument
        return command

    def _address(self) -> list[Address]:
        """The address that stands here, if one does."""
        position = self._take(BETWEEN_COMMANDS + DIGITS + "$~+").strip(BETWEEN_COMMANDS)
        if self._accept("/"):
            delimiter = "/"
        elif self._accept("\\"):
            delimiter = self._next()
        else:
            return [Address("position", position)] if position else []
        pattern = self._until(delimiter, is_pattern=True)
        flags = self._take("IM ").strip()
        return [Address("other" if flags else "pattern", pattern)]

    def _substitution(self, command: Command) -> None:
        delimiter = self._next()
        command.pattern = self._until(delimiter, is_pattern=command.name == "s")
        command.argument = self._until(delimiter)
        command.flags = self._take("gpeiImM" + DIGITS)
        if self._accept("w"):
            command.file = self._until("\n").strip()

    def _next(self) -> str:
        """Takes a character, or "" at the end."""
        self.pos += 1
        return self.code[self.pos - 1 : self.pos]

    def _accept(self, char: str) -> bool:
        if not self.code.startswith(char, self.pos):
            return False
        self.pos += 1
        return True

    def _take(self, chars: str) -> str:
        """Takes a run of these characters, and of holes."""
        code, start = self.code, self.pos
        while self.pos < len(code) and (code[self.pos] in chars or not is_known(code[self.pos])):
            self.pos += 1
        return code[start : self.pos]

    def _until(self, ends: str, is_pattern: bool = False) -> str:
        """Takes the text before one of `ends`, and that too. One that is escaped or in `[…]` doesn't count."""
        found = []
        while (char := self._next()) and char not in ends:
            if char == "\\":
                escaped = self._next()
                found.append(escaped if escaped == ends else char + escaped)
            elif char == "[" and is_pattern and (end := self._bracket_end()) > 0:
                found.append(char + self.code[self.pos : end + 1])
                self.pos = end + 1
            else:
                found.append(char)
        return "".join(found)

    def _bracket_end(self) -> int:
        return self.code.find("]", self.pos + 1, self.pos + LONGEST_BRACKET)
