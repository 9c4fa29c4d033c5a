"""cmd's commands for files. Where one would ask first, the answer is taken to be yes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from safeshell.base.holes import NAME, is_known, unknown
from safeshell.base.paths import basename, child, parent
from safeshell.programs import program
from safeshell.programs.deleting import condensed
from safeshell.programs.windows import Switches, located
from safeshell.programs.windows.wildcards import EVERYTHING, has_wildcard, is_out_of_sight, matching
from safeshell.world.effects import DONE, Copy, Delete, Exit, Link, MakeDirectory, Move, Print, Write

if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def _is_folder(call: Call, word: str) -> bool:
    return call.disk.kind(located(call, word, follow=True)) == "dir"


def _operands(switches: Switches) -> list[str]:
    return [] if switches.given("?") else [word for word in switches.operands if word]


@program("del.exe erase.exe", style="raw")
def delete(call: Call) -> Effects:
    """A folder stands for the files in it, even if it is a link."""
    switches = Switches(call)
    recursive = switches.given("s")
    for word in _operands(switches):
        path = child(located(call, word, follow=True), "*") if _is_folder(call, word) else located(call, word)
        if recursive and basename(path) in EVERYTHING:
            yield Delete(parent(path), recursive=True, force=switches.given("q"))
            yield MakeDirectory(parent(path))
        elif not is_known(path) or is_out_of_sight(call, path):
            yield Delete(path, bulk=recursive or has_wildcard(path))
        else:
            pattern = path + "." if word.endswith("*.") else path
            files = [found for found in matching(call, pattern, recursive) if call.disk.kind(found) != "dir"]
            folders, files = condensed(files, call.disk.host.project)
            yield from (Delete(folder, recursive=True) for folder in folders)
            yield from (Delete(file, bulk=recursive) for file in files)
    yield DONE


@program("rd.exe rmdir.exe", style="raw")
def remove_folder(call: Call) -> Effects:
    """It takes no wildcards and no files, and without /s only what is empty. Of a link it removes just the link."""
    switches = Switches(call)
    paths = [located(call, word) for word in _operands(switches)]
    succeeds = switches.given("s") and all(call.disk.kind(path) == "dir" for path in paths)
    for path in paths:
        kind = call.disk.kind(path)
        if kind == "link" or (switches.given("s") and kind != "file" and not has_wildcard(path)):
            yield Delete(path, recursive=True, force=switches.given("q"))
    yield DONE if succeeds else Exit(None)


@program("sdelete sdelete64", style="raw")
def shred(call: Call) -> Effects:
    """With -c or -z it only wipes a drive's free space."""
    switches = Switches(call, valued=("p",), dashes=True)
    for word in [] if switches.given("c", "z") else _operands(switches):
        for path in matching(call, word, has_wildcard(word) and switches.given("s")) or [located(call, word)]:
            yield Delete(path, recursive=switches.given("s"), shred=True)


@program("md.exe mkdir.exe", style="raw")
def make_folder(call: Call) -> Effects:
    paths = [located(call, word) for word in _operands(Switches(call))]
    are_new = not any(map(call.disk.kind, paths))
    yield from map(MakeDirectory, paths)
    yield DONE if are_new else Exit(None)


def _renamed(name: str, pattern: str) -> str:
    """The name that a target such as `*.bak` makes of another."""
    if not has_wildcard(pattern):
        return pattern
    if pattern in EVERYTHING:
        return name
    if pattern.startswith("*.") and not has_wildcard(pattern[1:]):
        return (name.rpartition(".")[0] or name) + pattern[1:]
    return unknown("a new name", NAME)


def placements(call: Call, source: str, target: str) -> list[tuple[str, str]]:
    """Each path that `source` names, with the exact path that it goes to."""
    paths = matching(call, source) if has_wildcard(source) else [located(call, source)]
    goes_inside = _is_folder(call, target) or target.endswith(("\\", "/"))
    place = child(located(call, target, follow=True), "*") if goes_inside else located(call, target)
    return [(path, child(parent(place), _renamed(basename(path), basename(place)))) for path in paths]


