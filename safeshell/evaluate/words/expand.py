"""Word expansion, in bash's order: braces, tildes, parameters and substitutions, splitting, then globs."""

from __future__ import annotations

from safeshell.base import wording
from safeshell.base.holes import ABSENT, UNSET, actual, labels, unknown
from safeshell.evaluate.process import LEVEL, PARSING_COST
from safeshell.evaluate.state import VARIABLE
from safeshell.evaluate.words import fields, text_of
from safeshell.syntax import parse_text
from safeshell.syntax.nodes import Arithmetic, Literal, Parameter, ProcessSubstitution, Substitution

TYPE_CHECKING = False
if TYPE_CHECKING:
    import typing

    from safeshell.evaluate.shell import Shell
    from safeshell.syntax.nodes import Part, Word

    # A "quoted" chunk of a word is left alone, a "bare" one is globbed, and an "expanded" one is split and globbed.
    # A "break" parts the items of "$@".
    Mode = typing.Literal["quoted", "bare", "expanded", "break"]
    Chunk = tuple[str, Mode]

BLANKS = " \t\n"
# While a text is split, these stand for its separators. No expanded text holds a NUL, so they cut it cleanly.
AT_BLANK = "\0 \0"
AT_OTHER = "\0:\0"


def expand_word(sh: Shell, word: Word) -> list[str]:
    found = []
    for parts in variants(sh, word):
        for field in _split(sh, chunks(sh, parts)):
            found += _glob(sh, field, word.qualifiers)
    return found


def joined(field: list[Chunk]) -> str:
    return wording.joined([text for text, _ in field])


def variants(sh: Shell, word: Word) -> list[list[Part]]:
    """The parts of each word that brace expansion makes of this one."""
    if not any(type(part) is Literal and not part.quoted and "{" in part.text for part in word.parts):
        return [word.parts]
    from safeshell.evaluate.words.braces import expand_braces  # lazy

    return expand_braces(word.parts, sh.trace)


def expand_again(sh: Shell, text: str) -> str:
    """Expands a value as if it stood in double quotes, as bash does with prompts and subscripts. Substitutions run."""
    sh.trace.spend("TEXT", PARSING_COST * len(text))
    sh.descend(LEVEL)
    outer = sh.frame
    sh.frame = outer.but(span=sh.span)
    text = text_of(sh, parse_text(text))
    sh.frame = outer
    sh.depth -= LEVEL
    return text


def separators(sh: Shell) -> str:
    value = sh.variable("IFS")
    return actual(value) if isinstance(value, str) else BLANKS


def pattern_from(field: list[Chunk]) -> str:
    """The chunks as a pattern in which what was quoted matches only itself."""
    from safeshell.base.patterns import escape  # lazy

    return "".join([escape(text) if mode == "quoted" else text for text, mode in field])


def chunks(sh: Shell, parts: list[Part], quoted: bool = False, assigned: bool = False) -> list[Chunk]:
    """`quoted` is for the default of a `${name:-word}` that stands in double quotes."""
    found: list[Chunk] = []
    for part in parts:
        if isinstance(part, Literal):
            if quoted or part.quoted:
                found.append((part.text, "quoted"))
            elif "~" in part.text:
                from safeshell.evaluate.words.tildes import expand_tildes  # lazy

                found += expand_tildes(sh, part, parts, assigned)
            else:
                found.append((part.text, "bare"))
        elif isinstance(part, Parameter):
            from safeshell.evaluate.words.parameters import expand_parameter  # circular

            found += expand_parameter(sh, part, quoted or part.quoted)
        elif isinstance(part, Substitution):
            from safeshell.evaluate.words.substitutions import command_output  # lazy

            output = wording.found(command_output(sh, part))
            found.append((output, "quoted" if quoted or part.quoted else "expanded"))
        elif isinstance(part, Arithmetic):
            from safeshell.evaluate.words.arithmetic import number_text  # circular

            found.append((number_text(sh, text_of(sh, part.expression)), "quoted"))
        elif isinstance(part, ProcessSubstitution):
            from safeshell.evaluate.words.substitutions import process_path  # lazy

            found.append((process_path(sh, part), "quoted"))
        else:
            found.append((" ".join(fields(sh, part.items)), "quoted"))
    sh.trace.spend("TEXT", sum([len(text) for text, _ in found]))
    return found


def _split(sh: Shell, word: list[Chunk]) -> list[list[Chunk]]:
    """Cuts a word into fields at the separators in its unquoted expansions."""
    if all(mode in ("quoted", "bare") for _, mode in word):
        return [word] if any(text or mode == "quoted" for text, mode in word) else []
    ifs = separators(sh) if _depends_on_separators(sh, word) else BLANKS
    marks = {ord(char): AT_BLANK if char in BLANKS else AT_OTHER for char in ifs}
    found: list[list[Chunk]] = []
    field: list[Chunk] = []
    after_blank = False  # Blanks around another separator are part of it.
    for text, mode in word:
        if mode == "break":  # Between unquoted items stands the first separator.
            pieces = (marks[ord(ifs[0])] if ifs else AT_BLANK).split("\0")
        else:
            pieces = text.translate(marks).split("\0") if mode == "expanded" else [text]
            if mode == "expanded" and isinstance(text, wording.Found):
                _mark_pieces(text, pieces)
        sh.trace.spend("WORDS", len(pieces) // 2)
        for index, piece in enumerate(pieces):
            if index % 2 == 0:  # Texts and separators take turns.
                if piece or mode == "quoted":
                    field.append((piece, mode))
                    after_blank = False
            elif field or (piece == ":" and not after_blank):
                found.append(field or [("", "quoted")])
                field = []
                after_blank = piece == " "
            elif piece == ":":
                after_blank = False
    return [*found, field] if field else found


def _depends_on_separators(sh: Shell, word: list[Chunk]) -> bool:
    """If not, the command needn't be followed with each value that IFS may have."""
    if VARIABLE["IFS"] not in sh.state.names:
        return False
    values = [value for value in sh.state.choices(VARIABLE["IFS"]) if isinstance(value, str)]
    possible = set(BLANKS).union(*values)
    has_items = any(mode == "break" for _, mode in word)  # Then even an empty one can make a difference.
    return any(mode == "expanded" and (has_items or not possible.isdisjoint(text)) for text, mode in word)


def _mark_pieces(text: str, pieces: list[str]) -> None:
    """Gives the pieces of a text the marks that they had in it."""
    start = 0
    for index, piece in enumerate(pieces):
        pieces[index] = wording.part(text, start, start + len(piece)) if index % 2 == 0 else piece
        start += len(piece)


def _glob(sh: Shell, field: list[Chunk], qualifiers: str) -> list[str]:
    """The words that a field ends up as. Those that rest on an unset variable keep a hole that says so."""
    text = joined(field)
    unset = labels(text, UNSET)
    if unset and not actual(text) and all(mode != "quoted" for _, mode in field):
        return [unknown(unset[0], ABSENT)]
    bare = "".join([piece for piece, mode in field if mode != "quoted"])
    if ("*" in bare or "?" in bare or "[" in bare or "(" in bare or qualifiers) and not sh.option("noglob"):
        from safeshell.evaluate.words.wildcards import expand_glob  # lazy

        matches = expand_glob(sh, actual(pattern_from(field)), qualifiers)
        if matches is not None:
            mark = unknown(unset[0], UNSET) if unset else ""
            return [wording.found(mark + match) for match in matches]
    return [text]
