"""Judges a script for any way that it might be run, and not only for the way it would run here and now."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from safeshell.api import judge
from safeshell.base.holes import DECODED, labels, unknown, without_holes
from safeshell.base.verdict import Finding
from safeshell.config import Config
from safeshell.host import Host
from safeshell.known.secrets import is_secret_variable
from safeshell.syntax.nodes import Node, Pipeline, Simple
from safeshell.world.effects import Unread
from safeshell.world.requests import ShellCommand
from safeshell.world.trace import Judgement

if TYPE_CHECKING:
    from safeshell.world.trace import Span

ARGUMENT_COUNT = 4  # enough for most scripts to get past their usage check
# Lines put before the code: it may be given any arguments, and a part of it may be reached in any directory.
ARGUMENTS = "set --" + f" {unknown('an argument')}" * ARGUMENT_COUNT + "\n"
ANYWHERE = f"cd {unknown('some directory')} || exit\n"
VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)")
FILTERS = set("awk cut egrep expr grep head sed sort tail tr uniq".split())  # They shape text, and hide none.


class WatchedVariables(dict[str, str]):
    """Variables that remember which others were asked for."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        super().__init__(variables)
        self.missed: set[str] = set()

    def get(self, name: str, default: str | None = None) -> str | None:  # type: ignore[override]
        if name not in self:
            self.missed.add(name)
        return super().get(name, default)


class Trial:
    """Some code, followed after a preamble. Its places are counted from the code's own start."""

    def __init__(self, preamble: str, code: str, host: Host, config: Config) -> None:
        self.offset = len(preamble)
        self.judgement = judge(ShellCommand(preamble + code, has_holes=True), host, config)

    def findings(self) -> Iterator[tuple[Finding, bool]]:
        """Each, and whether it is a mere unknown."""
        for finding in self.judgement.findings:
            yield _moved(finding, -self.offset), _is_mere(finding, self.judgement)

    def calls(self) -> set[int]:
        """Where each call starts."""
        return {context.span[0] - self.offset for _, context in self.judgement.trace.calls}

    def commands(self) -> "list[Span]":
        nodes = (node for node in _commands(self.judgement.trace.tree) if node.start >= self.offset)
        return [(node.start - self.offset, node.end - self.offset) for node in nodes]


def vet(code: str, cwd: Path, environ: Mapping[str, str], config: Config) -> Iterator[tuple[Finding, bool]]:
    """Each finding, and whether it is a mere unknown.

    The code is followed with its variables unset, then with them unknown, and then comes each command that was missed.
    """
    names = sorted(set(VARIABLE.findall(code)) - set(environ))
    vague = {**environ, **{name: unknown(f"${name}") for name in names}}
    code = without_holes(code)
    plain = WatchedVariables(environ)
    runs = [Trial(ARGUMENTS, code, Host(cwd, plain), config)]
    if any(name in plain.missed or is_secret_variable(name) for name in names):  # Or else it would go the same way.
        # Only that they are unknown is meant, and not that each program gets what the code assigns to them.
        runs.append(Trial(f"{ARGUMENTS}export -n {' '.join(names)}\n", code, Host(cwd, vague), config))
    for run in runs:
        yield from run.findings()

    @cache
    def findings_alone(command: str) -> list[tuple[Finding, bool]]:
        return list(Trial(ARGUMENTS + ANYWHERE, command, Host(cwd, vague), config).findings())

    for start, end in _unreached(runs):
        for finding, is_mere in findings_alone(code[start:end]):
            # Out of its context, a command may lack the redirection that hides its output.
            yield _moved(finding, start), is_mere or finding.rule == "secret.print"


def _moved(finding: Finding, shift: int) -> Finding:
    start, end = (max(offset + shift, 0) for offset in finding.span)
    return Finding(finding.rule, finding.verdict, finding.reason, finding.hint, (start, end))


def _is_mere(finding: Finding, run: Judgement) -> bool:
    """Bad syntax and decoded code are findings. Other code that can't be read is what scripts are full of."""
    if finding.rule not in ("shell.unread", "shell.limit") or not run.trace.tree:
        return finding.rule == "files.unknown"
    unread = [one for one in run.trace.effects if isinstance(one, Unread) and one.at.span == finding.span]
    is_decoded = any(set(labels(one.text, DECODED)) - FILTERS for one in unread)
    is_bad_syntax = not run.parsed and any(one.what == "syntax" for one in unread)
    return not is_decoded and not is_bad_syntax


def _unreached(runs: list[Trial]) -> "list[Span]":
    """The script's commands inside which no run made a call."""
    reached = sorted({start for run in runs for start in run.calls()})
    commands = runs[0].commands()
    return [(start, end) for start, end in commands if bisect_left(reached, start) == bisect_left(reached, end)]


def _commands(tree: object) -> Iterator[Node]:
    """The outermost simple commands, and pipelines of them."""
    stages = tree.stages if isinstance(tree, Pipeline) else [tree]
    if isinstance(tree, Node) and all(isinstance(stage, Simple) for stage in stages):
        yield tree
    elif isinstance(tree, Node | list | tuple):
        for child in vars(tree).values() if isinstance(tree, Node) else tree:
            yield from _commands(child)
