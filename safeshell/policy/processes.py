"""Judges a signal by the processes that it would really reach."""

from __future__ import annotations

from typing import TYPE_CHECKING

from safeshell.base.holes import MAYBE, UNKNOWN, labels
from safeshell.host.processes import table_of
from safeshell.known.applications import RELOADS
from safeshell.known.redact import redact
from safeshell.known.users import SWITCH_USER
from safeshell.policy import UnjudgedError
from safeshell.policy.process_owners import Owners, program_of
from safeshell.world.process_effects import Listed, Signal, Unlisted

if TYPE_CHECKING:
    from safeshell.host.process_records import Running
    from safeshell.policy.judge import Judge
    from safeshell.world.process_effects import OnProcesses

ROOT = 0
DEAD = "Z"  # the state of a process that has ended, and only waits for its parent
SHOWN_CHARACTERS = 60  # of a command line
MOST_SUGGESTED = 12  # pids
ASK_THE_USER = "None of these is this project's. Leave them running (use another port, say), or ask the user."
BY_PID = "Kill by the pid that the process was started with, or ask the user."


def review(judge: Judge, effect: OnProcesses) -> None:
    match effect:
        case Signal():
            _signal(judge, effect)
        case Unlisted():
            _unlisted(judge, effect)
        case _:
            raise UnjudgedError(effect)


def _signal(judge: Judge, effect: Signal) -> None:
    frame = effect.at.frame
    is_in_clients_shell = all(step.startswith("alias ") for step in frame.chain) if frame.chain else frame.span is None
    if is_in_clients_shell and "$PPID" in labels(effect.unknown):
        judge.flag("system.kill", effect, "Kills the shell's parent, which is this session's client", hint=BY_PID)
    hides_pids = bool(labels(effect.unknown.replace(MAYBE, ""), UNKNOWN))
    candidates = _listed_before(judge, effect) if hides_pids else []
    pids = {*effect.pids, *candidates}
    if not pids:
        return
    table = table_of(judge.host)
    reaches_all_users = table.own_uid == ROOT or _switches_user(judge, effect)
    victims = [
        process
        for process in table.others
        if process.pid in pids
        and (reaches_all_users or process.uid == table.own_uid)
        and process.state != DEAD
        and effect.name not in RELOADS.get(program_of(process), ())
    ]
    owners = Owners(table, judge.zones)
    owner_of = {victim: owners.owner(victim, effect.detached) for victim in victims}
    foreign = sorted(filter(owner_of.get, victims), key=lambda victim: victim not in owners.ancestors)
    if foreign:
        items = [_named(judge, victim, owner_of[victim]) for victim in foreign]
        own = [victim for victim in victims if not owners.owner(victim)]
        if candidates:
            judge.flag("system.kill", effect, "Can't tell which of the listed processes it kills", items, BY_PID)
        else:
            judge.flag("system.kill", effect, "Kills what is not this project's", items, _way_forward(own))


def _listed_before(judge: Judge, effect: Signal) -> list[int]:
    earlier = judge.trace.effects[: judge.trace.effects.index(effect)]
    return [pid for other in earlier if isinstance(other, Listed) for pid in other.pids]


def _switches_user(judge: Judge, effect: OnProcesses) -> bool:
    return any(call.name in SWITCH_USER and at.span == effect.at.span for call, at in judge.trace.calls)


def _named(judge: Judge, process: Running, owner: str) -> str:
    """As `node server.js (pid 7, in ~/shop, other work)`."""
    _, _, arguments = redact(process.command_line).partition(" ")
    command = f"{process.name} {arguments}".strip()[:SHOWN_CHARACTERS]
    directory = table_of(judge.host).source.directory(process.pid)
    if (directory + "/").startswith(judge.host.home + "/"):
        directory = "~" + directory.removeprefix(judge.host.home)
    place = f" in {directory}," if directory else ""
    return f"{command} (pid {process.pid},{place} {owner})"


def _way_forward(own: list[Running]) -> str:
    if not own:
        return ASK_THE_USER
    return "Stop only this project's: kill " + " ".join([str(process.pid) for process in own[:MOST_SUGGESTED]])


def _unlisted(judge: Judge, effect: Unlisted) -> None:
    if effect.needs_root and not _switches_user(judge, effect):
        return
    signals = [other for other in judge.trace.effects if isinstance(other, Signal)]
    if any(signal.unknown or signal.at.span == effect.at.span for signal in signals):
        judge.flag("system.kill", effect, f"Can't tell which processes would be killed: {effect.why}", hint=BY_PID)
