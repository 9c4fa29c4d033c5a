"""Follows a statement's tree: its operators, pipes, redirections and conditions."""

from __future__ import annotations

import operator
import re
from typing import TYPE_CHECKING

from safeshell.base.holes import UNREAD, actual, is_known
from safeshell.evaluate.changes import apply, write_file
from safeshell.evaluate.cmd.commands import run_command
from safeshell.evaluate.cmd.expansion import expand_late
from safeshell.evaluate.launch import call_of
from safeshell.evaluate.state import NOWHERE, SCREEN, Outcome, Stream, join
from safeshell.programs.windows.wildcards import has_wildcard, is_out_of_sight, matching
from safeshell.syntax.cmd import Block, Chain, For, If, Simple, unquoted
from safeshell.world.effects import Write

if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.cmd.session import Cmd
    from safeshell.evaluate.state import State
    from safeshell.syntax.cmd import Condition, Node, Redirection

DECIMAL = re.compile(r"0|-?[1-9]\d{0,8}")
ORDERS = {
    "equ": operator.eq,
    "neq": operator.ne,
    "lss": operator.lt,
    "leq": operator.le,
    "gtr": operator.gt,
    "geq": operator.ge,
}
DEVICES = {"/dev/null": NOWHERE, "/dev/tty": SCREEN}


def visit(cmd: Cmd, node: Node | None, state: State | None) -> Outcome:
    if state is None or node is None:
        return Outcome(state, None)
    cmd.descend(1)
    outcome = cmd.each_way(lambda: _follow(cmd, node), cmd.span, state)
    cmd.depth -= 1
    return outcome


def _follow(cmd: Cmd, node: Node) -> Outcome:
    match node:
        case Simple():
            return _redirected(cmd, node.redirections, lambda: run_command(cmd, expand_late(cmd, node.text)))
        case Block():
            return _redirected(cmd, node.redirections, lambda: _chain(cmd, Chain("&", node.commands)))
        case Chain():
            return _pipeline(cmd, node.commands) if node.operator == "|" else _chain(cmd, node)
        case If():
            return _if(cmd, node)
        case For():
            from safeshell.evaluate.cmd.loops import loop  # circular

            return loop(cmd, node)


def _if(cmd: Cmd, node: If) -> Outcome:
    holds = _holds(cmd, node.condition)
    tested = cmd.done(None if holds is None else holds != node.condition.is_negated)
    return visit(cmd, node.then, tested.ok) | visit(cmd, node.otherwise, tested.failed)


def _chain(cmd: Cmd, node: Chain) -> Outcome:
    first, *rest = node.commands
    outcome = visit(cmd, first, cmd.state)
    for command in rest:
        if node.operator == "&&":
            right = visit(cmd, command, outcome.ok)
            outcome = Outcome(right.ok, join(outcome.failed, right.failed))
        elif node.operator == "||":
            right = visit(cmd, command, outcome.failed)
            outcome = Outcome(join(outcome.ok, right.ok), right.failed)
        else:
            outcome = visit(cmd, command, outcome.either())
    return outcome


def captured(cmd: Cmd, follow: Callable[[], Outcome]) -> str:
    """What something prints in another cmd."""
    outer = cmd.fds
    pipe = cmd.open_pipe(wanted=True)
    cmd.fds = outer | {"1": pipe}
    cmd.settle(cmd.child(follow))
    cmd.fds = outer
    return cmd.drain(pipe)


def _pipeline(cmd: Cmd, stages: list[Node]) -> Outcome:
    def following(stage: Node) -> Callable[[], Outcome]:
        return lambda: visit(cmd, stage, cmd.state)

    outer = cmd.fds
    for stage in stages[:-1]:
        cmd.fds = outer | {"0": Stream("input", captured(cmd, following(stage)))}
    outcome = cmd.child(following(stages[-1]))
    cmd.fds = outer
    return outcome


def _redirected(cmd: Cmd, redirections: list[Redirection], follow: Callable[[], Outcome]) -> Outcome:
    outer = cmd.fds
    cmd.fds = outer.copy()
    files: dict[Write, Stream] = {}  # each with the pipe that collects its text
    for redirection in redirections:
        cmd.fds[redirection.fd] = _open(cmd, redirection, files)
    outcome = follow()
    cmd.fds = outer
    if not files:
        return outcome
    cmd.settle(outcome)
    for write, pipe in files.items():
        write.text = cmd.drain(pipe)
        write_file(cmd, write.path, write.text, "append")
    return outcome.map(lambda state: cmd.state.with_names(state.names))


def _open(cmd: Cmd, redirection: Redirection, files: dict[Write, Stream]) -> Stream:
    if redirection.target.startswith("&"):
        return cmd.fds.get(redirection.target[1:], NOWHERE)
    word = actual(unquoted(expand_late(cmd, redirection.target)))
    path = cmd.path(word, follow=False)
    if redirection.operator == "<":
        text = "" if path in DEVICES else cmd.disk.content(path, cmd.cwd)
        return Stream("input", UNREAD if text is None else text)
    if path in DEVICES or not word:
        return DEVICES.get(path, NOWHERE)
    write = Write(cmd.wording.credit(path), "", "append" if redirection.operator == ">>" else "replace")
    cmd.words = []
    apply(cmd, write, cmd.cwd)
    files[write] = cmd.open_pipe(wanted=True)
    return files[write]


def _holds(cmd: Cmd, condition: Condition) -> bool | None:
    """Before any `not`. None if it may go either way, as the error level always may."""
    left = actual(expand_late(cmd, condition.left))
    right = actual(expand_late(cmd, condition.right))
    if not is_known(left + right) or condition.test in ("errorlevel", "cmdextversion"):
        return None
    if condition.test == "exist":
        return _exists(cmd, unquoted(right))
    if condition.test == "defined":
        value = actual(cmd.value(right) or "")
        return bool(value) if is_known(value) else None
    if condition.ignores_case:
        left, right = left.lower(), right.lower()
    if condition.test == "==":
        return left == right
    if DECIMAL.fullmatch(left) and DECIMAL.fullmatch(right):
        return bool(ORDERS[condition.test](int(left), int(right)))
    may_be_numbers = left[:1] in "+-0123456789" and right[:1] in "+-0123456789"  # in octal or hexadecimal
    if may_be_numbers or condition.test not in ("equ", "neq"):  # How texts are ordered depends on the locale.
        return None
    return bool(ORDERS[condition.test](left, right))


def _exists(cmd: Cmd, word: str) -> bool | None:
    """A missing file may be there by then, if a program that we don't model has run."""
    if not word:
        return False
    call = call_of(cmd, "if", [])
    path = cmd.path(word).removesuffix("/nul").removesuffix("/NUL")  # the old way to ask for a folder
    if has_wildcard(path):  # `folder\*` also matches the entry `.` of an empty folder.
        return True if matching(call, word) and not cmd.state.possibly else None
    there = {bool(entry.kind) for entry in cmd.disk.versions(path)}
    if there == {True}:
        return True
    return None if True in there or cmd.disturbed or is_out_of_sight(call, path) or not is_known(path) else False
