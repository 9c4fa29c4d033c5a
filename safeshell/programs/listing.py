"""What ls prints, and in what order."""

from __future__ import annotations

from safeshell.base.collation import is_modelled, locale_of, orders
from safeshell.base.holes import is_known, unknown
from safeshell.base.patterns import matches
from safeshell.world.effects import Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call


def listing(call: Call) -> Print:
    """The files that are named come first, then each folder's entries. The headings between them are left out."""
    words = call.operands or ["."]
    if call.unlisted or call.disk.place or not is_known("".join([call.cwd, *words, *call.values("-I", "--hide")])):
        return Print(unknown("a listing") + "\n")
    kinds = {word: call.disk.kind(call.path(word)) for word in words if word}
    folders = [word for word in words if kinds.get(word) == "dir" and not call.has("-d")]
    named = [word for word in words if kinds.get(word) and (call.has("-d") or kinds[word] != "dir")]
    groups = [(call.cwd, named), *[(call.path(word), _entries(call, word)) for word in folders]]
    lines: list[str] = []
    is_ordered = len(folders) < 2
    for folder, names in groups:
        ordered = _in_order(call, folder, names) if len(names) > 1 else names
        is_ordered = is_ordered and ordered is not None
        lines += ordered or sorted(names)
    return Print("".join([line + "\n" for line in lines]), unordered=not is_ordered)


def _entries(call: Call, folder: str) -> list[str]:
    shows_hidden = call.has("-a", "-A")
    patterns = call.values("-I") + ([] if shows_hidden else call.values("--hide"))

    def is_shown(name: str) -> bool:
        if name.startswith("."):  # As in the shell, only a dot matches it.
            return shows_hidden and not any(matches(one, name) for one in patterns if one.startswith("."))
        return not is_known(name) or not any(matches(one, name) for one in patterns)

    return list(filter(is_shown, call.disk.entries(call.path(folder))))


def _in_order(call: Call, folder: str, names: list[str]) -> list[str] | None:
    """None if we can't tell. The newest or the largest comes first, and the names settle a tie."""
    ranks = {name: _rank(call, folder, name) for name in names}
    if None in ranks.values() or not is_known("".join(names)):
        return None
    locale = locale_of(call.environment().get, is_elsewhere=False)
    has_ties = len(set(ranks.values())) < len(ranks)
    if has_ties and not is_modelled(locale, names):
        return None
    first, *others = [sorted(order, key=lambda name: -(ranks[name] or 0)) for order in orders(locale, names)]
    if any(other != first for other in others):
        return None
    return first[::-1] if call.has("-r") else first


def _rank(call: Call, folder: str, name: str) -> int | None:
    """The time or the size that the options sort by. None if the command may have changed it."""
    measure = call.last("-t", "-S")
    if not measure:
        return 0
    disk = call.disk
    path = disk.resolve(name, folder, follow=False)
    is_changed = any(disk.changes_at(path)) or path in disk.journal.children or path in disk.journal.retimed
    if is_changed or call.is_disturbed or not disk.host.may_look_at(path):
        return None
    found = disk.host.stat(path)
    if found is None:
        return None
    return found.st_mtime_ns if measure == "-t" else found.st_size
