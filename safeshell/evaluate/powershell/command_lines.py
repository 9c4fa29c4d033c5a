"""Windows gives a program one line, not words. This builds it as PowerShell 5.1 does, and splits it as programs do."""

from __future__ import annotations

from safeshell.base.holes import is_known, taints
from safeshell.base.windows_lines import words_of
from safeshell.base.windows_paths import root_of
from safeshell.base.wording import Wording
from safeshell.evaluate.powershell.native import Unparsed, start
from safeshell.evaluate.powershell.values import Block, text_of
from safeshell.evaluate.powershell.variables import environment_variable
from safeshell.syntax.powershell import nodes
from safeshell.world.effects import Act, Delete

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.evaluate.powershell.commands import Argument
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value
    from safeshell.world.effects import Effect

FALSE_ESCAPE = 'The quoting is at fault: \\" is no escape in PowerShell, so cmd gets a lone \\, the root of the drive'
RIGHT_QUOTING = "Leave cmd out, and put the path in single quotes, as in Remove-Item -LiteralPath 'PATH' -Recurse"


class Line(str):
    """A command line, with the words that it was made of."""

    words: Sequence[str] = ()


def old_style_line(ps: Session, words: Sequence[str]) -> str:
    """A word with a blank outside quotes is put in quotes. Those in it aren't escaped, and an empty one is lost."""
    texts = []
    for word in words:
        if isinstance(word, Unparsed):
            texts.append(_with_variables(ps, word.strip()))
        elif _needs_quotes(word):
            ending = word[len(word.rstrip("\\")) :]
            texts.append(f'"{word}{ending if ending and not ps.is_legacy else ""}"')
        elif word:
            texts.append(word)
    line = Line(" ".join(texts))
    line.words = words
    return line


def _needs_quotes(word: str) -> bool:
    is_quoted = False
    for before, char in zip(" " + word, word, strict=False):
        if char == '"' and before != "\\":
            is_quoted = not is_quoted
        elif char.isspace() and not is_quoted:
            return True
    return False


def _with_variables(ps: Session, text: str) -> str:
    """`%NAME%` stays as it is if there is no such variable."""
    done, *rest = text.split("%")
    rest.reverse()
    while rest:
        name = rest.pop()
        value = environment_variable(ps, name) if rest and name and " " not in name else None
        done += "%" + name if value is None else text_of(value) + rest.pop()
    return done


def split_line(line: str) -> list[str]:
    """Its words, with the marks of what was written out."""
    wording = Wording(line.words if isinstance(line, Line) else [line])
    return [wording.credit(word) for word in words_of(line)]


def blame_quoting(ps: Session, arguments: Sequence[Argument], effects: Sequence[Effect]) -> None:
    r"""Says why a line for cmd with these effects deletes a whole drive, if that comes of `\"` in a string."""
    strings = [one.value for one in arguments if isinstance(one.node, nodes.String | nodes.Interpolation)]
    ends_early = any(text_of(string).endswith(" \\") for string in strings[:-1])
    trees = [effect.path for effect in effects if isinstance(effect, Delete) and effect.recursive]
    if ends_early and any(path in ("/", root_of(path, ps.host.drives)) for path in trees):
        ps.record(Act("files.critical", FALSE_ESCAPE, RIGHT_QUOTING))


def start_with_line(ps: Session, program: str, line: str, is_shown: bool = True) -> None:
    """Starts a program on the side, as Start-Process does. Its output goes to the screen, not down the pipeline."""
    output = ps.capture(lambda: start(ps, [program, *split_line(line)], None, line), is_only_shown=True)
    if is_shown:
        ps.write(taints(ps.shown(output)), "2")


def with_encoded_block(arguments: Sequence[tuple[list[str], Value]]) -> list[str]:
    """The words of `pwsh { … }`, from those of each argument and its value. PowerShell encodes the block."""
    from binascii import b2a_base64  # lazy

    words: list[str] = []
    for texts, value in arguments:
        if isinstance(value, Block) and is_known(code := text_of(value)):
            if words and "-command".startswith(words[-1].lower()):
                words.pop()
            encoded = b2a_base64(code.encode("utf-16-le", "surrogatepass"), newline=False)
            words += ["-EncodedCommand", encoded.decode()]
        else:
            words += texts
    return words
