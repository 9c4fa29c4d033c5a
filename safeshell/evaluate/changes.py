"""Follows the effects on files: resolves their paths, records them, and lays them over the disk."""

from __future__ import annotations

from safeshell.base.holes import UNKNOWN, UNREAD, labels
from safeshell.base.paths import lineage
from safeshell.world.disk import MISSING, Entry
from safeshell.world.effects import Copy, Delete, Link, MakeDirectory, Move, Permit, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell
    from safeshell.world.effects import OnPath, WriteMode

MANY_CHANGES = 500
ON_THE_LINK_ITSELF = (Delete, Move, Link)


def apply(sh: Shell, effect: OnPath, cwd: str) -> None:
    if not effect.path:
        return
    disk = sh.disk
    word = effect.path
    effect.spelled = disk.resolve(word, cwd, follow=False)
    follows = not isinstance(effect, ON_THE_LINK_ITSELF) and disk.kind(effect.spelled) == "link"
    path = effect.path = disk.resolve(word, cwd) if follows else effect.spelled
    if isinstance(effect, Delete):
        effect.bulk = effect.bulk or sh.frame.bulk
    elif isinstance(effect, Copy):
        effect.source = disk.resolve(effect.source, cwd, follow=not isinstance(effect, Move))
    sh.record(effect)
    if path[0] != "/" or sh.frame.probe or isinstance(effect, Permit):
        return
    if isinstance(effect, Delete):
        # Past a point, a deleted file may as well seem to stay, unless that would pass it off as another's copy.
        matters = disk.journal.count < MANY_CHANGES or disk.journal.copies
        if matters and disk.kind(path) and (effect.recursive or disk.kind(path) != "dir"):
            sh.change(path, MISSING)
    elif isinstance(effect, MakeDirectory):
        for above in reversed(lineage(path)):
            filling = effect.filling if above == path else ""
            if filling or not disk.kind(above):
                sh.change(above, Entry("dir", above if disk.host.kind(above) else "", filling))
    elif isinstance(effect, Link):
        sh.change(path, Entry("link", text=effect.target or "."))
    elif isinstance(effect, Copy):
        _copy(sh, effect)
    elif isinstance(effect, Write) and (effect.text is not None or effect.mode != "edit"):
        store(sh, path, UNREAD if effect.text is None else effect.text, effect.mode)
    elif (entry := disk.entry(path)).origin:
        # An edit that we can't work out: the text is much the same, but not as committed.
        sh.change(path, Entry(entry.kind, entry.origin, entry.text + "\n", entry.edited))


def store(sh: Shell, path: str, text: str, mode: WriteMode = "replace") -> None:
    if path[0] == "/" and sh.disk.kind(path) in ("", "file"):
        before = MISSING if mode == "replace" else sh.disk.entry(path)
        if mode == "append" and before.kind and not text:
            return
        sh.trace.spend("TEXT", len(text) + len(before.text) // 64)
        whole = text if mode == "edit" else before.text + text
        sh.change(path, Entry("file", before.origin, whole, before.edited or mode == "edit"))


def _copy(sh: Shell, effect: Copy) -> None:
    source, path = effect.source, effect.path
    if source == path:
        return
    if not sh.disk.kind(source) or sh.disk.kind(source) == "other":
        text = sh.disk.read(source)  # It may be a secret by its name, part of a download, or some program's output.
        if text is not None or sh.disturbed:
            store(sh, path, UNREAD if text is None else text)
        return
    sure = not labels(path, UNKNOWN)
    sh.change(path, None, source, sure)
    if isinstance(effect, Move):
        sh.change(source, MISSING, sure=sure)
