"""Judges what happens to files on another host or in a container, where we can't see what is there."""

from __future__ import annotations

from safeshell.base.paths import VOLUME, within
from safeshell.known.artefacts import is_generated
from safeshell.known.secrets import is_precious
from safeshell.losses.zones import START_UP, SYSTEM, SYSTEM_SETTINGS, TEMP
from safeshell.policy.files import DISKS
from safeshell.world.effects import Delete, Permit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.policy import Judge
    from safeshell.world.effects import OnPath


def review(judge: Judge, effect: OnPath) -> None:
    place, path = effect.at.frame.place, judge.zones.name(effect.path)
    in_volume = effect.path.startswith(VOLUME)
    if place is None or (place.throwaway and not in_volume) or effect.at.disk.is_made(effect.path):
        return
    is_output = any(is_generated(part) or part in ("dist", "build", "cache") for part in path.split("/"))
    is_scratch = any(within(path, temp) for temp in TEMP) and path not in TEMP
    if is_output or (is_scratch and not in_volume):
        return
    if isinstance(effect, Delete):
        judge.flag("remote.destroy", effect, f"Deletes {{path}} in {place.name}", [path])
    elif isinstance(effect, Permit):
        if effect.recursive and path in SYSTEM:
            judge.flag("remote.destroy", effect, f"Changes who may use all of {path} in {place.name}")
    elif path.startswith(DISKS) or path.endswith(START_UP) or any(within(path, top) for top in SYSTEM_SETTINGS):
        judge.flag("remote.destroy", effect, f"Changes the set-up of {place.name}", [path])
    elif is_precious(path) and getattr(effect, "mode", "") != "append":
        judge.flag("remote.destroy", effect, f"Overwrites {{file}} in {place.name}", [path])
