"""Methods of strings."""

from __future__ import annotations

from safeshell.base.holes import NAME, fill, is_known
from safeshell.languages.interpreter.calling import combinations
from safeshell.languages.interpreter.library import computes
from safeshell.languages.interpreter.library.replacing import literal_of
from safeshell.languages.interpreter.values import (
    ANY_ORDER,
    COMPUTED,
    NUMBER,
    Bytes,
    Foreign,
    Pattern,
    UnmodelledError,
    Unplaced,
    candidates,
    either,
    is_exact,
    is_number,
    is_placed,
    items_of,
    joined,
    pieces_of,
    text_of,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

CASES = {"lower": str.lower, "toLowerCase": str.lower, "downcase": str.lower}
CASES |= {"upper": str.upper, "toUpperCase": str.upper}
TRIMS = {"strip": str.strip, "trim": str.strip, "lstrip": str.lstrip, "rstrip": str.rstrip}


@computes("str String .toString|to_s|to_str|as_posix os.fspath|fsdecode URI", takes=2)
def as_string(machine: Machine, arguments: Arguments) -> Value:
    value, encoding = arguments.get(0, default=""), arguments.text(1)
    if encoding not in ("", "utf8", "utf-8") or (isinstance(value, Bytes) and arguments.name == "str" and not encoding):
        raise UnmodelledError
    return value if isinstance(value, Foreign) else str(text_of(value))


@computes("repr", takes=1)
def representation(machine: Machine, arguments: Arguments) -> Value:
    value = arguments.get(0)
    return repr(value) if type(value) in (str, int) and is_exact(value) else vague(value)


@computes("op-formatted", takes=2)
def formatted(machine: Machine, arguments: Arguments) -> Value:
    """A field of an f-string with a width or the like."""
    return NUMBER if is_number(arguments.get(0)) else vague(arguments)


@computes("textwrap.dedent", takes=1)
def dedent(machine: Machine, arguments: Arguments) -> Value:
    lines = [line if line.strip(" \t") else "" for line in arguments.string(0).split("\n")]
    indents = [line[: len(line) - len(line.lstrip(" \t"))] for line in lines if line]
    margin = min(indents, key=len, default="")
    if not all(indent.startswith(margin) for indent in indents):
        raise UnmodelledError
    return "\n".join([line.removeprefix(margin) for line in lines])


@computes(".lower|upper|toLowerCase|toUpperCase|downcase", takes=1)
def change_case(machine: Machine, arguments: Arguments) -> Value:
    return CASES[arguments.name](arguments.string(0))


@computes(".strip|lstrip|rstrip|trim trim", takes=2)
def trim(machine: Machine, arguments: Arguments) -> Value:
    characters = arguments.known_string(1) if arguments[1:] else None
    return TRIMS[arguments.name](arguments.string(0), characters)


@computes(".removeprefix|removesuffix", takes=2)
def remove_end(machine: Machine, arguments: Arguments) -> Value:
    text, end = arguments.known_string(0), arguments.known_string(1)
    return text.removeprefix(end) if arguments.name == "removeprefix" else text.removesuffix(end)


@computes(".chomp", takes=1)
def chomp(machine: Machine, arguments: Arguments) -> Value:
    return arguments.string(0).removesuffix("\n")


@computes(".startswith|startsWith|start_with?|endswith|endsWith|end_with?", takes=2)
def has_end(machine: Machine, arguments: Arguments) -> Value:
    text, given = arguments.get(0), arguments.get(1)
    ends: list[Value] = given if isinstance(given, list) else [given]
    if not isinstance(text, str) or not is_exact(ends):
        return NUMBER
    test = text.startswith if arguments.name.startswith("start") else text.endswith
    return test(tuple(map(text_of, ends))) or (False if is_known(text) else NUMBER)


@computes(".join join implode", takes=2)
def join(machine: Machine, arguments: Arguments) -> Value:
    if isinstance(arguments.get(0), list):
        parts, separator = arguments.get(0), arguments.get(1, default="" if machine.language == "ruby" else ",")
    else:
        separator, parts = arguments.get(0), arguments.get(1)
    items, separator = items_of(parts), text_of(separator)
    if is_placed(items):
        return joined([machine.as_text(item) for item in items], separator)
    if not separator.isspace():
        raise UnmodelledError
    # This is how a command's words are put together, so they must stay readable. Only their order is in doubt.
    return either([joined([ANY_ORDER + word for word in words], separator) for words in spellings(items)])


def spellings(items: list[Value]) -> list[list[str]]:
    """The lists of words that these items may be: with all of those in doubt, and with none."""
    sure = [item for item in items if not isinstance(item, Unplaced) or item.is_sure or not is_exact(item.item)]
    variants = [items] if len(sure) == len(items) else [items, sure]
    return [[text_of(word) for word in row] for variant in variants for row in combinations(candidates(variant))]


@computes(".split|rsplit", takes=3, keywords="sep maxsplit")
def split(machine: Machine, arguments: Arguments) -> Value:
    text, separator = arguments.string(0), arguments.get(1, "sep")
    most = arguments.integer(2, "maxsplit")
    if machine.language == "python":
        cut = text.rsplit if arguments.name == "rsplit" else text.split
        return pieces_of(cut(None if separator is None else literal_of(separator), -1 if most is None else most))
    if most is not None:
        raise UnmodelledError
    if machine.language == "javascript":
        return pieces_of(text.split(literal_of(separator)))
    return fields(text, separator)


@computes("split explode", takes=2)
def split_by(machine: Machine, arguments: Arguments) -> Value:
    """Perl's and PHP's take the separator first."""
    text = machine.as_text(arguments.get(1, default=machine.variable("$_")))
    if arguments.name == "explode":
        return pieces_of(text.split(literal_of(arguments.get(0))))
    return fields(text, arguments.get(0))


def fields(text: str, separator: Value, keep_empty_end: bool = False) -> list[Value]:
    """Splits as awk, Perl and Ruby do, for which a space stands for any white space."""
    if separator in (None, "", " ") and not isinstance(separator, Pattern):
        return pieces_of(text.split())
    parts = text.split(literal_of(separator))
    while parts and not parts[-1] and not keep_empty_end:
        parts.pop()
    return pieces_of(parts)


@computes(".splitlines", takes=2, keywords="keepends")
def split_lines(machine: Machine, arguments: Arguments) -> Value:
    return pieces_of(arguments.string(0).splitlines(bool(arguments.integer(1, "keepends"))))


@computes(".partition|rpartition", takes=2)
def partition(machine: Machine, arguments: Arguments) -> Value:
    text, separator = arguments.string(0), literal_of(arguments.get(1))
    is_forwards = arguments.name == "partition"
    before, found, after = text.partition(separator) if is_forwards else text.rpartition(separator)
    if not is_known(fill(before if is_forwards else after, "", NAME)):  # The separator may be in the hole.
        raise UnmodelledError
    return [before, found, after]


@computes("substr .substring", takes=3)
def substring(machine: Machine, arguments: Arguments) -> Value:
    text, start, bound = arguments.known_string(0), arguments.integer(1), arguments.integer(2)
    if start is not None and machine.language == "awk":  # It counts from one.
        start -= 1
    if start is None or start < 0 or not text.isascii():
        raise UnmodelledError
    if bound is None:
        return text[start:]
    end = bound if arguments.name == "substring" else start + bound
    if end < start:
        raise UnmodelledError
    return text[start:end]


@computes("chr String.fromCharCode", takes=None)
def characters(machine: Machine, arguments: Arguments) -> Value:
    return "".join([chr(code) if isinstance(code, int) and 0 < code < 128 else COMPUTED for code in arguments])


@computes(".encode|decode", takes=3, keywords="encoding errors")
def recode(machine: Machine, arguments: Arguments) -> Value:
    if arguments.text(1, "encoding").lower().replace("-", "") not in ("", "utf8", "ascii"):
        raise UnmodelledError
    text = arguments.string(0)
    return Bytes(text) if arguments.name == "encode" else str(text)
