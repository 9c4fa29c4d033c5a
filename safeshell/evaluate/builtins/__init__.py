"""The shell's own commands. Each family is a module with a table `BUILTINS`, loaded when one of them is first named."""

from __future__ import annotations

from safeshell.base.options import Grammar, Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal

    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Outcome

    Builtin = Callable[[Shell, str, list[str]], Outcome]  # takes the name that it was called by, and its arguments
    Family = Literal["conditions", "declarations", "directories", "flow", "reading", "traps"]

DECLARATIONS = ("export", "local", "declare", "typeset", "readonly")
INDEX: dict[Family, str] = {
    "conditions": "test [",
    "declarations": "unset set shopt setopt shift let printf " + " ".join(DECLARATIONS),
    "directories": "cd chdir pushd popd",
    "flow": "eval source . exec command builtin noglob nocorrect exit return break continue alias unalias hash",
    "reading": "read mapfile readarray getopts",
    "traps": "trap",
}
FAMILY_OF = {name: family for family, names in INDEX.items() for name in names.split()}


def load(family: Family) -> dict[str, Builtin]:
    match family:
        case "conditions":
            from safeshell.evaluate.builtins.conditions import BUILTINS  # lazy
        case "declarations":
            from safeshell.evaluate.builtins.declarations import BUILTINS  # lazy
        case "directories":
            from safeshell.evaluate.builtins.directories import BUILTINS  # lazy
        case "flow":
            from safeshell.evaluate.builtins.flow import BUILTINS  # lazy
        case "reading":
            from safeshell.evaluate.builtins.reading import BUILTINS  # lazy
        case "traps":
            from safeshell.evaluate.builtins.traps import BUILTINS  # lazy
    return BUILTINS


def read_options(spec: str, args: list[str]) -> Options:
    """A builtin's options end at its first operand."""
    options = Options()
    options.read(Grammar(spec, "ordered"), args)
    return options
