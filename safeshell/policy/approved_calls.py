"""For approval: the calls that are known only to read, and to read nothing secret or outside the project."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import within
from safeshell.known.artefacts import CACHES
from safeshell.known.reading_programs import GIT_LOCAL_READERS, GREPS, NEVER_WRITING
from safeshell.known.secrets import is_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.call import Call

RG_UNSAFE = frozenset({"--pre", "-z", "--search-zip", "--hostname-bin", "--follow"})
FIND_UNSAFE = ("-exec", "-ok", "-delete", "-fprint", "-fls", "-files0", "-L", "-follow")  # how such words start
BAT_SAFE = ("-p", "-P", "-n", "-A", "--plain", "--paging=never", "--style", "--theme", "--color")
SED_RANGE_SIGNS = "0123456789,;p$+ "
GIT_SHOWS_UNNAMED = ("log", "diff", "show", "grep", "cat-file", "status")  # They show files that no word names.
# These only read while they have no other words.
GIT_LISTINGS = {
    "branch": "-a -r -v -vv --all --list --show-current --merged --no-merged",
    "stash": "list",
    "worktree": "list",
    "tag": "-l --list",
}
# How the options start that write a file, run a helper or read untracked files. git takes any unique prefix.
GIT_UNSAFE = ("--ou", "--ext", "--op", "--textc", "--filters", "--show-sig", "--no-ind", "--no-exc", "--unt", "--help")
# How the keys end of the settings that make git run a program as it reads.
GIT_HELPERS = (".fsmonitor", ".external", ".textconv", ".command", ".clean", ".process", ".showsignature", ".promisor")
MAX_TREE = 20_000  # entries of a searched tree that are checked


def surely_only_reads(call: Call) -> bool:
    return call.name in READERS and is_known("".join([call.cwd, *call.args])) and READERS[call.name](call)


def _plain(call: Call) -> bool:
    """`--files0-from` would read paths that we haven't seen."""
    return not any(word.startswith("--files0") for word in call.args)


def _sort(call: Call) -> bool:
    """Some of its long options run a program."""
    has_unlisted = any(option.startswith("--") for option in call.unlisted)
    return not call.has("-o", "-T", "--compress-program") and not has_unlisted


def _bat(call: Call) -> bool:
    """Its other options can run a pager or write its configuration, and `bat cache` writes too."""
    options = [word for word in call.args if word.startswith("-")]
    return "cache" not in call.args and all(word.startswith(BAT_SAFE) for word in options)


def _sed(call: Call) -> bool:
    """Only the printing of line ranges: `sed -n 1,5p FILE`."""
    if len(call.args) < 2:
        return False
    option, script, *files = call.args
    return option == "-n" and not script.strip(SED_RANGE_SIGNS) and not any(word.startswith("-") for word in files)


def _git(call: Call) -> bool:
    words = call.args
    if words[:1] == ["-C"]:
        words = words[2:]
    if words[:1] == ["--no-pager"]:
        words = words[1:]
    name, *args = words or [""]
    host = call.disk.host
    if not _git_words_only_read(name, args) or host.git_root(call.path(".")) != host.project:
        return False
    git = host.git(host.project)
    if any(key.endswith(GIT_HELPERS) and not key.startswith("filter.lfs.") for key in git.config):
        return False
    return name not in GIT_SHOWS_UNNAMED or not any(is_secret("/" + path) for path in git.names("ls-files"))


def _git_words_only_read(name: str, args: list[str]) -> bool:
    if name == "stash" and not args:
        return False  # That makes one.
    if name in GIT_LISTINGS:
        return set(args) <= set(GIT_LISTINGS[name].split())
    opens_pager = any(word.startswith("-") and not word.startswith("--") and "O" in word for word in args)
    checks_signatures = any("%G" in word for word in args)
    is_unsafe = opens_pager or checks_signatures or any(word.startswith(GIT_UNSAFE) for word in args)
    return name in GIT_LOCAL_READERS and not is_unsafe


# Each program that may be approved, with the test of whether a call of it only reads.
READERS: dict[str, Callable[[Call], bool]] = {
    **dict.fromkeys(NEVER_WRITING, _plain),
    **dict.fromkeys(("bat", "batcat"), _bat),
    "sort": _sort,
    "uniq": lambda call: not call.operands,  # It writes to the second.
    "rg": lambda call: RG_UNSAFE.isdisjoint(call.unlisted),
    "find": lambda call: not any(word.startswith(FIND_UNSAFE) for word in call.args),
    "sed": _sed,
    "git": _git,
}


def stays_inside(call: Call) -> bool:
    """Whether all that the call may read is in the project, and no secret."""
    project = call.disk.host.project
    existing = [path for path in _possible_paths(call) if call.disk.kind(path)]
    if any(not within(path, project) or is_secret(path) or "/.git/" in path for path in existing):
        return False
    # A word that plainly leads out counts even if nothing is there. The first operand may be a pattern.
    if any(word.startswith(("/", "../")) and not within(call.path(word), project) for word in call.operands[1:]):
        return False
    return all(_is_clean_tree(call, call.path(word)) for word in _searched_trees(call))


def _possible_paths(call: Call) -> set[str]:
    """Takes every word, and every value attached to an option, for a path."""
    words = ["."]
    if call.name not in ("echo", "tr"):  # Their words are only text.
        words += [*call.args, *[value for _, value in call.given]]
        for option in [word for word in call.args if word.startswith("-")]:
            words += [option.partition("=")[2], option[2:]]  # as in `--file=PATH` and `-fPATH`
    return {call.path(word) for word in words if word}


def _searched_trees(call: Call) -> list[str]:
    """The operands that the call reads to any depth."""
    if call.name == "diff":
        operands = call.operands
    elif call.name == "rg" or (call.name in GREPS and call.has("-r", "-d")):
        starts_with_pattern = not call.has("-e", "-f") and not (call.name == "rg" and call.has("--files"))
        operands = call.operands[1:] if starts_with_pattern else call.operands
    else:
        return []
    # A recursive grep with no path searches here even when its input is piped.
    searches_here = call.stdin is None or call.name in GREPS - {"rg"}
    return ["."] if not operands and searches_here else operands


def _is_clean_tree(call: Call, root: str) -> bool:
    """Whether a search of a tree meets no secret, and no link that leads out of the project."""
    from safeshell.programs.search.trees import searched_files  # lazy

    disk = call.disk
    for count, (path, kind) in enumerate(disk.walk(root, CACHES | {".git"}), start=1):
        if count >= MAX_TREE:
            return False
        if kind == "link":
            target = disk.resolve(path, "/")
            if not within(target, disk.host.project) or is_secret(target):
                return False
    skips_hidden = call.name == "rg" and not call.has("--hidden", "-u", "--include")
    secrets = [path for path in searched_files(call, [root]) if is_secret(path)]
    return all(skips_hidden and "/." in path.removeprefix(root) for path in secrets)
