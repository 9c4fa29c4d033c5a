"""Programs that a table can describe, since certain words among their arguments settle what they do."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call


def is_cued(call: Call, cues: str) -> bool:
    """Whether the call shows one of the cues, as in `"destroy pool+remove -set* !-n"`, or there is none to show.

    A cue is an operand, in any letter case, an option, or `<` for piped input. `+` joins cues; `!` rules the call out.
    """
    options = [name for name, value in call.given if value != "false"]
    words = {*call.args, *map(str.lower, call.operands), *options}
    if call.stdin:
        words.add("<")

    def shows(cue: str) -> bool:
        return all(any(fits(word, part) for word in words) for part in cue.split("+"))

    wanted = [cue for cue in cues.split() if cue[0] != "!"]
    return not any(shows(cue[1:]) for cue in cues.split() if cue[0] == "!") and (not wanted or any(map(shows, wanted)))


def fits(word: str, pattern: str) -> bool:
    """In the pattern, `a|b` is either, and `*` stands for any letters."""
    choices = (choice.partition("*") for choice in pattern.split("|"))
    return any(word.startswith(start) and word.endswith(end) if star else word == start for start, star, end in choices)
