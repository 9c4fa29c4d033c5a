"""A simple command: its expansions and assignments, then a function, a builtin or a program."""

from __future__ import annotations

from safeshell.base.holes import actual
from safeshell.evaluate.builtins import DECLARATIONS, FAMILY_OF, load
from safeshell.evaluate.launch import launch, present
from safeshell.evaluate.shell import ALIAS, FUNCTION, HASHED
from safeshell.evaluate.state import EXPORTED, INHERITED, VARIABLE
from safeshell.evaluate.subshells import subshell
from safeshell.evaluate.words import fields
from safeshell.programs import lookup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Outcome
    from safeshell.syntax.nodes import Simple

TAKE_ALL = ("rm", "chmod", "touch", "wc")  # They do the same to each operand, whatever the order.
NOT_FOUND = "command_not_found_handle"
NOT_FOUND_HANDLER = FUNCTION[NOT_FOUND]


def simple(sh: Shell, node: Simple) -> Outcome:
    if node.words and node.words[0].plain in DECLARATIONS:
        from safeshell.evaluate.words.variables import declaration_words  # lazy

        words = declaration_words(sh, node.words)
    else:
        sh.takes_all = bool(node.words) and node.words[0].plain in TAKE_ALL
        words = fields(sh, node.words)
        sh.takes_all = False
    if sh.aborted:
        return sh.jump("exit", sh.done(False))
    while words and not present(words[:1]):
        del words[0]
    sh.xtrace(words)
    if node.redirects:
        from safeshell.evaluate.redirects import redirected  # lazy

        outcome = redirected(sh, node.redirects, lambda: _assign_and_run(sh, node, words), lasting=words == ["exec"])
    else:
        outcome = _assign_and_run(sh, node, words)
    sh.last_word = words[-1] if words else ""
    return outcome


def _assign_and_run(sh: Shell, node: Simple, words: list[str]) -> Outcome:
    """Assignments before a command hold for that command alone, and are exported to it."""
    if not node.assignments:
        return _as_written(sh, node, words) if words else sh.done()
    from safeshell.evaluate.words.variables import assign  # lazy

    before = sh.state
    sh.status = True
    for assignment in node.assignments:
        assign(sh, assignment)
        if words:
            sh.put(EXPORTED[assignment.name], True)
    if not words:
        return sh.jump("exit", sh.done(False)) if sh.aborted else sh.done(sh.status)
    saved = before.saved([key for one in node.assignments for key in (VARIABLE[one.name], EXPORTED[one.name])])
    return _as_written(sh, node, words).restoring(saved)


def _as_written(sh: Shell, node: Simple, words: list[str]) -> Outcome:
    """Runs a command that stands in the source, where its first word may be an alias of the user's."""
    if not sh.user or sh.in_users_function or not sh.user.defines("alias", words[0]):
        return command(sh, words)
    from safeshell.evaluate.user_definitions import call_users_alias  # lazy

    return call_users_alias(sh, node, words, lambda: command(sh, words))


def command(sh: Shell, words: list[str], plain: bool = False) -> Outcome:
    """Runs expanded words. With `plain`, as under `command`, aliases and functions are passed over."""
    name = actual(words[0])
    names = sh.state.names
    if not plain and (ALIAS[name] in names or FUNCTION[name] in names):
        from safeshell.evaluate.functions import call_defined  # lazy

        if outcome := call_defined(sh, name, words[1:]):
            return outcome
    if not plain and sh.user and sh.user.defines("function", name) and sh.state.choices(FUNCTION[name]) == INHERITED:
        from safeshell.evaluate.user_definitions import call_users_function  # lazy

        meanings = sh.user.meanings("function", name)
        return call_users_function(sh, meanings, [name, *words[1:]], lambda: command(sh, words, plain=True))
    if name in FAMILY_OF:
        sh.words = []
        builtin = load(FAMILY_OF[name])[name]
        return builtin(sh, name, present(words[1:]))
    if name == "echo" and "\\" in "".join(words) and sh.option("xpg_echo"):
        words = [name, "-e", *words[1:]]
    if HASHED[name] in names:
        words = [sh.get(HASHED[name]) or name, *words[1:]]
    may_be_handled = NOT_FOUND_HANDLER in names and sh.get(NOT_FOUND_HANDLER) and not lookup(name)
    if may_be_handled and sh.reading.choose((True, False), any):  # The program may or may not be installed.
        return subshell(sh, lambda: command(sh, [NOT_FOUND, *words]))
    return launch(sh, words)
