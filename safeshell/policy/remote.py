"""Judges what happens to files on another host or in a container, where we can't see what is there."""

from __future__ import annotations

from safeshell.base.paths import VOLUME, normal, within
from safeshell.known import places
from safeshell.known.artefacts import BUILD_OUTPUTS, is_generated, is_tool_folder
from safeshell.known.outputs import SHARED_ENDS, is_precious_among_output
from safeshell.known.secrets import is_precious
from safeshell.world.effects import Delete, Permit, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import OnPath


def review(judge: Judge, effect: OnPath) -> None:
    place = effect.at.frame.place
    path = judge.zones.name(effect.path)  # as it is there
    in_volume = effect.path.startswith(VOLUME)
    if place is None or (place.throwaway and not in_volume) or effect.at.disk.is_made(effect.path):
        return
    if not in_volume and any(within(path, normal(mount)) for mount in place.read_only):
        return
    if _is_output(path) or (places.is_in_temp(path) and not in_volume):
        return
    if isinstance(effect, Delete):
        judge.flag("remote.destroy", effect, f"Deletes {{path}} in {place.name}", [path])
    elif isinstance(effect, Permit):
        if effect.recursive and path in places.SYSTEM:
            judge.flag("remote.destroy", effect, f"Changes who may use all of {path} in {place.name}")
    elif places.is_disk(path) or places.is_start_up_file(path) or places.within_any(path, places.SYSTEM_SETTINGS):
        judge.flag("remote.destroy", effect, f"Changes the set-up of {place.name}", [path])
    elif is_precious(path) and not (isinstance(effect, Write) and effect.mode == "append"):
        judge.flag("remote.destroy", effect, f"Overwrites {{file}} in {place.name}", [path])


def _is_output(path: str) -> bool:
    """Whether a path is, or lies in, what a build makes. On a server, logs are records and not leftovers."""
    names = path.lower().rstrip("/").split("/")
    if any(map(is_tool_folder, names)):
        return True
    is_named_so = is_generated(names[-1]) and not names[-1].endswith(SHARED_ENDS)
    return (is_named_so or not BUILD_OUTPUTS.isdisjoint(names)) and not is_precious_among_output(names[-1])
