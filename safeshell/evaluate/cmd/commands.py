"""A simple command: one that changes cmd itself, a batch file, or a program."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from safeshell.base.holes import NAME, actual, is_known, unknown
from safeshell.base.windows_lines import words_of
from safeshell.base.windows_paths import has_drive
from safeshell.evaluate.cmd.expansion import expand_line
from safeshell.evaluate.cmd.scripts import as_before, call_label, go_to, run_text
from safeshell.evaluate.cmd.session import ARGUMENTS, DELAYED, DIRECTORIES, NOTED
from safeshell.evaluate.launch import WINDOWS_ENDINGS, call_of, launch
from safeshell.evaluate.process import LEVEL
from safeshell.evaluate.scripts import run_code
from safeshell.evaluate.state import CWD, NEVER, Outcome
from safeshell.evaluate.windows import ON_FILES, batch_file
from safeshell.programs.windows.wildcards import has_wildcard, is_out_of_sight, matching
from safeshell.syntax.cmd import DELIMITERS, OWN_WORD, own_words, unquoted
from safeshell.world.effects import Code

if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.cmd.session import Cmd

# A name of cmd's own ends sooner than a program's: `cd..`, `echo.` and `rd/s` all work.
OWN_NAME = re.compile(r"[a-z]+(?=[ \t,;=/\\.:(+\[\]\"]|$)", re.IGNORECASE)
ATTACHED_SWITCHES = re.compile(r"(?<=[^/])(?:/[a-z]){1,9}$", re.IGNORECASE)
INERT = "cls color title ver vol pause prompt break verify chcp".split()
# Ports of these expand wildcards themselves, since cmd doesn't.
GLOBBING = "rm cp mv cat grep sed head tail chmod shred truncate".split()
BEFORE_A_NAME = DELIMITERS + "@"
START_VALUES = ("/d", "/node", "/affinity", "/machine")


def run_command(cmd: Cmd, text: str) -> Outcome:
    start = next((index for index, char in enumerate(text) if actual(char).strip(BEFORE_A_NAME)), None)
    if start is None:
        return cmd.done()
    text = text[start:]
    cmd.words = []
    program = "".join(own_words(text)[:1])
    match = OWN_NAME.match(text)
    name = match[0].lower() if match and not _names_a_program(cmd, program) else ""
    rest = text[len(name) :]
    if name in BUILTINS:
        return cmd.done(None) if rest.strip() == "/?" else BUILTINS[name](cmd, rest)
    if name in INERT:
        return cmd.done()
    if name in ON_FILES:
        return _launch(cmd, name, _file_words(cmd, rest))
    if has_drive(program) and not program[2:]:
        return _enter(cmd, cmd.get(NOTED[program.upper()]) or program)
    return _program(cmd, actual(unquoted(program)), text[len(program) :].lstrip())


def _names_a_program(cmd: Cmd, word: str) -> bool:
    """As `start.bat` does, although it starts like a command of cmd's own."""
    return word.lower().endswith(WINDOWS_ENDINGS) and bool(cmd.disk.kind(cmd.path(unquoted(word))))


def _file_words(cmd: Cmd, text: str) -> list[str]:
    words = []
    for word in own_words(text):
        attached = None if word.startswith("/") else ATTACHED_SWITCHES.search(word)
        name = unquoted(word[: attached.start()] if attached else word)
        # `\"dist\"`, as bash passes quotes on, is `\dist\`. That is rarely there, and then cmd only complains.
        is_garbled = word.startswith('\\"') and _names_nothing(cmd, name)
        words += [] if is_garbled else [name]
        words += [attached[0]] if attached else []
    return words


def _names_nothing(cmd: Cmd, word: str) -> bool:
    r"""No name can hold a drive, as `\C:\Users` does."""
    return has_drive(word.removeprefix("\\")) or (is_known(word) and not cmd.disk.kind(cmd.path(word)))


