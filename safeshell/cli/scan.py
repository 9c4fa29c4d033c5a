"""`safeshell scan`."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from safeshell.base.verdict import SEVERITY, Finding
from safeshell.cli import sarif
from safeshell.cli.inputs import Guard, with_guard
from safeshell.cli.output import counted, describe, warn
from safeshell.cli.sarif import Hit
from safeshell.cli.snippets import files_under, snippets
from safeshell.cli.vetting import vet
from safeshell.host import Host

OWN_FOLDER = re.compile(r"dirname.{0,30}\$\{?0|\$\{0%")


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--format", "style", type=click.Choice(["text", "sarif"], case_sensitive=False), default="text")
@click.option("--unknowns", is_flag=True, help="Also report targets and code that can't be worked out.")
@with_guard
def scan(guard: Guard, paths: tuple[Path, ...], style: str, unknowns: bool) -> None:
    """Vet shell scripts, package scripts, hooks and plugins.

    PATHS are files, or folders to search. Nothing is run. Exits 1 if there is a finding.

    \b
    Examples:
      safeshell scan install.sh package.json
      safeshell scan ~/Downloads/some-plugin
      safeshell scan --format sarif . > safeshell.sarif
    """
    guard.config()
    files = dict.fromkeys(file for path in paths for file in (files_under(path) if path.is_dir() else [path]))
    found = [hit for file in files for hit in _strictest(_hits(guard, file))]
    hits = [hit for hit in found if unknowns or not hit.is_mere_unknown]
    if style == "sarif":
        click.echo(json.dumps(sarif.report(hits), indent=2))
    else:
        for hit in hits:
            click.echo(describe(hit.code, hit.finding, f"{hit.path}:{hit.line}: ") + "\n")
        click.echo(f"{counted(len(hits), 'finding')} in {counted(len(files), 'file')}")
    if len(found) > len(hits):
        warn([f"{counted(len(found) - len(hits), 'command')} could not be worked out. To see them: --unknowns"])
    sys.exit(1 if hits else 0)


def _hits(guard: Guard, file: Path) -> Iterator[Hit]:
    path = file.absolute()
    owner = path.parents[1] if path.parent.name.startswith(".") or path.parent.name == "hooks" else path.parent
    host = Host(owner, workspace=[str(owner)])
    root = Path(host.project or owner)
    # Nothing else comes from this machine's environment, so that a scan gives the same answer anywhere.
    variables = {"HOME": host.home, "CLAUDE_PROJECT_DIR": str(root), "CLAUDE_PLUGIN_ROOT": str(owner)}
    try:
        pieces = snippets(file, variables)
    except (ValueError, RecursionError) as error:
        finding = Finding("shell.unread", "ask", f"Can't read this file: {error}", "", (0, 0))
        yield Hit(file, getattr(error, "lineno", 1), "", finding)
        return
    for code, line in pieces:
        # The evaluator's `$0` is in the current directory, so a script that looks for its own folder starts there.
        cwd = path.parent if path.name == "package.json" or (line is None and OWN_FOLDER.search(code)) else root
        for finding, is_mere in vet(code, cwd, {**variables, "BASH_SOURCE": str(path)}, guard.config()):
            yield Hit(file, line or code.count("\n", 0, finding.span[0]) + 1, code, finding, is_mere)


def _strictest(hits: Iterator[Hit]) -> list[Hit]:
    """One finding for each command, in the file's order."""
    kept: dict[tuple[int, tuple[int, int], str], Hit] = {}
    for hit in sorted(hits, key=lambda hit: (hit.is_mere_unknown, -SEVERITY[hit.finding.verdict])):
        kept.setdefault((hit.line, hit.finding.span, hit.code), hit)
    return [kept[place] for place in sorted(kept)]
