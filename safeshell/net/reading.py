"""Tells the calls that can change no file from those that need a checkpoint first."""

from __future__ import annotations

from safeshell.world.effects import Act, Print, Send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effect
    from safeshell.world.trace import Trace

# Whatever these write or start, their descriptions yield as effects.
TRANSPARENT = frozenset(
    """cat head tail wc ls nl cut tr grep egrep fgrep rg ag stat du df echo printf pwd basename dirname realpath
    readlink diff cmp comm true false : tac rev which type whereis sort uniq sed awk find fd xargs jq column fold paste
    seq sleep wait date uname id whoami hostname nproc file test [ env printenv timeout time ps pgrep lsof tee base64
    md5 md5sum sha1sum sha256sum shasum strings od hexdump curl eza exa lsd""".split()
)
GIT_READERS = frozenset(
    """status log diff show blame rev-parse rev-list ls-files ls-tree ls-remote merge-base describe shortlog grep
    show-ref for-each-ref check-ignore cat-file diff-tree name-rev cherry""".split()
)
GIT_LISTERS = ("branch", "tag", "remote", "stash", "worktree", "config")  # These too, unless they have an effect.
GH_READERS = ("view", "list", "status", "checks", "diff", "watch")


def only_reads(trace: Trace) -> bool:
    if not trace.parsed or None in trace.definitions or not all(map(_changes_nothing, trace.effects)):
        return False
    return all(call.is_transparent or (_is_transparent(call) and "/" not in at.words[0]) for call, at in trace.calls)


def _changes_nothing(effect: Effect) -> bool:
    if isinstance(effect, Print | Send):
        return True
    if isinstance(effect, Act):
        return False
    from safeshell.world.git_effects import Diff  # lazy

    return type(effect) is Diff


def _is_transparent(call: Call) -> bool:
    if call.name == "git":
        return call.operand(0) in GIT_READERS or call.operand(0) in GIT_LISTERS
    if call.name == "gh":
        words = [word for word in call.args if not word.startswith("-")]
        return words[:1] in (["api"], ["search"]) or any(word in GH_READERS for word in words[1:2])
    return call.name in TRANSPARENT
