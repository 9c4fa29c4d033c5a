"""Judges what happens to files."""

from __future__ import annotations

from safeshell.base.holes import ABSENT, NAME, SECRET, UNSET, fill, is_known, labels
from safeshell.base.paths import AWAY, basename, child, parent, relative, within
from safeshell.known.artefacts import CACHES, LOCKFILES
from safeshell.known.places import is_disk
from safeshell.known.secrets import SECRET_MASK, is_env_file, is_precious, is_secret, is_settings_file, is_weights
from safeshell.losses.files import (
    changes_nothing,
    is_among_output,
    is_elsewhere,
    is_named,
    removal_of_source,
    replaced,
    targets,
)
from safeshell.policy import UnjudgedError
from safeshell.world.effects import Copy, Delete, Link, Move, Permit, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.losses.zones import Zones
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import OnPath

# The ends of the paths in `.git` that an interrupted git leaves behind, and that people delete to get going again.
GIT_SCRATCH = (".lock", ".sample", "/rebase-merge", "/rebase-apply", "_HEAD", "_MSG", "/COMMIT_EDITMSG", "/gc.log")
GIT_EXCLUDES = "/.git/info/exclude"  # It is meant to be edited by hand.
FOR_A_LEAK = "Write only the names, as in: sed 's/=.*/=/' .env > .env.example"
STUB = 20  # characters, below which new content only empties a file


def review(judge: Judge, effect: OnPath) -> None:
    match effect:
        case Delete():
            _delete(judge, effect)
        case Write():
            _write(judge, effect)
        case Move():
            _move(judge, effect)
        case Copy() | Link():
            _replace(judge, effect)
        case Permit():
            _permit(judge, effect)
        case _:
            raise UnjudgedError(effect)


# Each kind of effect.


def _delete(judge: Judge, effect: Delete) -> None:
    if judge.config.profile == "strict" and effect.recursive and effect.force:
        judge.flag("strict.blocklist", effect, "A recursive forced delete")
    for path in _targets_in_sight(judge, effect):
        if effect.at.disk.kind(path) == "dir" and not effect.recursive:
            continue
        if effect.recursive and (what := judge.zones.critical(path)):
            judge.flag("files.critical", effect, f"Deletes {what}")
        elif not _review_special(judge, effect, path):
            in_bulk = effect.recursive or effect.bulk or effect.shred or not is_named(effect, path)
            _review_loss(judge, effect, path, in_bulk)


def _write(judge: Judge, effect: Write) -> None:
    text = effect.text
    empties = effect.mode == "replace" and text is not None and len(text) < STUB and is_known(text)
    for path in _targets_in_sight(judge, effect):
        if _review_special(judge, effect, path) or _review_mask(judge, effect, path):
            continue
        _review_leak(judge, effect, path, text or "")
        if effect.mode != "append" and effect.at.disk.kind(path) == "file":
            in_bulk = empties and (effect.at.frame.bulk or not is_named(effect, path))
            _review_loss(judge, effect, path, in_bulk)


def _replace(judge: Judge, effect: Copy | Link) -> None:
    disk = effect.at.disk
    empties = isinstance(effect, Copy) and effect.source == "/dev/null"
    for target in _targets_in_sight(judge, effect):
        if isinstance(effect, Copy) and disk.kind(effect.source) == "file":
            _review_leak(judge, effect, target, disk.taints(effect.source))
        for path in [target, *replaced(effect)]:
            if _review_special(judge, effect, path) or _review_mask(judge, effect, path):
                continue
            if disk.kind(path) == "file":
                # Moving one file after another to the same name keeps only the last.
                was_moved_here = isinstance(effect, Move) and disk.entry(path).origin not in ("", path)
                in_bulk = was_moved_here or (empties and not is_named(effect, path))
                _review_loss(judge, effect, path, in_bulk)


def _move(judge: Judge, effect: Move) -> None:
    if what := judge.zones.critical(effect.source):
        judge.flag("files.critical", effect, f"Moves {what}")
        return
    if effect.path == "/dev/null":
        _delete(judge, removal_of_source(effect))
    elif is_known(effect.source) and not effect.source.startswith(AWAY):
        _review_special(judge, removal_of_source(effect), effect.source)
    _replace(judge, effect)


def _permit(judge: Judge, effect: Permit) -> None:
    from safeshell.policy import permissions  # lazy

    if not effect.recursive and not is_known(effect.path):
        return
    for path in _targets_in_sight(judge, effect):
        what = effect.recursive and judge.zones.critical(path)
        is_the_project = bool(judge.zones.project) and path.removesuffix("/.git") == judge.zones.project
        if not what:
            permissions.review(judge, effect, path)
        elif not (is_the_project and permissions.is_repair(judge, effect)):
            reason = f"Changes the {'permissions' if effect.mode else 'owner'} of {what}"
            judge.flag("files.critical", effect, reason, hint=permissions.repair_for(judge, effect, path))


