"""Word expansion, in bash's order: braces, tildes, parameters and substitutions, splitting, then globs."""

from __future__ import annotations

from safeshell.base.holes import ABSENT, UNSET, actual, labels, unknown
from safeshell.evaluate.processes import in_subshell, output_of
from safeshell.evaluate.shell import LEVEL, Stream
from safeshell.evaluate.state import DIRECTORIES
from safeshell.syntax.nodes import Arithmetic, Literal, Parameter, ProcessSubstitution, Simple, Substitution
from safeshell.world.disk import Entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell
    from safeshell.syntax.nodes import Part, Word

    Chunk = tuple[str, int]

# How a chunk of a word is treated: left alone, globbed, or split and globbed. A BREAK parts the items of "$@".
QUOTED, BARE, EXPANDED, BREAK = range(4)
BLANKS = " \t\n"
TILDES = {"": "HOME", "+": "PWD", "-": "OLDPWD"}


def fields(sh: Shell, words: list[Word]) -> list[str]:
    found = []
    for word in words:
        if word.plain is not None:
            found.append(word.plain)
            continue
        for parts in variants(sh, word):
            for field in _split(sh, chunks(sh, parts)):
                found += _finish(sh, field, word.qualifiers)
    return found


def variants(sh: Shell, word: Word) -> list[list[Part]]:
    """The parts of each word that brace expansion makes of this one."""
    if not any(type(part) is Literal and not part.quoted and "{" in part.text for part in word.parts):
        return [word.parts]
    from safeshell.evaluate.words.braces import expand_braces  # lazy

    return expand_braces(word.parts, sh.trace)


def text_of(sh: Shell, word: Word, assigned: bool = False) -> str:
    """The word as one text, neither split nor globbed. In a value that is `assigned`, `~` also expands after `:`."""
    if word.plain is not None:
        return word.plain
    return "".join([text for text, _ in chunks(sh, word.parts, assigned=assigned)])


def expand_again(sh: Shell, text: str) -> str:
    """Expands a value as if it stood in double quotes, as bash does with prompts and subscripts. Substitutions run."""
    from safeshell.syntax import parse_text  # lazy

    sh.trace.spend("TEXT", 20 * len(text))
    sh.descend(LEVEL)
    outer, sh.frame = sh.frame, sh.frame.but(span=sh.span)
    text = text_of(sh, parse_text(text))
    sh.frame = outer
    sh.depth -= LEVEL
    return text


def separators(sh: Shell) -> str:
    value = sh.variable("IFS")
    return actual(value) if isinstance(value, str) else BLANKS


def pattern_of(sh: Shell, word: Word) -> str:
    """The pattern of a `case` or a `[[`. Under `nocasematch` we leave open what its letters match."""
    pattern = pattern_from(chunks(sh, word.parts))
    return unknown(pattern) if pattern.lower() != pattern.upper() and sh.option("nocasematch") else pattern


def pattern_from(field: list[Chunk]) -> str:
    from safeshell.base.patterns import escape  # lazy

    return "".join([escape(text) if mode == QUOTED else text for text, mode in field])


def chunks(sh: Shell, parts: list[Part], quoted: bool = False, assigned: bool = False) -> list[Chunk]:
    """`quoted` is for the default of a `${name:-word}` that stands in double quotes."""
    found: list[Chunk] = []
    for part in parts:
        if isinstance(part, Literal):
            if quoted or part.quoted:
                found.append((part.text, QUOTED))
            elif "~" in part.text:
                found += _tildes(sh, part, parts, assigned)
            else:
                found.append((part.text, BARE))
        elif isinstance(part, Parameter):
            from safeshell.evaluate.words.parameters import expand_parameter  # circular

            found += expand_parameter(sh, part, quoted or part.quoted)
        elif isinstance(part, Substitution):
            found.append((_substitute(sh, part), QUOTED if quoted or part.quoted else EXPANDED))
        elif isinstance(part, Arithmetic):
            from safeshell.evaluate.words.arithmetic import number_text  # circular

            found.append((number_text(sh, text_of(sh, part.expression)), QUOTED))
        elif isinstance(part, ProcessSubstitution):
            found.append((_descriptor(sh, part), QUOTED))
        else:
            found.append((" ".join(fields(sh, part.items)), QUOTED))
    sh.trace.spend("TEXT", sum([len(text) for text, _ in found]))
    return found


