"""One abstract interpreter for Python, JavaScript, Perl, Ruby, PHP and awk. It follows code without running it.

A front end turns code into the nodes of `tree`. The `machine` follows them with the `values`, helped by `control`
(branches), `calling`, `access` (items and attributes) and `binding`. `loops`, `handling` (`try`), `functions` and
`later` (callbacks, async functions, generators) are loaded when the code has such things. `memory` takes changes back
and merges them where the way is in doubt. Operators and other people's functions are modelled in `library`.

The rule throughout: a value is the one that the real language gives, or a set of choices that holds it, or a hole.
"""

from __future__ import annotations

from safeshell.base.limits import LimitError
from safeshell.base.paths import basename
from safeshell.languages.interpreter.machine import Machine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.tree import Language, Parse
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# A longer test file that is committed and unchanged is left to the net, as it would be if a runner started it.
LONGEST_TEST = 4_000  # characters


def interpret(language: Language, parse: Parse, code: str, call: Call) -> Effects:
    machine = Machine(language, parse, code, call)
    if len(code) > LONGEST_TEST and _is_test_file(call.script) and machine.is_settled:
        return
    try:
        machine.run(code)
        if machine.secrets_read:
            from safeshell.languages.interpreter.rehearsal import exact_effects  # lazy

            machine.effects = exact_effects(machine, code)
    except RecursionError:
        raise LimitError(f"too many levels of nesting in {language} code") from None
    finally:
        yield from machine.effects  # Those found before a limit was met count too.


def _is_test_file(path: str) -> bool:
    """As runners find them: `test_a.py`, `test-a.js`, `a_test.rb` and `a.spec.ts`."""
    stem = basename(path).rpartition(".")[0]
    return stem.startswith(("test_", "test-")) or stem.endswith(("_test", ".test", "_spec", ".spec"))
