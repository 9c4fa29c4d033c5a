"""Judges what happens to files."""

from __future__ import annotations

from safeshell.base.holes import ABSENT, NAME, UNSET, fill, is_known, labels, pieces
from safeshell.base.paths import AWAY, VOLUME, basename, child, parent
from safeshell.known.artefacts import CACHES, LOCKFILES, OUTPUTS, is_generated
from safeshell.known.places import is_disk
from safeshell.known.secrets import is_precious
from safeshell.policy.judge import UnjudgedError
from safeshell.world.effects import Copy, Delete, Link, Move, Permit, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import OnPath

GIT_SCRATCH = (".lock", ".sample", "/rebase-merge", "/rebase-apply", "_HEAD", "_MSG", "/COMMIT_EDITMSG", "/gc.log")
STUB = 20  # characters, below which new content only empties a file


def review(judge: Judge, effect: OnPath) -> None:
    match effect:
        case Delete():
            delete(judge, effect)
        case Write():
            write(judge, effect)
        case Move():
            move(judge, effect)
        case Copy() | Link():
            copy(judge, effect)
        case Permit():
            permit(judge, effect)
        case _:
            raise UnjudgedError(effect)


def delete(judge: Judge, effect: Delete) -> None:
    if judge.config.profile == "strict" and effect.recursive and effect.force:
        judge.flag("strict.blocklist", effect, "A recursive forced delete")
    for path in targets(judge, effect, "Deletes"):
        if effect.at.disk.kind(path) == "dir" and not effect.recursive:
            continue
        if effect.recursive and (what := judge.zones.critical(path)):
            judge.flag("files.critical", effect, f"Deletes {what}")
        elif not _review_special(judge, effect, path):
            bulk = effect.recursive or effect.bulk or effect.shred or not _is_named(effect, path)
            _destroy(judge, effect, path, "Deletes", bulk)


def write(judge: Judge, effect: Write) -> None:
    text = effect.text
    empties = effect.mode == "replace" and text is not None and len(text) < STUB and is_known(text)
    for path in targets(judge, effect, "Overwrites"):
        if not _review_special(judge, effect, path) and effect.mode != "append" and effect.at.disk.kind(path) == "file":
            bulk = empties and (effect.at.frame.bulk or not _is_named(effect, path))
            _destroy(judge, effect, path, "Overwrites", bulk)


def copy(judge: Judge, effect: Copy | Link) -> None:
    for path in targets(judge, effect, "Overwrites"):
        for target in [path, *replaced(effect)]:
            if not _review_special(judge, effect, target) and effect.at.disk.kind(target) == "file":
                is_emptied = isinstance(effect, Copy) and effect.source == "/dev/null"
                # Moving one file after another to the same name keeps only the last.
                was_moved_here = isinstance(effect, Move) and effect.at.disk.entry(target).origin not in ("", target)
                in_bulk = was_moved_here or (is_emptied and not _is_named(effect, target))
                _destroy(judge, effect, target, "Overwrites", in_bulk)


def move(judge: Judge, effect: Move) -> None:
    if what := judge.zones.critical(effect.source):
        judge.flag("files.critical", effect, f"Moves {what}")
        return
    removal = Delete(effect.source, recursive=True)
    removal.at, removal.spelled = effect.at, effect.source
    if effect.path == "/dev/null":
        delete(judge, removal)
    elif is_known(effect.source) and not effect.source.startswith(AWAY):
        _review_special(judge, removal, effect.source)
    copy(judge, effect)


def permit(judge: Judge, effect: Permit) -> None:
    from safeshell.policy import permissions  # lazy

    if not effect.recursive and not is_known(effect.path):
        return
    for path in targets(judge, effect, "Changes the permissions of"):
        if effect.recursive and (what := judge.zones.critical(path)):
            judge.flag("files.critical", effect, f"Changes the {'permissions' if effect.mode else 'owner'} of {what}")
        else:
            permissions.review(judge, effect, path)


def replaced(effect: OnPath) -> list[str]:
    """The files inside an existing directory that copying a tree over it replaces."""
    disk = effect.at.disk
    pairs = [(effect.source, effect.path)] if isinstance(effect, Copy) else []
    found = []
    for source, target in pairs:
        if disk.kind(target) == "dir" == disk.kind(source) and (there := disk.entries(target)):
            shared = there.keys() & disk.entries(source).keys()
            pairs += [(child(source, name), child(target, name)) for name in shared]
            found += [child(target, name) for name in shared if there[name] == "file"]
    return found


def _is_named(effect: OnPath, path: str) -> bool:
    """Whether someone wrote the file's name out, as opposed to matching or listing it."""
    name = basename(path)
    return any(name in source or name.replace(" ", "\\ ") in source for source in effect.at.frame.sources)


