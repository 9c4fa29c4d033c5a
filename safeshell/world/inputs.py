"""The input of the programs that work line by line."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call


def input_lines(call: Call, words: list[str]) -> str:
    """As `Call.input`, but a file's last line doesn't run into the next file's first."""
    if len(words) < 2:
        return call.input(words)
    *texts, last = [call.input([word]) for word in words]
    return "".join([text.removesuffix("\n") + "\n" for text in texts if text]) + last
