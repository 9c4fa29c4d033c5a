"""sed: what a script runs and writes, and what a simple one makes of its input."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import NAME, SECRET, derived, fill, is_known, labels, taints
from safeshell.world.effects import Code, Copy, Exit, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# After an edit of one of these, the new text matters: it may be run, or hold a client's hooks.
WATCHED = (".sh", ".bash", ".zsh", ".json", ".jsonc", ".toml", ".sql", "akefile", "ustfile", ".gitignore")
MAX_WORK = 20_000  # lines times commands that are worked out


class Command:
    """`argument` is a file, a command or a replacement. An address that is a pattern starts with a slash."""

    def __init__(self) -> None:
        self.addresses: list[str] = []
        self.name = self.pattern = self.argument = self.flags = self.file = ""
        self.negated = False


class Reader:
    def __init__(self, code: str) -> None:
        self.code, self.at = code, 0

    def take(self, characters: str) -> str:
        start = self.at
        while self.at < len(self.code) and (self.code[self.at] in characters or not is_known(self.code[self.at])):
            self.at += 1
        return self.code[start : self.at]

    def next(self) -> str:
        self.at += 1
        return self.code[self.at - 1 : self.at]

    def until(self, ends: str, is_pattern: bool = False) -> str:
        found = []
        while (char := self.next()) not in ends:
            if char == "\\":
                char += self.next()
            elif char == "[" and is_pattern and (end := self.code.find("]", self.at + 1, self.at + 80)) > 0:
                char, self.at = self.code[self.at - 1 : end + 1], end + 1
            found.append(char[1] if char == "\\" + ends else char)
        return "".join(found)

    def command(self) -> Command:
        command, mark = Command(), ","
        while mark == ",":
            address, mark = self.take(" \t\n;0123456789$~+").strip(" \t\n;"), self.next()
            if mark in ("/", "\\"):
                address = "/" + self.until(mark if mark == "/" else self.next(), is_pattern=True)
                address, mark = "?" if self.take("IM ").strip() else address, self.next()
            command.addresses += [address] if address else []
        command.negated = mark == "!"
        if command.negated:
            self.take(" ")
        command.name = self.next() if command.negated else mark
        if command.name in ("s", "y"):
            delimiter = self.next()
            command.pattern, command.argument = self.until(delimiter, command.name == "s"), self.until(delimiter)
            command.flags = self.take("gpeiImM0123456789")
            command.file = self.until("\n").lstrip("w").strip() if self.code.startswith("w", self.at) else ""
        elif command.name in "aicerRwW#:btT":
            command.argument = self.until(";\n" if command.name in ":btT" else "\n").strip()
            command.file = command.argument if command.name in "wW" else ""
        return command


def effects(code: str, call: Call) -> Effects:
    reader, commands = Reader(code), []
    while reader.at < len(code):
        commands.append(reader.command())
    commands = [command for command in commands if command.name not in "#"]
    runs = any("e" in one.flags or (one.name == "e" and not one.argument) for one in commands)
    call.wanted = call.wanted or runs
    text = call.input(call.operands)
    for command in [] if call.has("--sandbox") else commands:
        if command.file:
            yield Print(text) if command.file.startswith("/dev/std") else Write(command.file, derived("sed", text))
        elif command.name == "e" and command.argument:
            yield Code().of("shell", command.argument)
        elif command.name in "rR":
            yield Print(taints(call.input([command.argument])))
    if runs:
        yield Code().of("shell", _output(commands, call, text, quiet=False))
    elif call.has("-i"):
        for word in call.operands:
            yield from _edit(commands, call, word)
    else:
        matters = call.wanted or labels(text + code, SECRET)
        yield Print(_output(commands, call, text, call.has("-n")) if matters else text)
    yield Exit(None)


def _edit(commands: list[Command], call: Call, word: str) -> Effects:
    if call.kind(word) != "file" and is_known(word):
        yield Write(word, None, "edit")  # Some paths matter whether or not they are there now.
        return
    if suffix := call.value("-i"):
        yield Copy(word, suffix.replace("*", word) if "*" in suffix else word + suffix)
    deletes_all = any(one.name == "d" and one.addresses in ([], ["1", "$"]) for one in commands[:1])
    if deletes_all or (call.has("-n") and not any("p" in (one.name + one.flags).lower() for one in commands)):
        yield Write(word, "")
    elif word.endswith(WATCHED) or not call.disk.entry(call.path(word)).origin:
        text = _transform(commands, call, call.text(word) or "", call.has("-n"))
        yield Write(word, text, "edit")
    else:
        yield Write(word, None, "edit")


def _output(commands: list[Command], call: Call, text: str, quiet: bool) -> str:
    result = _transform(commands, call, text, quiet)
    return derived("sed", text + "".join([one.argument for one in commands])) if result is None else result


def _transform(commands: list[Command], call: Call, text: str, quiet: bool) -> str | None:
    """None if the script is not simple. A line that may or may not be selected is printed, and left as it is."""
    lines, exact = (fill(text, "NAME", NAME) if labels(text, SECRET) else text).splitlines(), is_known(text)
    simple = all(one.name in "spdqe=" and is_known(one.pattern + one.flags) for one in commands)
    if not simple or call.has("-z") or len(lines) * len(commands) > MAX_WORK:
        return None
    output, inside = [], set()
    for number, line in enumerate(lines, 1):
        ending = ""
        for command in commands:
            hits = [_selects(one, call, line, number if exact else 0, len(lines)) for one in command.addresses]
            if None in hits and exact:
                return None
            chosen = None if None in hits else (not hits or hits[0] or command in inside) != command.negated
            if hits[1:] and (hits[0] or command in inside):
                inside.add(command)
                if hits[1] and not (hits[0] and command.addresses[1][0] == "/"):
                    inside.remove(command)
            if command.name == "s" and chosen is not False:
                from safeshell.base.regex import substitute  # lazy

                changed = substitute(command.pattern, command.argument, line, command.flags, call.has("-E"))
                if changed is None or len(changed[0]) * len(lines) > limits.SIZE:
                    return None
                may_match = not is_known(line) and not command.pattern.rstrip("$").endswith("=.*")
                output += [changed[0]] if "p" in command.flags and (changed[1] or may_match) else []
                line = changed[0] if chosen else line
            elif command.name in "p=" and chosen is not False:
                output.append(line if command.name == "p" else str(number))
            elif command.name in "dq" and chosen:
                ending = command.name
                break
        output += [] if quiet or ending == "d" else [line]
        if ending == "q":
            break
    return "".join([line + "\n" for line in output])


def _selects(address: str, call: Call, line: str, number: int, last: int) -> bool | None:
    """None if we can't tell. `number` is 0 where holes hide how many lines there are."""
    if address[0] == "/":
        from safeshell.base.regex import search  # lazy

        return search(address[1:], line, call.has("-E"))
    if not number or not (address == "$" or (address.isdecimal() and len(address) < 10 and int(address))):
        return None
    return number == (last if address == "$" else int(address))
