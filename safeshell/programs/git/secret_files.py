"""Whether git would show a secret of a settings file that a command names. It shows only what it tracks."""

from __future__ import annotations

from safeshell.base.holes import is_known, taints
from safeshell.base.paths import child, relative, within
from safeshell.host.git_content import texts
from safeshell.known.secrets import is_readable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call

MAX_REVISIONS = 4


def shown_of(call: Call, git: Invocation, word: str, others: list[str]) -> str | None:
    """The text of `REVISION:PATH`, or the secrets in the versions of a path that are compared. None if we can't tell.

    `others` are the remaining operands, among which are the revisions.
    """
    revision, colon, name = word.rpartition(":")
    path = child(git.root, name) if colon and not name.startswith(("./", "../")) else call.path(name, follow=False)
    revisions = [other for other in others if not call.kind(other)]
    is_plain = is_known(path + "".join(others)) and not any(sign in word for sign in "*?[") and git.root
    is_as_now = not call.disk.journal.events and not call.has("--no-index") and "--untracked" not in call.unlisted
    if not is_plain or not is_as_now or not within(path, git.root) or len(revisions) > MAX_REVISIONS:
        return None
    if not all(within(call.path(other), git.root) for other in others):  # git then compares the files themselves.
        return None
    if any(".." in other or other.endswith(("^!", "^@", "^-")) for other in revisions):
        return None
    if colon:
        places = [revision]
    elif call.name == "show":
        places = [place + parent for place in revisions or ["HEAD"] for parent in ("", "^", "^2")]
    else:
        places = ["", ":2", ":3", "HEAD", *revisions]  # The first three are in the index.
    blobs = [f"{place}:{relative(path, git.root)}" for place in places]
    stored = texts(call.disk.host.git(git.root), blobs)
    if not all(map(is_readable, stored.values())) or (colon and not stored):
        return None
    versions = [call.disk.journal.hidden.hide(path, text) for text in stored.values()]
    if colon:
        return versions[0]
    if stored and call.name != "show":
        versions.append(call.disk.read(path) or "")
    is_unchanged = call.name == "diff" and not revisions and len(stored) > 1 and len(set(versions)) == 1
    return "" if is_unchanged else taints("".join(versions))
