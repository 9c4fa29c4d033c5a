"""Mercurial, Sapling, Subversion, Jujutsu, Dolt, and BFG, which rewrites git's history."""

from __future__ import annotations

from typing import TYPE_CHECKING

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import basename, lineage, parent, relative, within
from safeshell.base.patterns import matches
from safeshell.base.regex import search
from safeshell.known.artefacts import CACHES
from safeshell.programs import program
from safeshell.programs.globs import is_selected
from safeshell.programs.subcommands import destroys
from safeshell.programs.tables import Table
from safeshell.world.effects import Act, Delete, Run, Write

if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.host.working_copies import Record
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

HG = """-R|--repository= --cwd= --config= -r|--rev= -d|--date= -m|--message= -I|--include= -X|--exclude= -t|--tool=
    -C|--clean|--no-backup -a|--all -i|--ignored -n|--dry-run|-p|--print|-0|--print0 -f|--force -A|--after -k|--keep
    --abort --dirs --files -h"""
SVN = """-R|--recursive --depth= --targets= --remove-added --remove-unversioned --remove-ignored --force --keep-local
    -m|--message|-F|--file|-r|--revision|--username|--password|--changelist|--cl|--config-dir= --accept= -h"""
RECORD_FOLDERS = frozenset((".hg", ".svn", ".git"))
# Jujutsu records the working copy before each command, and `jj undo` takes any back. Only its log can be lost.
JJ_ROWS = """
    jj op|operation abandon unless -h
    jj util gc --expire unless -h
"""
JJ_FORGETS = Table(JJ_ROWS)
destroys("database.destroy", "dolt reset --hard")


def root_of(call: Call, marker: str, start: str = ".") -> str:
    """The nearest folder that has the tool's own. With none there is no telling what the call would take."""
    for folder in lineage(call.path(start)):
        if call.disk.host.kind(f"{folder}/{marker}") == "dir":
            return folder
    raise UnanswerableError(f"{call.name} would discard work, and no {marker} folder here says which")


def discard(paths: Iterable[str]) -> Effects:
    """Each file is taken away, and an older version put in its place."""
    for path in sorted(paths):
        yield Delete(path, bulk=True)
        yield Write(path)


def _chosen(call: Call, paths: Iterable[str], words: list[str]) -> list[str]:
    """Those that the operands name. A pattern, as `glob:*.c`, may name any."""
    if not words or any(":" in word or not call.kind(word) for word in words):
        return list(paths)
    places = [call.path(word) for word in words]
    return [path for path in paths if any(within(path, place) for place in places)]


def _edited(call: Call, record: Record) -> set[str]:
    """With those that this command has changed."""
    return record.edited | {path for path in record.tracked - record.added if _is_rewritten(call, path)}


def _is_rewritten(call: Call, path: str) -> bool:
    return any(call.disk.changes_at(path)) and call.disk.kind(path) == "file"


def _unversioned(call: Call, root: str, record: Record) -> list[str]:
    found = call.disk.walk(root, CACHES | RECORD_FOLDERS)
    return [path for path, kind in found if kind == "file" and path not in record.tracked]


@program("hg sl", HG)
def mercurial(call: Call) -> Effects:
    call.cwd = call.path(call.value("--cwd", "."))
    verb, *words = call.operands or [""]
    if call.has("--dry-run", "-h"):
        return
    if verb in ("update", "up", "upd", "checkout", "co", "goto") and call.has("--clean"):
        yield from discard(_edited(call, _hg_record(call)))
    elif verb in ("revert", "rev") and call.has("--no-backup") and (words or call.has("--all", "--include")):
        yield from discard(_chosen(call, _edited(call, _hg_record(call)), words))
    elif verb in ("remove", "rm") and call.has("--force") and not call.has("--after"):
        for path in _chosen(call, sorted(_edited(call, _hg_record(call))), words):
            yield Delete(path, bulk=path not in map(call.path, words))
    elif verb in ("purge", "clean") and (call.has("--files") or not call.has("--dirs")):
        yield from _purge(call, words)
    elif verb in ("strip", "debugstrip") and call.has("--no-backup"):
        yield Act("git.history", "Removes changesets, and keeps no backup of them")
    elif verb in ("strip", "debugstrip") and call.has("--force") and not call.has("--keep"):
        yield from discard(_edited(call, _hg_record(call)))


def _hg_root(call: Call) -> str:
    if call.name == "sl":
        raise UnanswerableError("sl would discard work, and safeshell doesn't read its records")
    return root_of(call, ".hg", call.value("--repository", "."))


def _hg_record(call: Call) -> Record:
    from safeshell.host import working_copies  # lazy

    return working_copies.mercurial(call.disk.host, _hg_root(call))


def _purge(call: Call, words: list[str]) -> Effects:
    root = _hg_root(call)
    ignored = _HgIgnore(call.lines(root + "/.hgignore"))
    takes_all = "--all" in call.args  # Here -a is another option.
    for path in _chosen(call, _unversioned(call, root, _hg_record(call)), words):
        name = relative(path, root)
        is_taken = takes_all or ignored.holds(name) == call.has("--ignored")
        if is_taken and not is_selected(name, call.values("--exclude")):
            yield Delete(path, bulk=True)


class _HgIgnore:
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
                root, record = _svn_record(call, word)
                unsaved = {*_edited(call, record), *record.added, *_unversioned(call, root, record)}
                for path in _chosen(call, sorted(unsaved), [word]):
                    yield Delete(path, bulk=path != call.path(word))


def _svn_record(call: Call, word: str) -> tuple[str, Record]:
    from safeshell.host import working_copies  # lazy

    root = root_of(call, ".svn", word)
    return root, working_copies.subversion(call.disk.host, root)


def _revert(call: Call, words: list[str]) -> Effects:
    descends = call.has("--recursive") or call.value("--depth", "empty") != "empty"
    for word in words:
        if descends or call.kind(word) != "dir":
            _, record = _svn_record(call, word)
            lost = _edited(call, record) | (record.added if call.has("--remove-added") else set())
            yield from discard([path for path in lost if within(path, call.path(word))])


def _clean_up(call: Call, words: list[str]) -> Effects:
    for word in words:
        root, record = _svn_record(call, word)
        for path in _chosen(call, _unversioned(call, root, record), [word]):
            is_ignored = any(
                matches(pattern, basename(above))
                for above in lineage(path)
                for pattern in record.ignored.get(parent(above), ())
            )
            if call.has("--remove-ignored") if is_ignored else call.has("--remove-unversioned"):
                yield Delete(path, bulk=True)


@program("bfg", "--version")
def bfg(call: Call) -> Effects:
    if call.args and not call.has("--version"):
        yield Act("git.history", "Rewrites the repository's whole history")


@program("jj", "-R|--repository= --at-operation|--at-op= --config= --expire= -m|--message=")
def jujutsu(call: Call) -> Effects:
    if call.operands[:2] == ["util", "exec"]:
        yield Run(call.operands[2:]).as_last()
    elif JJ_FORGETS.matches(call):
        yield Act("git.history", "Drops operations from the log, which is the way back to earlier states")
