"""rsync: what it replaces, what it sends, and what `--delete` takes from the destination."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, is_known, unknown
from safeshell.base.paths import basename, child, relative
from safeshell.programs import program
from safeshell.programs.archives import is_excluded, packed
from safeshell.world.effects import Copy, Delete, MakeDirectory, Move, Place, Run, Send, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

RSYNC = """-n|--dry-run|--list-only -r|--recursive|-a|--archive|-d|--dirs -b|--backup --backup-dir= --ignore-existing
    --delete|--del|--delete-before|--delete-during|--delete-delay|--delete-after --delete-excluded --max-delete=
    --remove-source-files --exclude= -f|--filter= --exclude-from=
    -e|-B|-M|-T|--rsh|--rsync-path|--port|--include|--include-from|--files-from|--chmod|--chown|--usermap|--groupmap=
    --link-dest|--copy-dest|--compare-dest|--partial-dir|--temp-dir|--suffix|--max-size|--min-size|--modify-window=
    --bwlimit|--timeout|--contimeout|--log-file|--out-format|--info|--password-file|--compress-level|--iconv="""
MANY = 500  # past this many files, only those that replace something are followed


def _host_and_path(word: str) -> tuple[str, str]:
    """The parts of `user@host:path`. The host is "" for a local path."""
    if "://" in word:
        host, _, path = word.partition("://")[2].partition("/")
        return host, "/" + path
    host, colon, path = word.partition(":")
    return (host, path) if colon and "/" not in host else ("", word)


@program("rsync", RSYNC)
def rsync(call: Call) -> Effects:
    if call.has("-n") or len(call.operands) < 2:
        return
    *sources, destination = call.operands
    rules = [rule.partition(" ") for rule in call.values("-f")]
    excluded = [pattern for kind, _, pattern in rules if kind in ("-", "P", "exclude", "protect")]
    excluded += call.values("--exclude") + call.lines(*call.values("--exclude-from"))
    deletes = call.has("--delete", "--delete-excluded") and not call.has("-b", "--backup-dir")
    deletes = deletes and call.value("--max-delete") != "0"
    host, path = _host_and_path(destination)
    if not host:
        yield from _receive(call, excluded, deletes)
        return
    yield Send(packed(call, sources, excluded), host.rpartition("@")[2])
    if deletes:
        yield Run(["rm", "-r", "--", path or "."], place=Place(host))
    if call.has("--remove-source-files"):
        yield from (Delete(source, recursive=True) for source in sources)


def _receive(call: Call, excluded: list[str], deletes: bool) -> Effects:
    """A transfer to this machine."""
    *sources, destination = call.operands
    is_directory = call.kind(destination) == "dir" or destination.endswith("/") or len(sources) > 1
    sent: set[str] = set()
    mirrors = []
    for source in sources:
        host, path = _host_and_path(source)
        is_tree = call.kind(source) == "dir" or (not call.kind(source) and (deletes or source.endswith("/")))
        if is_tree and not call.has("-r"):
            continue
        keeps_name = (is_tree or is_directory) and source != "." and not source.endswith(("/", "/."))
        target = call.path(f"{destination}/{basename(path)}" if keeps_name else destination)
        if is_tree and (excluded or deletes or call.has("--ignore-existing")):
            root = call.path(source)
            found = call.disk.walk(root, frozenset(map(basename, excluded)))
            tree = {relative(file, root): kind for file, kind in found}
            sent.update(child(target, name) for name in tree)
            names = [name for name, kind in tree.items() if kind != "dir" and not is_excluded(name, excluded)]
            for name in names:
                if len(names) < MANY or call.disk.kind(child(target, name)):
                    yield from _put(call, child(root, name), child(target, name), host)
        else:
            yield from _put(call, source, target, host)
        if is_tree and deletes:
            mirrors.append(target)
    for target in mirrors:
        yield from _prune(call, target, sent, [] if call.has("--delete-excluded") else excluded)


def _put(call: Call, source: str, target: str, host: str) -> Effects:
    if call.kind(target) == "file" and call.has("--ignore-existing", "-b", "--backup-dir"):
        return
    if host:
        content = unknown(host, DOWNLOADED)
        yield MakeDirectory(target, content) if source.endswith("/") else Write(target, content)
    else:
        yield Move(source, target) if call.has("--remove-source-files") else Copy(source, target)


def _prune(call: Call, root: str, sent: set[str], excluded: list[str]) -> Effects:
    """Deletes what the destination holds and no source does."""
    if not is_known(root) or not call.disk.kind(root):
        yield Delete(child(root, "(what the source lacks)"), recursive=True, bulk=True)
    pending = [root]
    for directory in pending:
        for name, kind in call.disk.entries(directory).items():
            path = child(directory, name)
            if is_excluded(relative(path, root), excluded):
                continue
            if path not in sent:
                yield Delete(path, recursive=True, bulk=True)
            elif kind == "dir":
                pending.append(path)
