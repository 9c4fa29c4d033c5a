"""Lists, pipelines and branches: which commands run, and with what state."""

from __future__ import annotations

from safeshell.base.holes import taints
from safeshell.evaluate.processes import in_subshell
from safeshell.evaluate.shell import Stream
from safeshell.evaluate.simple import simple
from safeshell.evaluate.state import FUNCTION, OPTION, State, join
from safeshell.syntax import nodes
from safeshell.world.effects import Print, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Outcome

# What flows into these only comes out again, so if their own output is just displayed we needn't work it out.
VIEWERS = frozenset("head tail grep rg egrep wc sort uniq cut tr cat nl less more column jq sed awk".split())
CHECKED_BY_ERREXIT = (nodes.Simple, nodes.Pipeline, nodes.Subshell)


def visit(sh: Shell, node: nodes.Node, state: State) -> Outcome:
    kind = type(node)
    if kind in STRUCTURES:
        return STRUCTURES[kind](sh, node, state)
    if kind in COMMANDS:
        return sh.each_way(COMMANDS[kind], node, state)
    from safeshell.evaluate.compound import HANDLERS  # circular

    return HANDLERS[kind](sh, node, state)


def condition(sh: Shell, node: nodes.Node, state: State | None) -> Outcome:
    outer, sh.testing = sh.testing, True
    outcome = sh.visit(node, state)
    sh.testing = outer
    return outcome


def sequence(sh: Shell, node: nodes.Sequence, state: State) -> Outcome:
    ok: State | None = state
    failed = None
    for command in node.commands:
        ok, failed = sh.visit(command, join(ok, failed))
        exits = failed and failed.names.get(OPTION + "errexit") == (True,) and not sh.testing
        if exits and isinstance(command, CHECKED_BY_ERREXIT):
            sh.jumps["exit"].append((None, failed))
            failed = None
    return ok, failed


def script(sh: Shell, node: nodes.Script, state: State) -> Outcome:
    outcome = sequence(sh, node, state)
    if node.error and (reached := join(*outcome)):
        outer, sh.state, sh.words = sh.span, reached, []
        sh.span = sh.frame.span or (node.error_at, node.error_at + 1)
        sh.record(Unread(node.error, "syntax"))
        sh.span = outer
    return outcome


def and_or(sh: Shell, node: nodes.AndOr, state: State) -> Outcome:
    ok, failed = condition(sh, node.first, state)
    for operator, command in node.rest:
        if operator == "&&":
            ok, also = condition(sh, command, ok)
            failed = join(failed, also)
        else:
            also, failed = condition(sh, command, failed)
            ok = join(ok, also)
    return ok, failed


def negation(sh: Shell, node: nodes.Not, state: State) -> Outcome:
    ok, failed = condition(sh, node.body, state)
    return failed, ok


def branches(sh: Shell, node: nodes.If, state: State) -> Outcome:
    ok = failed = None
    rest: State | None = state
    for test, body in node.branches:
        taken, rest = condition(sh, test, rest)
        body_ok, body_failed = sh.visit(body, taken)
        ok, failed = join(ok, body_ok), join(failed, body_failed)
    body_ok, body_failed = sh.visit(node.otherwise, rest) if node.otherwise else (rest, None)
    return join(ok, body_ok), join(failed, body_failed)


def _is_viewer(stage: nodes.Node) -> bool:
    if not isinstance(stage, nodes.Simple) or not stage.words:
        return False
    return stage.words[0].plain in VIEWERS and all(redirect.fd == "2" for redirect in stage.redirects)


def _reads(stage: nodes.Node) -> bool:
    if isinstance(stage, nodes.Simple):
        return any(word.plain == "read" for word in stage.words)
    return isinstance(stage, nodes.While)


def pipeline(sh: Shell, node: nodes.Pipeline) -> Outcome:
    displayed_from = len(node.stages) - 1
    while displayed_from and not sh.fds["1"].wanted and _is_viewer(node.stages[displayed_from]):
        displayed_from -= 1
    fds: dict[str, Stream] = {}
    sh.forks += 1
    for index, stage in enumerate(node.stages[:-1]):
        pipe = sh.open_pipe(wanted=index < displayed_from)
        sh.settle(in_subshell(sh, stage, {**fds, "1": pipe}))
        fds = {"0": Stream("input", sh.drain(pipe))}
    recorded = len(sh.trace.effects)
    # zsh always runs the last stage in the shell itself.
    if sh.option("lastpipe") or (sh.is_zsh and _reads(node.stages[-1])):
        outer, sh.fds = sh.fds, sh.fds | fds
        ok, failed = sh.visit(node.stages[-1], sh.state)
        sh.fds = outer
    else:
        ok, failed = in_subshell(sh, node.stages[-1], fds)
    sh.forks -= 1
    for effect in sh.trace.effects[recorded:]:
        if isinstance(effect, Print) and taints(effect.text) in taints(fds["0"].text or ""):
            effect.at.span = sh.span  # The last stage only passes on a secret that an earlier one has read.
    return ok, join(ok, failed) if OPTION + "pipefail" in sh.state.names else failed


def background(sh: Shell, node: nodes.Background) -> Outcome:
    surely = sh.state.surely
    sh.forks += 1
    sh.settle(in_subshell(sh, node.body))
    sh.forks -= 1
    # Nothing waits for it, so its changes may come later than what follows.
    sh.state = State(sh.state.names, sh.state.streams, surely, sh.state.possibly)
    return sh.done()


def define(sh: Shell, node: nodes.Function) -> Outcome:
    sh.put(FUNCTION + node.name, (node.body, sh.frame))
    return sh.done()


STRUCTURES: dict[type, Callable[[Shell, Any, State], Outcome]] = {
    nodes.Script: script,
    nodes.Sequence: sequence,
    nodes.AndOr: and_or,
    nodes.Not: negation,
    nodes.If: branches,
}
COMMANDS: dict[type, Callable[[Shell, Any], Outcome]] = {
    nodes.Simple: simple,
    nodes.Pipeline: pipeline,
    nodes.Subshell: lambda sh, node: in_subshell(sh, node.body),
    nodes.Background: background,
    nodes.Function: define,
}
