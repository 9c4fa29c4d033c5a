"""Subversion."""

from __future__ import annotations

from safeshell.base.paths import basename, lineage, parent, within
from safeshell.base.patterns import matches
from safeshell.programs import program
from safeshell.programs.versions.records import chosen, discard, edited, root_of, unversioned
from safeshell.world.effects import Delete

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host.working_copies import Record
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SVN = """-R|--recursive --depth= --targets= --remove-added --remove-unversioned --remove-ignored --force --keep-local
    -m|--message|-F|--file|-r|--revision|--username|--password|--changelist|--cl|--config-dir= --accept= -h"""


@program("svn", SVN)
def subversion(call: Call) -> Effects:
    verb, *words = call.operands or [""]
    if call.has("-h"):
        return
    if verb == "revert":
        yield from _revert(call, words + call.lines(*call.values("--targets")))
    elif verb == "cleanup" and call.has("--remove-unversioned", "--remove-ignored"):
        yield from _clean_up(call, words or ["."])
    elif verb in ("delete", "del", "remove", "rm") and call.has("--force") and not call.has("--keep-local"):
        for word in words:  # A URL is deleted by a commit, so history keeps it.
            if call.kind(word):
                root, record = _record(call, word)
                unsaved = {*edited(call, record), *record.added, *unversioned(call, root, record)}
                for path in chosen(call, sorted(unsaved), [word]):
                    yield Delete(path, bulk=path != call.path(word))


def _record(call: Call, word: str) -> tuple[str, Record]:
    from safeshell.host import working_copies  # lazy

    root = root_of(call, ".svn", word)
    return root, working_copies.subversion(call.disk.host, root)


def _revert(call: Call, words: list[str]) -> Effects:
    descends = call.has("--recursive") or call.value("--depth", "empty") != "empty"
    for word in words:
        if descends or call.kind(word) != "dir":
            _, record = _record(call, word)
            lost = edited(call, record) | (record.added if call.has("--remove-added") else set())
            yield from discard([path for path in lost if within(path, call.path(word))])


def _clean_up(call: Call, words: list[str]) -> Effects:
    for word in words:
        root, record = _record(call, word)
        for path in chosen(call, unversioned(call, root, record), [word]):
            is_ignored = any(
                matches(pattern, basename(above))
                for above in lineage(path)
                for pattern in record.ignored.get(parent(above), ())
            )
            if call.has("--remove-ignored") if is_ignored else call.has("--remove-unversioned"):
                yield Delete(path, bulk=True)
