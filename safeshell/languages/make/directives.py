"""The statements of a makefile that are neither rules nor plain assignments."""

from __future__ import annotations

from safeshell.base.holes import SECRET, is_known, labels, unknown
from safeshell.languages.make.assigning import assign
from safeshell.languages.make.exports import EVERY_NAME
from safeshell.languages.make.options import escaped
from safeshell.languages.make.reader import DEPENDENCY_FILES, INCLUDES
from safeshell.languages.make.text import assignment_in, file_names, first_word, joined
from safeshell.languages.make.variables import Variable
from safeshell.world.effects import Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.languages.make.reader import Makefile
    from safeshell.languages.make.text import Assignment
    from safeshell.languages.recipe_shell import Computed


def take_directive(makefile: Makefile, word: str, rest: str) -> Computed[None]:
    if word in INCLUDES:
        yield from include(makefile, rest, is_optional=word != "include")
    elif word in ("export", "unexport"):
        yield from _export(makefile, rest, word == "export")
    elif word == "vpath":
        for text in (yield from makefile.expander.each_expansion(rest)):
            _set_search_path(makefile, *first_word(text))
    else:
        yield Unread(unknown(f"{word} {rest}"))


def assign_given(makefile: Makefile) -> Computed[None]:
    """Takes the command line's assignments, which make also hands to the makes that it starts."""
    top = makefile.expander.top
    given: dict[str, Variable] = {}
    for assignment in filter(None, map(assignment_in, makefile.invocation.assignments)):
        for name in (yield from assign(makefile.expander, assignment, top, "command line")):
            if variable := top.get(name)[-1]:
                given[name] = variable
    overrides = [escaped(f"{name}{'=' if one.is_recursive else ':='}{one.text}") for name, one in given.items()]
    top.variables["MAKEOVERRIDES"] = (Variable(" ".join(overrides), "default"),)


def definition(makefile: Makefile, lines: Iterator[str]) -> str:
    """Takes the lines of a `define` up to its `endef`."""
    body = []
    depth = 1
    for line in map(joined, lines):
        word, _ = first_word(line.partition("#")[0])
        if not line.startswith(makefile.recipe_prefix()):
            depth += (word == "define") - (word == "endef")
        if not depth:
            break
        body.append(line)
    return "\n".join(body)


def _export(makefile: Makefile, text: str, is_exported: bool) -> Computed[None]:
    """Naming a variable here also defines it."""
    expander, top = makefile.expander, makefile.expander.top
    names = " ".join((yield from expander.each_expansion(text))).split() if text else [EVERY_NAME]
    for name in filter(is_known, names):
        expander.exports.mark(top, name, is_exported, bool(expander.doubts))
        if name != EVERY_NAME:
            default = Variable(expander.settings.value(name) if expander.settings else "", "file")
            expander.store(top, name, tuple([variable or default for variable in top.get(name)]))


def _set_search_path(makefile: Makefile, pattern: str, directories: str) -> None:
    paths = makefile.rules.search_paths
    if directories:
        paths.append((pattern, directories))
    else:
        paths[:] = [(other, kept) for other, kept in paths if pattern and other != pattern]


def include(makefile: Makefile, text: str, is_optional: bool) -> Computed[None]:
    expander, call = makefile.expander, makefile.expander.call
    for name in dict.fromkeys(file_names(" ".join((yield from expander.each_expansion(text))))):
        if any(mark in name for mark in "*?[~"):
            paths = (yield from expander.expand_with({"1": name}, "$(wildcard $1)")).split()
        else:
            elsewhere = [f"{directory}/{name}" for directory in makefile.invocation.options.values("--include-dir")]
            paths = [next(filter(call.kind, [name, *elsewhere]), name)]
        for path in paths:
            content = call.text(path) if is_known(path) else None
            if content is None and not path.endswith(DEPENDENCY_FILES):
                expander.has_missed_a_file = True
                # If make gets anywhere without a file that it needs, something has made it.
                expander.has_unread_part |= not is_optional or not is_known(path)
            if content and labels(content, SECRET) and call.kind(path):
                from safeshell.languages.settings_file import SettingsFile  # lazy

                expander.settings = SettingsFile(call.path(path))
            yield from makefile.read_file(path, content)


def assign_for(makefile: Makefile, targets: list[str], assignment: Assignment) -> Computed[None]:
    for target in targets:
        makefile.expander.spend(len(assignment.value))
        scope = makefile.rules.scope_of(target)
        makefile.expander.scopes.append(scope)
        yield from assign(makefile.expander, assignment, scope)
        makefile.expander.scopes.pop()
