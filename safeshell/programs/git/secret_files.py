"""Whether git would show a secret of a settings file that a command names. It shows only what it tracks."""

from __future__ import annotations

from safeshell.base.holes import is_known, taints
from safeshell.base.paths import child, relative, within
from safeshell.host.git_content import texts
from safeshell.known.secrets import is_readable
from safeshell.known.setting_values import names_a_secret
from safeshell.known.settings_text import is_distinctive, secrets_in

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
    versions = [call.disk.journal.hidden.hide(path, text, call.disk.host) for text in stored.values()]
    if colon:
        return versions[0]
    if stored and call.name != "show":
        versions.append(call.disk.read(path) or "")
    is_unchanged = call.name == "diff" and not revisions and len(stored) > 1 and len(set(versions)) == 1
    return "" if is_unchanged else taints("".join(versions))


def secret_lines(call: Call, path: str, patch: str) -> str:
    """The lines of a settings file's patch that have a secret, with holes. A merely doubtful word stops no diff."""
    signs = []
    lines = []
    is_in_hunk = False
    for line in patch.split("\n"):
        if line.startswith("@@"):  # Its heading quotes an earlier line.
            is_in_hunk = True
            line = line.partition("@@ ")[2].partition("@@")[2].lstrip("@")
        elif line.startswith("diff --"):
            is_in_hunk = False
        if is_in_hunk and line.startswith((" ", "+", "-")):
            signs.append(line[0])
            lines.append(line[1:])
    text = "\n".join(lines)
    secrets = secrets_in(path, text)
    if not any(names_a_secret(one.name) or is_distinctive(text[one.start : one.end]) for one in secrets):
        return ""
    hidden = call.disk.journal.hidden.hide(path, text, call.disk.host).split("\n")
    return "".join([f"{sign}{line}\n" for sign, line in zip(signs, hidden, strict=True) if not is_known(line)])
