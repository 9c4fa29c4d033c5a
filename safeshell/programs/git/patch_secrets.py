"""The secrets that a patch of `git diff`, `show` or `log -p` shows, of files that the command doesn't name."""

from __future__ import annotations

from safeshell.base.holes import SECRET, is_known, unknown
from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import AWAY, basename, child
from safeshell.host.git import fields_of
from safeshell.known.secrets import is_readable, is_secret, is_settings_file
from safeshell.world.effects import Print

TYPE_CHECKING = False
if TYPE_CHECKING:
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
    revisions, paths = _operands(options)
    yield from _shown(options, call.disk.host.git_root(call.path(".")), question, revisions, paths)


def diff_or_show(call: Call, root: str) -> Effects:
    revisions, paths = _operands(call)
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


def _operands(call: Call) -> tuple[list[str], list[str]]:
    """The revisions and the pathspecs."""
    first = call.operands[: call.dashes]
    revisions = [word for word in first if not call.disk.kind(call.path(word)) and "*" not in word and word[:1] != ":"]
    return revisions, [word for word in call.operands if word not in revisions]


def _shown(call: Call, root: str, question: list[str], revisions: list[str], paths: list[str]) -> Effects:
    host = call.disk.host
    cwd = call.path(".")
    if not root or root.startswith(AWAY) or not is_known("".join([cwd, *question, *revisions])) or not host.kind(cwd):
        return
    git = host.git(root)
    if not git.exists or any(word.startswith(("/", "../")) or "\0" in word for word in revisions):
        return

    def ask(form: list[str], pathspecs: list[str]) -> str:
        words = [*question, *RUN_NOTHING, *form, "--end-of-options", *revisions, "--", *pathspecs]
        reply = git.start(*words, cwd=cwd, reads_files=True).reply()
        if reply.status and not any(phrase in reply.complaint for phrase in WRONG_WORDS) and not reply.is_no(("log",)):
            raise UnanswerableError(f"git {question[0]} fails in {root}")
        return reply.output

    is_inside = all(is_known(word) and (call.path(word) + "/").startswith(root + "/") for word in paths)
    names = fields_of(ask(["--name-only", "-z"], paths if is_inside else []))
    secret = [name for name in dict.fromkeys([name.lstrip("\n") for name in names]) if is_secret("/" + name)]
    options = [f"--unified={call.value('-U')}"] if call.value("-U").isdecimal() else []
    options += [name + value for name, value in call.given if name in ("-S", "-G") and value and is_known(value)]
    for index, name in enumerate(secret):
        path = child(root, name)
        patch = ask(["--patch", *options], [f":(top,literal){name}"]) if index < MOST_FILES else None
        if patch and call.disk.journal.reads_settings and is_settings_file(path) and is_readable(patch):
            from safeshell.programs.git.secret_files import secret_lines  # lazy

            yield Print(secret_lines(call, path, patch))
        elif patch is None or "\n@@" in patch:
            yield Print(unknown(basename(path), SECRET) + "\n")
