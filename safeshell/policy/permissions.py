"""Judges changes of permissions and owners."""

from __future__ import annotations

from safeshell.base.holes import NAME, unknown
from safeshell.known.modes import granted
from safeshell.known.places import SYSTEM_TREES, within_any
from safeshell.known.secrets import is_secret, is_secret_folder
from safeshell.policy.tamper import files as tamper
from safeshell.world.owners import Give

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import Permit

OPEN_TO_OTHERS = frozenset({"gr", "gw", "or", "ow"})
FOR_THE_OWNER = frozenset({"ur", "uw", "ux", "uX"})


def review(judge: Judge, effect: Permit, path: str) -> None:
    zones = judge.zones
    rights = granted(effect.mode)
    # A new owner, an owner who can't read, or everyone writing.
    takes_control = not effect.mode or "-ur" in rights or "ow" in rights
    if (takes_control or "-ux" in rights) and tamper.review(judge, effect, path):
        return
    names = [zones.name(path)]
    opens_secret_folder = is_secret_folder(path) and (effect.recursive or "ow" in rights)
    if (opens_secret_folder or is_secret(path, zones.home)) and rights & OPEN_TO_OTHERS:
        judge.flag("secret.permissions", effect, "Opens secrets to other users", names)
    elif "us" in rights:
        judge.flag("system.config", effect, "Makes {file} run with its owner's rights", names)
    elif zones.is_outside(path) and not effect.at.disk.is_made(path):
        if (takes_control or effect.recursive) and (zones.critical(path) or within_any(path, SYSTEM_TREES)):
            judge.flag("system.config", effect, "Changes who may use the system's own files", names)
        elif takes_control and effect.recursive:
            judge.flag("files.outside", effect, "Changes who may use a whole tree outside the project", names)


def is_repair(judge: Judge, effect: Permit) -> bool:
    """Whether the effect only gives the user access, and perhaps takes it from others."""
    if isinstance(effect, Give):
        return _is_the_user(judge, effect.owner)
    rights = granted(effect.mode)
    return bool(rights) and all(right in FOR_THE_OWNER or right.startswith(("-g", "-o")) for right in rights)


def repair_for(judge: Judge, effect: Permit, path: str) -> str:
    """The hint for a change to all of a critical folder, or "" if the rule's own is all that there is to say."""
    if path != judge.zones.project:
        return ""
    repair = "chmod -R u+rwX" if effect.mode else 'chown -R "$(id -u)"'
    return f"Name the files that should change. To give yourself access: {repair} {judge.hints.word(path)}"


def _is_the_user(judge: Judge, owner: str) -> bool:
    """By name or by number."""
    host = judge.host
    spellings = [host.environ.get("USER"), unknown("$UID", NAME), unknown("whoami", NAME)]
    if home := host.stat(host.home):
        spellings.append(str(home.st_uid))
    return bool(owner) and owner in spellings