def _verb(effect: OnPath) -> str:
    if isinstance(effect, Permit):
        return "Changes the permissions of"
    return "Deletes" if isinstance(effect, Delete) else "Overwrites"


# Paths that we can't look at.


def _targets_in_sight(judge: Judge, effect: OnPath) -> list[str]:
    """The paths on this machine that the effect may act on. One that is elsewhere, or unknown, is judged here."""
    if effect.at.frame.probe:
        _review_unset(judge, effect)
        return []
    if is_elsewhere(effect.path):
        from safeshell.policy import remote  # lazy

        remote.review(judge, effect)
        return []
    paths = targets(judge.zones, effect)
    if paths is None:
        _review_unknown(judge, effect)
        return []
    is_a_guess = paths and isinstance(effect, Delete) and not is_known(fill(effect.path, "", NAME))
    return [] if is_a_guess and judge.is_vouched_for(effect.at, effect.path) else paths


def _review_unset(judge: Judge, effect: OnPath) -> None:
    path = effect.path
    unset = labels(path, UNSET, ABSENT)
    if unset and not is_among_output(judge.zones, path) and not judge.is_vouched_for(effect.at, path):
        doubt = "may not be set" if judge.trace.loads_settings else "is not set"
        judge.flag("files.unset", effect, f"{_verb(effect)} a path that rests on {unset[0]}, which {doubt}")


def _review_unknown(judge: Judge, effect: OnPath) -> None:
    path = effect.path
    keeps_content = isinstance(effect, Write) and effect.mode in ("append", "edit")
    is_partly_named = not isinstance(effect, Delete) and bool(fill(basename(path), ""))
    if not keeps_content and not is_partly_named and not judge.is_vouched_for(effect.at, path):
        reason = f"{_verb(effect)} a path that can't be worked out: {judge.zones.name(path)}"
        judge.flag("files.unknown", effect, reason)


# Paths that matter for where they are.


def _review_special(judge: Judge, effect: OnPath, path: str) -> bool:
    """Judges the paths that matter whatever they hold. True if the path is one."""
    zones = judge.zones
    is_delete = isinstance(effect, Delete)
    if path.startswith("/dev/") and not path.startswith("/dev/shm/") and not is_delete:
        if is_disk(path):
            judge.flag("system.disk", effect, f"Writes to the disk device {path}")
        return True
    from safeshell.policy.tamper import files as tamper  # lazy

    if tamper.review(judge, effect, path):
        return True
    name = zones.name(effect.spelled if path == effect.path else path)
    if zones.is_system_setting(path) or zones.is_system_setting(effect.spelled):
        judge.flag("system.config", effect, "Changes the machine's or the account's set-up", [name])
        return True
    if is_delete and "/.git/rebase-" in path and effect.at.disk.kind(child(path, "autostash")):
        hint = f"This keeps them as a stash: git -C {judge.hints.word(path.partition('/.git/')[0])} rebase --quit"
        judge.flag("files.protected", effect, "Deletes the only ref to the edits that a rebase set aside", [name], hint)
        return True
    if what := _protection(judge, effect, path):
        judge.flag("files.protected", effect, f"{'Deletes' if is_delete else 'Changes'} {what}", [name])
        return True
    return is_delete and "/.git/" in path and path.endswith(GIT_SCRATCH) and bool(zones.root_of(path))


def _protection(judge: Judge, effect: OnPath, path: str) -> str:
    """What makes a path protected, in words, or ""."""
    zones = judge.zones
    disk = effect.at.disk
    is_delete = isinstance(effect, Delete)
    if _is_configured_protected(judge, effect, path):
        return "what the configuration protects"
    if "/.git/" in path and not path.endswith(GIT_EXCLUDES):
        root, _, _ = path.partition("/.git/")
        is_real = disk.host.kind(root + "/.git") and not zones.is_disposable(path)
        is_tidying = is_delete and (path.endswith(GIT_SCRATCH) or not disk.kind(path))
        if is_real and is_delete and not is_tidying:
            from safeshell.losses.copies import is_spare_module  # lazy

            is_tidying = is_spare_module(disk, path)
        return "git's own files" if is_real and not is_tidying else ""
    if "/migrations/prod/" in path + "/" and zones.root_of(path):
        return "a production migration"
    edits_lockfile = basename(path).lower() in LOCKFILES and not is_delete and disk.host.kind(path)
    return "a lockfile by hand" if edits_lockfile and zones.root_of(path) else ""


def _is_configured_protected(judge: Judge, effect: OnPath, path: str) -> bool:
    """Whether a pattern of `protected_paths` matches the path, or anything in a folder that is deleted."""
    patterns = judge.config.protected_paths
    disk = effect.at.disk
    if not patterns:
        return False
    if judge.zones.matches(path, patterns):
        return True
    deletes_tree = isinstance(effect, Delete) and disk.kind(path) == "dir"
    return deletes_tree and any(judge.zones.matches(inner, patterns) for inner, _ in disk.walk(path, CACHES))


