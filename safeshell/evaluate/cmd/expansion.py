"""cmd's three expansions: `%VAR%` before a line is parsed, and a loop's variables and `!VAR!` as a command runs."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from safeshell.base.holes import NAME, UNSET, actual, derived, fill, is_known, unknown
from safeshell.base.windows_paths import has_drive
from safeshell.evaluate.cmd.session import ARGUMENTS, DELAYED

if TYPE_CHECKING:
    from safeshell.evaluate.cmd.session import Cmd

MODIFIERS = "[fdpnxsatzFDPNXSATZ]{0,9}"
IN_A_BATCH_FILE = re.compile(rf"%%|%\*|%(~{MODIFIERS})?(\d)|%([^%]+)%|%")
LATE = re.compile(r"\^(.)|!([^!]+)!")
SUBSTRING = re.compile(r"~(-?\d{1,9})?(?:,(-?\d{1,9}))?")


def expand_line(cmd: Cmd, line: str) -> str:
    """In a batch file an unset variable is empty. On a command line it stays as it was written."""
    if cmd.run.path:
        return IN_A_BATCH_FILE.sub(lambda match: _in_batch_file(cmd, match), line)
    first, *rest = line.split("%")
    pieces = [first]
    index = 0
    while index < len(rest):
        value = _variable(cmd, rest[index]) if rest[index] and index + 1 < len(rest) else None
        pieces += ["%", rest[index]] if value is None else [value, rest[index + 1]]
        index += 1 if value is None else 2
    return "".join(pieces)


def _in_batch_file(cmd: Cmd, match: re.Match[str]) -> str:
    modifiers, digit, name = match.groups()
    if name:
        return _variable_or_empty(cmd, name)
    if digit:
        argument = "".join(cmd.get(ARGUMENTS)[int(digit) :][:1])
        if digit == "0" and modifiers and modifiers != "~":  # Even in a subroutine, it is the file.
            argument = cmd.disk.to_windows(cmd.run.path)
        return _spent(cmd, _modified(cmd, argument, modifiers)) if argument else unknown(f"%{digit}", UNSET)
    if match[0] == "%*":
        return _spent(cmd, " ".join(cmd.get(ARGUMENTS)[1:]))
    return "%" if match[0] == "%%" else ""


def expand_late(cmd: Cmd, text: str) -> str:
    """What these give is never taken for an operator."""
    if cmd.loop_values and "%" in text:
        pattern = f"%(~{MODIFIERS})?([{re.escape(''.join(cmd.loop_values))}])"
        text = re.sub(pattern, lambda match: _spent(cmd, _modified(cmd, cmd.loop_values[match[2]], match[1])), text)
    if "!" in text and cmd.get(DELAYED):
        text = LATE.sub(lambda match: match[1] or _delayed(cmd, match[2]), text)
    return text


def _delayed(cmd: Cmd, name: str) -> str:
    return _variable_or_empty(cmd, name) if cmd.run.path else _variable(cmd, name) or f"!{name}!"


def _spent(cmd: Cmd, value: str) -> str:
    cmd.trace.spend("TEXT", len(value))
    return value


def _variable_or_empty(cmd: Cmd, expression: str) -> str:
    value = _variable(cmd, expression)
    return unknown(f"%{expression}%", UNSET) if value is None else value


def _variable(cmd: Cmd, expression: str) -> str | None:
    """`NAME`, `NAME:~start,length` or `NAME:old=new`. None if it is unset."""
    name, _, edit = expression.partition(":")
    value = cmd.value(name) if is_known(name) else unknown("a variable")
    if value is None or not edit:
        return value and _spent(cmd, value)
    value = actual(value)
    if not is_known(value + edit):
        return derived(f"%{name}%", value) if fill(value, "", NAME) else value
    if match := SUBSTRING.fullmatch(edit):
        rest = value[int(match[1] or 0) :]
        return _spent(cmd, rest[: int(match[2])] if match[2] else rest)
    old, equals, new = edit.partition("=")
    if not equals or not old.strip("*"):
        return None
    pattern = "^.*?" + re.escape(old[1:]) if old.startswith("*") else re.escape(old)
    return _spent(cmd, re.sub(pattern, lambda _: _spent(cmd, new), value, flags=re.IGNORECASE))


def _modified(cmd: Cmd, value: str, modifiers: str | None) -> str:
    """As `%~dp1`: without its quotes, or the named parts of its full path."""
    if not modifiers:
        return value
    value = value.removeprefix('"').removesuffix('"')
    letters = set(modifiers.lower()) - {"~"}
    if not letters or not value:
        return value
    if letters & set("atz"):
        return unknown("a file's attributes", NAME)
    full = cmd.disk.to_windows(cmd.path(value, follow=False))
    if "f" in letters or letters == {"s"}:
        return full
    if not is_known(fill(full, "", NAME)):
        return derived("a part of a path", full)
    drive = full[:2] if has_drive(full) else ""
    folder, slash, name = full.removeprefix(drive).rpartition("\\")
    stem, dot, extension = name.rpartition(".") if "." in name else (name, "", "")
    parts = {"d": drive, "p": folder + slash, "n": stem, "x": dot + extension}
    return "".join([part for letter, part in parts.items() if letter in letters])
