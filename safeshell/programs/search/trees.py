"""Which files a search of a tree reads, and which of them are secret."""

from __future__ import annotations

from safeshell.base.holes import SECRET, is_known, unknown
from safeshell.base.paths import basename, child, parent, relative, within
from safeshell.host import FileError, ForbiddenError
from safeshell.host.settings_files import is_secret_on
from safeshell.known.artefacts import CACHES
from safeshell.known.secrets import (
    SECRET_FOLDERS,
    SECRET_PATHS,
    is_in_secret_folder,
    is_secret,
    is_secret_folder,
    is_settings_file,
    may_be_settings_file,
    may_be_store,
)
from safeshell.programs.search import GREPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call

SECRET_WORDS = ("secret", "passw", "api_key", "apikey", "_token", "private key", "access_key", "sk-", "akia")
BROAD_PATTERNS = ("", ".", "=", "^", ".*", "key", "token")
PLAIN_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789_- =:/"  # These match only themselves.
MAX_FOLDERS = 200  # of a searched tree in which secret files are looked for, nearest first
MAX_STORE_FOLDERS = 200  # more, on the way to the home and to the usual credential stores
WAYS_TO_STORES = frozenset(name for path in (*SECRET_PATHS, *SECRET_FOLDERS) for name in path.split("/")[1:-1])
MAX_ENTRIES = 20_000  # of a searched tree that are looked at


def secret_files_below(call: Call, patterns: list[str], words: list[str]) -> list[str]:
    """Any search meets the secret files near the top of its folders. One for secrets is followed all the way."""
    found = [file for word in words for file in _nearest_secret_files(call, word) if _may_match(call, file, patterns)]
    if may_find_secrets(call, patterns, words):
        named = [word for word in searched_files(call, words) if is_secret(word) or not is_known(word)]
        return list(dict.fromkeys(named + found))
    if not found or call.name in GREPS or call.has("-u") or _has_own_globs(call):
        return found

    return [word for word in found if not _is_ignored(call, word)]


def _has_own_globs(call: Call) -> bool:
    """For rg, a glob that selects a file outranks what hides or ignores it."""
    return any(not glob.startswith("!") for glob in call.values("--include"))


def _nearest_secret_files(call: Call, word: str) -> list[str]:
    sees_hidden = call.name in GREPS or call.has("--hidden", "-u") or _has_own_globs(call)
    excluded = [glob.strip("!*/") for glob in call.values("--include") if glob.startswith("!")]
    skipped = {".git", *call.values("--exclude-dir"), *excluded}
    host = call.disk.host
    root = call.path(word)
    found = []
    folders = [root]
    for folder in folders:  # It grows on the way.
        try:
            host.entries(folder)  # Any other failure is raised, since the search may get through.
        except ForbiddenError:
            continue
        is_store = is_in_secret_folder(folder + "/")
        for name, kind in call.disk.entries(folder).items():
            if name.startswith(".") and not sees_hidden:
                continue
            if kind != "dir":
                if (is_store or may_be_store(name) or may_be_settings_file(folder, name)) and _is_searched(call, name):
                    found.append(child(folder, name))
            elif name not in skipped and len(folders) < _room_for(child(folder, name), is_store, host.home):
                folders.append(child(folder, name))
    secret = [path for path in found if is_settings_file(path) or is_secret_on(host, path)]
    return [word.rstrip("/") + path.removeprefix(root.rstrip("/")) for path in secret]


def _room_for(folder: str, is_in_store: bool, home: str) -> int:
    """How many folders may be listed already, for this one still to be."""
    name = basename(folder)
    if is_in_store or name.lower() in WAYS_TO_STORES or within(home, folder):
        return MAX_FOLDERS + MAX_STORE_FOLDERS
    return 0 if name in CACHES else MAX_FOLDERS


def _may_match(call: Call, word: str, patterns: list[str]) -> bool:
    """A settings file's lines are worked out later. Any line of a key or a store is secret, so it is settled here."""
    if not _may_hold(call, word, patterns):
        return False
    if is_settings_file(call.path(word)):
        return True
    from safeshell.programs.search.settings import matches_in_store  # lazy

    return matches_in_store(call, patterns, word)


def _may_hold(call: Call, word: str, patterns: list[str]) -> bool:
    """A quick test that spares most searches the matching: a pattern's plain start must be in the file."""
    try:
        text = (call.disk.host.read(call.path(word)) or "").lower()
    except FileError as error:
        return isinstance(error.__cause__, OSError) and not isinstance(error, ForbiddenError)  # grep may get through.
    for choice in "|".join(patterns).lower().split("|"):
        choice = choice.removeprefix("^").removeprefix("\\b")
        rest = choice.lstrip(PLAIN_LETTERS)
        start = choice.removesuffix(rest)
        if (start[:-1] if rest.lstrip("\\").startswith(("*", "?", "{")) else start) in text:
            return True
    return call.has("-v", "-f")


def may_find_secrets(call: Call, patterns: list[str], words: list[str]) -> bool:
    """A search of a whole tree counts only if it looks for secrets, takes any line, or is aimed at where they are."""
    globs = [glob for glob in call.values("--include") if not glob.startswith("!")]
    if any(is_secret_folder(call.path(word)) for word in words) or any("env" in glob for glob in globs):
        return True
    sought = "|".join(patterns).lower()
    is_broad = sought in BROAD_PATTERNS or any(word in sought for word in SECRET_WORDS)
    # A file such as .env is both ignored and hidden. For rg, one -u lifts the first bar and another the second.
    bars_lifted = len(call.values("-u")) + (1 if call.has("--hidden") else 0)
    return is_broad and (call.name in GREPS or bars_lifted >= 2)


def _is_searched(call: Call, name: str) -> bool:
    if not call.has("--include", "-t", "--exclude"):
        return True
    from safeshell.base.patterns import matches  # lazy

    globs = [glob.removeprefix("**/") for glob in call.values("--include")]
    included = [glob for glob in globs if not glob.startswith("!")] + [f"*.{kind}*" for kind in call.values("-t")]
    excluded = [glob[1:] for glob in globs if glob.startswith("!")] + call.values("--exclude")
    is_included = not included or any(matches(glob, name) for glob in included)
    return is_included and not any(matches(glob, name) for glob in excluded)


def searched_files(call: Call, words: list[str]) -> list[str]:
    """The files that these words name or hold, less those that the options leave out."""
    skipped_folders = CACHES | {".git", *call.values("--exclude-dir")}
    found = []
    for word in words:
        root = call.path(word)
        if call.disk.kind(root) == "file":
            found.append(word)
        for (path, kind), _ in zip(call.disk.walk(root, skipped_folders), range(MAX_ENTRIES), strict=False):
            if kind == "file" and (_is_searched(call, basename(path)) or not is_known(path)):
                found.append(word.rstrip("/") + path.removeprefix(root))
    return found


def unlisted_folders(call: Call, files: list[str]) -> str:
    """A secret for each of the files that stands for the content of a folder that can't be listed."""
    closed = [word for word in files if call.disk.is_unlisted(parent(call.path(word)), basename(word))]
    return "".join([unknown(f"what may be in {parent(word)}", SECRET) + "\n" for word in closed])


def _is_ignored(call: Call, word: str) -> bool:
    """Whether git ignores the file, so that rg leaves it out."""
    host = call.disk.host
    path = call.path(word, follow=False)
    root = host.git_root(parent(path))
    return (
        bool(root) and host.git(root).ask("check-ignore", "--no-index", "--", "./" + relative(path, root)) is not None
    )
