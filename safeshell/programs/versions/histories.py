"""Jujutsu, Dolt and BFG, of which only what they drop from history matters."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.subcommands import destroys
from safeshell.programs.tables import Table
from safeshell.world.effects import Act, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# Jujutsu records the working copy before each command, and `jj undo` takes any back. Only its log can be lost.
JJ_ROWS = """
    jj op|operation abandon unless -h
    jj util gc --expire unless -h
"""
JJ_FORGETS = Table(JJ_ROWS)
destroys("database.destroy", "dolt reset --hard")


@program("bfg", "--version")
def bfg(call: Call) -> Effects:
    if call.args and not call.has("--version"):
        yield Act("git.history", "Rewrites the repository's whole history")


@program("jj", "-R|--repository= --at-operation|--at-op= --config= --expire= -m|--message=")
def jujutsu(call: Call) -> Effects:
    if call.operands[:2] == ["util", "exec"]:
        yield Run(call.operands[2:]).as_last()
    elif JJ_FORGETS.matches(call):
        yield Act("git.history", "Drops operations from the log, which is the way back to earlier states")
