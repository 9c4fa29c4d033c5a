"""Tries find's expression on the tree, and carries out its actions on the files that may reach them."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import NAME, UNREAD, is_known, unknown
from safeshell.base.options import number, split_at
from safeshell.base.paths import basename, child, parent, within
from safeshell.base.patterns import literal, matcher
from safeshell.known.artefacts import is_compiled
from safeshell.programs.find import CHANGES, RUNS, WRITES
from safeshell.programs.find.expression import ALTERNATION, NEGATION, PRINTS, Expression, File
from safeshell.world.effects import Delete, Exit, Print, Write
from safeshell.world.globs import unseen_match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.find.expression import Action
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

BEYOND_PROJECT = 5_000  # entries looked at outside the project, where deleting asks in any case
ANY_DEPTH = 999
UNSEEN = unknown("what find matches", NAME) + "/" + UNREAD  # stands for the files that the walk left out
FORMATS = {"-print": "%p\n", "-print0": "%p\0"}


def search(call: Call, starts: list[str], words: list[str]) -> Effects:
    expression = Expression(call, words)
    follows_links = "-L" in call.args or "-follow" in words
    required_name = _required_name(words)
    # Nothing hangs on which of a compiler's files exist, and the tree may be large.
    needs_no_walk = not follows_links and _only_deletes(words) and is_compiled(required_name)
    for start in starts:
        if needs_no_walk:
            stand_in = required_name
        else:
            saw_all = _walk(call, start, expression, required_name, follows_links)
            stand_in = "" if saw_all else UNSEEN
        for action in expression.actions:
            if stand_in:
                action.files.append(_file_below(call, start, stand_in))
            elif _deletes(action) and not action.files and "-empty" not in expression.primaries:
                # What is outside the project counts even if it isn't there now.
                action.files.append(_file_below(call, start, "(any match)"))
    if call.wanted:  # The file system decides the order, and so which matches come before a -quit.
        yield Print("", unordered=True, shuffled="-quit" in words)
    for action in expression.actions:
        yield from _carry_out(call, action)
    yield Exit(None)


def _required_name(words: list[str]) -> str:
    """A pattern that the name of every match fits, so that the walk can pass over other files quickly."""
    is_conjunction = is_known("".join(words)) and not any(word in ALTERNATION for word in words)
    tests, _ = split_at(words, lambda word: word in CHANGES + PRINTS + NEGATION)
    if is_conjunction and "-name" in tests[:-1]:
        return tests[tests.index("-name") + 1]
    return "*"


def _only_deletes(words: list[str]) -> bool:
    """Whether all that the expression changes is to delete its matches."""
    _, action = split_at(words, lambda word: word in CHANGES)
    is_only_change = sum(word in CHANGES for word in words) == 1
    return is_only_change and action[:2] in (["-delete"], ["-exec", "rm"])


def _deletes(action: Action) -> bool:
    return action.name == "-delete" or (action.args[:1] == ["rm"] and "{}" in action.args)


def _file_below(call: Call, start: str, name: str) -> File:
    return File(child(start, name), child(call.path(start), name), name, "file")


def _walk(call: Call, start: str, expression: Expression, required_name: str, follows_links: bool) -> bool:
    """Tests what is at and below a starting point. False if some of it was left out."""
    disk = call.disk
    root = call.path(start, follow=follows_links or "-H" in call.args)
    if not disk.kind(root):
        return is_known(root) and not disk.place  # Otherwise, it may be there without our seeing it.
    min_depth = number(expression.primaries.get("-mindepth", ""), 0)
    max_depth = number(expression.primaries.get("-maxdepth", ""), ANY_DEPTH)
    # These make find test a directory after its content, when it is too late to prune.
    can_prune = not expression.primaries.keys() & {"-delete", "-depth", "-d"}
    room, _ = limits.BUDGETS["FILES"]
    if not (disk.host.project and within(root, disk.host.project)):
        room = BEYOND_PROJECT
    fits = matcher(required_name)
    followed = set()  # so that a loop of links ends
    pending = [File(start, root, basename(start), "dir" if disk.may_be(root, "dir") else disk.kind(root))]
    while pending and room > 0:
        file = pending.pop()
        real = disk.resolve(file.path, "/") if follows_links and file.kind in ("link", "dir") else file.path
        if follows_links and file.kind == "link" and real not in followed and disk.kind(real):
            followed.add(real)
            file.kind = "dir" if disk.may_be(real, "dir") else disk.kind(real)
        if file.depth >= min_depth:
            expression.test(file, True)
        if file.kind == "dir" and file.depth < max_depth and not (file.is_pruned and can_prune):
            entries = disk.entries(real)
            room -= len(entries)
            holes = [name for name in entries if not name.isascii() and disk.is_unlisted(real, name)]
            word_prefix = child(file.word, "")
            path_prefix = child(real, "")
            pending += [
                File(word_prefix + name, path_prefix + name, name, kind, file.depth + 1)
                for name, kind in entries.items()
                if (kind != "file" or fits(name)) and name not in holes
            ]
            for hole in holes:
                expression.test(_unseen_file(word_prefix, path_prefix, hole, required_name), False)
    return not pending and is_known(root)


def _unseen_file(word: str, path: str, hole: str, required_name: str) -> File:
    """What stands for the matches below a directory that can't be listed. The first two end in a slash."""
    name = f"{hole}/{required_name}" if literal(required_name) else unseen_match(hole, required_name)
    file = File(word + name, path + name, basename(name), "file")
    file.is_unseen = True
    return file


def _carry_out(call: Call, action: Action) -> Effects:
    if action.name == "-delete":
        yield from _delete(call, action.files)
    elif action.name in RUNS:
        yield from _run(action)
    elif action.name in WRITES:
        yield Write(action.args[0], "".join([file.word + "\n" for file in action.files]))
    else:
        yield Print(_printed(action))


def _delete(call: Call, files: list[File]) -> Effects:
    from safeshell.programs.deleting import condensed  # lazy

    folders, paths = condensed([file.path for file in files], call.disk.host.project)
    for folder in folders:
        yield Delete(folder, recursive=True)
    for path in paths:
        yield Delete(path, bulk=True)  # It removes a directory only once that is empty.


def _run(action: Action) -> Effects:
    from safeshell.programs.batches import run_each, run_together  # lazy

    *command, ending = action.args or [";"]
    words = [file.word for file in action.files]
    if action.name in ("-execdir", "-okdir"):
        names = ["./" + basename(word) for word in words]
        yield from run_each(command, "{}", names, directories=[parent(file.path) for file in action.files])
    elif ending == "+":
        yield from run_together(command[:-1], words)  # They take the place of the final `{}`.
    else:
        yield from run_each(command, "{}", words)


def _printed(action: Action) -> str:
    if action.name == "-printf":
        form = action.args[0].replace("\\n", "\n").replace("\\0", "\0")
    else:
        form = FORMATS.get(action.name, "")
    shows_only_paths = form and "%" not in form.replace("%p", "").replace("%f", "").replace("%h", "")
    if not shows_only_paths:
        return (unknown("find") + "\n") * len(action.files)
    lines = []
    for file in action.files:
        directory, _, _ = file.word.rpartition("/")
        lines.append(form.replace("%f", file.name).replace("%h", directory).replace("%p", file.word))
    return "".join(lines)