@program("move.exe", style="raw")
def move(call: Call) -> Effects:
    switches = Switches(call)
    source, target, *_ = [*_operands(switches), ".", "."]
    pairs = placements(call, source, target) if _operands(switches) else []
    succeeds = bool(pairs) and all(call.disk.kind(path) for path, _ in pairs)
    for path, place in pairs:
        is_passed_over = has_wildcard(source) and call.disk.kind(path) == "dir"
        if not is_passed_over and call.disk.kind(place) != "dir":
            yield Move(path, place)
    yield DONE if succeeds else Exit(None)


@program("ren.exe rename.exe", style="raw")
def rename(call: Call) -> Effects:
    """It never replaces anything."""
    source, pattern, *_ = [*_operands(Switches(call)), "", ""]
    paths = matching(call, source) if pattern else []
    succeeds = bool(paths)
    for path in paths:
        place = located(call, child(parent(path), _renamed(basename(path), pattern)))
        if call.disk.kind(place):
            succeeds = False
        else:
            yield Move(path, place)
    yield DONE if succeeds else Exit(None)


@program("copy.exe", style="raw")
def copy(call: Call) -> Effects:
    words = _operands(Switches(call))
    if not words:
        return
    has_target = len(words) > 1 and not words[-1].startswith("+") and not words[-2].endswith("+")
    listed = words[:-1] if has_target else words
    sources = [part for word in listed for part in ([word] if matching(call, word) else word.split("+")) if part]
    if len(sources) > 1 or listed[-1].endswith("+"):  # They are joined, by default onto the first.
        paths = [located(call, source) for source in sources]
        target = located(call, words[-1]) if has_target else "".join(paths[:1])
        if paths[:1] == [target]:
            yield Write(target, call.input(paths[1:] or ["/dev/null"]), "append")
        else:
            yield Write(target, call.input(paths))
        return
    source = child(located(call, sources[0], follow=True), "*") if _is_folder(call, sources[0]) else sources[0]
    pairs = placements(call, source, words[-1] if has_target else ".")
    succeeds = bool(pairs) and all(call.disk.kind(path) for path, _ in pairs)
    for path, place in pairs:
        if place == "/dev/tty":
            yield Print(call.input([path]))
        elif path in ("/dev/null", "/dev/tty"):
            yield Write(place, "" if path == "/dev/null" else call.stdin)
        elif call.disk.kind(path) != "dir":
            yield Copy(path, place)
    yield DONE if succeeds else Exit(None)


@program("mklink.exe", style="raw")
def make_link(call: Call) -> Effects:
    """A symbolic link's target is as seen from the link, and a junction's from here."""
    switches = Switches(call)
    name, target, *_ = [*_operands(switches), "", ""]
    path = located(call, name)
    if not target or call.disk.kind(path):
        yield Exit(False)
    elif switches.given("h"):
        yield Copy(located(call, target), path)
    else:
        start = call.cwd if switches.given("j") else parent(path)
        yield Link(call.disk.resolve(target, start, windows=True), path)


@program("dir.exe", style="raw")
def list_folder(call: Call) -> Effects:
    """Only the bare form is modelled. Without /a it leaves out what is hidden, as git's folder is."""
    switches = Switches(call)
    if not call.wanted or not switches.given("b"):
        yield Print(unknown("dir") + "\n")
        yield Exit(None)
        return
    asked = [name[1:] + "".join(values).lower() for name, values in switches.found.items() if name.startswith("a")]
    attributes = "".join(asked)
    lines = []
    for word in _operands(switches) or ["."]:
        pattern = child(located(call, word, follow=True), "*") if _is_folder(call, word) else word
        if is_out_of_sight(call, located(call, word)) or not is_known(word):
            lines.append(unknown("dir"))
        for path in matching(call, pattern, switches.given("s")):
            is_hidden = not asked and basename(path) == ".git"
            if not is_hidden and ("d" not in attributes or (call.disk.kind(path) == "dir") != ("-d" in attributes)):
                lines.append(call.disk.to_windows(path) if switches.given("s") else basename(path))
    is_sorted_otherwise = any(name.startswith("o") for name in switches.found)
    yield Print("".join([line + "\n" for line in lines]), unordered=is_sorted_otherwise)
    yield Exit(None)
