"""Lists a folder or a tree, as Get-ChildItem and .NET do."""

from __future__ import annotations

from safeshell.base.holes import NAME, actual, is_known, unknown
from safeshell.base.paths import child
from safeshell.base.wording import found
from safeshell.evaluate.powershell.paths import entries_of, is_hidden, is_unseen, kind_of, wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value

# Where the code seems only to look, one unknown item stands for the rest of a long listing. If it does delete that
# item after all, the path is unknown, so the guess costs at worst a prompt.
MOST_LISTED = 300
MOST_VISITED = 20_000
CHANGING = ("remove", "delete", "move", "clear", "rename", "copy", "set-content", "out-file", "compress")
CHANGING_WORDS = frozenset("rm ri rd rmdir del erase mi mv cp cpi ren rni clc sc".split())
THE_REST = unknown("the rest of a long listing")


def by_filter(ps: Session, pattern: str) -> Callable[[str], bool]:
    """The test of `-Filter`, which is the file system's: it has no `[…]`, and `*.*` needs no dot."""
    pattern = actual(pattern).rpartition("\\")[2]
    if not is_known(pattern) or pattern in ("", "*.*"):
        return lambda name: True
    patterns = [pattern, pattern.removesuffix(".*")]
    if pattern[-4:-3] == "." and "*" in pattern and ps.is_windows and ps.is_legacy:  # By its short name, .html is .htm.
        patterns.append(pattern + "*")
    tests = [wildcard(one.replace("`", "``").replace("[", "`[")) for one in dict.fromkeys(patterns)]
    return tests[0] if len(tests) == 1 else lambda name: any(test(name) for test in tests)


def _seems_to_look(ps: Session) -> bool:
    text = " ".join([*ps.frame.sources, ps.frame.text]).lower()
    words = "".join([char if char.isalnum() else " " for char in text]).split()
    return CHANGING_WORDS.isdisjoint(words) and not any(word in text for word in CHANGING)


def walk(
    ps: Session,
    top: str,
    fits: Callable[[str], bool],
    depth: int | None,
    with_hidden: bool,
    follows_links: bool = False,
) -> list[Value]:
    """The items whose names fit, down to `depth` folders below `top`, folders first."""
    if not ps.disk.place and is_unseen(ps, top):
        return [ps.item(found(child(top, unknown("a name", NAME))), False)]
    if not is_known(top) or ps.disk.place:
        return [ps.item(found(child(top, unknown("a name"))), False)]
    items: list[Value] = []
    folders = [(str(top), 0)]
    linked: set[str] = set()  # where the links that were entered lead, as they may form a ring
    visited = 0
    may_be_cut = True
    for folder, level in folders:  # It grows as folders are met.
        if may_be_cut and (len(items) > MOST_LISTED or visited > MOST_VISITED):
            if _seems_to_look(ps):
                return [*items, THE_REST]
            may_be_cut = False
        entries = entries_of(ps, folder)
        visited += len(entries)
        for name in sorted(entries, key=lambda name: (entries[name] != "dir", name.lower())):
            if not with_hidden and is_hidden(ps, name):
                continue
            path = child(folder, name)
            kind = entries[name]
            if not is_known(name) or fits(name):
                items.append(ps.item(found(path), (kind_of(ps, path) if kind == "link" else kind) == "dir"))
            if kind == "link" and follows_links and (target := ps.disk.resolve(path, "/")) not in linked:
                linked.add(target)
                kind = kind_of(ps, path)
            if kind == "dir" and (depth is None or level < depth):
                folders.append((path, level + 1))
        if filling := ps.disk.filling(folder):
            items.append(filling)
    return items
