"""Programs that print what their arguments say."""

from __future__ import annotations

from safeshell.base.holes import NAME, is_known, quote, unknown
from safeshell.base.limits import BUDGETS
from safeshell.base.options import split_at
from safeshell.programs import program
from safeshell.world.effects import Exit, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


MAX_DIGITS = 4  # of a width, a precision or a bound of seq, since each makes the output that long
YES_LINES = 10  # stand for its endless output
SOME_NUMBER = unknown("a number", NAME)


@program("echo print", style="raw")
def echo(call: Call) -> Effects:
    options, words = split_at(call.args, lambda word: not _is_echo_option(word))
    letters = "".join(options)
    text = " ".join(words)
    if "\\" in text and "e" in letters:
        from safeshell.syntax.escapes import decode_escapes  # lazy

        text = decode_escapes(text, "echo")
    yield Print(text if "n" in letters else text + "\n")
    yield Exit()


def _is_echo_option(word: str) -> bool:
    """echo prints any other word, even `--`."""
    return word.startswith("-") and word != "-" and not word[1:].strip("neE")


@program("printf", style="raw")
def printf(call: Call) -> Effects:
    yield Print(formatted(call.args))
    yield Exit()


def formatted(words: list[str]) -> str:
    """What printf makes of a format and its arguments. The format is used again while any are left."""
    from safeshell.syntax.escapes import decode_escapes  # lazy

    if words[:1] == ["--"]:
        words = words[1:]
    form, *args = words or [""]
    # `%%` becomes the escape for a percent sign, so that each one that is left starts a directive.
    head, *directives = form.replace("%%", "\\045").split("%")
    unused = args[::-1]
    room, _ = BUDGETS["TEXT"]
    pieces = []
    while room >= 0:
        unused_before = len(unused)
        pieces.append(decode_escapes(head, "printf"))
        room -= len(head)
        for directive in directives:
            tail = directive.lstrip("-+ #0123456789.*")
            flags = directive.removesuffix(tail)
            letter = tail[:1]
            if "*" in flags:  # The width is an argument too.
                flags = flags.replace("*", unused.pop() if unused else "")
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


def _field(flags: str, letter: str, value: str) -> str:
    """The value as the directive `%`, flags, letter shows it."""
    sizes = flags.lstrip("-+ #0").split(".")
    if not is_known(value + flags) or any(len(size) > MAX_DIGITS for size in sizes):
        return value
    try:
        if letter in "sbqc":
            return f"%{flags}s" % (value[:1] if letter == "c" else value)
        return f"%{flags}{letter}" % int(value or "0")
    except (ValueError, TypeError, OverflowError):
        return SOME_NUMBER


@program("yes")
def yes(call: Call) -> Effects:
    line = " ".join(call.args) or "y"
    yield Print(f"{line}\n" * YES_LINES)


@program("seq", "-s|--separator= -f|--format= -w")
def seq(call: Call) -> Effects:
    are_small = all(word.isdecimal() and len(word) <= MAX_DIGITS for word in call.operands)
    if are_small and len(call.operands) in (1, 2) and not call.given:
        first = int(call.operands[0]) if len(call.operands) == 2 else 1
        last = int(call.operands[-1])
        yield Print("".join([f"{number}\n" for number in range(first, last + 1)]))
    else:
        yield Print(SOME_NUMBER + "\n")
    yield Exit()
