"""Output whose lines we know, but not their order, as that of `find`; or not even whether all come, as of `shuf`.

It stays as it is for what treats all lines alike. What may pick among them is followed with each line in each place.
"""

from __future__ import annotations

from safeshell.base.holes import lines_of, unknown
from safeshell.base.wording import found
from safeshell.evaluate.picking import may_pick, may_pick_later
from safeshell.evaluate.state import MAX_CHOICES
from safeshell.syntax import nodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell
    from safeshell.world.effects import Disorder

LINE_BY_LINE = ("xargs", "parallel", "cat", "cut", "grep", "rev", "sort", "tac", "tee", "tr", "wc")
MAX_TURNS = 32  # orders that one pipeline is followed with
ANY_LINE = unknown("a line in an unknown order") + "\n"


def piped(sh: Shell, text: str, disorder: Disorder, stage: nodes.Node) -> tuple[str, Disorder]:
    """What the next stage of a pipeline reads, and the doubt that its own output then has."""
    words = [word.plain or "" for word in stage.words] if isinstance(stage, nodes.Simple) else []
    is_alike = _treats_lines_alike(sh, stage, words)
    if disorder == "unordered":
        if is_alike and words[:1] == ["sort"] and not _has_letter(words, "s"):
            return text, ""  # It gives them an order, or says itself that it can't.
        picks_by_option = bool(words) and words[0] in LINE_BY_LINE
        is_alike = is_alike or not (picks_by_option or may_pick(sh.frame.text[stage.start : stage.end]))
    if is_alike:
        return text, disorder
    lines = lines_of(text)
    most = MAX_CHOICES if sh.fds["1"].wanted else MAX_TURNS  # A pipe keeps only so many outputs apart.
    if len(lines) > most and words[:1] in (["head"], ["tail"]):
        return text, "shuffled"  # Told so, they keep any of the lines.
    return _one_of(sh, text, _turns(lines) if len(lines) <= most else []), ""


def kept(sh: Shell, text: str, disorder: Disorder) -> str:
    """What a variable or a file gets. A shuffled line also comes alone, as it may be all that there is."""
    lines = lines_of(text)
    if disorder == "unordered":
        if not may_pick_later(sh):
            return text
        return _one_of(sh, text, _turns(lines) if len(lines) <= MAX_CHOICES else [])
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
