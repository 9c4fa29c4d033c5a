"""Calls of the functions and aliases that the command defined."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import DECODED, quote, unknown
from safeshell.base.wording import Wording
from safeshell.evaluate.launch import present
from safeshell.evaluate.shell import ALIAS, ARGUMENTS, FUNCTION
from safeshell.evaluate.subshells import run_text
from safeshell.world.effects import Act
from safeshell.world.trace import Overrun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Definition, Shell
    from safeshell.evaluate.state import Outcome


def call_defined(sh: Shell, name: str, args: list[str]) -> Outcome | None:
    """None if the name turns out to be neither."""
    alias = sh.get(ALIAS[name])
    # Whether an alias counts yet depends on the shell, its options and the line that defined it.
    if alias is not None and sh.reading.choose((True, False)):
        return _call_alias(sh, name, alias, args)
    definition = sh.get(FUNCTION[name])
    if definition is None:
        return None
    return call_function(sh, name, definition, args)


def _call_alias(sh: Shell, name: str, alias: str, args: list[str]) -> Outcome:
    sh.put(ALIAS[name], None)  # An alias isn't expanded inside itself.
    words = [alias, *map(quote, args)]
    if alias.endswith(" ") and args:  # The blank makes the next word count too.
        words[1] = sh.get(ALIAS[args[0]]) or words[1]
    first, newline, rest = alias.partition("\n")
    if "<<" in first and newline:  # Bash may look for the document after the alias, and run these lines.
        sh.settle(run_text(sh, rest))
    code = Wording([alias, *args]).credit(" ".join(words))
    return run_text(sh, code).map(lambda state: state.with_choices(ALIAS[name], (alias,)))


def _stop_recursion(sh: Shell, name: str, forks_at_each_call: list[int]) -> Outcome:
    forks_every_time = sh.forks - forks_at_each_call[0] >= len(forks_at_each_call)
    if forks_every_time:
        sh.record(Act("system.fork-bomb", f"The function {name} starts copies of itself until the machine stalls"))
    else:
        sh.record(Overrun(f"more than {limits.RECURSION} levels of recursion in {name}"))
    sh.put(FUNCTION[name], None)  # So that its other calls of itself aren't followed too.
    return sh.done(None)


def call_function(sh: Shell, name: str, definition: Definition, args: list[str]) -> Outcome:
    forks_at_each_call = [forks for other, forks in sh.active if other == name]
    if len(forks_at_each_call) >= limits.RECURSION:
        return _stop_recursion(sh, name, forks_at_each_call)
    body, home = definition
    outer = sh.frame, sh.locals, sh.active
    hidden = sh.locals = sh.state.saved([ARGUMENTS])
    chain = max(sh.frame.chain, home.chain, key=len)
    sh.frame = sh.frame.but(span=sh.span, text=home.text, origin=home.origin, chain=chain)
    sh.active = (*sh.active, (name, sh.forks))
    sh.put(ARGUMENTS, tuple(present(args)))
    outcome = sh.catching("return", lambda: sh.visit(body, sh.state))
    sh.frame, sh.locals, sh.active = outer
    return outcome.restoring(hidden)


def print_definitions(sh: Shell, names: list[str]) -> Outcome:
    """`declare -f`, which is how functions get into `sudo bash -c` and `ssh`."""
    all_found = True
    for name in names or sh.state.names_in(FUNCTION):
        definition = sh.get(FUNCTION[name])
        if definition is None:
            all_found = False
            continue
        body, home = definition
        text = home.text[body.start : body.end]
        sh.write(f"{name}() {text}\n" if text[:1] + text[-1:] in ("{}", "()") else unknown(name, DECODED))
    return sh.done(all_found)
