"""Programs whose subcommand settles what they do. A row, in the notation of `tables`, is all that one needs.

A program that needs more has a description below its rows, which ends in `by_table`.
"""

from __future__ import annotations

from safeshell.base.holes import DECODED, DOWNLOADED, SECRET, UNKNOWN, fill, labels, unknown
from safeshell.programs import PROGRAMS, program
from safeshell.programs.tables import CommandLine, Table
from safeshell.programs.verbs import QUOTED_LENGTH, is_rehearsal
from safeshell.world.effects import Act, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal

    from safeshell.world.call import Call
    from safeshell.world.effects import Effect, Effects

    Destruction = Literal["database.destroy", "container.destroy", "cluster.destroy", "cloud.destroy", "system.storage"]
    Outcome = Callable[[str], Effect]  # from the command's first words

SENTENCES: dict[Destruction, str] = {
    "database.destroy": "Destroys data in a database",
    "container.destroy": "Removes volumes, or containers or images in bulk",
    "cluster.destroy": "Deletes from a cluster",
    "cloud.destroy": "Destroys or replaces hosted resources",
    "system.storage": "Deletes backups",
}
# The rule's own hint names an option that only kubectl has.
FOR_A_CLUSTER = "Check that this is the right cluster, and that what goes can be made again."
QUOTED_WORDS = 4
OUTCOMES: dict[Table, Outcome] = {}


def destroys(rule: Destruction, rows: str, *, lenient: bool = False, hint: str = "") -> None:
    """Registers commands that destroy what the rule is about."""
    _register(Table(rows, lenient=lenient), lambda command: Act(rule, f"{SENTENCES[rule]}: {command}", hint))


def exposes(rows: str) -> None:
    """Registers commands that make something private public."""
    _register(Table(rows), lambda command: Act("cloud.expose", f"Opens something private to everyone: {command}"))


def prints_secret(rows: str, *, lenient: bool = False) -> None:
    """Registers commands whose output is a secret."""
    _register(Table(rows, lenient=lenient), lambda command: Print(unknown(command, SECRET) + "\n"))


def prints_download(rows: str) -> None:
    """Registers commands whose output comes from the network."""
    _register(Table(rows), lambda command: Print(unknown(command, DOWNLOADED) + "\n"))


def _register(table: Table, outcome: Outcome) -> None:
    OUTCOMES[table] = outcome
    program(" ".join([name for name in table.rows if name not in PROGRAMS]))(by_table)


def by_table(call: Call) -> Effects:
    """The outcome of the first table that has a row for the call."""
    if is_rehearsal(call):
        return
    for table, outcome in OUTCOMES.items():
        if table.matches(call):
            words = [word.text for word in CommandLine(call).words[:QUOTED_WORDS]]
            yield outcome(" ".join([call.name, *words])[:QUOTED_LENGTH])
            return


def is_listing(words: list[str]) -> bool:
    """Whether one of the words is wholly some program's output, as in `docker rm $(docker ps -aq)`."""
    return any(labels(word, UNKNOWN, DECODED, DOWNLOADED) and not fill(word, "") for word in words)
