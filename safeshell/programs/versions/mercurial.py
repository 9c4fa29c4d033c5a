"""Mercurial and Sapling."""

from __future__ import annotations

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import relative
from safeshell.base.regex import search
from safeshell.programs import program
from safeshell.programs.globs import is_selected
from safeshell.programs.versions.records import chosen, discard, edited, root_of, unversioned
from safeshell.world.effects import Act, Delete

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host.working_copies import Record
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

HG = """-R|--repository= --cwd= --config= -r|--rev= -d|--date= -m|--message= -I|--include= -X|--exclude= -t|--tool=
    -C|--clean|--no-backup -a|--all -i|--ignored -n|--dry-run|-p|--print|-0|--print0 -f|--force -A|--after -k|--keep
    --abort --dirs --files -h"""


@program("hg sl", HG)
def mercurial(call: Call) -> Effects:
    call.cwd = call.path(call.value("--cwd", "."))
    verb, *words = call.operands or [""]
    if call.has("--dry-run", "-h"):
        return
    if verb in ("update", "up", "upd", "checkout", "co", "goto") and call.has("--clean"):
        yield from discard(edited(call, _record(call)))
    elif verb in ("revert", "rev") and call.has("--no-backup") and (words or call.has("--all", "--include")):
        yield from discard(chosen(call, edited(call, _record(call)), words))
    elif verb in ("remove", "rm") and call.has("--force") and not call.has("--after"):
        for path in chosen(call, sorted(edited(call, _record(call))), words):
            yield Delete(path, bulk=path not in map(call.path, words))
    elif verb in ("purge", "clean") and (call.has("--files") or not call.has("--dirs")):
        yield from _purge(call, words)
    elif verb in ("strip", "debugstrip") and call.has("--no-backup"):
        yield Act("git.history", "Removes changesets, and keeps no backup of them")
    elif verb in ("strip", "debugstrip") and call.has("--force") and not call.has("--keep"):
        yield from discard(edited(call, _record(call)))


def _root(call: Call) -> str:
    if call.name == "sl":
        raise UnanswerableError("sl would discard work, and safeshell doesn't read its records")
    return root_of(call, ".hg", call.value("--repository", "."))


def _record(call: Call) -> Record:
    from safeshell.host import working_copies  # lazy

    return working_copies.mercurial(call.disk.host, _root(call))


def _purge(call: Call, words: list[str]) -> Effects:
    root = _root(call)
    ignored = _Ignore(call.lines(root + "/.hgignore"))
    takes_all = "--all" in call.args  # Here -a is another option.
    for path in chosen(call, unversioned(call, root, _record(call)), words):
        name = relative(path, root)
        is_taken = takes_all or ignored.holds(name) == call.has("--ignored")
        if is_taken and not is_selected(name, call.values("--exclude")):
            yield Delete(path, bulk=True)


class _Ignore:
    """The patterns of `.hgignore`. They are regular expressions until a line says otherwise."""

    def __init__(self, lines: list[str]) -> None:
        self._patterns: dict[str, list[str]] = {"glob": [], "regexp": []}
        syntax = "regexp"
        for line in lines:
            pattern = line.partition("#")[0].strip()
            prefix, _, rest = pattern.partition(":")
            if prefix == "syntax":
                syntax = "glob" if rest.strip() == "glob" else "regexp"
            elif prefix in self._patterns:
                self._patterns[prefix].append(rest)
            elif pattern:
                self._patterns[syntax].append(pattern)

    def holds(self, name: str) -> bool:
        return is_selected(name, self._patterns["glob"]) or any(search(one, name) for one in self._patterns["regexp"])