def _launch(cmd: Cmd, name: str, args: list[str], command_line: str | None = None) -> Outcome:
    """With its ending, a name means Windows' own program even under WSL."""
    name = name if name.lower().endswith(WINDOWS_ENDINGS) else name + ".exe"
    return launch(cmd, [name, *map(cmd.wording.credit, args)], command_line)


def _program(cmd: Cmd, name: str, line: str) -> Outcome:
    if path := batch_file(cmd, name, looks_here=True):
        return _batch(cmd, path, own_words(line))
    args = words_of(line)
    if name.lower().removesuffix(".exe") in GLOBBING:
        call = call_of(cmd, name, args)
        args = [path for word in args for path in (has_wildcard(word) and matching(call, word)) or [word]]
    return _launch(cmd, name, args, actual(line))


def _batch(cmd: Cmd, path: str, args: list[str]) -> Outcome:
    """It runs in the same cmd. Without `call` it wouldn't come back, but what follows is judged all the same."""
    saved = cmd.state.saved([ARGUMENTS])
    cmd.put(ARGUMENTS, (cmd.disk.to_windows(path), *args))
    code = Code(args).of("cmd", path=path, label=path.rpartition("/")[2])
    return run_code(cmd, code, lambda text: run_text(cmd, text, path)).restoring(saved)


def _echo(cmd: Cmd, text: str) -> Outcome:
    if text.strip().lower() not in ("on", "off"):
        cmd.write(actual(text[1:]) + "\n")
    return cmd.done()


def _set(cmd: Cmd, text: str) -> Outcome:
    text = text.lstrip()
    switch = text[:2].lower() if text.startswith("/") else ""
    text = text[len(switch) :].lstrip()
    if text.startswith('"'):  # What follows the last quote is dropped.
        text = text[1:].rpartition('"')[0] or text[1:]
    name, equals, value = text.partition("=")
    if switch == "/a":
        for assigned in re.findall(r"\b(\w+) *(?:[-+*/%&|^]|<<|>>)?=", text):
            cmd.assign(assigned, unknown(f"%{assigned}%", NAME))
    elif switch == "/p":
        typed = cmd.unread()
        cmd.assign(name, unknown("what is typed") if typed is None else typed.partition("\n")[0].rstrip("\r"))
    elif equals:
        cmd.assign(name, value)
    elif not name.strip():
        return _launch(cmd, "env", [])
    else:
        names = cmd.variable_names()
        cmd.trace.spend("TEXT", len(names))
        for listed in names:
            if listed.upper().startswith(name.strip().upper()):
                cmd.write(f"{listed}={cmd.value(listed) or ''}\n")
    return cmd.done(None if switch or not equals else True)


def _enter(cmd: Cmd, word: str) -> Outcome:
    """A `cd` that fails leaves cmd where it was, which is how much gets lost."""
    start = cmd.state
    call = call_of(cmd, "cd", [])
    folders = [path for path in matching(call, word) if cmd.disk.kind(path) == "dir"] if has_wildcard(word) else []
    path = folders[0] if folders else cmd.path(word)
    cmd.put(CWD, path)
    kinds = {entry.kind for entry in cmd.disk.versions(path)}
    cannot_fail = kinds == {"dir"} or not is_known(path) or cmd.disk.filling(path)
    may_appear = cmd.disturbed or "dir" in kinds or is_out_of_sight(call, path)
    return Outcome(cmd.state if cannot_fail or may_appear else None, None if cannot_fail else start)


def _cd(cmd: Cmd, text: str) -> Outcome:
    """Without /d, a folder on another drive is only noted, and cmd stays on its own."""
    text = actual(text).strip()
    changes_drive = text[:2].lower() == "/d" and text[2:3] in ' "'
    word = unquoted(text[2:] if changes_drive else text).strip()
    here = cmd.disk.to_windows(cmd.cwd)
    if not word:
        cmd.write(here + "\n")
        return cmd.done()
    if not changes_drive and has_drive(word) and has_drive(here) and word[0].upper() != here[0]:
        cmd.put(NOTED[word[:2].upper()], word)
        return cmd.done(None)
    return _enter(cmd, word)


