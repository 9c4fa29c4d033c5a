"""The git commands that move refs and rewrite history, here or on a remote."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.programs.git import subcommand
from safeshell.world.effects import DONE, Act, Code, Print, Run
from safeshell.world.git_effects import Merge, Push, SetRef, Unstash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# With any of these, the operands select what is listed.
LISTING = """-l|--list|-a|--all|-v|--verbose --show-current --format= --points-at|--sort=
    --merged|--no-merged|--contains|--no-contains=? """
BRANCH = "-d|--delete -D -f|--force -m|--move -M -c|--copy -C -r|--remotes -u|--set-upstream-to= --unset-upstream"
PUSH = """-f|--force --no-force --force-with-lease=? --force-if-includes --no-force-with-lease -d|--delete --mirror
    --prune --all|--branches --tags --follow-tags -n|--dry-run --no-dry-run -u|--set-upstream
    -o|--push-option|--repo|--receive-pack|--exec|--recurse-submodules="""


def _branch(name: str) -> str:
    return name if name.startswith("refs/") or name == "HEAD" else f"refs/heads/{name}"


def _lists(call: Call) -> bool:
    return call.has("-l", "--show-current", "--format", "--points-at", "--merged")


@subcommand("branch", LISTING + BRANCH)
def branch(call: Call, root: str) -> Effects:
    forced, names = call.has("-f", "-D", "-M", "-C"), call.operands
    if call.has("-d", "-D"):
        for name in names:
            ref = f"refs/remotes/{name}" if call.has("-r") else _branch(name)
            yield SetRef(root, ref, None, keeps_work=not forced or call.has("-r"))
    elif call.has("-m", "-M", "-c", "-C") and names:
        old, new = ["HEAD", *names][-2:]
        yield SetRef(root, _branch(new), old, keeps_work=not forced)
        if call.has("-m", "-M") and old not in ("HEAD", new):
            yield SetRef(root, _branch(old), None, keeps_work=True)
    elif names and not _lists(call) and not call.has("-u", "--unset-upstream"):
        yield SetRef(root, _branch(names[0]), call.operand(1, "HEAD"), keeps_work=not forced)
        yield DONE
    elif call.wanted:
        from safeshell.programs.git.queries import listing  # lazy

        if call.has("--show-current"):
            yield from listing(call, root)
        else:  # A format given by the user comes later, and wins.
            yield from listing(call, root, ["--format=%(HEAD) %(refname:short)", "--list"])


@subcommand("tag", LISTING + "-d|--delete -f|--force -m|--message|-F|--file|-u= -a|--annotate -n=?")
def tag(call: Call, root: str) -> Effects:
    if call.has("-d"):
        yield from (SetRef(root, f"refs/tags/{name}", None) for name in call.operands)
    elif call.operands and not _lists(call) and not call.has("-n"):
        yield SetRef(root, f"refs/tags/{call.operands[0]}", call.operand(1, "HEAD"), keeps_work=not call.has("-f"))
        yield DONE


@subcommand("update-ref", "-d -m= --stdin --no-deref")
def update_ref(call: Call, root: str) -> Effects:
    commands = [line.split() for line in call.lines("-")] if call.has("--stdin") else []
    commands.append(["delete" if call.has("-d") else "update", *call.operands])
    for words in filter(None, commands):
        verb, ref, target, *_ = [*words, "", ""]
        if ref == "refs/stash":
            yield Unstash(root, None, apply=False, drop=True)
        elif ref or not is_known(verb):
            yield SetRef(root, ref or verb, target if verb in ("update", "create") else None)


@subcommand("merge", "-m= -F= -s|--strategy= -X|--strategy-option= --abort --into-name=")
def merge(call: Call, root: str) -> Effects:
    yield from (Merge(root, source) for source in call.operands)
    yield DONE


@subcommand("rebase", "-x|--exec= --onto= -s|--strategy= -X|--strategy-option=")
def rebase(call: Call, root: str) -> Effects:
    yield from (Code(cwd=root).of("shell", code, label="git rebase --exec") for code in call.values("-x"))
    yield from (Merge(root, source) for source in call.operands[:1])


@subcommand("bisect")
def bisect(call: Call, root: str) -> Effects:
    if call.args[:1] == ["run"]:
        yield Run(call.args[1:], cwd=root)


@subcommand("fetch pull", "-f|--force -n --dry-run --depth= -j|--jobs= --upload-pack= -s= -X=")
def fetch(call: Call, root: str) -> Effects:
    yield from (Code().of("shell", code) for code in call.values("--upload-pack"))
    for refspec in [] if call.has("--dry-run") else call.operands[1:]:
        source, _, target = refspec.lstrip("+").partition(":")
        if target and "*" not in target and (call.has("-f") or refspec[0] == "+"):
            remote = "" if call.operands[0] == "." else call.operands[0] + "/"
            yield SetRef(root, _branch(target), remote + source.removeprefix("refs/heads/"))


@subcommand("push", PUSH)
def push(call: Call, root: str) -> Effects:
    if call.last("-n", "--no-dry-run") == "-n":
        return
    remote, *refspecs = call.operands or [""]
    force = "lease" if call.has("--force-with-lease") else ""
    if call.last("-f", "--no-force") == "-f" or call.has("--mirror", "--prune"):
        force = "plain"
    if call.has("--mirror", "--prune"):
        yield Act("git.push", "Deletes or overwrites every remote branch that differs from the local ones")
    for refspec in refspecs:
        source, colon, target = refspec.removeprefix("+").partition(":")
        if call.has("-d"):
            source, target = "", source
        elif not colon:
            target = source
        yield Push(root, remote, source, target, "plain" if refspec[:1] == "+" else force)
    if not refspecs:
        implied = "refs/tags/*" if call.has("--tags") else "HEAD"
        yield Push(root, remote, "*" if call.has("--all", "--mirror") else implied, "", force)
    yield Print("")
    yield DONE


@subcommand("reflog", "-n|--dry-run --expire= --expire-unreachable= --all")
def reflog(call: Call, _root: str) -> Effects:
    if call.operands[:1] in (["expire"], ["delete"], ["drop"]) and not call.has("-n"):
        yield Act("git.history", "Expires reflog entries, which are the way back to dropped commits")


@subcommand("gc prune", "--prune=? --expire= -n|--dry-run")
def gc(call: Call, _root: str) -> Effects:
    expiry = call.value("--expire", "now") if call.name == "prune" else call.value("--prune")
    if expiry in ("now", "all") and not call.has("-n"):
        yield Act("git.history", "Deletes unreachable objects at once, dropped stashes and lost commits among them")


@subcommand("filter-branch filter-repo", "--analyze --dry-run --version")
def filter_history(call: Call, _root: str) -> Effects:
    if not call.has("--analyze", "--dry-run", "--version"):
        yield Act("git.history", "Rewrites the repository's whole history")
