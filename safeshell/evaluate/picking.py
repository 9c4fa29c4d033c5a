"""Whether code may pick among the items of a list by their place. Only then is each possible order worth following."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell

PICKING_WORDS = frozenset("head ghead tail gtail break shift NR FNR getline readline pop first".split())
PICKING_SIGNS = ("set --", "%%", "$p", "$d", "[-", "[:", "[$", "[@]:", "${@:", "-m1", "-m 1", "--max-count")
INDEXES = tuple(f"[{digit}" for digit in "0123456789")
_BETWEEN_WORDS = dict.fromkeys(b"\t\n'\"`;,|&()[]{}<>=$%!.+", " ")  # for `translate`


def may_pick(code: str) -> bool:
    """Goes by the spelling, and may say yes in vain."""
    words = code.translate(_BETWEEN_WORDS).split()
    reads_one_line = words.count("read") > words.count("while")
    has_line_number = "sed" in words and any(word.rstrip("pqd").isdecimal() for word in words)
    leaves_awk = "awk" in words and ("exit" in words or "END" in words)
    has_sign = any(sign in code for sign in (*PICKING_SIGNS, *INDEXES))
    return has_sign or reads_one_line or has_line_number or leaves_awk or not PICKING_WORDS.isdisjoint(words)


def may_pick_later(sh: Shell) -> bool:
    """For a list that is kept, and so may reach any of the code. A function or a script may take only its first."""
    codes = {sh.frame.text, sh.trace.request.text}
    return any(may_pick(code) or "$1" in code for code in codes)
