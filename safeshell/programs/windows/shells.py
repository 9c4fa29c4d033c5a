"""The programs that start a command line on Windows: cmd, wsl and forfiles."""

from __future__ import annotations

import re
import string
from typing import TYPE_CHECKING

from safeshell.base.holes import NAME, is_known, unknown
from safeshell.base.paths import WSL_DRIVES, basename, child, parent, relative
from safeshell.base.windows_lines import words_of
from safeshell.base.windows_paths import has_drive
from safeshell.base.wording import joined
from safeshell.programs import program
from safeshell.programs.windows import Switches, located, switches_in
from safeshell.programs.windows.wildcards import is_out_of_sight, matching
from safeshell.world.effects import Act, Code, Place, Run, Unread, Write

if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

RUNS_THE_REST = re.compile(r"/[ckr]", re.IGNORECASE)
DELETES = re.compile(r"\b(rd|rmdir|del|erase)\b", re.IGNORECASE)
ONE_QUOTED_PROGRAM = re.compile(r'"([^"&<>()@^|]+)"[^"]*')
BACKSLASHES_TO_DOUBLE = re.compile(r'(?<!\\)(\\*+)("|$)')
PROGRAM_ENDINGS = (".exe", ".bat", ".cmd")
MOST_OPTION_BLANKS = 32  # in wsl's command line, before its operands
WSL = """-d|--distribution= -u|--user= --cd= -e|--exec --shell-type= --system --unregister= --shutdown -t|--terminate=
    --uninstall --export= --import= -l|--list --status --install --update --version|-v --set-default|-s="""


class CmdCode(Code):
    """A command line for cmd."""

    is_delayed = False  # whether `!VAR!` is expanded


def _quoted(word: str, escapes: bool) -> str:
    """A word in a command line. With `escapes`, as Git Bash, WSL, Python and Node put it there."""
    if word and not any(char in word for char in ' \t"'):
        return word
    if escapes and ('"' in word or word.endswith("\\")):
        word = BACKSLASHES_TO_DOUBLE.sub(lambda match: match[1] * 2 + ('\\"' if match[2] else ""), word)
    return '"' + word + '"'


def _line_of(words: list[str], escapes: bool) -> str:
    return joined([piece for word in words for piece in (" ", _quoted(word, escapes))])


def without_outer_quotes(text: str) -> str:
    """cmd drops a first quote, and with it the last one, wherever that stands."""
    if not text.startswith('"'):
        return text
    inner, quote, rest = text[1:].rpartition('"')
    return inner + rest if quote else rest


@program("cmd", style="raw")
def cmd(call: Call) -> Effects:
    """cmd knows nothing of `\\"`. Where a caller passes quotes on in that way, we judge what was meant.

    If the line deletes, we also judge what cmd really makes of it.
    """
    if call.command_line is not None:
        yield from _run_line(call, call.command_line)
        return
    is_git_bash = call.disk.host.windows  # It makes `/c` of `//c`.
    words = [word[1:] if is_git_bash and word.startswith("//") and switches_in(word) else word for word in call.args]
    as_sent = _line_of(words, escapes=True)
    as_meant = _line_of(words, escapes=False)
    if as_sent != as_meant and DELETES.search(as_sent):
        yield from _run_line(call, as_sent, capture=True)
    yield from _run_line(call, as_meant)


def _run_line(call: Call, line: str, capture: bool = False) -> Effects:
    switch = RUNS_THE_REST.search(line)
    options = (line[: switch.start()] if switch else line).lower()
    if not is_known(options):
        yield Unread(options)
    text = line[switch.end() :].lstrip() if switch else call.stdin or ""
    if switch and ("/s" in options or not _starts_with_quoted_program(call, text)):
        text = without_outer_quotes(text)
    code = CmdCode(stdin=None if switch else "", capture=capture)
    code.is_delayed = "/v" in options and "/v:off" not in options
    if "/?" not in options:
        yield code.of("cmd", text).as_last()
    if switch and switch[0].lower() == "/k" and call.stdin:
        yield CmdCode(stdin="").of("cmd", call.stdin)


def _starts_with_quoted_program(call: Call, text: str) -> bool:
    """The one case in which the quotes stay."""
    match = ONE_QUOTED_PROGRAM.fullmatch(text)
    if not match or " " not in match[1]:
        return False
    path = located(call, match[1])
    may_be_there = is_out_of_sight(call, path) and has_drive(match[1]) and path.lower().endswith(PROGRAM_ENDINGS)
    return may_be_there or any(call.disk.kind(path + ending) == "file" for ending in ("", *PROGRAM_ENDINGS))


