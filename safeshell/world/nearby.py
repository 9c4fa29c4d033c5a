"""What a fetch would learn from a remote that is a folder on this machine. No other remote can be asked."""

from __future__ import annotations

from safeshell.host.git_content import Changes, changes_by, changes_since

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host.git import Git
    from safeshell.world.git_effects import Fetch


def nearby_remote(git: Git, name: str) -> Git | None:
    url = git.address(name)
    return git.host.git(url) if url.startswith("/") and git.host.git(url).exists else None


def pruned_by(fetch: Fetch) -> dict[str, Git] | None:
    """The tracking refs that go, each with its remote. None if there is no telling."""
    found = {}
    for ref in fetch.git.refs() if fetch.prunes and not fetch.branches else ():
        remote, _, branch = ref.removeprefix("refs/remotes/").partition("/")
        if ref.startswith("refs/remotes/") and fetch.remote in ("", remote):
            if (theirs := nearby_remote(fetch.git, remote)) is None:
                return None
            if f"refs/heads/{branch}" not in theirs.refs():
                found[ref] = theirs
    return found


def has_landed(theirs: Git, commit: str) -> bool:
    """Whether the remote's default branch has a commit's work: merged, rebased or squashed."""
    base = theirs.merge_base("HEAD", commit) if theirs.commit(commit) else ""
    if base in ("", commit):
        return base == commit
    changes = changes_by(theirs, [f"{commit} {base}"])
    later = changes_since(theirs, [base], ["HEAD"], sorted(changes))
    return all(change.are_among(later.get(name, Changes())) for name, change in changes.items())
