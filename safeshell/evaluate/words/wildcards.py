"""Pathname expansion of one word, under the shell's options and zsh's qualifiers."""

from __future__ import annotations

from safeshell.base.collation import BY_BYTES, locale_of, orders
from safeshell.base.holes import UNKNOWN, is_known, unknown
from safeshell.base.patterns import literal
from safeshell.evaluate.state import VARIABLE
from safeshell.world.globs import glob

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell

QUALIFIED_KINDS = {".": "file", "/": "dir", "@": "link"}


def expand_glob(sh: Shell, pattern: str, qualifiers: str) -> list[str] | None:
    """None if the word stays as it is."""
    if not is_known(pattern) or (literal(pattern) is not None and not qualifiers):
        return None
    disk = sh.disk
    cwd = sh.cwd
    if pattern[:1] != "/" and not is_known(cwd):
        return [unknown(f"what {pattern} matches", UNKNOWN)]
    dots = "D" in qualifiers or sh.option("dotglob") or bool(sh.get(VARIABLE["GLOBIGNORE"]))
    found = glob(disk, pattern, cwd, dots, sh.option("nocaseglob"))
    kinds = [kind for mark, kind in QUALIFIED_KINDS.items() if mark in qualifiers and "^" not in qualifiers]
    if kinds:
        found = [word for word in found if not is_known(word) or disk.kind(disk.resolve(word, cwd, False)) in kinds]
    sh.trace.spend("WORDS", len(found))
    if len(found) > 1 and not sh.takes_all:
        return _in_order(sh, found)
    return found if found or "N" in qualifiers or sh.option("nullglob") else None


def _in_order(sh: Shell, words: list[str]) -> list[str]:
    """Where the order may matter, the command is followed with each that the locale may give."""
    locale = locale_of(sh.variable, is_elsewhere=False)
    if locale in BY_BYTES:
        return words
    from safeshell.evaluate.picking import may_pick_later  # lazy

    return list(sh.reading.choose(tuple(orders(locale, words)))) if may_pick_later(sh) else words
