"""Windows' own tools, and cmd's commands for files. Where Unix has another of the same name, ours ends in `.exe`."""

from __future__ import annotations

from safeshell.base.holes import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.world.call import Call

LONGEST_JOINED = 2  # characters of each switch in `/s/q`


class Switches:
    """A call's words as Windows' tools read them: `/name` or `/name:value`, anywhere and in any letter case.

    Those in `valued` take the next word, and those in `listing` all up to the next switch. With `dashes`, `-name` is
    a switch too.
    """

    def __init__(self, call: Call, valued: Sequence[str] = (), listing: Sequence[str] = (), dashes: bool = False):
        self.operands: list[str] = []
        self.found: dict[str, list[str]] = {}
        taking = ""
        for word in call.args:
            switches = [word[1:]] if dashes and word.startswith("-") else switches_in(word)
            if taking in valued or (taking and not switches):
                self.found[taking].append(word)
                taking = "" if taking in valued else taking
            elif not switches:
                self.operands.append(word)
            else:
                for switch in switches:
                    name, colon, value = switch.partition(":")
                    name = name.lower()
                    self.found.setdefault(name, []).extend([value] if colon else [])
                    taking = name if name in listing or (name in valued and not colon) else ""

    def given(self, *names: str) -> bool:
        return any(name in self.found for name in names)

    def all_of(self, *names: str) -> list[str]:
        return [value for name in names for value in self.found.get(name, [])]

    def one(self, name: str, default: str = "") -> str:
        return (self.all_of(name) or [default])[-1]


def switches_in(word: str) -> list[str]:
    """None if it is a path such as `/c/Users`. Git Bash users double the slash, lest it be taken for one."""
    head, colon, value = word.partition(":")
    if not head.startswith("/") or not is_known(head):
        return []
    names = head.removeprefix("/").removeprefix("/").split("/")
    if not all(names) or (len(names) > 1 and max(map(len, names)) > LONGEST_JOINED):
        return []
    return [*names[:-1], names[-1] + colon + value]


def located(call: Call, word: str, follow: bool = False) -> str:
    """The path that a Windows program means by a word."""
    return call.disk.resolve(word if follow else word.rstrip("\\/") + _root_mark(word), call.cwd, follow, windows=True)


def _root_mark(word: str) -> str:
    """A last slash matters only to a root. Elsewhere it doesn't even lead through a link."""
    return "\\" if word.endswith(("\\", "/")) and word.rstrip("\\/")[-1:] in ("", ":") else ""
