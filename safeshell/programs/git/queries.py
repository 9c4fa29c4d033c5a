"""The git commands that print, set up or configure."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, NAME, SECRET, UNREAD, is_known, taints, unknown
from safeshell.base.paths import basename, child
from safeshell.programs.git import subcommand
from safeshell.world.effects import DONE, Code, Exit, MakeDirectory, Print, Write
from safeshell.world.git_effects import OWN_WORK, Discard, patched_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

DIFF = "--output= --no-index --name-only --stat|--numstat|--name-status -l -c -q|--quiet -e= -U=?"
CLONE = """-b|--branch|--depth|-o|--origin|-c|--config|--reference|--filter|--template|-j|--jobs|-u|--upload-pack=
    --separate-git-dir|--shallow-since|--shallow-exclude="""
# The only options that we pass on when we ask git what a command would list. With these it writes and runs nothing.
SAFE = {
    "branch": "-l --list -a --all -r --merged --no-merged --format --sort --show-current",
    "diff": "-z --name-only --diff-filter --cached --staged",
    "for-each-ref": "--format --sort --merged --no-merged",
    "ls-files": "-z -o --others -i --ignored -c --cached -m --modified -d --deleted --exclude-standard --directory",
    "rev-parse": "--short --abbrev-ref",
    "symbolic-ref": "--short -q --quiet",
}


def listing(call: Call, root: str, extra: Sequence[str] = ()) -> Effects:
    """Prints what git itself lists now."""
    options = call.sub(call.args, SAFE[call.name])
    words = "".join([call.cwd, *call.args])
    if not options.unlisted and is_known(words) and "%(sig" not in words and call.disk.host.kind(call.path(".")):
        text = call.disk.host.git(root).ask(call.name, *extra, *call.args, cwd=call.path("."), reads_files=True)
        if text is not None:
            yield Print(text)


@subcommand("rev-parse symbolic-ref")
def rev_parse(call: Call, root: str) -> Effects:
    names_one = call.has("--abbrev-ref", "--short") and len(call.operands) == 1
    if call.args in (["--show-toplevel"], ["--git-dir"], ["--absolute-git-dir"]) and call.kind(child(root, ".git")):
        yield Print((root if "toplevel" in call.args[0] else child(root, ".git")) + "\n")
        yield Exit()
    elif call.wanted and names_one and not call.disk.journal.events:
        yield from listing(call, root)
    elif call.operands:
        yield Print(unknown("a revision", NAME) + "\n")


@subcommand("ls-files for-each-ref")
def ls_files(call: Call, root: str) -> Effects:
    if call.wanted:
        yield from listing(call, root)


@subcommand("diff show cat-file grep", DIFF)
def diff(call: Call, root: str) -> Effects:
    if call.has("--output"):
        yield Write(call.value("--output"))
    elif call.has("--name-only") and call.name == "diff" and call.wanted:
        yield from listing(call, root, ["--no-ext-diff", "--no-textconv", "--ignore-submodules"])
    elif not call.has("--name-only", "--stat", "-l", "-c", "-q"):
        from safeshell.known.secrets import is_secret  # lazy

        names = call.operands[1:] if call.name == "grep" and not call.has("-e") else call.operands
        words = [name.rpartition(":")[2] for name in names]
        shown = "".join([unknown(word, SECRET) for word in words if is_secret("/" + word)])
        is_plain = call.name == "diff" and set(call.unlisted) <= {"--binary", "--no-color", "-p"}
        is_own_work = is_plain and all(word == "HEAD" or call.kind(word) for word in call.operands)
        yield Print(taints(shown) or (unknown(" ".join([OWN_WORK, *call.operands])) if is_own_work else UNREAD))


@subcommand("apply", "-R|--reverse --check|--stat --cached")
def apply(call: Call, root: str) -> Effects:
    if call.has("-R") and not call.has("--check", "--cached"):
        for words in patched_paths(call.stdin or ""):
            yield Discard(root, call.cwd, [word for word in words if word != "HEAD"], "edits")


@subcommand("archive", "-o|--output= --format= --prefix= --remote=")
def archive(call: Call, _root: str) -> Effects:
    yield from map(Write, call.values("-o"))


@subcommand("difftool", "-x|--extcmd=")
def difftool(call: Call, _root: str) -> Effects:
    yield from (Code().of("shell", code) for code in call.values("-x"))


@subcommand("init", "-b|--initial-branch= --template= --separate-git-dir= --object-format= --shared=?")
def init(call: Call, _root: str) -> Effects:
    yield MakeDirectory(child(call.operand(0) or ".", ".git"))
    yield DONE


@subcommand("clone", CLONE)
def clone(call: Call, _root: str) -> Effects:
    source = call.operand(0)
    directory = call.operand(1, basename(source).removesuffix(".git"))
    if source and not call.disk.entries(call.path(directory)):
        is_remote = ":" in source and not source.startswith("file:")
        yield MakeDirectory(directory, unknown(source, DOWNLOADED) if is_remote else UNREAD)
        yield MakeDirectory(child(directory, ".git"))
        yield DONE


@subcommand("config", "-f|--file= --type= --get|--get-all|--get-regexp --unset --system")
def config(call: Call, _root: str) -> Effects:
    words = call.operands[1:] if call.operand(0) == "set" else call.operands
    if len(words) == 2 and not call.has("--get", "--unset"):
        call.disk.journal.settings[words[0].lower()] = words[1]
        yield DONE


@subcommand("credential")
def credential(call: Call, _root: str) -> Effects:
    if call.operands == ["fill"]:
        yield Print(unknown("git's stored password", SECRET))
