"""The calls that the strict profile stops by their spelling, beyond those that an effect already shows."""

from __future__ import annotations

from safeshell.programs.tables import Table
from safeshell.programs.verbs import is_rehearsal
from safeshell.world.effects import Act

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# What a name matches may change between the check and the kill.
KILLS = """
    killall|pkill * unless -0|--signal=0|-l|--list
    tmux kill-server
"""
FORCED_DELETES = """
    git worktree remove -f|-ff|--force
    git branch -D
    git branch -d|--delete -f|--force
    git update-ref refs/heads/* -d
"""
REASONS = {Table(KILLS): "A kill by name", Table(FORCED_DELETES): "A forced delete of a branch or a work tree"}


def describe(call: Call) -> Effects:
    for table, reason in REASONS.items():
        if table.matches(call) and not is_rehearsal(call):
            yield Act("strict.blocklist", reason)
