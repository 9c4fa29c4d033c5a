"""rsync: what it replaces, what it sends, and what `--delete` takes from the destination."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, is_known, unknown
from safeshell.base.paths import basename, child, relative
from safeshell.programs import program
from safeshell.programs.archives import packed
from safeshell.programs.globs import is_selected
from safeshell.world.effects import Copy, Delete, MakeDirectory, Move, Place, Run, Send, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Kind
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

RSYNC = """-n|--dry-run|--list-only -r|--recursive|-a|--archive|-d|--dirs -b|--backup --backup-dir= --ignore-existing
    --delete|--del|--delete-before|--delete-during|--delete-delay|--delete-after --delete-excluded --max-delete=
    --remove-source-files --exclude= -f|--filter= --exclude-from=
    -e|-B|-M|-T|--rsh|--rsync-path|--port|--include|--include-from|--files-from|--chmod|--chown|--usermap|--groupmap=
    --link-dest|--copy-dest|--compare-dest|--partial-dir|--temp-dir|--suffix|--max-size|--min-size|--modify-window=
    --bwlimit|--timeout|--contimeout|--log-file|--out-format|--info|--password-file|--compress-level|--iconv="""
SPARING_RULES = ("-", "exclude", "P", "protect")  # of --filter
MOST_FOLLOWED = 500  # files; past this, only those that replace something are followed


class Location:
    """An operand: `path`, `user@host:path` or `rsync://host/path`. The host is "" on this machine."""

    def __init__(self, word: str) -> None:
        self.word = word
        before, colon, after = word.partition(":")
        if "://" in word:
            self.host, _, path = word.partition("://")[2].partition("/")
            self.path = "/" + path
        elif colon and "/" not in before:
            self.host = before
            self.path = after
        else:
            self.host = ""
            self.path = word


@program("rsync", RSYNC)
def rsync(call: Call) -> Effects:
    if call.has("-n") or len(call.operands) < 2:
        return
    *sources, destination = map(Location, call.operands)
    if destination.host:
        yield from _send(call, [source.word for source in sources], destination)
    else:
        yield from _receive(call, sources, destination.word)


def _excluded(call: Call) -> list[str]:
    rules = [rule.partition(" ") for rule in call.values("-f")]
    filtered = [pattern for kind, _, pattern in rules if kind in SPARING_RULES]
    return filtered + call.values("--exclude") + call.lines(*call.values("--exclude-from"))


def _deletes(call: Call) -> bool:
    """Whether what no source has is lost from the destination."""
    keeps_everything = call.has("-b", "--backup-dir") or call.value("--max-delete") == "0"
    return call.has("--delete", "--delete-excluded") and not keeps_everything


def _send(call: Call, sources: list[str], destination: Location) -> Effects:
    """A transfer to another machine."""
    _user, _, machine = destination.host.rpartition("@")
    yield Send(packed(call, sources, _excluded(call)), machine)
    if _deletes(call):  # We can't see what is there, so all of it may go.
        yield Run(["rm", "-r", "--", destination.path or "."], place=Place(destination.host))
    if call.has("--remove-source-files"):
        for source in sources:
            yield Delete(source, recursive=True)


def _receive(call: Call, sources: list[Location], destination: str) -> Effects:
    """A transfer to this machine."""
    excluded = _excluded(call)
    deletes = _deletes(call)
    goes_by_file = bool(excluded) or deletes or call.has("--ignore-existing")
    is_directory = call.kind(destination) == "dir" or destination.endswith("/") or len(sources) > 1
    sent: set[str] = set()
    mirrors = []
    for source in sources:
        kind = call.kind(source.word)
        is_tree = kind == "dir" or (not kind and (deletes or source.word.endswith("/")))
        if is_tree and not call.has("-r"):
            continue
        means_content = source.word == "." or source.word.endswith(("/", "/."))
        keeps_name = (is_tree or is_directory) and not means_content
        target = call.path(f"{destination}/{basename(source.path)}" if keeps_name else destination)
        if is_tree and goes_by_file:
            root = call.path(source.word)
            found = call.disk.walk(root, skip=frozenset(map(basename, excluded)))
            tree = {relative(path, root): kind for path, kind in found}
            sent.update(child(target, name) for name in tree)
            for name in _files_to_follow(call, tree, target, excluded):
                yield from _put(call, child(root, name), child(target, name), source.host)
        else:
            yield from _put(call, source.word, target, source.host)
        if is_tree and deletes:
            mirrors.append(target)
    spared = [] if call.has("--delete-excluded") else excluded
    for target in mirrors:
        yield from _prune(call, target, sent, spared)


def _files_to_follow(call: Call, tree: dict[str, Kind], target: str, excluded: list[str]) -> list[str]:
    names = [name for name, kind in tree.items() if kind != "dir" and not is_selected(name, excluded)]
    if len(names) < MOST_FOLLOWED:
        return names
    return [name for name in names if call.disk.kind(child(target, name))]


def _put(call: Call, source: str, target: str, host: str) -> Effects:
    if call.kind(target) == "file" and call.has("--ignore-existing", "-b", "--backup-dir"):
        return
    if host:
        content = unknown(host, DOWNLOADED)
        yield MakeDirectory(target, content) if source.endswith("/") else Write(target, content)
    else:
        yield Move(source, target) if call.has("--remove-source-files") else Copy(source, target)


def _prune(call: Call, root: str, sent: set[str], spared: list[str]) -> Effects:
    """Deletes what the destination holds and no source does."""
    if not is_known(root) or not call.disk.kind(root):
        yield Delete(child(root, "(what the source lacks)"), recursive=True, bulk=True)
    pending = [root]
    for directory in pending:
        for name, kind in call.disk.entries(directory).items():
            path = child(directory, name)
            if is_selected(relative(path, root), spared):
                continue
            if path not in sent:
                yield Delete(path, recursive=True, bulk=True)
            elif kind == "dir":
                pending.append(path)
