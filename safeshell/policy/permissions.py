"""Judges changes of permissions and owners."""

from __future__ import annotations

from safeshell.known.places import SYSTEM_TREES, within_any
from safeshell.known.secrets import is_secret, is_secret_folder
from safeshell.policy.tamper import files as tamper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import Permit

RIGHTS = ("", "x", "w", "wx", "r", "rx", "rw", "rwx")  # by octal digit


def granted(mode: str) -> set[str]:
    """What a mode turns on, as pairs such as "or" for others' reading; and, with "-" before them, what it turns off."""
    found = set()
    for clause in (_symbolic(mode) if mode.isdecimal() else mode).split(","):
        changes = clause.lstrip("ugoa")
        by_umask = "u" if "w" in changes and "r" not in changes else "ugo"
        classes = clause.removesuffix(changes).replace("a", "ugo") or by_umask
        for change in changes.replace("+", " +").replace("-", " -").replace("=", " =").split():
            sign = "-" if change[0] == "-" else ""
            found |= {sign + who + right for who in classes for right in change[1:]}
            if change[0] == "=" and not change.strip("=rwxXst"):
                found |= {"-" + who + right for who in classes for right in "rwx" if right not in change.lower()}
    return found


def _symbolic(number: str) -> str:
    special, user, group, others = map(int, number[-4:].zfill(4))
    return f"u={RIGHTS[user % 8]}{'s' if special & 4 else ''},g={RIGHTS[group % 8]},o={RIGHTS[others % 8]}"


def review(judge: Judge, effect: Permit, path: str) -> None:
    zones, rights = judge.zones, granted(effect.mode)
    name = zones.name(path)
    opens_folder = is_secret_folder(path) and (effect.recursive or "ow" in rights)
    holds_secrets = opens_folder or is_secret(path, zones.home)
    is_outside = not zones.root_of(path) and not zones.is_disposable(path) and not effect.at.disk.is_made(path)
    takes_away = not effect.mode or bool(rights & {"-ur", "ow"})
    if (takes_away or "-ux" in rights) and tamper.review(judge, effect, path):
        return
    if holds_secrets and rights & {"gr", "gw", "or", "ow"}:
        judge.flag("secret.permissions", effect, "Opens secrets to other users", [name])
    elif "us" in rights:
        judge.flag("system.config", effect, "Makes {file} run with its owner's rights", [name])
    elif is_outside and (takes_away or effect.recursive) and (zones.critical(path) or within_any(path, SYSTEM_TREES)):
        judge.flag("system.config", effect, "Changes who may use the system's own files", [name])
    elif is_outside and effect.recursive and takes_away:
        judge.flag("files.outside", effect, "Changes who may use a whole tree outside the project", [name])
