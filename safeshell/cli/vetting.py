"""Judges a script for any way that it might be run, and not only for the way it would run here and now."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from pathlib import Path

from safeshell.api import judge
from safeshell.base.holes import DECODED, labels, unknown, without_holes
from safeshell.base.verdict import Finding
from safeshell.config import Config
from safeshell.host import Host
from safeshell.syntax.nodes import Node, Pipeline, Simple
from safeshell.world.effects import Unread
from safeshell.world.requests import ShellCommand
from safeshell.world.trace import Judgement

ARGUMENT_COUNT = 4  # enough for most scripts to get past their usage check
# Lines put before the code: it may be given any arguments, and a part of it may be reached in any directory.
ARGUMENTS = "set --" + f" {unknown('an argument')}" * ARGUMENT_COUNT + "\n"
ANYWHERE = f"cd {unknown('some directory')} || exit\n"
FILTERS = set("awk cut egrep expr grep head sed sort tail tr uniq".split())  # They shape text, and hide none.


def vet(code: str, cwd: Path, environ: Mapping[str, str], config: Config) -> Iterator[tuple[Finding, bool]]:
    """Each finding, and whether it is a mere unknown.

    The code is followed with its variables unset, then with them unknown, and then comes each command that was missed.
    """
    vague = {name: unknown(f"${name}") for name in re.findall(r"\$\{?([A-Za-z_]\w*)", code)} | dict(environ)
    code = without_holes(code)

    def follow(text: str, variables: Mapping[str, str]) -> Judgement:
        return judge(ShellCommand(text, has_holes=True), Host(cwd, variables), config)

    runs = [follow(ARGUMENTS + code, environ), follow(ARGUMENTS + code, vague)]
    for run in runs:
        for finding in run.findings:
            yield _moved(finding, -len(ARGUMENTS)), _is_mere(finding, run)

    preamble = ARGUMENTS + ANYWHERE
    for node in _unreached(runs):
        start = node.start - len(ARGUMENTS)
        end = node.end - len(ARGUMENTS)
        run = follow(preamble + code[start:end], vague)
        for finding in run.findings:
            # Out of its context, a command may lack the redirection that hides its output.
            is_mere = finding.rule == "secret.print" or _is_mere(finding, run)
            yield _moved(finding, start - len(preamble)), is_mere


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


def _unreached(runs: list[Judgement]) -> Iterator[Node]:
    """The script's commands inside which no run made a call."""
    traces = [run.trace for run in runs]
    reached = sorted({context.span[0] for trace in traces for _, context in trace.calls})
    for node in _commands(traces[0].tree):
        calls_inside = bisect_left(reached, node.end) - bisect_left(reached, node.start)
        if node.start >= len(ARGUMENTS) and not calls_inside:
            yield node


def _commands(tree: object) -> Iterator[Node]:
    """The outermost simple commands, and pipelines of them."""
    stages = tree.stages if isinstance(tree, Pipeline) else [tree]
    if isinstance(tree, Node) and all(isinstance(stage, Simple) for stage in stages):
        yield tree
    elif isinstance(tree, Node | list | tuple):
        for child in vars(tree).values() if isinstance(tree, Node) else tree:
            yield from _commands(child)