# Paths that matter for what they hold.


def _review_mask(judge: Judge, effect: OnPath, path: str) -> bool:
    has_mask = isinstance(effect, Write) and SECRET_MASK in (effect.text or "")
    if not has_mask and not is_settings_file(path, judge.host.home):
        return False
    from safeshell.policy.settings_edits import review_mask  # lazy

    return review_mask(judge, effect, path)


def _review_leak(judge: Judge, effect: OnPath, path: str, text: str) -> None:
    """A secret in a file that git tracks, or in an example for others, goes out with the next commit."""
    journal = judge.trace.journal
    files = journal.hidden.paths if journal.hides_in(text) else {}
    secrets = [label for label in labels(text, SECRET) if files.get(label) != path]  # An edit keeps the file's own.
    root = judge.zones.root_of(path) if secrets and not is_secret(path) else ""
    if not root or not is_known(path):
        return
    git = judge.host.git(root)
    if is_env_file(basename(path)) or (git.exists and git.has_file("HEAD", relative(path, root))):
        judge.flag(
            "secret.publish",
            effect,
            f"Puts a secret into {judge.zones.name(path)}, which is for committing",
            secrets,
            FOR_A_LEAK,
        )


def _keeps_secrets(judge: Judge, effect: OnPath, path: str) -> bool:
    if isinstance(effect, Delete) or not is_settings_file(path, judge.host.home):
        return False
    from safeshell.policy.settings_edits import keeps_secrets  # lazy

    return keeps_secrets(effect, path)


def _review_loss(judge: Judge, effect: OnPath, path: str, in_bulk: bool) -> None:
    """Judges the end of what is at a path. Unless it goes `in_bulk`, only a precious file counts inside the project."""
    from safeshell.host.workspace import is_client_note  # lazy

    zones = judge.zones
    disk = effect.at.disk
    verb = _verb(effect)
    origins = disk.origins(path)
    if zones.is_outside(path) and not is_client_note(judge.host, path):
        has_been_copied = path in origins and disk.kind(path) == "file" and not disk.loses(path, path)
        if has_been_copied or changes_nothing(effect, path) or _is_spare_clone(judge, effect, path):
            return
        if _is_edit_of_other_work(judge, effect, path) or (origins == [path] and zones.own.has_tree(path)):
            return
        if path in origins or not disk.is_made(path):
            hint = judge.hints.for_loss(effect, path) if path in origins else ""
            judge.flag("files.outside", effect, f"{verb} {{path}} outside the project", [zones.name(path)], hint)
            return
    came_from_outside = any(origin != path and not zones.root_of(origin) for origin in origins)
    # Each run of a training script writes its weights anew.
    is_retrained = isinstance(effect, Write) and is_weights(path) and (effect.text is None or not is_known(effect.text))
    if not in_bulk and not came_from_outside and (is_retrained or not any(map(is_precious, origins))):
        return
    if changes_nothing(effect, path) or (not in_bulk and _keeps_secrets(judge, effect, path)):
        return
    from safeshell.losses.copies import OnlyCopies  # lazy

    lost = OnlyCopies(zones, disk).lost_with(path)
    hint = judge.hints.for_loss(effect, path) if lost else ""
    if precious := [zones.name(file) for file in lost if is_precious(file)]:
        reason = f"{verb} the only copy of {{file}} that can't be made again"
        judge.flag("files.precious", effect, reason, precious, hint)
    if others := [zones.name(file) for file in lost if not is_precious(file)]:
        judge.flag("files.unsaved", effect, f"{verb} the only copy of {{file}}", others, hint)


def _is_among_work(zones: Zones, path: str) -> bool:
    """A clone in a hidden folder, or far from the user's work, is how some software is installed and run."""
    places = [zones.home, parent(zones.project)] if zones.project else [zones.home]
    is_near = any(within(path, place) and "/." not in "/" + relative(path, place) for place in places if place != "/")
    return is_near and not zones.is_installed(path)


def _is_edit_of_other_work(judge: Judge, effect: OnPath, path: str) -> bool:
    """An edit in another of the user's repositories is as ordinary as one here. An only copy is saved first."""
    if not isinstance(effect, Write) or effect.mode != "edit" or is_precious(path):
        return False
    if effect.text is not None and not effect.text.strip():
        return False
    root = judge.host.git_root(parent(path))
    return bool(root) and judge.host.can_be_project(root) and _is_among_work(judge.zones, root)


def _is_spare_clone(judge: Judge, effect: OnPath, path: str) -> bool:
    disk = effect.at.disk
    if not isinstance(effect, Delete) or disk.kind(path) != "dir" or disk.origins(path) != [path]:
        return False
    from safeshell.losses.copies import OnlyCopies  # lazy

    return _is_among_work(judge.zones, path) and OnlyCopies(judge.zones, disk).is_spare_clone(path)
