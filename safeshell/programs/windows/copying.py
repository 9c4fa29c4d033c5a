"""xcopy and robocopy, which copy trees. Filters by age, size or attribute are taken to keep every file."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from safeshell.base.holes import is_known
from safeshell.base.paths import basename, child, parent
from safeshell.programs import program
from safeshell.programs.windows import Switches, located
from safeshell.programs.windows.files import placements
from safeshell.programs.windows.wildcards import EVERYTHING, has_wildcard, is_out_of_sight, name_test
from safeshell.world.effects import Copy, Delete, MakeDirectory, Write

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

LOGS = ("log", "unilog")


@dataclass
class Selection:
    """Which of a tree's files are meant."""

    takes: Callable[[str], bool]  # a file, by its path
    enters: Callable[[str], bool]  # a folder
    takes_folders_whole: bool  # of those that it enters, as far as we follow it
    takes_all: bool


def _selection(call: Call, patterns: Sequence[str], switches: Switches, recursive: bool) -> Selection:
    def excluding(switch: str) -> Callable[[str], bool]:
        words = switches.all_of(switch)
        fits = name_test(words)
        paths = {located(call, word) for word in words if "\\" in word or "/" in word}
        return lambda path: fits(basename(path)) or path in paths

    is_wanted = name_test(patterns or ["*"])
    skips_file = excluding("xf")
    skips_folder = excluding("xd")
    takes_any_name = all(pattern in EVERYTHING for pattern in patterns)
    return Selection(
        takes=lambda path: is_wanted(basename(path)) and not skips_file(path),
        enters=lambda path: recursive and not skips_folder(path),
        takes_folders_whole=takes_any_name,
        takes_all=takes_any_name and recursive and not switches.given("xf", "xd"),
    )


def _copied(call: Call, source: str, target: str, selection: Selection) -> Iterator[tuple[str, str]]:
    """Each file with its new path; or each folder, where all of it goes to a place that is free."""
    if selection.takes_all:
        yield source, target
        return
    pairs = [(source, target)]
    for folder, place in pairs:  # The list grows as folders are entered.
        for name, kind in call.disk.entries(folder).items():
            path = child(folder, name)
            new_path = located(call, child(place, name))
            if kind != "dir":
                yield from [(path, new_path)] if selection.takes(path) else []
            elif selection.enters(path) and selection.takes_folders_whole and not call.disk.kind(new_path):
                yield path, new_path
            elif selection.enters(path) and path != target:
                pairs.append((path, new_path))


def _extras(call: Call, source: str, target: str, selection: Selection) -> Iterator[str]:
    """What the target has and the source lacks."""
    pairs = [(source, target)]
    for folder, place in pairs:
        coming = {name.lower(): name for name in call.disk.entries(folder)}
        for name, kind in call.disk.entries(place).items():
            path = child(place, name)
            counterpart = child(folder, coming.get(name.lower(), name))
            is_meant = (
                selection.enters(path) and selection.enters(counterpart) if kind == "dir" else selection.takes(path)
            )
            if is_meant and call.disk.kind(counterpart) != kind:
                yield path
            elif is_meant and kind == "dir":
                pairs.append((counterpart, path))


@program("robocopy", style="raw")
def robocopy(call: Call) -> Effects:
    switches = Switches(call, listing=("xf", "xd", "if"))
    yield from (Write(located(call, word)) for word in switches.all_of(*LOGS))
    if len(switches.operands) < 2 or switches.given("l", "quit", "?"):
        return
    source, target = [located(call, word, follow=True) for word in switches.operands[:2]]
    patterns = switches.operands[2:] + switches.all_of("if")
    purges = switches.given("mir", "purge") and not switches.given("xx")
    selection = _selection(call, patterns, switches, switches.given("s", "e", "mir"))
    if purges:  # Even without /e, it removes whole folders that the source lacks.
        yield from _purge(call, source, target, _selection(call, patterns, switches, recursive=True))
    yield MakeDirectory(target)
    for path, place in list(_copied(call, source, target, selection)):
        yield Copy(path, place)
        if switches.given("mov", "move"):
            yield Delete(path, recursive=True)


def _purge(call: Call, source: str, target: str, selection: Selection) -> Effects:
    loses_all = selection.takes_all and not call.disk.entries(source) and call.disk.entries(target)
    if loses_all or not is_known(target) or is_out_of_sight(call, target):
        yield Delete(target, recursive=True)
    else:
        yield from [Delete(path, recursive=True) for path in _extras(call, source, target, selection)]


@program("xcopy", style="raw")
def xcopy(call: Call) -> Effects:
    switches = Switches(call)
    if not switches.operands or switches.given("l", "t", "?"):
        return
    word, target, *_ = [*switches.operands, "."]
    source = located(call, word, follow=True)
    if call.disk.kind(source) == "dir" or has_wildcard(word):
        patterns = [basename(source)] if has_wildcard(word) else []
        selection = _selection(call, patterns, switches, switches.given("s", "e"))
        place = located(call, target, follow=True)
        yield MakeDirectory(place)
        pairs = list(_copied(call, parent(source) if patterns else source, place, selection))
    else:
        pairs = placements(call, word, target.removesuffix("*") or ".")  # A last `*` says that it is a file.
    yield from (Copy(path, place) for path, place in pairs)
