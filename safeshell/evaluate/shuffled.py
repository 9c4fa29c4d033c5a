"""Output whose lines we know, but not their order, nor whether all of them come: that of `shuf`, say.

It stays as it is for what treats all lines alike. What may pick among them is followed with each line in each place.
"""

from __future__ import annotations

from safeshell.base.holes import lines_of, unknown
from safeshell.base.wording import found
from safeshell.evaluate.state import MAX_CHOICES
from safeshell.syntax import nodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell

LINE_BY_LINE = ("xargs", "parallel", "cat", "cut", "grep", "rev", "sort", "tac", "tee", "tr", "wc")
MAX_TURNS = 32  # orders that one pipeline is followed with
ANY_LINE = unknown("a line in an unknown order") + "\n"


def piped(sh: Shell, text: str, stage: nodes.Node) -> tuple[str, bool]:
    """What the next stage of a pipeline reads, and whether its own output is then shuffled too."""
    words = [word.plain or "" for word in stage.words] if isinstance(stage, nodes.Simple) else []
    if _treats_lines_alike(sh, stage, words):
        return text, True
    lines = lines_of(text)
    most = MAX_CHOICES if sh.fds["1"].wanted else MAX_TURNS  # A pipe keeps only so many outputs apart.
    return _one_of(sh, text, _turns(lines) if len(lines) <= most else []), False


def kept(sh: Shell, text: str) -> str:
    """What a variable or a file gets. Each line also comes alone, as it may be all that there is."""
    lines = lines_of(text)
    are_few = 2 * len(lines) <= MAX_CHOICES
    return _one_of(sh, text, _turns(lines) + [[line] for line in lines] if are_few else [])


def _treats_lines_alike(sh: Shell, stage: nodes.Node, words: list[str]) -> bool:
    if isinstance(stage, nodes.While):
        return not sh.may_leave_early(stage)
    counts_lines = words[:1] == ["grep"] and _has_letter(words, "mnABC")
    keeps_the_first = words[:1] == ["sort"] and _has_letter(words, "u") and words != ["sort", "-u"]
    return bool(words) and words[0] in LINE_BY_LINE and not counts_lines and not keeps_the_first


def _has_letter(words: list[str], letters: str) -> bool:
    """Whether an option may be one of these."""
    return any(word.startswith("-") and not set(word).isdisjoint(letters) for word in words)


def _turns(lines: list[str]) -> list[list[str]]:
    return [lines[start:] + lines[:start] for start in range(len(lines))]


def _one_of(sh: Shell, text: str, orders: list[list[str]]) -> str:
    """With no orders to try, or no room for them, the text is unknown. Its lines are still judged."""
    lines = lines_of(text)
    if len(lines) < 2:
        return text
    vague = _shared_folder(lines) + ANY_LINE + text
    texts = tuple(dict.fromkeys(["\n".join(order) + "\n" for order in orders]))
    return found(sh.reading.choose(texts, lambda _: vague) if texts else vague)


def _shared_folder(lines: list[str]) -> str:
    """The start that all the lines have, up to a slash. Whichever comes, it lies there."""
    if any(".." in line for line in lines):
        return ""
    first = min(lines)
    last = max(lines)
    length = next((index for index, char in enumerate(first) if char != last[index]), len(first))
    return first[: first.rfind("/", 0, length) + 1]
