"""Cuts a patch into what it asks for each file.

Clients differ in what they put up with around the headers, so a header counts wherever any of them would take it.
"""

from __future__ import annotations

from safeshell.base.limits import check_length

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Action = Literal["add", "delete", "update"]

HEADERS: dict[str, Action] = {"*** Add File:": "add", "*** Delete File:": "delete", "*** Update File:": "update"}
MARK = "***"
MOVE = "*** Move to:"
END_OF_PATCH = "*** End Patch"
END_OF_FILE = "*** End of File"
# What Rust or JavaScript trims, which is not quite what Python does.
BLANKS = " \t\n\v\f\r\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))


class Section:
    """`span` is where its header stands in the patch, and `body` has the lines up to the next one."""

    def __init__(self, action: Action, path: str, span: tuple[int, int]) -> None:
        self.action = action
        self.path = path
        self.span = span
        self.destination = ""
        self.body: list[str] = []


def sections_of(patch: str) -> list[Section]:
    check_length(patch)
    sections: list[Section] = []
    is_in_hunk = False  # There, a line that starts with a space is the file's own, whatever it says.
    start = 0
    for line in patch.split("\n"):
        span = (start, start + len(line))
        start += len(line) + 1
        is_context = is_in_hunk and line.startswith(" ")
        marker = line.strip(BLANKS) if MARK in line and not is_context else ""
        if section := _opened_by(marker, span):
            sections.append(section)
            is_in_hunk = section.action == "update"
        elif sections and marker.startswith(MOVE) and not sections[-1].destination:
            sections[-1].destination = marker.removeprefix(MOVE).strip(BLANKS)
        elif sections:
            sections[-1].body.append(line)
            is_in_hunk = sections[-1].action == "update" and not marker.startswith(MARK)
    if sections:
        _drop_ending(sections[-1].body)
    return sections


def _drop_ending(body: list[str]) -> None:
    """The last marker may be indented like a line of context, and a here-document's end may follow it."""
    ends = [index for index, line in enumerate(body) if line.strip(BLANKS) == END_OF_PATCH]
    if ends:
        del body[ends[-1] :]


def _opened_by(marker: str, span: tuple[int, int]) -> Section | None:
    name, colon, path = marker.partition(":")
    action = HEADERS.get(name + colon)
    return Section(action, path.strip(BLANKS), span) if action and path else None


def added_text(section: Section) -> str:
    """The content of a new file."""
    lines = []
    for line in section.body:
        if line.startswith(MARK):
            break
        if line.startswith("+"):
            lines.append(line[1:].removesuffix("\r") + "\n")
    return "".join(lines)
