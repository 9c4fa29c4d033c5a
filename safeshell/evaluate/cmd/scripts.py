"""Goes through the lines of a command or a batch file, and follows `goto` and `call` among them.

The earliest line that waits is always next, so branches that jump forward meet again before they go on.
"""

from __future__ import annotations

import re
from bisect import bisect
from typing import TYPE_CHECKING

from safeshell.base.holes import actual, is_known
from safeshell.base.wording import Wording
from safeshell.evaluate.cmd.expansion import expand_line
from safeshell.evaluate.cmd.session import ARGUMENTS, DELAYED, Run
from safeshell.evaluate.process import COPIED_PER_UNIT, LEVEL, PARSING_COST
from safeshell.evaluate.state import CWD, NEVER, VARIABLE, Outcome, widen
from safeshell.syntax.cmd import MalformedError, parse
from safeshell.world.call import without_mark
from safeshell.world.effects import Unread

if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.evaluate.cmd.session import Cmd
    from safeshell.evaluate.state import State

LABEL = re.compile(r"[ \t@]*:[ \t]*([^ \t:+,;=&|<>]+)")
LINE_COST = 5  # in the TEXT budget, of looking for a label
EXACT_ROUNDS = 12  # of a loop made with `goto`, after which one round with unknown values stands for the rest


def run_text(cmd: Cmd, text: str, path: str = "", args: Sequence[str] = ()) -> Outcome:
    """`path` is the batch file that holds the text, if any, and `args` are the words that it was given."""
    lines = without_mark(text).replace("\r", "").split("\n")
    cmd.trace.spend("TEXT", LINE_COST * len(lines) + len(text) // COPIED_PER_UNIT)
    labels: dict[str, list[int]] = {}
    for number, line in enumerate(lines):
        if match := LABEL.match(line):
            labels.setdefault(match[1].lower(), []).append(number)
    outer = cmd.wording, cmd.loop_values
    cmd.wording = Wording([*cmd.wording.texts, text, *args])
    cmd.loop_values = {}
    outcome = _follow(cmd, Run(lines, labels, path), 0)
    cmd.wording, cmd.loop_values = outer
    return outcome


def _follow(cmd: Cmd, run: Run, first_line: int) -> Outcome:
    outer = cmd.run
    cmd.run = run
    cmd.descend(LEVEL)
    run.go_to(first_line, cmd.state)
    while run.waiting:
        run.current = min(run.waiting)
        cmd.each_way(lambda: _statement(cmd, run), cmd.span, run.waiting.pop(run.current))
    cmd.depth -= LEVEL
    cmd.run = outer
    return run.ended.map(lambda state: as_before(state, run.scopes[0])) if run.scopes else run.ended


def as_before(state: State, scope: State) -> State:
    """The state with the variables and the directory that there were at a `setlocal`."""
    variables = [VARIABLE[name] for space, name in state.names.differences(scope.names) if space is VARIABLE]
    return state.with_names(state.names.updated(scope.saved([*variables, CWD, DELAYED])))


def _statement(cmd: Cmd, run: Run) -> Outcome:
    """Follows the statement at the current line, and leaves its state waiting at the next."""
    from safeshell.evaluate.cmd.statements import visit  # circular

    following = run.current

    def next_line() -> str | None:
        nonlocal following
        if following >= len(run.lines):
            return None
        line = expand_line(cmd, run.lines[following])
        cmd.trace.spend("TEXT", PARSING_COST * len(line))
        following += 1
        return line

    try:
        node = parse(next_line)
    except MalformedError as error:
        cmd.record(Unread(str(error), "syntax"))
        outcome = cmd.done(False)
    else:
        outcome = visit(cmd, node, cmd.state)
    if following < len(run.lines):
        run.go_to(following, outcome.either())
    else:
        run.ended |= outcome
    return NEVER


def _lines_of(cmd: Cmd, label: str) -> list[int]:
    """cmd looks on from where it is, then from the top. A label that we don't know may be any."""
    run = cmd.run
    if not is_known(label):
        every = [line for lines in run.labels.values() for line in lines]
        cmd.trace.spend("STEPS", len(every))
        return every
    lines = run.labels.get(label.lower(), [])
    following = bisect(lines, run.current)
    return lines[following : following + 1] or lines[:1]


def go_to(cmd: Cmd, label: str) -> Outcome:
    """Without such a label, as for `:eof`, the batch file ends."""
    run = cmd.run
    label = actual(label)
    if not run.path:
        return cmd.done(None)
    lines = _lines_of(cmd, label)
    if not lines or not is_known(label):
        run.ended |= cmd.done(None)
    for line in lines:
        run.go_to(line, cmd.state if line > run.current else _next_round(run, line, cmd.state))
    return NEVER


def _next_round(run: Run, line: int, state: State) -> State | None:
    """The state in which to follow a loop once more, or None if that would tell nothing new."""
    rounds = run.rounds.setdefault(line, [])
    changed = list(state.names.differences(rounds[-1].names)) if rounds else []
    if len(rounds) > EXACT_ROUNDS or (rounds and not changed):
        return None
    rounds.append(state)
    if len(rounds) <= EXACT_ROUNDS:
        return state
    return state.with_names(state.names.updated({key: (widen(key, state.choices(key)),) for key in changed}))


def call_label(cmd: Cmd, label: str, args: list[str]) -> Outcome:
    run = cmd.run
    start = cmd.state
    outcome = NEVER
    lines = _lines_of(cmd, actual(label))
    for line in lines:
        cmd.state = start.with_choices(ARGUMENTS, ((":" + label, *args),))
        outcome |= _follow(cmd, Run(run.lines, run.labels, run.path), line)
    return outcome.restoring(start.saved([ARGUMENTS])) if lines else cmd.done(False)
