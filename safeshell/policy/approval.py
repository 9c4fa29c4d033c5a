"""`approve = "read-only"`: whether a command is understood well enough to skip the client's own prompt.

Stopping a command takes a sign of harm. Approving one takes proof of its absence, so this goes by lists of what is
known to be safe, and anything else is left to the client.
"""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import within
from safeshell.known.artefacts import CACHES
from safeshell.known.secrets import is_secret
from safeshell.syntax import nodes
from safeshell.world.git_effects import Diff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.call import Call
    from safeshell.world.trace import Judgement

# No option of these writes a file or runs a program.
READERS = "cat head tail wc ls nl cut tr grep egrep fgrep stat du echo pwd basename dirname diff cmp true tac rev which"
SEARCHERS = ("grep", "egrep", "fgrep", "rg", "diff")  # They read whole trees.
FIND_ACTIONS = ("-exec", "-ok", "-delete", "-fprint", "-fls", "-files0", "-L", "-follow")
GIT_READERS = frozenset(
    """status log diff show blame rev-parse rev-list ls-files ls-tree merge-base describe shortlog grep show-ref
    check-ignore cat-file""".split()
)
GIT_LISTINGS = {
    "branch": "-a -r -v -vv --all --list --show-current --merged --no-merged",
    "stash": "list",
    "worktree": "list",
    "tag": "-l --list",
}
GIT_UNSAFE = ("--ou", "--ext", "--op", "--textc", "--filters", "--show-sig", "--no-ind", "--no-exc", "--unt", "--help")
GIT_HELPERS = (".fsmonitor", ".external", ".textconv", ".command", ".clean", ".process", ".showsignature", ".promisor")
MAX_TREE = 20_000  # entries of a searched tree that are checked


def approves(result: Judgement) -> bool:
    trace = result.trace
    if (
        not trace.tree
        or result.findings
        or any(not isinstance(effect, Diff) for effect in trace.effects)
        or not trace.host.project
    ):
        return False
    commands: list[nodes.Simple] = []
    if not _is_plain(trace.tree, commands):
        return False
    followed = {at.span[0] for _, at in trace.calls}
    if not all(command.start in followed or command.words[0].plain == "cd" for command in commands):
        return False  # We took a branch for dead, and so never looked at it.
    return bool(trace.calls) and all(_only_reads(call) and _stays_inside(call) for call, _ in trace.calls)


def _is_plain(node: nodes.Node, commands: list[nodes.Simple]) -> bool:
    """Whether the tree is only lists and pipelines of literal commands, which are collected."""
    if isinstance(node, nodes.Simple):
        commands.append(node)
        name = node.words[0].plain if node.words and not node.assignments else None
        redirects = [(one.operator, one.target.plain) for one in node.redirects if len(one.fd) < 2]
        silenced = all(pair in ((">", "/dev/null"), ("&>", "/dev/null"), (">&", "1")) for pair in redirects)
        literal = all(_is_literal(word) for word in node.words)
        return (name in CHECKS or name == "cd") and literal and silenced and len(redirects) == len(node.redirects)
    if isinstance(node, nodes.AndOr):
        children = [node.first, *[command for _, command in node.rest]]
    elif isinstance(node, nodes.Sequence) and not getattr(node, "error", ""):
        children = node.commands
    else:
        children = node.stages if isinstance(node, nodes.Pipeline) else []
    return bool(children) and all(_is_plain(child, commands) for child in children)


def _is_literal(word: nodes.Word) -> bool:
    parts = word.parts
    return not word.qualifiers and all(isinstance(p, nodes.Literal) and (p.quoted or "(" not in p.text) for p in parts)


def _sed(call: Call) -> bool:
    """Only the printing of line ranges."""
    options = [word for word in call.args if word[:1] == "-"]
    return call.args[:1] == options == ["-n"] and not "".join(call.args[1:2] or "?").strip("0123456789,;p$+ ")


def _git(call: Call) -> bool:
    words = call.args[2:] if call.args[:1] == ["-C"] else call.args
    name, *args = words[words[:1] == ["--no-pager"] :] or [""]
    if name in GIT_LISTINGS:
        safe = set(args) <= set(GIT_LISTINGS[name].split()) and bool(args or name != "stash")
    else:
        opens_pager = any(word[:1] == "-" and word[1:2] != "-" and "O" in word for word in args)
        safe = name in GIT_READERS and not opens_pager and not any(w.startswith(GIT_UNSAFE) or "%G" in w for w in args)
    host = call.disk.host
    if not safe or host.git_root(call.path(".")) != host.project:
        return False
    git = host.git(host.project)
    helpers = [key for key in git.config if key.endswith(GIT_HELPERS) and not key.startswith("filter.lfs.")]
    shows_content = name in ("log", "diff", "show", "grep", "cat-file", "status")
    return not helpers and not (shows_content and any(is_secret("/" + path) for path in git.names("ls-files")))


CHECKS: dict[str | None, Callable[[Call], bool]] = {
    **dict.fromkeys(READERS.split(), lambda call: not any(word.startswith("--files0") for word in call.args)),
    "sort": lambda call: not call.has("-o", "-T") and all(len(option) == 2 for option in call.unlisted),
    "uniq": lambda call: not call.operands,
    "rg": lambda call: not {"--pre", "-z", "--search-zip", "--hostname-bin", "--follow"} & set(call.unlisted),
    "find": lambda call: not any(word.startswith(FIND_ACTIONS) for word in call.args),
    "sed": _sed,
    "git": _git,
}


def _only_reads(call: Call) -> bool:
    return call.name in CHECKS and is_known("".join([call.cwd, *call.args])) and CHECKS[call.name](call)


def _stays_inside(call: Call) -> bool:
    """Takes every word, and every value attached to an option, for a path."""
    project = call.disk.host.project
    attached = [value for word in call.args if word[:1] == "-" for value in (word.partition("=")[2], word[2:])]
    words = [] if call.name in ("echo", "tr") else [*call.args, *attached, *[value for _, value in call.given]]
    paths = {call.path(word) for word in [".", *words] if word}
    there = [path for path in paths if call.disk.kind(path)]
    if not all(within(path, project) and not is_secret(path) and "/.git/" not in path for path in there):
        return False
    if any(word.startswith(("/", "../")) and not within(call.path(word), project) for word in call.operands[1:]):
        return False
    if call.name not in SEARCHERS or not (call.name in ("rg", "diff") or call.has("-r", "-d")):
        return True
    operands = call.operands[not call.has("-e", "-f", "--files") and call.name != "diff" :]
    return all(_is_clean_tree(call, call.path(word)) for word in operands or ["."] * (call.stdin is None))


def _is_clean_tree(call: Call, root: str) -> bool:
    """Whether a search of a tree meets no secret, and no link that leads out of the project."""
    from safeshell.programs.search import searched_files  # lazy

    skips_hidden = call.name == "rg" and not call.has("--hidden", "-u", "--include")
    tree = list(zip(call.disk.walk(root, CACHES | {".git"}), range(MAX_TREE), strict=False))
    links = [call.disk.resolve(path, "/") for (path, kind), _ in tree if kind == "link"]
    secrets = [path for path in searched_files(call, [root]) if is_secret(path)]
    return (
        len(tree) < MAX_TREE
        and all(within(link, call.disk.host.project) and not is_secret(link) for link in links)
        and all(skips_hidden and "/." in path[len(root) :] for path in secrets)
    )
