"""Programs that print what their arguments say."""

from __future__ import annotations

from safeshell.base.holes import SOME_NUMBER, is_known, quote, taints, unknown
from safeshell.base.limits import BUDGETS
from safeshell.programs import program
from safeshell.programs.echo import stops_output
from safeshell.world.effects import Exit, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


MAX_DIGITS = 4  # of a width, a precision or a bound of seq, since each makes the output that long
LONGEST_INTEGER = 19  # characters; from there on it may not fit in 64 bits
YES_LINES = 10  # stand for its endless output
FLAGS = "-+ #0123456789.*"
TEXT_LETTERS = tuple("sbqc")
NUMBER_LETTERS = tuple("diouxXeEfFgG(")


@program("printf", style="raw")
def printf(call: Call) -> Effects:
    yield Print(formatted(call.args), verbatim=True)
    yield Exit()


def formatted(words: list[str]) -> str:
    """What printf makes of a format and its arguments. The format is used again while any are left."""
    from safeshell.syntax.escapes import decode_escapes  # lazy

    if words[:1] == ["--"]:
        words = words[1:]
    form, *args = words or [""]
    # `%%` becomes the escape for a percent sign, so that each one that is left starts a directive.
    head, *directives = form.replace("%%", "\\045").split("%")
    if not all(map(_is_modelled, directives)) or ("b" in form and any(map(stops_output, args))):
        return taints("".join(words)) or unknown("printf")
    unused = args[::-1]
    room, _ = BUDGETS["TEXT"]
    pieces = []
    while room >= 0:
        unused_before = len(unused)
        pieces.append(decode_escapes(head, "printf"))
        room -= len(head)
        for directive in directives:
            tail = directive.lstrip(FLAGS)
            flags = directive.removesuffix(tail)
            letter = tail[:1]
            while "*" in flags:  # The width is an argument too.
                width = (unused.pop() if unused else "") or "0"
                is_decimal = width.removeprefix("-").isdecimal() and not width.removeprefix("-").startswith("0")
                flags = flags.replace("*", width if is_decimal or width == "0" else SOME_NUMBER, 1)
            if letter == "(":  # `%(format)T` is a date.
                _, _, rest = tail.partition(")")
                tail = rest
            value = unused.pop() if unused else ""
            if letter == "b":
                value = decode_escapes(value, "echo")
            elif letter == "q":
                value = quote(value)
            pieces.append(_field(flags, letter, value) + decode_escapes(tail[1:], "printf"))
            room -= len(pieces[-1])
        if not unused or len(unused) == unused_before:
            return "".join(pieces)
    return unknown("a very long output")


def _is_modelled(directive: str) -> bool:
    """A directive that starts with a hole is let through: its output has that hole."""
    tail = directive.lstrip(FLAGS)
    return tail.startswith(TEXT_LETTERS + NUMBER_LETTERS) or not is_known(tail[:1])


def _field(flags: str, letter: str, value: str) -> str:
    """The value as the directive `%`, flags, letter shows it."""
    sizes = flags.lstrip("-+ #0").split(".")
    if not is_known(value):
        return value
    is_text = letter in TEXT_LETTERS
    counts_bytes = (flags or letter == "c") and not value.isascii()
    if not is_known(flags + letter) or counts_bytes or any(len(size) > MAX_DIGITS for size in sizes):
        return unknown("printf") if is_text else SOME_NUMBER
    try:
        if letter == "c":
            return f"%{flags.partition('.')[0]}s" % (value[:1] or "\0")
        return f"%{flags}s" % value if is_text else _integer(flags, letter, value or "0")
    except (ValueError, TypeError, OverflowError):
        return unknown("printf") if is_text else SOME_NUMBER


def _integer(flags: str, letter: str, value: str) -> str:
    """Only what Python formats as C does. A leading zero, for one, makes the value octal."""
    is_plain = value == str(int(value)) and len(value) < LONGEST_INTEGER and "#" not in flags and "." not in flags
    is_unsigned = letter in "ouxX" and int(value) >= 0 and "+" not in flags and " " not in flags
    return f"%{flags}{letter}" % int(value) if is_plain and (letter in "di" or is_unsigned) else SOME_NUMBER


@program("yes")
def yes(call: Call) -> Effects:
    line = " ".join(call.args) or "y"
    yield Print(f"{line}\n" * YES_LINES)


@program("seq", "-s|--separator= -f|--format= -w|--equal-width -1 -2 -3 -4 -5 -6 -7 -8 -9")
def seq(call: Call) -> Effects:
    are_small = all(word.isdecimal() and len(word) <= MAX_DIGITS for word in call.operands)
    if are_small and len(call.operands) in (1, 2) and not call.given:
        first = int(call.operands[0]) if len(call.operands) == 2 else 1
        last = int(call.operands[-1])
        yield Print("".join([f"{number}\n" for number in range(first, last + 1)]))
    elif call.has("-f", "-s") or call.unlisted:  # A format or a separator may make paths of the numbers.
        yield Print(unknown("seq") + "\n")
    else:
        yield Print(SOME_NUMBER + "\n")
    yield Exit()
