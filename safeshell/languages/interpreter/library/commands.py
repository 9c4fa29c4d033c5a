"""Running other programs."""

from __future__ import annotations

from safeshell.base.holes import DECODED, is_known, quote, unknown
from safeshell.base.limits import NESTING
from safeshell.base.paths import basename
from safeshell.known.applications import BOURNE_SHELLS
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.calling import call_back
from safeshell.languages.interpreter.library import acts, computes
from safeshell.languages.interpreter.library.files import read
from safeshell.languages.interpreter.library.text import spellings
from safeshell.languages.interpreter.values import (
    COMPUTED,
    Bound,
    Function,
    Handle,
    UnmodelledError,
    choices_of,
    contents,
    either,
    joined,
    mentions,
    outgoing,
    pieces_of,
    text_of,
    vague,
)
from safeshell.world.effects import Act, Code, Run, Start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


CAPTURING = "check_output getoutput getstatusoutput popen exec execSync execFile execFileSync spawnSync shell_exec `"
SHELL_SIGNS = "| & ; < > $ ` * ? [ ~ ' \" \\ -"
LABEL_LENGTH = 40  # characters of a command that name its output


@computes("shlex.quote shellescape Shellwords.escape escapeshellarg", takes=1)
def shell_quote(machine: Machine, arguments: Arguments) -> Value:
    word = arguments.text(0)
    is_plain = word.isascii() and word.replace("/", "").replace(".", "").replace("-", "").replace("_", "").isalnum()
    return word if is_plain and machine.language != "php" else quote(word)


@computes("shlex.split", takes=1)
def shell_split(machine: Machine, arguments: Arguments) -> Value:
    import shlex  # lazy

    line = arguments.string(0)
    machine.spend(len(line))
    try:
        return pieces_of(shlex.split(line))
    except ValueError:
        raise UnmodelledError from None


def note_reverse_shell(machine: Machine) -> None:
    """Code that has both a raw socket and a shell with no script is taken to join them."""
    if machine.notes.has_bare_shell and machine.notes.peer:
        machine.emit(Act("network.shell", "Hands a shell to another machine"))


def _is_bare_shell(line: str) -> bool:
    name, *options = line.split() or [""]
    has_no_script = all(word == "-i" or word.lstrip("012").startswith(("<&", ">&")) for word in options)
    return basename(name) in BOURNE_SHELLS and has_no_script


def _changed_variables(machine: Machine, arguments: Arguments) -> dict[str, str | None]:
    given, inherited = arguments.option("env", default=machine.notes.environment), machine.call.environment()
    if not isinstance(given, dict):
        return {}
    changed = [name for name, value in given.items() if is_known(name) and value != inherited.get(name)]
    return {name: outgoing(text_of(given[name])) for name in changed}


def start(machine: Machine, arguments: Arguments, words: list[str], in_shell: bool, capture: bool) -> Handle:
    """Gives the command's output. It stays a hole, and printing that hole lets the output through."""
    words = [outgoing(word) for word in words]
    line = " ".join(words)
    if _is_bare_shell(line):
        machine.notes.has_bare_shell = True
        note_reverse_shell(machine)
    effect: Start = Code().of("shell", line) if in_shell else Run(words)
    effect.cwd = machine.located(arguments.option_text("cwd", "chdir") or ".")
    effect.env = _changed_variables(machine, arguments)
    effect.stdin = outgoing(arguments.option_text("input", "stdin_data")) or None
    effect.capture = capture
    machine.emit(effect, line)

    captured = machine.notes.captured
    output = unknown(f"the output of {line[:LABEL_LENGTH]} ({len(captured) + 1})", DECODED)
    if capture and len(captured) < NESTING:
        captured[output] = effect
    if capture and line.startswith("cat "):
        text = joined([read(machine, word) for word in line.split()[1:]])
        output = vague(text) if mentions(line, SHELL_SIGNS) else text
    call_back(machine, arguments, None, output, COMPUTED)

    def feed(text: str) -> None:
        effect.stdin = joined([effect.stdin or "", text])

    return Handle(output, feed)


def _unless_none(word: Value) -> Value:
    """Python starts nothing if a word is None, so of a word's choices only the others count."""
    others = [choice for choice in choices_of(word) if choice is not None]
    return either(others) if len(others) not in (0, len(choices_of(word))) else word


@acts("""os.system|popen|execv|execvp|execl|execlp pty.spawn subprocess.run|call|check_call|check_output|Popen
    subprocess.getoutput|getstatusoutput asyncio.create_subprocess_shell|create_subprocess_exec system ` shell_exec
    child_process.exec|execSync|execFile|execFileSync|spawn|spawnSync execa.execa|execaSync|execaCommand|$ shelljs.exec
    Bun.spawn|spawnSync|$ bun.$ zx.$ javascript:$ perl:exec ruby:exec php:exec ruby:spawn passthru popen proc_open
    IO.popen Open3.capture2|capture3|popen3 Kernel.system|exec""")
def run(machine: Machine, arguments: Arguments) -> Value:
    name, is_python = arguments.name, machine.language == "python"
    takes_many = machine.language != "php" and (not is_python or "exec" in name)
    wants_shell = machine.truth(arguments.option("shell"))
    always_captures = name in CAPTURING.split() or "capture" in name
    is_piped = always_captures or arguments.option("capture_output", "stdout") is not None
    replaces_the_process = name == "exec" and machine.language in ("perl", "ruby")
    is_shown = replaces_the_process or "inherit" in contents(arguments.option("stdio"))
    outputs: list[Value] = []
    for first in choices_of(arguments.get(0, "args")):
        given = [first, *arguments[1:]] if takes_many else [first]
        items = [item for value in given for item in (value if isinstance(value, list) else [value])]
        if is_python:
            items = list(map(_unless_none, items))
        for words in spellings([item for item in items if not isinstance(item, dict | Function | Bound | None)]):
            if is_python and name.startswith("exec"):
                del words[1:2]  # the program's name for itself
            if is_python and wants_shell:
                del words[1:]  # These are only the shell's own arguments.
            in_shell = bool(wants_shell) or (len(words) == 1 and not isinstance(first, list))
            outputs.append(start(machine, arguments, words, in_shell, is_piped and not is_shown))
    return either(outputs)
