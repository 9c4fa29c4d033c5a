"""A refusal holds: until the user speaks, no other spelling of a stopped loss passes."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import lineage
from safeshell.host import sessions
from safeshell.losses.copies import OnlyCopies
from safeshell.losses.files import changes_nothing, is_elsewhere, replaced
from safeshell.world.effects import Copy, Delete, Link, Move, Write
from safeshell.world.requests import ShellCommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import Effect


def review(judge: Judge, refused: set[str]) -> None:
    """`refused` has the paths and the identities of what was at stake."""
    stopped = {finding.span for finding in judge.findings}
    for effect in judge.trace.effects:
        if effect.at.span in stopped or effect.at.frame.probe:
            continue
        copies = OnlyCopies(judge.zones, effect.at.disk)
        lost = [file for path in _ended_by(judge, effect) for file in copies.lost_with(path)]
        if names := [judge.zones.name(file) for file in lost if _is_among(judge, file, refused)]:
            judge.flag("files.refused", effect, "Loses {file} that an earlier call was stopped for", names)


def _ended_by(judge: Judge, effect: Effect) -> list[str]:
    """The paths whose content the effect puts an end to, or moves to where it will be cleared away."""
    if not isinstance(effect, Delete | Write | Copy | Link) or not is_known(effect.path) or is_elsewhere(effect.path):
        return []
    if isinstance(effect, Write) and _keeps_content(judge, effect):
        return []
    if isinstance(effect, Delete) and not effect.recursive and effect.at.disk.kind(effect.path) == "dir":
        return []
    is_onto_a_folder = not isinstance(effect, Delete) and effect.at.disk.kind(effect.path) == "dir"
    paths = replaced(effect) if is_onto_a_folder else [effect.path]
    if isinstance(effect, Move) and is_known(effect.source) and judge.zones.is_disposable(effect.path):
        paths.append(effect.source)
    return [path for path in paths if not changes_nothing(effect, path)]


def _keeps_content(judge: Judge, effect: Write) -> bool:
    """An edit does, unless it leaves the file blank. So does a file tool's rewrite that has all the old lines."""
    if effect.mode == "append":
        return True
    if effect.mode == "edit":
        return effect.text is None or bool(effect.text.strip())
    if isinstance(judge.trace.request, ShellCommand) or effect.text is None:
        return False
    old = effect.at.disk.read(effect.path) or ""
    return set(old.splitlines()) <= set(effect.text.splitlines())


def _is_among(judge: Judge, file: str, refused: set[str]) -> bool:
    found = judge.host.stat(file)
    return not refused.isdisjoint(lineage(file)) or (found is not None and sessions.identity_of(found) in refused)
