"""The secrets that a patch of `git diff`, `show` or `log -p` shows, of files that the command doesn't name."""

from __future__ import annotations

from safeshell.base.holes import SECRET, is_known, unknown
from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import AWAY, basename, child, within
from safeshell.known.secrets import is_readable, is_secret, is_settings_file
from safeshell.world.effects import Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host.git import Git
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

LOG = """-n|--max-count= -S= -G= -U|--unified=? --all --author|--grep|--since|--until|--after|--before|--skip=
    --diff-filter|--format|--date="""
MOST_COMMITS = 200  # of a log
MOST_FILES = 10  # whose patches are read. Any more count by their names.
RUN_NOTHING = ("--no-ext-diff", "--no-textconv", "--ignore-submodules", "--no-color", "--no-renames")
# How git refuses words that it will refuse in the command too, which then shows nothing.
WRONG_WORDS = ("usage:", "does not have any commits", "bad object", "pathspec", "regex", "outside repository")
OF_COMMITS = ("--format=", "--no-show-signature", "--no-relative")


def log(call: Call) -> Effects:
    """`call` is git's own, with the subcommand as its first operand."""
    words = [f"-n{word[1:]}" if word[:1] == "-" and word[1:].isdecimal() else word for word in call.operands[1:]]
    options = call.sub(words, LOG)
    count = options.value("-n")
    question = ["log", *OF_COMMITS, f"--max-count={count if count.isdecimal() and len(count) < 3 else MOST_COMMITS}"]
    question += ["--all"] if options.has("--all") else []
    revisions, paths = revisions_and_paths(options)
    yield from _shown(options, call.disk.host.git_root(call.path(".")), question, revisions, paths)


def diff_or_show(call: Call, root: str) -> Effects:
    revisions, paths = revisions_and_paths(call)
    if call.has("--no-index", "--no-patch") or any(":" in revision for revision in revisions):
        return
    # `git diff` itself would refresh the index, so it is asked only about commits.
    if call.name == "show":
        question = ["show", *OF_COMMITS]
    elif len(revisions) > 1 or any(".." in revision or "^!" in revision for revision in revisions):
        question = ["diff", "--no-relative"]
    elif revisions or call.has("--cached"):
        is_index_as_now = call.has("--cached") and not call.disk.journal.events
        question = ["diff-index", "--cached"] if is_index_as_now else ["diff-index"]
        revisions = revisions or ["HEAD"]
    else:
        question = ["diff-files"]
    yield from _shown(call, root, question, revisions, paths)


def revisions_and_paths(call: Call) -> tuple[list[str], list[str]]:
    """The operands of a command that takes both: a word before `--` is a revision unless it looks like a path."""
    first = call.operands[: call.dashes]
    revisions = [word for word in first if not call.disk.kind(call.path(word)) and "*" not in word and word[:1] != ":"]
    return revisions, [word for word in call.operands if word not in revisions]


def _shown(call: Call, root: str, question: list[str], revisions: list[str], paths: list[str]) -> Effects:
    """Asks git which files the patch is about, and reads the patches of those that are named like secrets."""
    host = call.disk.host
    cwd = call.path(".")
    if not root or root.startswith(AWAY) or not is_known("".join([cwd, *question, *revisions])) or not host.kind(cwd):
        return
    if paths and all(_is_ordinary_file(call, word) for word in paths):
        return
    git = host.git(root)
    if not git.exists or any(word.startswith(("/", "../")) or "\0" in word for word in revisions):
        return
    question = [*question, *RUN_NOTHING]
    operands = ["--end-of-options", *revisions, "--"]
    is_inside = all(is_known(word) and within(call.path(word), root) for word in paths)
    listing = _ask(git, cwd, [*question, "--name-only", "-z", *operands, *(paths if is_inside else [])])
    names = dict.fromkeys([name.lstrip("\n") for name in listing.split("\0")])
    options = [f"--unified={call.value('-U')}"] if call.value("-U").isdecimal() else []
    options += [name + value for name, value in call.given if name in ("-S", "-G") and value and is_known(value)]
    for index, name in enumerate([name for name in names if is_secret("/" + name)]):
        path = child(root, name)
        words = [*question, "--patch", *options, *operands, f":(top,literal){name}"]
        patch = _ask(git, cwd, words) if index < MOST_FILES else None
        if patch and call.disk.journal.reads_settings and is_settings_file(path) and is_readable(patch):
            from safeshell.programs.git.secret_files import secret_lines  # lazy

            yield Print(secret_lines(call, path, patch))
        elif patch is None or "\n@@" in patch:
            yield Print(unknown(basename(path), SECRET) + "\n")


def _is_ordinary_file(call: Call, pathspec: str) -> bool:
    """Whether it selects one file, which isn't named like a secret. git need not be asked about that."""
    path = call.path(pathspec, follow=False)
    is_literal = is_known(pathspec) and set(pathspec).isdisjoint(":*?[\\")
    return is_literal and call.disk.kind(path) == "file" and not is_secret(path)


def _ask(git: Git, cwd: str, words: list[str]) -> str:
    reply = git.start(*words, cwd=cwd, reads_files=True).reply()
    if reply.status and not any(phrase in reply.complaint for phrase in WRONG_WORDS) and not reply.is_no(("log",)):
        raise UnanswerableError(f"git {words[0]} fails in {git.root}")
    return reply.output
