"""git's table of subcommands."""

import importlib

from safeshell.programs.git import HARMLESS, MODULES, SUBCOMMANDS


def test_each_subcommand_is_described_in_the_module_that_the_table_names():
    for module in set(MODULES.values()):
        importlib.import_module(f"safeshell.programs.git.{module}")
    homes = {name: description.__module__.rpartition(".")[2] for name, (_, description) in SUBCOMMANDS.items()}
    assert homes == MODULES
    assert HARMLESS.isdisjoint(MODULES)
