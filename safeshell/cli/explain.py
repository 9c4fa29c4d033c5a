"""`safeshell explain`."""

import shlex
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from safeshell import config as configuration
from safeshell.base.holes import is_known, show
from safeshell.base.paths import within
from safeshell.base.verdict import SEVERITY
from safeshell.cli.advice import narrowest
from safeshell.cli.inputs import Checker, TakesCommand, command_text, shell_option, with_checker
from safeshell.cli.output import allowed_lines, brief, counted, paint, show_result
from safeshell.host import FileError
from safeshell.host.known_values import known_to
from safeshell.known.redact import redact
from safeshell.known.rules import RULES
from safeshell.syntax import dump
from safeshell.syntax.display import lines as tree_lines
from safeshell.syntax.powershell import parse as parse_powershell
from safeshell.world.call import Call
from safeshell.world.effects import Code, Effect, OnPath, Print, Write
from safeshell.world.trace import Judgement, Trace

if TYPE_CHECKING:
    from safeshell.world.requests import ShellName

LINES = 60  # of one section, without --all
WIDTH = 200  # of one line, without --all
SHORTEST_SECRET = 4  # characters; a shorter one would star other words too
KINDS = {"": "absent", "file": "a file", "dir": "a directory", "link": "a symbolic link", "other": "a special file"}


@click.command(cls=TakesCommand)
@click.argument("command")
@click.option("--all", "whole", is_flag=True, help="Don't shorten long sections.")
@shell_option
@with_checker
def explain(checker: Checker, command: str, whole: bool, shell: "ShellName") -> None:
    """Show how a verdict comes about, and how to change it.

    Takes COMMAND and exits as check does.

    \b
    Example:
      safeshell explain 'd=notes; sudo rm --rec "$d"'
    """
    command = command_text(command)
    result = checker.judge(command, shell=shell)
    trace = result.trace
    sections: dict[str, Iterable[str]] = {
        "Tree": _tree(trace, shell),
        "Calls": _calls(trace),
        "Effects": dict.fromkeys(_effect(one) for one in trace.effects if not one.at.frame.probe),
        "Facts": _facts(trace),
    }
    secrets = _secrets(command, trace)
    for title, lines in sections.items():
        _section(title, [_starred(line, secrets) for line in lines], whole)
    click.echo(paint("Verdict", bold=True))
    show_result(_starred(command, secrets), result)
    for line in allowed_lines(result):
        click.echo(paint(line))
    click.echo()
    for rule in dict.fromkeys(finding.rule for finding in result.findings):
        _section(f"Rule {rule}", _advice(rule, result, checker), whole=True)
    sys.exit(SEVERITY[result.verdict])


def _secrets(command: str, trace: Trace) -> list[str]:
    """The longest first. They are found in whole calls and texts, since a word alone doesn't show that it is one."""
    texts = [command, *[_words([call.name, *call.args]) for call, _ in trace.calls]]
    texts += [effect.text or "" for effect in trace.effects if isinstance(effect, Print | Write | Code)]
    removed: list[str] = []
    for text in dict.fromkeys(texts):
        redact(show(text), removed)
    lines = {line.strip("\\'\" ") for secret in removed for line in secret.splitlines()}
    found = {line for line in lines if len(line) >= SHORTEST_SECRET} | known_to(trace.host).sources.keys()
    return sorted(found, key=len, reverse=True)


def _starred(text: str, secrets: list[str]) -> str:
    """The length stays, so that a finding still underlines its part."""
    for secret in secrets:
        text = text.replace(secret, "*" * len(secret))
    return text


def _tree(trace: Trace, shell: "ShellName") -> Iterable[str]:
    if shell == "powershell" and trace.parsed:
        return tree_lines(parse_powershell(trace.request.text))
    return dump(trace.tree).split("\n") if trace.tree else []


def _section(title: str, content: Iterable[str], whole: bool) -> None:
    lines = list(content) or ["none"]
    if not whole:
        rest = lines[LINES:]
        lines = [brief(show(line), WIDTH) for line in lines[:LINES]]
        if rest:
            lines.append(f"and {counted(len(rest), 'more line')}: see --all")
    click.echo("\n  ".join([paint(title, bold=True), *map(paint, lines)]) + "\n")


def _calls(trace: Trace) -> Iterator[str]:
    """Each call's expanded words, and below them how its grammar read them."""
    for call, context in trace.calls:
        if not context.frame.probe:
            moved = f"  (in {call.cwd})" if call.cwd != trace.host.cwd else ""
            yield " → ".join([*context.frame.chain, _words([call.name, *call.args])]) + moved
            yield from _reading(call)


def _reading(call: Call | None) -> Iterator[str]:
    if call:
        if call.given:
            yield "    options: " + _words(f"{name}={value}" if value else name for name, value in call.given)
        if call.operands:
            yield "    operands: " + _words(call.operands[:1] if call.inner else call.operands)
        yield from ("  " + line for line in _reading(call.inner))


def _words(words: Iterable[str]) -> str:
    return shlex.join(map(show, words))


def _effect(effect: Effect) -> str:
    """Its class and the fields that are set, so that a new effect needs nothing here."""
    words = [type(effect).__name__]
    for name, value in vars(effect).items():
        if value and name not in ("at", "spelled"):
            shown = show(value) if isinstance(value, str) else value
            words.append(name if value is True else f"{name}={shown!r}")
    if place := effect.at.frame.place:
        words.append(f"on {place.name}")
    return " ".join(words)


def _facts(trace: Trace) -> Iterator[str]:
    """What the verdict rests on: the settings, what is at each path, and git's answers."""
    host = trace.host
    yield f"directory {host.cwd}, project {host.project or 'none'}"
    yield f"profile {trace.config.profile}, parser {trace.config.parser}"
    local = (effect for effect in trace.effects if not (effect.at.frame.place or effect.at.frame.probe))
    for path in dict.fromkeys(effect.path for effect in local if isinstance(effect, OnPath) and is_known(effect.path)):
        inside = host.project and within(path, host.project)
        try:
            state = f"is {KINDS[host.kind(path)]}"
        except FileError as error:
            state = error.why
        yield f"{path} {state}, {'inside' if inside else 'outside'} the project"
    for git in host.gits.values():
        for (_, *question), answer in git.answers.items():
            if question[0] != "config":  # It may hold credentials.
                lines = ["it failed"] if answer is None else answer.replace("\0", "\n").splitlines()
                yield f"git {_words(question)}"
                yield f"    {', '.join(lines) or 'nothing'}"


def _advice(rule: str, result: Judgement, checker: Checker) -> list[str]:
    """What the rule is for, and the narrowest way past it."""
    about = "A [[custom]] rule."
    if rule in RULES:
        about = f"{RULES[rule].summary}. The default is {RULES[rule].verdict_in(result.trace.config.profile)}."
    user_file = checker.file or configuration.user_file(checker.host())
    return [about, *narrowest(rule, result.findings, result.trace, user_file)]
