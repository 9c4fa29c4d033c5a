"""`safeshell scan`."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from safeshell.base.verdict import SEVERITY, Finding
from safeshell.cli import sarif
from safeshell.cli.inputs import Checker, with_checker
from safeshell.cli.output import counted, describe, warn
from safeshell.cli.progress import progress
from safeshell.cli.sarif import Hit
from safeshell.cli.snippets import Snippet, files_under, snippets
from safeshell.cli.vetting import vet
from safeshell.host import Host
from safeshell.known.clients import CLAUDE
from safeshell.system import native

OWN_FOLDER = re.compile(r"dirname.{0,30}\$\{?0|\$\{0%")  # as in `dirname "$0"` and `${0%/*}`


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, readable=False, path_type=Path))
@click.option("--format", "style", type=click.Choice(["text", "sarif"], case_sensitive=False), default="text")
@click.option("--unknowns", is_flag=True, help="Also report targets and code that can't be worked out.")
@with_checker
def scan(checker: Checker, paths: tuple[Path, ...], style: str, unknowns: bool) -> None:
    """Vet shell scripts, package scripts, hooks and plugins.

    PATHS are files, or folders to search. Nothing is run. Exits 1 if there is a finding.

    \b
    Examples:
      safeshell scan install.sh package.json
      safeshell scan ~/Downloads/some-plugin
      safeshell scan --format sarif . > safeshell.sarif
    """
    checker.config().drop_personal_consent()
    files = dict.fromkeys(file for path in paths for file in (files_under(path) if path.is_dir() else [path]))
    found = [hit for file in progress(files, "Scanning") for hit in _strictest(_hits(checker, file))]
    hits = [hit for hit in found if unknowns or not hit.is_mere_unknown]
    if style == "sarif":
        click.echo(json.dumps(sarif.report(hits), indent=2))
    else:
        for hit in hits:
            click.echo(describe(hit.code, hit.finding, f"{hit.path}:{hit.line}: ") + "\n")
        click.echo(f"{counted(len(hits), 'finding')} in {counted(len(files), 'file')}")
    if hidden := len(found) - len(hits):
        warn([f"{counted(hidden, 'command')} could not be worked out. To see them: --unknowns"])
    sys.exit(1 if hits else 0)


def _hits(checker: Checker, file: Path) -> Iterator[Hit]:
    path = file.absolute()
    owner = _owner(path)
    host = Host(owner, workspace=[str(owner)])
    root = Path(native(host.project) or owner)
    # Nothing else comes from this machine's environment, so that a scan gives the same answer anywhere.
    variables = {"HOME": host.home, CLAUDE.project_variable: str(root), "CLAUDE_PLUGIN_ROOT": str(owner)}
    try:
        found = snippets(file, variables)
    except (OSError, ValueError, RecursionError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        finding = Finding("shell.unread", "ask", f"Can't read this file: {cause}", "", (0, 0))
        yield Hit(file, error.lineno if isinstance(error, json.JSONDecodeError) else 1, "", finding)
        return
    environ = {**variables, "BASH_SOURCE": str(path)}
    for snippet in found:
        cwd = path.parent if _starts_beside(path, snippet) else root
        for finding, is_mere_unknown in vet(snippet.code, cwd, environ, checker.config()):
            start, _ = finding.span
            yield Hit(file, snippet.line_of(start), snippet.code, finding, is_mere_unknown)


def _owner(path: Path) -> Path:
    """The folder of the project or plugin that a file belongs to, which is above its `.claude` or `hooks`."""
    folder = path.parent
    return folder.parent if folder.name.startswith(".") or folder.name == "hooks" else folder


def _starts_beside(path: Path, snippet: Snippet) -> bool:
    """The evaluator's `$0` is in the current directory, so a script that looks for its own folder starts there."""
    is_script = snippet.line is None
    return path.name == "package.json" or (is_script and bool(OWN_FOLDER.search(snippet.code)))


def _strictest(hits: Iterable[Hit]) -> list[Hit]:
    """One finding for each command, in the file's order."""
    kept: dict[tuple[int, tuple[int, int], str], Hit] = {}
    for hit in sorted(hits, key=lambda hit: (hit.is_mere_unknown, -SEVERITY[hit.finding.verdict])):
        kept.setdefault((hit.line, hit.finding.span, hit.code), hit)
    return [kept[place] for place in sorted(kept)]