def _pushd(cmd: Cmd, text: str) -> Outcome:
    stack = (*cmd.get(DIRECTORIES), cmd.cwd)
    outcome = _enter(cmd, unquoted(actual(text)).strip() or ".")
    return Outcome(outcome.ok and outcome.ok.with_choices(DIRECTORIES, (stack,)), outcome.failed)


def _popd(cmd: Cmd, _text: str) -> Outcome:
    if stack := cmd.get(DIRECTORIES):
        cmd.put(CWD, stack[-1])
        cmd.put(DIRECTORIES, stack[:-1])
    return cmd.done(bool(stack))


def _call(cmd: Cmd, text: str) -> Outcome:
    """It expands its text a second time."""
    text = expand_line(cmd, text).strip()
    if text.startswith(":"):
        label, *args = own_words(text)
        return call_label(cmd, label[1:], args)
    cmd.descend(LEVEL)
    outcome = run_command(cmd, text)
    cmd.depth -= LEVEL
    return outcome


def _start(cmd: Cmd, text: str) -> Outcome:
    """The first quoted word is the window's title."""
    directory = ""
    has_title = False
    words = OWN_WORD.finditer(text)
    for word in words:
        if word[0].lower() in START_VALUES:
            value = next(words, word)[0]
            directory = unquoted(value) if word[0].lower() == "/d" else directory
        elif word[0].startswith('"') and not has_title:
            has_title = True
        elif not word[0].startswith("/"):
            break
    else:
        return cmd.done(None)

    def follow() -> Outcome:
        if directory:
            cmd.put(CWD, cmd.path(directory))
        return _call(cmd, text[word.start() :])

    cmd.settle(cmd.child(follow))
    return cmd.done(None)


def _goto(cmd: Cmd, text: str) -> Outcome:
    return go_to(cmd, "".join(own_words(text.lstrip(" :"))[:1]))


def _exit(cmd: Cmd, text: str) -> Outcome:
    words = text.lower().split()
    code = "".join([word for word in words if word != "/b"])
    outcome = cmd.done(code == "0" if code.isdecimal() else None)
    if "/b" in words and cmd.run.path:
        cmd.run.ended |= outcome
    else:
        cmd.exited |= outcome
    return NEVER


def _shift(cmd: Cmd, text: str) -> Outcome:
    kept = int(match[1]) if (match := re.search(r"/(\d)", text)) else 0
    arguments = cmd.get(ARGUMENTS)
    cmd.put(ARGUMENTS, arguments[:kept] + arguments[kept + 1 :])
    return cmd.done()


def _setlocal(cmd: Cmd, text: str) -> Outcome:
    """Outside a batch file it does nothing."""
    if cmd.run.path:
        cmd.run.scopes.append(cmd.state)
        if "delayedexpansion" in text.lower():
            cmd.put(DELAYED, "enabledelayedexpansion" in text.lower())
    return cmd.done()


def _endlocal(cmd: Cmd, _text: str) -> Outcome:
    scopes = cmd.run.scopes
    if scopes:  # The outermost stays, since another branch may not have come to its own `endlocal` yet.
        cmd.state = as_before(cmd.state, scopes.pop() if len(scopes) > 1 else scopes[0])
    return cmd.done()


BUILTINS: dict[str, Callable[[Cmd, str], Outcome]] = {
    "echo": _echo,
    "set": _set,
    "cd": _cd,
    "chdir": _cd,
    "pushd": _pushd,
    "popd": _popd,
    "call": _call,
    "start": _start,
    "goto": _goto,
    "exit": _exit,
    "shift": _shift,
    "setlocal": _setlocal,
    "endlocal": _endlocal,
}
