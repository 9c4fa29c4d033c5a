"""Describes programs by tables of their subcommands.

A row is `names: pattern; pattern`. A pattern's words are subcommands in their order, as `fits` takes them. `^a|b` is
any other word, and `...` any run without a harmless verb. What starts with `-`, `!` or `<` is a cue that must hold.
Options may stand anywhere. A word that follows one may be its value, so both readings are tried.
"""

from __future__ import annotations

from safeshell.base.holes import DECODED, DOWNLOADED, SECRET, UNKNOWN, fill, labels, unknown
from safeshell.base.options import grammar_of
from safeshell.programs import PROGRAMS
from safeshell.programs.cues import fits, is_cued
from safeshell.programs.verbs import HARMLESS, is_rehearsal
from safeshell.world.effects import Act, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from safeshell.known.rules import RuleId
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

    Outcome = RuleId | Literal["secret", "download"]

SENTENCES: dict[RuleId, str] = {
    "database.destroy": "Destroys data in a database",
    "container.destroy": "Removes volumes, or containers or images in bulk",
    "cluster.destroy": "Deletes from a cluster",
    "cloud.destroy": "Destroys or replaces hosted resources",
    "system.storage": "Deletes backups",
}
OUTPUTS = {"secret": SECRET, "download": DOWNLOADED}
ROWS: dict[str, list[tuple[Outcome, str]]] = {}


def table(outcome: Outcome, rows: str) -> None:
    """Registers the rows. The outcome is a key of `SENTENCES`, or of `OUTPUTS` for what the subcommand prints."""
    for row in rows.strip().splitlines():
        names, _, patterns = row.partition(": ")
        for name in names.split():
            ROWS.setdefault(name, []).append((outcome, patterns))
            PROGRAMS.setdefault(name, (grammar_of(""), by_table))


def by_table(call: Call) -> Effects:
    words = []
    for before, word in zip(["", *call.args], call.args, strict=False):
        if word == "--":
            break
        if word[:1] != "-" and not call.grammar.takes_value(before):
            words.append((word, before[:1] == "-" and "=" not in before))
    for outcome, patterns in () if is_rehearsal(call) else ROWS.get(call.name, ()):
        if any(_matches(pattern.split(), words, call) for pattern in patterns.split(";")):
            spoken = " ".join([call.name, *[word for word, _ in words[:4]]])[:80]
            if outcome == "secret" or outcome == "download":
                yield Print(unknown(spoken, OUTPUTS[outcome]) + "\n")
            else:
                yield Act(outcome, f"{SENTENCES[outcome]}: {spoken}")
            return


def is_listing(words: list[str]) -> bool:
    """Whether one of the words is wholly some program's output, as in `docker rm $(docker ps -aq)`."""
    return any(labels(word, UNKNOWN, DECODED, DOWNLOADED) and not fill(word, "") for word in words)


def _matches(pattern: list[str], words: list[tuple[str, bool]], call: Call) -> bool:
    steps = [step for step in pattern if step[0] not in "-!<"]
    reached = {0, 1} if steps[:1] == ["..."] else {0}
    for word, may_be_value in words:
        if len(steps) in reached or not reached:
            break
        stay = {at for at in reached if may_be_value or (steps[at] == "..." and word not in HARMLESS)}
        reached = stay | {at + 1 for at in reached if fits(word, steps[at].lstrip("^")) != (steps[at][0] == "^")}
        reached |= {at + 1 for at in reached if steps[at : at + 1] == ["..."]}
    return len(steps) in reached and all(is_cued(call, cue) for cue in pattern if cue[0] in "-!<")
