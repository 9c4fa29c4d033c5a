"""How a filter is described, and those that pass on their input or one end of it.

We work out the simple filters, here and in `lines` and `characters`, and follow the taints through the rest.
"""

from __future__ import annotations

from safeshell.base.holes import derived, is_known, taints
from safeshell.base.options import number
from safeshell.programs import program
from safeshell.world.effects import Exit, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.base.options import Style
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

    Transform = Callable[[Call, str], str | None]

HEAD = "-n|--lines= -c|--bytes= -f|-F|--follow=? -q -s|--sleep-interval= --pid="


def text_filter(names: str, spec: str = "", style: Style = "system", skip: int = 0) -> Callable[[Transform], Transform]:
    """Describes a filter by what it makes of its input, or None if we can't tell.

    The first `skip` operands aren't files. If the spec lists `--output`, the result goes to the file that it names.
    """

    def register(transform: Transform) -> Transform:
        def describe(call: Call) -> Effects:
            text = call.input(call.operands[skip:])
            goes_to_file = call.has("--output")
            if call.wanted or goes_to_file or taints(text):
                result = transform(call, text)
                text = derived(call.name, text) if result is None else result
            yield Write(call.value("--output"), text, "edit") if goes_to_file else Print(text)
            yield Exit(None)

        program(names, spec, style)(describe)
        return transform

    return register


@text_filter("cat less more most bat batcat pv", "-u -s")
def cat(call: Call, text: str) -> str | None:
    changes_text = call.name == "cat" and call.unlisted  # as -n does; a pager's options only change the display
    return None if changes_text else text


@text_filter("head ghead tail gtail", HEAD)
def head_or_tail(call: Call, text: str) -> str | None:
    bare_count = "".join([option.removeprefix("-") for option in call.unlisted])  # `-20` was read as `-2 -0`.
    count = call.value("-c") or call.value("-n") or bare_count or "10"
    digits = count[1:] if count.startswith(("+", "-")) else count
    if not digits.isdecimal() or not is_known(text):  # Any line may be kept, and any part of one with -c.
        return None if call.has("-c") else text
    size = number(digits, 0)
    items = list(text) if call.has("-c") else text.splitlines(keepends=True)
    if call.name in ("head", "ghead"):
        end = len(items) - size if count.startswith("-") else size
        return "".join(items[: max(end, 0)])
    start = size - 1 if count.startswith("+") else len(items) - size
    return "".join(items[max(start, 0) :])