def _tildes(sh: Shell, part: Literal, parts: list[Part], assigned: bool) -> list[Chunk]:
    """Expands `~` at the start of a word, and after the `=` and each `:` of one that looks like an assignment."""
    first, head = parts[0], ""
    if not assigned and isinstance(first, Literal) and not first.quoted:
        name, equals, _ = first.text.partition("=")
        assigned = bool(equals) and name.removesuffix("+").isidentifier()
        head = name + equals if assigned and part is first else ""
    pieces = part.text.removeprefix(head).split(":")
    found = [(head, BARE)]
    for index, piece in enumerate(pieces):
        prefix, slash, rest = piece.partition("/")
        starts = assigned if index else part is first
        ends = slash or index < len(pieces) - 1 or part is parts[-1]
        if prefix[:1] == "~" and starts and ends:
            found += [(_tilde(sh, prefix[1:]), QUOTED), (slash + rest, BARE), (":", BARE)]
        else:
            found += [(piece, BARE), (":", BARE)]
    return found[:-1]


def _tilde(sh: Shell, user: str) -> str:
    """What `~user` stands for."""
    if user.removeprefix("+").isdecimal():
        stack = [sh.cwd, *reversed(sh.get(DIRECTORIES, ()))]
        return str(stack[int(user[:9])]) if int(user[:9]) < len(stack) else "~" + user
    value = sh.variable(TILDES[user]) if user in TILDES else None
    if isinstance(value, str):
        return value
    return sh.host.home if user in ("", sh.host.environ.get("USER")) else sh.host.home_of(user)


def _substitute(sh: Shell, part: Substitution) -> str:
    match part.body.commands:
        case [Simple(words=[], redirects=[redirect])] if redirect.operator == "<":
            word = text_of(sh, redirect.target)
            text = sh.disk.content(word, sh.cwd)
            return unknown(word) if text is None else text.rstrip("\n")
    text, sh.status = output_of(sh, part.body)
    return text.replace("\0", "").rstrip("\n")


def _descriptor(sh: Shell, part: ProcessSubstitution) -> str:
    text = "" if part.direction == ">" else output_of(sh, part.body)[0]
    path = f"/dev/fd/{100 + sh.trace.journal.count}"
    sh.change(path, Entry("file", text=text))

    def consume() -> None:
        written = Stream("input", sh.disk.read(path) or unknown("a program's output"))
        sh.settle(in_subshell(sh, part.body, {"0": written}))

    if part.direction == ">":
        sh.later.append(consume)
    return path


def _split(sh: Shell, found: list[Chunk]) -> list[list[Chunk]]:
    if all(mode < EXPANDED for _, mode in found):
        return [found] if any(text or mode == QUOTED for text, mode in found) else []
    chars = separators(sh)
    table = {ord(char): "\0 \0" if char in BLANKS else "\0:\0" for char in chars}
    result: list[list[Chunk]] = [[]]
    after_blank = False  # Blanks around another separator are part of it.
    for text, mode in found:
        if mode == BREAK:  # Between unquoted items stands the first separator.
            text = table[ord(chars[0])] if chars else "\0 \0"
        elif mode == EXPANDED:
            text = text.translate(table)
        pieces = text.split("\0") if mode >= EXPANDED else [text]  # Texts and separators take turns.
        sh.trace.spend("WORDS", len(pieces) // 2)
        for index, piece in enumerate(pieces):
            if index % 2 == 0:
                if piece or mode == QUOTED:
                    result[-1].append((piece, mode))
                    after_blank = False
            elif result[-1] or (piece == ":" and not after_blank):
                result[-1] = result[-1] or [("", QUOTED)]
                result.append([])
                after_blank = piece == " "
            elif piece == ":":
                after_blank = False
    return [field for field in result if field]


def _finish(sh: Shell, field: list[Chunk], qualifiers: str) -> list[str]:
    text = "".join([piece for piece, _ in field])
    unset = [] if text.isascii() else labels(text, UNSET)
    if unset and not actual(text) and all(mode != QUOTED for _, mode in field):
        return [unknown(unset[0], ABSENT)]
    bare = "".join([piece for piece, mode in field if mode != QUOTED])
    if ("*" in bare or "?" in bare or "[" in bare or "(" in bare or qualifiers) and not sh.option("noglob"):
        from safeshell.evaluate.words.wildcards import expand_glob  # lazy

        matches = expand_glob(sh, actual(pattern_from(field)), qualifiers)
        if matches is not None:
            mark = unknown(unset[0], UNSET) if unset else ""
            return [mark + match for match in matches]
    return [text]
