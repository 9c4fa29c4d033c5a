"""What the net must know of a call to make sense of its changes: where it runs, and what it names and makes."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import normal, within
from safeshell.host.known_values import known_to
from safeshell.known.reading_programs import FILE_PROGRAMS
from safeshell.known.secrets import is_precious
from safeshell.net import awaiting
from safeshell.net.reading import runs_only_described
from safeshell.system import os
from safeshell.world.effects import Delete, Move, OnPath, OnRepository, Write
from safeshell.world.requests import FileTool, Patch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.agents.protocols import ToolCall
    from safeshell.net.pending import Pending
    from safeshell.undo.foreseen import Protection
    from safeshell.world.effects import Effect
    from safeshell.world.trace import Trace


MOST_CREATED = 50  # paths of one call
MOST_WORDS = 300  # of one call, that are tried as paths


def label_of(call: ToolCall, trace: Trace) -> str:
    """The call as people would name it, without the project's secrets."""
    return known_to(trace.host).removed_from(call.label)


def only_file(trace: Trace) -> str:
    """The one file that a file tool or a patch can change, or ""."""
    changed = list({effect.path for effect in trace.effects if isinstance(effect, OnPath)})
    changed += [effect.source for effect in trace.effects if isinstance(effect, Move)]
    return changed[0] if isinstance(trace.request, FileTool | Patch) and len(changed) == 1 else ""


def pending_for(call: ToolCall, trace: Trace, protection: Protection) -> Pending:
    from safeshell.net import roots  # lazy
    from safeshell.undo.store import excerpt  # lazy

    only = only_file(trace)
    cwd = trace.host.real(trace.host.cwd)
    root = root_of(trace, only) if only else root_of(trace, cwd) or trace.host.project
    named = [] if only else _named(trace)
    others = [] if only else roots.beside(trace.host, root)
    reached = _reached(trace, named, root, others)
    changing = [effect for effect in trace.effects if not effect.only_reads]
    is_described = runs_only_described(trace, FILE_PROGRAMS) and all(isinstance(one, OnPath) for one in changing)
    return {
        "session": call.session,
        "actor": call.actor,
        "id": call.id,
        "turn": call.turn,
        "time": 0,
        "ended": 0,
        "root": root,
        "other_roots": reached,
        "idle_roots": [other for other in others if other not in reached],
        "cwd": cwd,
        "named": named,
        "command": excerpt(label_of(call, trace)),
        "only": only,
        "is_plain_edit": bool(only and root) and _is_plain_edit(call, trace, protection, only),
        "moved": _moved(trace),
        "brings_work": any(map(_brings_work, trace.effects)),
        "creates": _created(trace),
        "writes": list(filter(None, dict.fromkeys(map(_written, changing)))),
        "is_described": is_described,
        "doubted": [],
        "snapshot": protection.snapshot,
        "claimed": [],
        "was_asked": bool(protection.result.findings),
        "is_background": False,
        "leaves_running": trace.leaves_running,
        "withheld": sorted(protection.withheld),
        "untold": [],
    }


def _is_plain_edit(call: ToolCall, trace: Trace, protection: Protection, path: str) -> bool:
    """Whether no loss can come of an edit, and sh can tell its event and copy its file."""
    writes_text = all(isinstance(effect, Write) and effect.text and effect.text.strip() for effect in trace.effects)
    is_harmless = writes_text and not protection.result.findings and not protection.snapshot and not is_precious(path)
    return is_harmless and bool(call.turn) and awaiting.is_in_events(call.id) and "\n" not in path


def _named(trace: Trace) -> list[str]:
    """The paths that exist among the words of its programs. Other words stay out, since they may be secrets."""
    words = [(word, call.cwd) for call, at in trace.calls for word in (*at.words[:1], *call.args)]
    paths = [normal(word.rpartition("=")[2] or word, cwd) for word, cwd in words[:MOST_WORDS] if word]
    return [os.path.realpath(path) for path in dict.fromkeys(paths) if is_known(path) and os.path.lexists(path)]


def _reached(trace: Trace, named: list[str], root: str, others: list[str]) -> list[str]:
    """Those of the other roots that the call plainly runs in, names or changes."""
    if not others:
        return []
    paths = {*named, *[call.cwd for call, _ in trace.calls]}
    paths.update(effect.path for effect in trace.effects if isinstance(effect, OnPath))
    elsewhere = [path for path in paths if not (root and within(path, root))]
    return [other for other in others if any(within(path, other) for path in elsewhere)]


def root_of(trace: Trace, path: str) -> str:
    """The project's directory that holds a path, or ""."""
    if trace.host.project and within(path, trace.host.project):
        return trace.host.project
    from safeshell.losses.zones import Zones  # lazy

    return Zones(trace.host, trace.config).root_of(path)


def _moved(trace: Trace) -> list[str]:
    moves = [effect for effect in trace.effects if isinstance(effect, Move)]
    if not moves:
        return []
    from safeshell.losses.zones import Zones  # lazy

    zones = Zones(trace.host, trace.config)
    lasting = [move for move in moves if not zones.is_disposable(move.path) and move.path != "/dev/null"]
    final = trace.effects[-1].at.disk
    return [move.source for move in lasting if move is trace.effects[-1] or final.kind(move.path)]


def _written(effect: Effect) -> str:
    """The path at or below which it writes files, or "" if it names none."""
    if not isinstance(effect, OnPath | OnRepository):
        return ""
    path = effect.path if isinstance(effect, OnPath) else effect.root
    return path if is_known(path) else "/"


def _brings_work(effect: Effect) -> bool:
    """Whether git writes files that hold work which it had put away."""
    if not isinstance(effect, OnRepository):
        return False
    from safeshell.world.git_effects import Apply, Conclude, Unknown, Unstash  # lazy

    return effect.apply if isinstance(effect, Unstash) else isinstance(effect, Apply | Conclude | Unknown)


def _created(trace: Trace) -> list[str]:
    """What is plainly the call's to fill: paths that it makes, and the agent's own ones outside the project."""
    if any(isinstance(effect, Move) for effect in trace.effects):
        return []
    paths = [effect.path for effect in trace.effects if isinstance(effect, OnPath) and not isinstance(effect, Delete)]
    paths = [path for path in dict.fromkeys(paths + [call.cwd for call, _ in trace.calls]) if is_known(path)]
    paths = [path for path in paths if not trace.host.may_exist(path) or not within(path, trace.host.project or "/")]
    if not paths:
        return []
    from safeshell.losses.zones import Zones  # lazy

    zones = Zones(trace.host, trace.config)
    paths = [path for path in paths[:MOST_CREATED] if not zones.is_disposable(path) or zones.shares_temp(path)]
    return [path for path in paths if not trace.host.may_exist(path) or zones.own.has_tree(path)]
