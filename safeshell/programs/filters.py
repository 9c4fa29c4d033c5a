"""How a filter is described, and those that pass on their input or one end of it.

We work out the simple filters, here and in `lines` and `characters`, and follow the taints through the rest.
"""

from __future__ import annotations

from safeshell.base.holes import derived, is_known, taints, unknown
from safeshell.base.options import grammar_of, number
from safeshell.programs import program
from safeshell.world.disk import hole_for
from safeshell.world.effects import Exit, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.base.options import Style
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

    Transform = Callable[[Call, str], str | None]

DIGITS = "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9"  # `-20` is read as `-2 -0`.
HEAD = "-n|--lines= -c|--bytes= -f|-F|--follow=? -q|--quiet|--silent -s|--sleep-interval= --pid= " + DIGITS


class Shuffled(str):
    """A filter's result, if we know what lines it may have, but not which of them come or in what order."""


def _unmodelled(call: Call, text: str) -> str:
    """A file that we failed to read stays in the output, so that whatever runs it doesn't take it for harmless."""
    return derived(call.name, text) + "".join(map(hole_for, call.disk.unread_in(text)))


def text_filter(
    names: str, spec: str = "", style: Style = "system", skip: int = 0, unmodelled: str = "", encodes: bool = False
) -> Callable[[Transform], Transform]:
    """Describes a filter by what it makes of its input, or None if we can't tell.

    With any option that `spec` lacks, the output is unknown. Those that take a value are listed in `unmodelled`.
    The first `skip` operands aren't files. If the spec lists `--output`, the result goes to the file that it names.
    What a filter `encodes` is secret as a whole if any of it is.
    """

    def register(transform: Transform) -> Transform:
        def describe(call: Call) -> Effects:
            words = call.operands[skip:]
            text = call.input(words) if transform is cat else call.input_lines(words)
            goes_to_file = call.has("--output")
            if call.wanted or goes_to_file or taints(text):
                is_modelled = call.has_only(*grammar_of(spec).table) and not (encodes and taints(text))
                result = call.disk.journal.through(lambda given: transform(call, given), text) if is_modelled else None
                text = _unmodelled(call, text) if result is None else result
            is_shuffled = isinstance(text, Shuffled)
            if goes_to_file:
                yield Write(call.value("--output"), f"{unknown(call.name)}\n{text}" if is_shuffled else text, "edit")
            else:
                yield Print(text, verbatim=text == call.stdin, shuffled=is_shuffled)
            yield Exit(None)

        program(names, f"{spec} {unmodelled}", style)(describe)
        return transform

    return register


@text_filter("cat less more most bat batcat pv", "-u -n|--number")
def cat(call: Call, text: str) -> str | None:
    if not call.has("-n"):
        return text
    if call.name != "cat" or not is_known(text):
        return None
    return "".join([f"{place:6}\t{line}" for place, line in enumerate(ended_lines(text), start=1)])


@text_filter("head ghead tail gtail", HEAD)
def head_or_tail(call: Call, text: str) -> str | None:
    unit = call.last("-n", "-c") or "-n"
    bare_count = "".join([name[1] for name, _ in call.given if name[1].isdecimal()])
    count = call.value(unit) or bare_count or "10"
    digits = count[1:] if count.startswith(("+", "-")) else count
    if len(call.operands) > 1:  # Each file is cut on its own, under a heading.
        return None
    is_in_doubt = not is_known(text) or not (call.operands or call.is_stdin_ordered)
    if not digits.isdecimal() or is_in_doubt or (bare_count and call.has(unit)):
        return Shuffled(text) if unit == "-n" else None  # Any line may be kept, and any part of one with -c.
    if unit == "-c" and not text.isascii():
        return None
    size = number(digits, 0)
    items = list(text) if unit == "-c" else ended_lines(text)
    if call.name in ("head", "ghead"):
        end = len(items) - size if count.startswith("-") else size
        return "".join(items[: max(end, 0)])
    start = size - 1 if count.startswith("+") else len(items) - size
    return "".join(items[max(start, 0) :])


def ended_lines(text: str) -> list[str]:
    """The lines with their newlines, which the last may lack."""
    *whole, rest = text.split("\n")
    return [line + "\n" for line in whole] + ([rest] if rest else [])
