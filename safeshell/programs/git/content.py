"""The git commands that show, export or apply the content of files."""

from __future__ import annotations

from safeshell.base.holes import SECRET, UNREAD, unknown
from safeshell.known.secrets import is_secret
from safeshell.programs.git import subcommand
from safeshell.world.effects import Code, Print, Write
from safeshell.world.git_effects import TRACKED, Diff, Discard, diffs_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

DIFF = "--output= --no-index --name-only --stat|--numstat|--name-status -l -c -q|--quiet -e= -U=?"
KEEP_A_PATCH_WHOLE = frozenset({"--binary", "--no-color", "-p"})


@subcommand("diff show cat-file grep", DIFF)
def diff(call: Call, git: Invocation) -> Effects:
    if call.has("--output"):
        yield Write(call.value("--output"))
    elif call.has("--name-only") and call.name == "diff" and call.wanted:
        from safeshell.programs.git.queries import listing  # lazy

        yield from listing(call, git, ["--no-ext-diff", "--no-textconv", "--ignore-submodules"])
    elif call.has("--name-only", "--stat", "-l", "-c", "--quiet"):
        return  # It shows no content.
    elif secrets := _named_secrets(call):
        yield Print(secrets)
    elif call.wanted and _shows_uncommitted_work(call):
        yield from _print_patch(call, git)
    else:
        yield Print(UNREAD)


def _named_secrets(call: Call) -> str:
    """A hole for each secret file among the operands, such as `.env` or `HEAD:.env`."""
    starts_with_pattern = call.name == "grep" and not call.has("-e")
    words = call.operands[1:] if starts_with_pattern else call.operands
    names = dict.fromkeys([word.rpartition(":")[2] for word in words])
    return "".join([unknown(name, SECRET) for name in names if is_secret("/" + name)])


def _shows_uncommitted_work(call: Call) -> bool:
    is_plain = call.name == "diff" and KEEP_A_PATCH_WHOLE.issuperset(call.unlisted)
    return is_plain and all(word == "HEAD" or call.kind(word) for word in call.operands)


def _print_patch(call: Call, git: Invocation) -> Effects:
    patch = unknown(" ".join(["git diff", *call.operands]))
    if diffs_in(call.disk, patch):  # The same words may give another patch elsewhere, so each gets its own hole.
        patch = unknown(f"git diff (step {len(call.disk.journal.events) + 1})")
    paths = [word for word in call.operands if word != "HEAD"]
    yield Diff(git.root, call.cwd, paths, TRACKED if "HEAD" in call.operands else ["edits"], patch)
    yield Print(patch)


@subcommand("apply", "-R|--reverse --check|--stat --cached")
def apply(call: Call, git: Invocation) -> Effects:
    if call.has("--reverse") and not call.has("--check", "--cached"):
        for made in diffs_in(call.disk, call.stdin or ""):
            # Another repository's patch may bear on any file of this one.
            paths = made.pathspecs if made.root == git.root else []
            yield Discard(git.root, made.cwd, paths, ["edits"])


@subcommand("archive", "-o|--output= --format= --prefix= --remote=")
def archive(call: Call, _git: Invocation) -> Effects:
    for path in call.values("--output"):
        yield Write(path)


@subcommand("difftool", "-x|--extcmd=")
def difftool(call: Call, _git: Invocation) -> Effects:
    for code in call.values("--extcmd"):
        yield Code().of("shell", code)
