"""`safeshell test`."""

import sys
from dataclasses import dataclass
from typing import IO

import click

from safeshell.base.verdict import Result
from safeshell.cli.inputs import JSON_LINES, Checker, with_checker
from safeshell.cli.json_lines import Case, read_cases
from safeshell.cli.output import brief, paint

# Each word for "expect", and the verdicts that meet it.
ACCEPTED = {"pass": {"allow"}, "allow": {"allow"}, "stop": {"ask", "deny"}, "ask": {"ask"}, "deny": {"deny"}}
NEEDS_SETUP = 'it needs its "setup", which safeshell never runs (see --allow-skipped)'


@dataclass(frozen=True)
class Label:
    """What a case expects."""

    expect: str
    rules: set[str] | None  # exactly those that must be found; None if any will do

    def is_met_by(self, result: Result) -> bool:
        return result.verdict in ACCEPTED[self.expect] and self.rules in (None, _rules_of(result))


@click.command()
@click.argument("files", type=JSON_LINES, nargs=-1, required=True)
@click.option("--allow-skipped", is_flag=True, help='Exit 0 even if cases with a "setup" were skipped.')
@with_checker
def test(checker: Checker, files: tuple[IO[str], ...], allow_skipped: bool) -> None:
    """Check labelled cases against the current policy.

    A case is a JSON line with "command" and "expect" (pass, stop, ask or deny), and optionally "rules" and "cwd".
    With "tool": "PowerShell", the command is PowerShell's.
    Nothing is run, so a case with a "setup" is skipped. Exits 1 on a mismatch or a skipped case.

    \b
    Example:
      echo '{"command": "npm publish", "expect": "stop"}' > cases.jsonl
      safeshell test --config .safeshell.toml cases.jsonl
    """
    labelled = [(case, _label(case)) for file in files for case in read_cases(file)]
    passed = failed = skipped = 0
    for case, label in labelled:
        if case.fields.get("setup"):
            skipped += 1
            _show(case, paint("skipped", fg="yellow", bold=True), NEEDS_SETUP)
        elif label.is_met_by(result := _judge(checker, case)):
            passed += 1
        else:
            failed += 1
            _show(case, paint("failed", fg="red", bold=True), _mismatch(label, result))
    click.echo(f"{passed:,} passed, {failed:,} failed, {skipped:,} skipped")
    if not passed and not failed:
        raise click.ClickException("No case was judged.")
    sys.exit(1 if failed or (skipped and not allow_skipped) else 0)


def _label(case: Case) -> Label:
    expect = str(case.fields.get("expect")).strip().lower()
    if expect not in ACCEPTED:
        raise click.ClickException(f'{case.place}: "expect" must be one of {", ".join(ACCEPTED)}.')
    rules = case.fields.get("rules")
    if rules is None:
        return Label(expect, None)
    rules = rules or []
    if not isinstance(rules, list) or not all(isinstance(rule, str) for rule in rules):
        raise click.ClickException(f'{case.place}: "rules" must be a list of rule ids.')
    return Label(expect, set(rules))


def _judge(checker: Checker, case: Case) -> Result:
    host = checker.host(case.cwd)
    host.workspace = [checker.host().client_directory]  # As for an agent, a `cd` doesn't change the project.
    checker.config(host).drop_personal_consent()
    return checker.judge(case.command, host, case.shell())


def _rules_of(result: Result) -> set[str]:
    return {finding.rule for finding in result.findings}


def _mismatch(label: Label, result: Result) -> str:
    expected = " ".join([label.expect, *sorted(label.rules or ())])
    got = " ".join([result.verdict, *sorted(_rules_of(result))])
    reason = f": {result.findings[0].reason}" if result.findings else ""
    return f"expected {expected}, got {got}{reason}"


def _show(case: Case, outcome: str, detail: str) -> None:
    click.echo(f"{case.place}: {outcome}  {brief(case.command)}\n  {paint(detail)}")