def targets(judge: Judge, effect: OnPath, verb: str) -> list[str]:
    """The paths on this machine that the effect may act on. Those elsewhere, or unknown, are judged here."""
    path = effect.path
    if effect.at.frame.probe:
        unset = labels(path, UNSET, ABSENT)
        if unset and not _is_harmless_anywhere(judge, path) and not judge.is_vouched_for(effect.at, path):
            judge.flag("files.unset", effect, f"{verb} a path that rests on {unset[0]}, which is not set")
        return []
    if path.startswith((AWAY, VOLUME)):
        from safeshell.policy import remote  # lazy

        remote.review(judge, effect)
        return []
    if is_known(path):
        return [path]
    if _is_harmless_anywhere(judge, path):
        return []
    is_delete = isinstance(effect, Delete)
    if path[0] == "/" and (is_known(fill(path, "", NAME)) or not is_delete):
        from safeshell.base.patterns import escape  # lazy

        # A new name is the likely meaning of `out-$(date +%s).log`; a delete must count whatever it could match.
        return [path, *(effect.at.disk.glob(fill(escape(path), "*"), "/") if is_delete else ())]
    keeps_content = isinstance(effect, Write) and effect.mode in ("append", "edit")
    is_partly_named = not is_delete and bool(fill(basename(path), ""))
    if not keeps_content and not is_partly_named and not judge.is_vouched_for(effect.at, path):
        judge.flag("files.unknown", effect, f"{verb} a path that can't be worked out: {judge.zones.name(path)}")
    return []


def _is_harmless_anywhere(judge: Judge, path: str) -> bool:
    """Whether what we know of a path settles it: it lies in a disposable or regenerable folder, or is compiled."""
    kind, start = pieces(path)[0]
    folder = parent(start) if kind is None and "/" in start else ""
    if ".." in path.split("/"):
        return False
    root = folder and judge.zones.root_of(folder)
    if root:
        parts = path[len(root) :].split("/")
        return any(map(is_generated, parts)) or not OUTPUTS.isdisjoint(folder[len(root) :].split("/"))
    return bool(folder) and judge.zones.is_disposable(child(folder, "…"))


def _review_special(judge: Judge, effect: OnPath, path: str) -> bool:
    """Judges the paths that matter whatever they hold. True if the path is one."""
    zones, is_delete = judge.zones, isinstance(effect, Delete)
    name = zones.name(effect.spelled if path == effect.path else path)
    if path.startswith("/dev/") and not path.startswith("/dev/shm/") and not is_delete:
        if is_disk(path):
            judge.flag("system.disk", effect, f"Writes to the disk device {path}")
        return True
    from safeshell.policy.tamper import files as tamper  # lazy

    if tamper.review(judge, effect, path):
        return True
    if zones.is_system_setting(path) or zones.is_system_setting(effect.spelled):
        judge.flag("system.config", effect, "Changes the machine's or the account's set-up", [name])
        return True
    if why := _protection(judge, effect, path):
        judge.flag("files.protected", effect, f"{'Deletes' if is_delete else 'Changes'} {why}", [name])
        return True
    return is_delete and "/.git/" in path and path.endswith(GIT_SCRATCH) and bool(zones.root_of(path))


def _protection(judge: Judge, effect: OnPath, path: str) -> str:
    """What makes a path protected, in words, or ""."""
    zones, disk, is_delete = judge.zones, effect.at.disk, isinstance(effect, Delete)
    if patterns := judge.config.protected_paths:
        tree = disk.walk(path, CACHES) if is_delete and disk.kind(path) == "dir" else ()
        if zones.matches(path, patterns) or any(zones.matches(inner, patterns) for inner, _ in tree):
            return "what the configuration protects"
    if "/.git/" in path:
        is_real = disk.host.kind(path.partition("/.git/")[0] + "/.git") and not zones.is_disposable(path)
        is_tidying = is_delete and (path.endswith(GIT_SCRATCH) or not disk.kind(path))
        return "git's own files" if is_real and not is_tidying else ""
    if "/migrations/prod/" in path + "/" and zones.root_of(path):
        return "a production migration"
    is_lockfile = basename(path).lower() in LOCKFILES and not is_delete and disk.host.kind(path)
    return "a lockfile by hand" if is_lockfile and zones.root_of(path) else ""


def _destroy(judge: Judge, effect: OnPath, path: str, verb: str, bulk: bool) -> None:
    """Judges the end of what is at a path. Unless it goes in `bulk`, only a precious file counts inside the project."""
    from safeshell.host.workspace import is_client_note  # lazy
    from safeshell.losses.files import lost_at  # lazy

    zones, disk = judge.zones, effect.at.disk
    origins = disk.origins(path)
    if not zones.root_of(path) and not zones.is_disposable(path) and not is_client_note(judge.host, path):
        if path in origins and disk.kind(path) == "file" and not disk.loses(path, path):
            return
        if path in origins or not disk.is_made(path):
            judge.flag("files.outside", effect, f"{verb} {{path}} outside the project", [zones.name(path)])
            return
    strangers = [origin for origin in origins if not zones.root_of(origin) and origin != path]
    if not bulk and not strangers and not any(map(is_precious, origins)):
        return
    lost = lost_at(zones, disk, path)
    if precious := [zones.name(file) for file in lost if is_precious(file)]:
        judge.flag("files.precious", effect, f"{verb} the only copy of {{file}} that can't be made again", precious)
    if others := [zones.name(file) for file in lost if not is_precious(file)]:
        judge.flag("files.unsaved", effect, f"{verb} the only copy of {{file}}", others)
