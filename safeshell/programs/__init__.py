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
    """A program's grammar and description. Its module is loaded when it is first named."""
    if name in PROGRAMS:
        return PROGRAMS[name]
    described_as, module = module_of(name)
    if not module:
        return None
    if described_as not in PROGRAMS:
        __import__(f"safeshell.programs.{module}")
    return PROGRAMS[described_as]


def describe(call: Call, grammar: Grammar, description: Description) -> Effects:
    """Reads the call's options and yields its effects. A call for help has none."""
    call.read(grammar, () if grammar.style == "raw" else call.args)
    is_base_tool = grammar.style == "system"
    # Every program is taken to know --help, and every base tool --version, so no grammar has to list them.
    only_informs = call.has("--help") or (is_base_tool and call.has("--version"))
    if not only_informs:
        yield from description(call)
    if is_base_tool and call.disk.host.bsd:  # A Mac may have either kind of tool, so both readings count.
        gnu_operands = call.operands
        call.read(grammar, call.args, ordered=True)
        if call.operands != gnu_operands:
            yield from description(call)
