"""A simple command: its expansions and assignments, then a function, a builtin or a program."""

from __future__ import annotations

from safeshell.base.holes import ABSENT, actual, fill
from safeshell.evaluate.launch import launch
from safeshell.evaluate.processes import subshell
from safeshell.evaluate.state import ALIAS, EXPORT, FUNCTION, INHERITED, join
from safeshell.evaluate.words.expand import fields
from safeshell.programs import lookup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Choices, Outcome
    from safeshell.syntax.nodes import Simple

NOT_FOUND = "command_not_found_handle"
DECLARATIONS = ("export", "local", "declare", "typeset", "readonly")
MODULES = {
    "directories": "cd chdir pushd popd",
    "declarations": "unset set shopt setopt shift let printf " + " ".join(DECLARATIONS),
    "reading": "read mapfile readarray getopts",
    "flow": "eval source . exec command builtin noglob nocorrect exit return break continue trap alias unalias hash",
    "conditions": "test [",
}
BUILTINS = {name: module for module, names in MODULES.items() for name in names.split()}


def simple(sh: Shell, node: Simple) -> Outcome:
    if node.words and node.words[0].plain in DECLARATIONS:
        from safeshell.evaluate.words.variables import declaration_words  # circular

        words = declaration_words(sh, node.words)
    else:
        words = fields(sh, node.words)
    if sh.aborted:
        return _abort(sh)
    while words and words[0] and not fill(words[0], "", ABSENT):
        del words[0]
    sh.echo(words)
    if node.redirects:
        from safeshell.evaluate.redirects import redirected  # lazy

        outcome = redirected(sh, node.redirects, lambda: _run(sh, node, words), lasting=words == ["exec"])
    else:
        outcome = _run(sh, node, words)
    sh.last_word = words[-1] if words else ""
    while sh.later and (state := join(*outcome)):
        sh.state = state
        sh.later.pop()()
        outcome = sh.done(None)
    return outcome


def _run(sh: Shell, node: Simple, words: list[str]) -> Outcome:
    if not node.assignments:
        return command(sh, words) if words else sh.done()
    from safeshell.evaluate.words.variables import assign  # circular

    before = sh.state.names
    sh.status = True
    for assignment in node.assignments:
        assign(sh, assignment)
        if words:
            sh.put(EXPORT + assignment.name, True)
    if not words:
        return _abort(sh) if sh.aborted else sh.done(sh.status)
    keys = [prefix + assignment.name for assignment in node.assignments for prefix in ("", EXPORT)]
    return restored(command(sh, words), {key: before.get(key, INHERITED) for key in keys})


def _abort(sh: Shell) -> Outcome:
    sh.jumps["exit"].append(sh.done(False))
    return None, None


def restored(outcome: Outcome, names: Mapping[str, Choices]) -> Outcome:
    """The outcome with some names back as they were."""
    ok, failed = outcome
    after_ok = ok and ok.with_names({**ok.names, **names})
    if failed is ok:
        return after_ok, after_ok
    return after_ok, failed and failed.with_names({**failed.names, **names})


def command(sh: Shell, words: list[str], plain: bool = False) -> Outcome:
    """Runs expanded words. With `plain`, as under `command`, aliases and functions are passed over."""
    name = actual(words[0])
    names = sh.state.names
    if not plain and (ALIAS + name in names or FUNCTION + name in names):
        from safeshell.evaluate.functions import call_defined  # circular

        if outcome := call_defined(sh, name, words[1:]):
            return outcome
    if name in BUILTINS:
        sh.words = []
        module = __import__(f"safeshell.evaluate.builtins.{BUILTINS[name]}", fromlist=["BUILTINS"])
        result: Outcome = module.BUILTINS[name](sh, name, present(words[1:]))
        return result
    if name == "echo" and "\\" in "".join(words) and sh.option("xpg_echo"):
        words = [name, "-e", *words[1:]]
    if "hash " + name in names:
        words = [sh.get("hash " + name, name), *words[1:]]
    if sh.get(FUNCTION + NOT_FOUND) and not lookup(name) and sh.choose(NOT_FOUND, (True, False)):
        return subshell(sh, lambda: command(sh, [NOT_FOUND, *words]))
    return launch(sh, words)


def present(words: list[str]) -> list[str]:
    """Without the words that were only an unset variable."""
    return [word for word in words if word.isascii() or fill(word, "", ABSENT)]
