"""Starts a program, with its arguments as PowerShell really passes them."""

from __future__ import annotations

from safeshell.base.holes import lines_of
from safeshell.base.wording import part
from safeshell.evaluate.launch import launch
from safeshell.evaluate.powershell.session import SOME_STATUS
from safeshell.evaluate.powershell.values import Block, Loose, Unordered, is_partial, text_of, truth
from safeshell.evaluate.powershell.variables import home
from safeshell.evaluate.state import Outcome, Stream
from safeshell.programs import lookup
from safeshell.programs.index import module_of
from safeshell.syntax.powershell import nodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.evaluate.powershell.commands import Argument
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Values

# On Windows, PowerShell 7 still passes arguments to these as 5.1 does.
OLD_STYLE_PROGRAMS = ("cmd", "cscript", "wscript", "find", "sqlcmd")
OLD_STYLE_ENDINGS = (".bat", ".cmd", ".js", ".vbs", ".wsf")
POWERSHELLS = ("pwsh", "powershell")


class Unparsed(str):
    """What follows `--%`. It goes into the command line as it is."""


def run_native(ps: Session, name: str, arguments: Sequence[Argument], inputs: Values | None) -> Outcome:
    if "\\" in name:
        from safeshell.evaluate.powershell.paths import inner_spelling  # lazy

        name = inner_spelling(ps, name)
    program = name.rpartition("/")[2].lower().removesuffix(".exe")
    if name.lower() == program and _is_windows_own(ps, program, arguments):
        name += ".exe"
    _, module = module_of(program)
    is_for_windows = module.startswith("windows.")  # Windows' tools expand wildcards themselves.
    words = [word for argument in arguments for word in _words(ps, argument, globs=not is_for_windows)]
    if program in POWERSHELLS and any(isinstance(argument.value, Block) for argument in arguments):
        from safeshell.evaluate.powershell.command_lines import with_encoded_block  # lazy

        words = with_encoded_block([(_words(ps, argument), argument.value) for argument in arguments])
    command_line = None
    if _is_old_style(ps, program, words) or any(isinstance(word, Unparsed) for word in words):
        from safeshell.evaluate.powershell.command_lines import old_style_line, split_line  # lazy

        command_line = old_style_line(ps, words)
        words = split_line(command_line)
    if ps.is_trying and not lookup(program):  # It may not be installed.
        ps.may_throw()
    before = ps.state
    effects_before = len(ps.trace.effects)
    outcome = start(ps, [_with_home(ps, name), *words], inputs, command_line)
    if program == "cmd":
        from safeshell.evaluate.powershell.command_lines import blame_quoting  # lazy

        blame_quoting(ps, arguments, ps.trace.effects[effects_before:])
    if is_partial(inputs) or any(is_partial(argument.value) for argument in arguments):
        outcome = outcome.map(lambda state: state.unsure_since(before))
    status = SOME_STATUS if outcome.failed else 0
    outcome = outcome.map(lambda state: state.with_choices(ps.last_exit_code, (status,)))
    if truth(ps.preference("psnativecommanduseerroractionpreference")) and ps.error_action() == "stop":
        return Outcome(outcome.ok, ps.throw(outcome.failed).failed)
    return outcome


def _is_windows_own(ps: Session, program: str, arguments: Sequence[Argument]) -> bool:
    """Whether a name that Unix has too means Windows' program, though the host is not Windows."""
    if program == "shutdown" and any(text_of(argument.value).startswith("/") for argument in arguments):
        return True  # Unix's has no such switches.
    _, module = module_of(program + ".exe")
    return ps.is_windows and not ps.host.windows and bool(module)


def _is_old_style(ps: Session, program: str, words: Sequence[str]) -> bool:
    if program == "cmd" or text_of(ps.preference("psnativecommandargumentpassing")).lower() == "legacy":
        return True
    if not ps.is_windows:
        return False
    if program in OLD_STYLE_PROGRAMS or program.endswith(OLD_STYLE_ENDINGS):
        return True
    # The edition is asked for only where it matters, since a call that is followed both ways is no longer sure to run.
    return any(not word or '"' in word or word.endswith("\\") for word in words) and ps.is_legacy


def _words(ps: Session, argument: Argument, globs: bool = True) -> list[str]:
    node = argument.node
    if isinstance(node, nodes.Verbatim):
        return [Unparsed(node.value)]
    if isinstance(node, nodes.Number):
        return [node.source]
    if isinstance(node, nodes.Option) and not argument.has_value:
        return [node.source]
    texts = _texts(ps, ps.enumerated(argument.value))
    if isinstance(node, nodes.Option) and isinstance(node.argument, nodes.Array):
        texts = [",".join(texts)]
    if argument.name:
        first = f"-{argument.name}:" if argument.has_value else f"-{argument.name}"
        return [first + "".join(texts[:1]), *texts[1:]]
    if isinstance(node, nodes.Array) and ", " not in node.source and " ," not in node.source:
        return [",".join(texts)]
    if isinstance(node, nodes.String | nodes.Interpolation) and node.quote:
        return texts
    if not globs:
        return [_with_home(ps, text) for text in texts]
    return [word for text in texts for word in _expanded(ps, text)]


def _texts(ps: Session, values: Values) -> list[str]:
    texts = []
    for value in values:
        if isinstance(value, tuple):
            texts += _texts(ps, value)
        elif value is not None:
            texts.append(text_of(value))
    return texts


def _with_home(ps: Session, word: str) -> str:
    return home(ps) + part(word, 1) if word == "~" or word.startswith("~/") else word


def _expanded(ps: Session, word: str) -> list[str]:
    """Off Windows, PowerShell expands the wildcards of an unquoted word, even if it comes from a variable."""
    word = _with_home(ps, word)
    if ps.is_windows or not ("*" in word or "?" in word or "[" in word):
        return [word]
    from safeshell.evaluate.powershell.paths import matching  # lazy

    return matching(ps, word, with_hidden=False) or [word]


def start(ps: Session, words: list[str], inputs: Values | None = None, command_line: str | None = None) -> Outcome:
    """Runs a program on the pipeline's objects, as text. Each line that it prints is an object."""
    fds = {} if inputs is None else {"0": _as_input(ps, inputs)}
    if ps.sink is None:
        return ps.fork(lambda: launch(ps, words, command_line), fds)
    pipe = fds["1"] = ps.open_pipe(ps.is_wanted)
    outcome = ps.fork(lambda: launch(ps, words, command_line), fds)
    ps.settle(outcome)
    lines = split_lines(ps.drain(pipe))
    if pipe.disorder:
        lines = Loose(lines) if pipe.disorder == "shuffled" else Unordered(lines)
    ps.emit(lines)
    after = ps.state
    return outcome.map(lambda state: state.with_names(after.names).with_pipes(after.pipes))


def output_of(ps: Session, words: list[str], command_line: str | None = None) -> Values:
    """Runs the program that does a cmdlet's or a method's job."""
    return ps.capture(lambda: start(ps, words, None, command_line))


def _as_input(ps: Session, inputs: Values) -> Stream:
    stream = Stream("input", ps.shown(inputs))
    if isinstance(inputs, Loose):
        stream.disturb("unordered" if inputs.is_whole else "shuffled")
    return stream


def split_lines(text: str) -> Values:
    """Each keeps the marks of what was written out."""
    lines = []
    offset = 0
    for line in lines_of(text):
        lines.append(part(text, offset, offset + len(line.removesuffix("\r"))))
        offset += len(line) + 1
    return tuple(lines)
