"""The quick looks that everyday git commands get: files first, and at most a question or two."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import lineage
from safeshell.host.git_folder import GitFolder
from safeshell.world.git_effects import SetRef, recent_switches, steps_before

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host
    from safeshell.world.git_effects import Checkout, Reset, Switch

ARRIVING_COMMITS = 1_000


def in_the_way(effect: Checkout) -> list[str]:
    """What stands where the step would put a file that HEAD doesn't have."""
    if not effect.revision or not is_known(effect.root + effect.git_dir + effect.revision):
        return []
    host = effect.at.disk.host
    folder = GitFolder(host, effect.root, effect.git_dir)
    if not folder.exists:
        return []
    name = _revision_of(effect)
    loose = folder.loose_id(f"refs/heads/{name}") or folder.loose_id(f"refs/remotes/{name}")
    if effect.arrival in ("tree", "merge") and loose and loose == folder.loose_id("HEAD"):
        return []
    return standing_at(host, effect.root, _arriving(effect, name, loose))


def _revision_of(effect: Checkout) -> str:
    """As git can be asked about it now, although the command may first make or move that ref."""
    refs = [step.ref for step in steps_before(effect.at.disk) if isinstance(step, SetRef)]
    if ".." in effect.revision or not any(effect.revision.startswith(ref.split("/", 2)[-1]) for ref in refs):
        return effect.revision
    from safeshell.world.repository import Repository  # lazy

    return Repository(effect.at.disk, effect.root, effect.git_dir).real_commit(effect.revision) or effect.revision


def _arriving(effect: Checkout, name: str, loose: str) -> list[str]:
    """`loose` is the commit that `name` leads to, if its file has shown that."""
    git = effect.git
    if effect.arrival in ("pick", "revert"):
        letter = "A" if effect.arrival == "pick" else "D"
        options = ("-z", "--format=", "--name-only", "--no-renames", "--no-show-signature", f"--diff-filter={letter}")
        extent = f"--max-count={ARRIVING_COMMITS}" if ".." in name else "--no-walk"
        listing = git.ask("log", *options, extent, "--end-of-options", name, "--") or ""
        return [f"{git.root}/{file}" for file in listing.split("\0") if file]
    added = git.changed_between("HEAD", loose or name, "--diff-filter=A")
    may_be_a_remotes = not loose and effect.arrival == "tree" and not set(name) & set("~^@:")
    if not added and may_be_a_remotes and (guess := git.remote_branch(name)):
        return git.changed_between("HEAD", guess, "--diff-filter=A")
    if effect.arrival == "merge" and standing_at(git.host, git.root, added) and (base := git.merge_base("HEAD", name)):
        # A file that this side has deleted stays away, unless the other has changed it.
        return sorted(set(added).intersection(git.changed_between(base, name)))
    return added


def standing_at(host: Host, root: str, paths: list[str]) -> list[str]:
    """Each of the paths that exists, and each file that stands where one of them needs a folder."""
    found: dict[str, None] = {}
    for path in paths:
        for step in reversed(lineage(path.removeprefix(root))):
            kind = host.kind(root + step)
            if kind and (kind != "dir" or root + step == path):
                found[root + step] = None
            if kind != "dir":
                break
    return list(found)


def may_overwrite(effect: Checkout) -> bool:
    try:
        return bool(in_the_way(effect))
    except UnanswerableError:
        return True


def may_hide_edits(effect: Reset) -> bool:
    try:
        return is_known(effect.root + effect.git_dir) and bool(effect.git.unwatched_edits())
    except UnanswerableError:
        return True


def may_be_detached(effect: Switch) -> bool:
    """Only such a head has commits that leaving it can lose. Reading its file is far quicker than asking git."""
    disk = effect.at.disk
    if recent_switches(disk):
        return True  # One of those may have detached it.
    try:
        folder = GitFolder(disk.host, effect.root, effect.git_dir)
        return folder.exists and not folder.loose_ref("HEAD").startswith("ref:")
    except UnanswerableError:
        return True
