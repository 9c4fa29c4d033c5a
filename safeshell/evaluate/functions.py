"""Calls of the functions and aliases that the command defined."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import DECODED, quote, unknown
from safeshell.evaluate.processes import run_text
from safeshell.evaluate.simple import present, restored
from safeshell.evaluate.state import ALIAS, ARGUMENTS, FUNCTION, INHERITED
from safeshell.world.effects import Act
from safeshell.world.trace import Overrun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Outcome


def call_defined(sh: Shell, name: str, args: list[str]) -> Outcome | None:
    """None if the name turns out to be neither."""
    alias = sh.get(ALIAS + name)
    # Whether an alias counts yet depends on the shell, its options and the line that defined it.
    if alias is not None and sh.choose(ALIAS, (True, False)):
        sh.put(ALIAS + name, None)
        words = [alias, *map(quote, args)]
        if alias.endswith(" ") and args:  # The blank makes the next word count too.
            words[1] = sh.get(ALIAS + args[0]) or words[1]
        first, newline, rest = alias.partition("\n")
        if "<<" in first and newline:  # Bash may look for the document after the alias, and run these lines.
            sh.settle(run_text(sh, rest))
        return restored(run_text(sh, " ".join(words)), {ALIAS + name: (alias,)})
    function = sh.get(FUNCTION + name)
    if function is None:
        return None
    body, home = function
    enclosing = [forks for other, forks in sh.active if other == name]
    if len(enclosing) >= limits.RECURSION:
        is_bomb = sh.forks - enclosing[0] >= len(enclosing)
        bomb = Act("system.fork-bomb", f"The function {name} starts copies of itself until the machine stalls")
        sh.record(bomb if is_bomb else Overrun(f"more than {limits.RECURSION} levels of recursion in {name}"))
        sh.put(FUNCTION + name, None)
        return sh.done(None)
    outer = sh.frame, sh.locals
    hidden = sh.locals = {ARGUMENTS: sh.state.names.get(ARGUMENTS, INHERITED)}
    sh.frame = sh.frame.but(
        span=sh.span, text=home.text, origin=home.origin, chain=max(sh.frame.chain, home.chain, key=len)
    )
    sh.put(ARGUMENTS, tuple(present(args)))
    sh.active.append((name, sh.forks))
    outcome = sh.catching("return", lambda: sh.visit(body, sh.state))
    sh.active.pop()
    sh.frame, sh.locals = outer
    return restored(outcome, hidden)


def print_definitions(sh: Shell, names: list[str]) -> Outcome:
    """`declare -f`, which is how functions get into `sudo bash -c` and `ssh`."""
    names = names or [key.removeprefix(FUNCTION) for key in sh.state.names if key.startswith(FUNCTION)]
    functions = {name: sh.get(FUNCTION + name) for name in names}
    for name in filter(functions.get, names):
        body, home = functions[name]
        text = home.text[body.start : body.end]
        sh.write(f"{name}() {text}\n" if text[:1] + text[-1:] in ("{}", "()") else unknown(name, DECODED))
    return sh.done(all(functions.values()))
