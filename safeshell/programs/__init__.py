"""Programs describe what a call would do, as effects. They know nothing of verdicts.

To add one, describe it with `@program` in the module of its family, and name it in `index.py`.
"""

from __future__ import annotations

from safeshell.base.options import Grammar
from safeshell.programs.index import module_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from safeshell.base.options import Style
    from safeshell.world.call import Call
    from safeshell.world.effects import Effect, Effects

    Description = Callable[[Call], Iterable[Effect]]

PROGRAMS: dict[str, tuple[Grammar, Description]] = {}


def program(names: str, spec: str = "", style: Style = "") -> Callable[[Description], Description]:
    """Registers a description for each of `names`, with its options as `Grammar` takes them."""

    def register(description: Description) -> Description:
        PROGRAMS.update(dict.fromkeys(names.split(), (Grammar(spec, style), description)))
        return description

    return register


def lookup(name: str) -> tuple[Grammar, Description] | None:
    """Loads a program's module when the program is first named."""
    known, module = module_of(name)
    if module and known not in PROGRAMS:
        __import__(f"safeshell.programs.{module}")
    return PROGRAMS[known] if module else None


def describe(call: Call, grammar: Grammar, description: Description) -> Effects:
    """Reads the call's options and yields its effects. A call for help has none."""
    call.read(grammar, () if grammar.style == "raw" else call.args)
    system = "system" in grammar.style
    if not (call.given and (call.has("--help") or (system and call.has("--version")))):
        yield from description(call)
    if system and call.disk.host.bsd:  # A Mac may have either kind of tool, so both readings count.
        operands = call.operands
        call.read(grammar, call.args, ordered=True)
        if call.operands != operands:
            yield from description(call)
