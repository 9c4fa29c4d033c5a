"""One abstract interpreter for Python, JavaScript, Perl, Ruby, PHP and awk.

A front end turns code into the nodes of `machine`, which follows them with the values of `objects`. The other modules
describe library functions: `data` and `calls` compute, and `files`, `outside` and `services` have effects. Each library
function takes the machine as `m` and its arguments as `a`, and gives `NotImplemented` for a call that is not its own.
"""

from __future__ import annotations

from safeshell.base.limits import LimitError
from safeshell.languages.model import calls, data, files, outside, services  # noqa: F401 (they fill the library)
from safeshell.languages.model.machine import Machine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.model.objects import Parse
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def interpret(language: str, parse: Parse, code: str, call: Call) -> Effects:
    machine = Machine(language, parse, code, call)
    try:
        machine.evaluate(parse(code))
    except RecursionError:
        raise LimitError(f"too many levels of nesting in {language} code") from None
    finally:
        yield from machine.effects  # Those found before a limit was met count too.
