"""The command as a whole, `rules`, `config` and `trust`."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from safeshell import __version__
from safeshell.cli import main

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "args",
    [
        "",
        "nonsense",
        "check",
        "check rm -rf x",
        "check --batch - ls",
        "check --cwd missing ls",
        "check --config missing ls",
        "check --profile lax ls",
        "log --since never",
        "replay",
        "rules nonsense",
        "scan missing",
        "trust",
    ],
)
def test_bad_usage_exits_3(run, args):
    result = run(*args.split())
    assert (result.exit_code, result.stdout, bool(result.stderr)) == (3, "", True)


def test_every_command_is_listed_and_has_help(run):
    listing = run("--help").stdout
    for name in main.list_commands(None):
        assert f"\n  {name} " in listing
        assert "Example" in run(name, "--help").stdout
    assert "...\n" not in listing.partition("Commands:")[2]


def test_an_unquoted_command_is_explained(run):
    assert "one argument" in run("check", "rm", "-rf", "notes").stderr
    assert "one argument" not in run("check", "--profile", "lax", "ls").stderr


def test_findings_that_are_alike_are_counted(run):
    shown = run("check", "rm -rf /*").stdout
    assert shown.count("deny  files.critical") <= 3
    assert "more like this" in shown


def test_it_runs_as_a_module():
    version = subprocess.check_output([sys.executable, "-m", "safeshell", "--version"], cwd=ROOT, text=True)
    assert version == f"safeshell {__version__}\n"


def test_completion(run):
    assert "_SAFESHELL_COMPLETE=zsh_complete" in run("completion", "zsh").stdout
    environ = {"_SAFESHELL_COMPLETE": "bash_complete", "COMP_WORDS": "safeshell check --profile s", "COMP_CWORD": "3"}
    assert run(env=environ, prog_name="safeshell").stdout == "plain,strict\n"


def test_the_rule_reference_is_current(run):
    page = (ROOT / "docs/rules.md").read_text()
    assert run("rules", "--markdown").stdout == page, "Run: safeshell rules --markdown > docs/rules.md"


def test_rules_and_config_show_what_is_in_force(run, project):
    (project / ".safeshell.toml").write_text('rules.git.stash = "deny"\n[[custom]]\nprogram = "npm"')
    verdicts = {row["id"]: row["verdict"] for row in json.loads(run("rules", "--json").stdout)}
    assert (verdicts["git.stash"], verdicts["custom.npm"]) == ("deny", "ask")
    assert run("rules", "git.stash").stdout.startswith("deny   git.stash (default: ask)\n")
    shown = tomllib.loads(run("config").stdout)
    assert (shown["rules"], shown["custom"][0]["program"], shown["undo"]) == ({"git": {"stash": "deny"}}, "npm", True)


def test_trust(run, project):
    file = project / ".safeshell.toml"
    file.write_text('disposable_paths = ["notes"]\n')
    before = run("check", "rm -r notes")
    assert before.exit_code == 1
    assert "disposable_paths = 'notes' is ignored until you run `safeshell trust`" in before.stderr
    assert run("check", "--config", file, "rm -r notes").exit_code == 0

    assert '+disposable_paths = ["notes"]' in run("trust").stdout
    assert run("check", "rm -r notes").exit_code == 0
    assert run("trust", "--revoke", project / "src").exit_code == 0
    assert run("check", "rm -r notes").exit_code == 1

    file.write_text("nonsense")
    assert run("trust").exit_code == 3


def test_check_loads_no_other_subcommand_and_no_json():
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from safeshell.cli import main; main()"
    loaded = subprocess.check_output([sys.executable, "-c", script, "check", "ls"], text=True).split()
    ours = {name.removeprefix("safeshell.cli.") for name in loaded if name.startswith("safeshell.cli.")}
    assert ours == {"check", "inputs", "output"}
    assert not {"json", "dataclasses", "hashlib"}.intersection(loaded)
