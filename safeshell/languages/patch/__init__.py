"""The patches of `apply_patch`, as the effects that the file tools would have.

No patch is rejected here: what one client refuses, another applies. `sections` finds the files, and `hunks` their text.
"""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import normal, parent, with_home
from safeshell.languages.patch.sections import added_text, sections_of
from safeshell.world.edits import after_edit
from safeshell.world.effects import Delete, MakeDirectory, Move, Unread, Write
from safeshell.world.trace import Edit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.patch.hunks import Dialect
    from safeshell.languages.patch.sections import Section
    from safeshell.world.call import Call
    from safeshell.world.disk import Disk
    from safeshell.world.effects import Effects


def effects(text: str, call: Call) -> Effects:
    if not is_known(text):  # A line that starts with a hole may be any header.
        yield from [Unread(line, "a patch") for line in text.split("\n") if not is_known(line[:1])][:1]
    before = call.disk
    for section in sections_of(text):
        yield from effects_of(section, call, before)


def effects_of(section: Section, call: Call, before: Disk) -> Effects:
    """`before` has the files as they were when the patch began."""
    for path in _readings(section.path, call):
        if section.action == "delete":
            yield Delete(path)
        elif section.action == "add":
            yield from _folder_for(path, call)
            yield Write(path, added_text(section))
        elif section.destination:
            texts = _results(section, path, call, before)
            for destination in _readings(section.destination, call):
                yield from _move(path, destination, texts, call)
        else:
            yield from [Edit(path, text) for text in _results(section, path, call, before)]


def _readings(word: str, call: Call) -> list[str]:
    """Where a name may lead. A client may take `link/..` out before the kernel sees it."""
    word = with_home(word, call.disk.host.home)
    if ".." not in word.split("/") or not is_known(word + call.cwd):
        return [word]
    tidied = normal(word, call.cwd)
    return [word] if call.path(tidied, follow=False) == call.path(word, follow=False) else [tidied, word]


def _folder_for(path: str, call: Call) -> Effects:
    folder = parent(call.path(path))
    if is_known(folder) and not call.disk.kind(folder):
        yield MakeDirectory(folder)


def _results(section: Section, path: str, call: Call, before: Disk) -> list[str | None]:
    """Each text that some client would leave in the file. None is one that we can't work out."""
    from safeshell.languages.patch.hunks import updated  # lazy

    def result(dialect: Dialect, disk: Disk) -> str | None:
        return after_edit(disk, path, call.cwd, lambda text: updated(text, section.body, dialect, disk.host.budget))

    by_opencode = result("opencode", before)  # It works every update out before it makes the first.
    by_copilot = result("copilot", call.disk)
    by_codex = result("codex", call.disk)
    # Where a hunk doesn't fit, the others give up, but Copilot may force it in. Later steps see the last result.
    texts: list[str | None] = [by_copilot] if by_copilot != by_codex or by_codex is None else []
    texts += [by_opencode] if by_opencode not in (None, by_copilot, by_codex) else []
    return texts if by_codex is None else [*texts, by_codex]


def _move(path: str, destination: str, texts: list[str | None], call: Call) -> Effects:
    """A client writes the new file, through a link if one is there, and deletes the old one even if it is the same."""
    source = call.path(path, follow=False)
    target = call.path(destination)
    yield from _folder_for(target, call)
    if call.disk.kind(source) == "file" and source != target:
        old = call.disk.read(source)
        yield Move(source, target)
        if texts != [old]:
            yield from [Edit(target, text) for text in texts]
    else:
        yield Delete(path)
        yield from [Write(target, text) for text in texts]
