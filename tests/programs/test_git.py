"""git's tables of subcommands and options, held to the current git."""

import importlib
import subprocess

import pytest

from safeshell.base.options import Grammar
from safeshell.programs.git import HARMLESS, MODULES, SUBCOMMANDS
from safeshell.programs.git.invocation import DESTRUCTIVE
from safeshell.programs.git.others import ALSO_HARMLESS
from tests.oracle import machine
from tests.oracle.sandbox import inside

# Where an unknown option stops the command, the table must have them all. Elsewhere, all that take a value.
WHOLE = [
    *sorted(DESTRUCTIVE - {"sparse-checkout", "history"}),
    *["stash push", "stash save", "stash drop", "stash apply", "stash pop", "worktree remove", "worktree prune"],
    *["sparse-checkout set", "sparse-checkout init", "history drop", "history fixup", "history reword"],
]
VALUES_ONLY = ["add", "commit", "mv", "init", "clone", "worktree add", "merge-file", "replay"]
# These can destroy, and nothing describes them. So they ask, as a subcommand that is newer than the tables does.
UNDESCRIBED = set(
    """fast-import for-each-repo http-push merge-index merge-octopus merge-one-file merge-ours merge-recursive
    merge-recursive-ours merge-recursive-theirs merge-resolve merge-subtree receive-pack send-pack shell""".split()
)


@pytest.fixture(scope="module", autouse=True)
def _load_all():
    for module in set(MODULES.values()):
        importlib.import_module(f"safeshell.programs.git.{module}")


def ask_git(commands):
    machine.reset()
    tools = machine.current_tools()
    options = {"cwd": machine.PROJECT, "env": machine.ENVIRON | tools, "capture_output": True, "text": True}
    return tools and {command: subprocess.run(["git", *command.split()], **options).stdout for command in commands}


@pytest.fixture(scope="module")
def listings():
    commands = ["--list-cmds=main", *[f"{name} --git-completion-helper-all" for name in WHOLE + VALUES_ONLY]]
    return inside(ask_git, commands) or pytest.skip("`make tools` installs the current git")


def test_each_subcommand_is_described_in_the_module_that_the_table_names():
    homes = {name: description.__module__.rpartition(".")[2] for name, (_, description) in SUBCOMMANDS.items()}
    assert homes == MODULES
    assert (HARMLESS | ALSO_HARMLESS).isdisjoint(MODULES)


def test_each_of_gits_subcommands_is_accounted_for(listings):
    names = {name for name in listings["--list-cmds=main"].split() if "--" not in name and "remote-" not in name}
    assert names - HARMLESS - ALSO_HARMLESS - set(MODULES) == UNDESCRIBED


@pytest.mark.parametrize("command", WHOLE + VALUES_ONLY)
def test_the_options_are_gits(listings, command):
    table = Grammar(SUBCOMMANDS[command.split()[0]][0]).table
    words = [word for word in listings[f"{command} --git-completion-helper-all"].split() if word != "--"]
    assert words
    wrong = []
    for word in words:
        name = word.removesuffix("=")
        opposite = "--" + name.removeprefix("--no-") if name.startswith("--no-") else "--no-" + name.removeprefix("--")
        if word.endswith("="):
            is_right = name in table and table[name].takes == "value"
        else:
            is_right = name in table or opposite in table or command in VALUES_ONLY
        wrong += [] if is_right else [word]
    assert wrong == []
