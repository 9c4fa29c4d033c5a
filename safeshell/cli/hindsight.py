"""What a transcript tells of past files, and which verdicts rest on what it doesn't tell."""

from safeshell.base.holes import is_known
from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.base.paths import basename, lineage, normal, within
from safeshell.base.verdict import Finding
from safeshell.cli.transcripts import ToolUse, Turn
from safeshell.known.artefacts import BUILD_OUTPUTS, is_tool_folder
from safeshell.known.rules import LOSING_FILES
from safeshell.losses.files import is_elsewhere
from safeshell.losses.zones import Zones
from safeshell.policy.targets import path_of
from safeshell.world.effects import Copy, Delete, Effect, Write
from safeshell.world.git_effects import Discard
from safeshell.world.trace import Trace

BY_STATE = (*LOSING_FILES, "git.strand", "git.stash")  # rules that only stop what holds an only copy


def note_made(use: ToolUse, trace: Trace) -> None:
    """Credits the turn with what the call surely made: a file that Write created, a folder from a plain mkdir."""
    turn = use.turn
    for effect in trace.effects:
        if isinstance(effect, Copy) and not _is_made(turn, effect.source):  # It may be the user's.
            turn.made.difference_update(lineage(effect.path))
        elif isinstance(effect, Write) and use.id in turn.created:
            turn.made.add(effect.path)
    if use.id in turn.succeeded and len(trace.calls) == 1:  # Else its success may be another program's.
        [(call, _)] = trace.calls
        if call.name == "mkdir" and not any(word.startswith("-") for word in call.args):
            turn.made.update(normal(word, call.cwd) for word in call.args)


def is_own_work(finding: Finding, turn: Turn, trace: Trace) -> bool:
    """Whether all that it would lose was made in this turn, so that the hook would have let it go."""
    has_credit = trace.config.undo and trace.config.profile != "strict"
    is_loss = finding.rule in LOSING_FILES and finding.rule != "files.outside" and bool(finding.items)
    return has_credit and is_loss and all(_is_made(turn, path_of(item, trace.host)) for item in finding.items)


def may_have_lost(turn: Turn, trace: Trace) -> bool:
    """Whether a call that passes today removed something in bulk, of which there is no telling what it held."""
    try:
        return any(_removes_unseen(effect, turn, trace) for effect in trace.effects if not effect.at.frame.probe)
    except (LimitError, UnanswerableError):
        return True


def _removes_unseen(effect: Effect, turn: Turn, trace: Trace) -> bool:
    if isinstance(effect, Discard):
        return True
    if not isinstance(effect, Delete) or not (effect.recursive or effect.bulk):
        return False
    path = effect.path
    if not is_known(path) or is_elsewhere(path) or _is_made(turn, path) or effect.at.disk.is_made(path):
        return False
    names = [basename(above) for above in lineage(path) if not within(trace.host.project, above)]
    is_output = any(name in BUILD_OUTPUTS or is_tool_folder(name) for name in names)
    return not is_output and not Zones(trace.host, trace.config).is_disposable(path)


def _is_made(turn: Turn, path: str) -> bool:
    return not turn.made.isdisjoint(lineage(path))