@program("runas", style="raw")
def run_as(call: Call) -> Effects:
    """Its operand is a whole command line."""
    for line in Switches(call).operands[-1:]:
        yield CmdCode().of("cmd", line)


@program("gsudo", "-u|--user= -i|--integrity= --chdir= --loglevel=", "ordered")
def elevate(call: Call) -> Effects:
    yield Run(call.operands).as_last()


@program("wsl", WSL, "ordered")
def wsl(call: Call) -> Effects:
    """Without -e, the rest of its command line goes to the distribution's shell."""
    directory = call.value("--cd")
    if call.operand(0) == "~":
        directory = "~"
        call.read(call.grammar, call.operands[1:])
    if call.has("--unregister"):
        yield Act("system.storage", f"Deletes the WSL distribution {call.value('--unregister')} with all its files")
    elif call.has("--shutdown", "--terminate", "--uninstall"):
        yield Act("system.power", "Stops WSL and all that runs in it")
    elif call.has("--export"):
        yield from (Write(located(call, word)) for word in call.operands[:1])
    elif not call.has("--import", "--list", "--status", "--install", "--update", "--version", "--set-default"):
        is_direct = call.has("-e") or call.value("--shell-type") == "none"
        line = _rest_of_line(call) or call.stdin or ""
        start = Run(call.operands) if is_direct else Code(env={"SHELLOPTS": "bash"}).of("shell", line)
        start.cwd = _directory_in_wsl(call, directory)
        if call.disk.host.windows:
            drives = call.disk.host.drives
            mounts = {f"{WSL_DRIVES}/{letter}": f"{drives}/{letter}" for letter in string.ascii_lowercase}
            start.place = Place("WSL", mounts)
        yield start.as_last()


def _rest_of_line(call: Call) -> str:
    """The operands as the caller wrote them, where we have that."""
    line = call.command_line or ""
    starts = [0, *[blank.end() for blank in re.finditer(" ", line)]]
    for start in starts[: min(len(call.args), MOST_OPTION_BLANKS)]:
        if line and words_of(line[start:]) == call.operands:
            return line[start:]
    return _line_of(call.operands, escapes=True)


def _directory_in_wsl(call: Call, word: str) -> str | None:
    host = call.disk.host
    if word == "~":
        return None if host.windows else host.home
    if word.startswith("/"):
        return word
    path = located(call, word or ".", follow=True)
    return WSL_DRIVES + path.removeprefix(host.drives) if host.windows else path


@program("forfiles", style="raw")
def forfiles(call: Call) -> Effects:
    """Runs its command in each match's folder. A limit on the date is taken to keep every file."""
    switches = Switches(call, valued=("p", "m", "c", "d"), dashes=True)
    command = re.sub(r"0x([0-7][0-9a-fA-F])", lambda match: chr(int(match[1], 16)), switches.one("c"))
    if not command:
        return
    root = located(call, switches.one("p", "."), follow=True)
    if is_known(root) and not is_out_of_sight(call, root):
        paths = matching(call, child(root, switches.one("m", "*")), switches.given("s"))
    else:
        paths = [child(root, unknown("a file's name", NAME))]
    for path in paths:
        name, _, line = _filled_in(call, command, root, path).partition(" ")
        if name.lower().removesuffix(".exe") == "cmd":
            starts = [start for start in _run_line(call, line) if isinstance(start, Code)]
        else:
            starts = [CmdCode().of("cmd", f"{name} {line}")]
        for start in starts:
            start.cwd = parent(path)
            start.bulk = True
            yield start


def _filled_in(call: Call, command: str, root: str, path: str) -> str:
    name = basename(path)
    stem, _, extension = name.rpartition(".") if "." in name else (name, "", "")
    full = call.disk.to_windows(path)
    texts = {"file": name, "fname": stem, "ext": extension, "path": full, "relpath": f".\\{relative(path, root)}"}
    values = {variable: f'"{text}"' for variable, text in texts.items()}
    values["isdir"] = str(call.disk.kind(path) == "dir").upper()
    pattern = "@(file|fname|ext|path|relpath|isdir|fsize|fdate|ftime)"
    return re.sub(pattern, lambda match: values.get(match[1].lower(), unknown(match[0], NAME)), command, flags=re.I)
