"""The secrets of the settings files that a command reads. Each is a hole in the text, and its value stays here.

A hole alone doesn't say what a text tool makes of a secret, since a pattern or a delimiter may match inside it. So the
tool is worked out twice: on the real text, and on a decoy in which every character of every secret, blanks aside, is
another. What comes out alike shows nothing of a secret. All else is a hole again, so no value gets any further.
"""

from __future__ import annotations

import re

from safeshell.base.holes import SECRET, exact_secret, is_known, labels, pieces, unknown
from safeshell.host.settings_files import committed_defaults
from safeshell.known.secrets import PART_OF_A_SECRET, SOME_SECRETS, label_of
from safeshell.known.settings_text import replaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from safeshell.host import Host

# In a decoy, each character gives way to the next of its ring. A pattern seldom tells those of one ring apart.
RINGS = (
    "0123456789",
    "abcdef",
    "ghijklmnopqrstuvwxyz",
    "ABCDEF",
    "GHIJKLMNOPQRSTUVWXYZ",
    "-_",
    "+/",
    "!#$%&*.,:;=?@^~",
)
NEXT = {ring[index - 1]: char for ring in RINGS for index, char in enumerate(ring)} | {" ": " ", "\t": "\t"}
MOST_HOLES = 2_000  # beyond which no value is kept for a part
NEVER = "(?!)"  # a pattern that matches nothing


def _decoy(secret: str) -> str:
    return "".join([NEXT.get(char) or ("|" if char == "`" else "`") for char in secret])


class Hidden:
    """Serves one command."""

    def __init__(self) -> None:
        self._values: dict[str, str] = {}  # by hole
        self._decoys: dict[str, str] = {}  # by hole
        self._holes: dict[tuple[str, str, str], str] = {}  # by path, name and value
        self._counts: dict[str, int] = {}  # of the holes that would have had this label
        self.all_holes = ""  # one after another
        self.paths: dict[str, str] = {}  # the file that a hole's label is about

    def hide(self, path: str, text: str, host: Host | None = None) -> str:
        """A settings file's text with a hole for each secret. With a `host`, what is committed as a default stays."""
        defaults = committed_defaults(host, path, text) if host else set()

        def stand_in(name: str, value: str) -> str:
            return value if (name, value) in defaults else self._hole(path, name, value)

        return replaced(path, text, stand_in)

    def hide_values(self, path: str, text: str, sources: Mapping[str, str]) -> str:
        """Any file's text with a hole for each of these values, which is labelled with its source."""
        holes = {value: self._new_hole(path, source, value, _decoy(value)) for value, source in sources.items()}
        return re.sub("|".join(map(re.escape, holes)) or NEVER, lambda found: holes[found[0]], text)

    def _hole(self, path: str, name: str, value: str) -> str:
        if (path, name, value) not in self._holes:
            self._holes[path, name, value] = self._new_hole(path, label_of(name, path), value, _decoy(value))
        return self._holes[path, name, value]

    def _new_hole(self, path: str, label: str, value: str, decoy: str) -> str:
        count = self._counts[label] = self._counts.get(label, 0) + 1
        label = label if count == 1 else f"{label} ({count})"
        hole = exact_secret(label)
        self.all_holes += hole
        self._values[hole] = value
        self._decoys[hole] = decoy
        self.paths[labels(hole)[0]] = path
        return hole

    def holes_in(self, text: str) -> list[str]:
        """Those whose values are here."""
        return list({piece: None for _, piece in pieces(text) if piece in self._values})

    def real(self, text: str) -> str:
        """The text with the secrets back in it. It must not end up in an effect."""
        return "".join([self._values.get(piece, piece) for _, piece in pieces(text)])

    def decoy(self, text: str) -> str:
        return "".join([self._decoys.get(piece, piece) for _, piece in pieces(text)])

    def through(self, tool: Callable[[str], str | None], text: str) -> str | None:
        """What a tool makes of the text, or None if it can't tell. A result of a subclass of `str` stays one."""
        holes = self.holes_in(text)
        if not holes:
            return tool(text)
        real = tool(self.real(text))
        decoy = None if real is None else tool(self.decoy(text))
        return None if real is None or decoy is None else type(real)(self.merged(real, decoy, holes))

    def merged(self, real: str, decoy: str, holes: list[str]) -> str:
        """One text from the two results. `holes` are those that went into them."""
        if real == decoy:
            return real
        path = self.paths[labels(holes[0])[0]]
        real_lines = real.split("\n")
        decoy_lines = decoy.split("\n")
        if len(real_lines) != len(decoy_lines):
            return self._vague(path) + "\n"
        by_decoy = {self._decoys[hole]: hole for hole in holes if self._decoys[hole]}
        whole = re.compile("|".join(map(re.escape, sorted(by_decoy, key=len, reverse=True))) or NEVER)
        lines = []
        for real_line, decoy_line in zip(real_lines, decoy_lines, strict=True):
            if real_line == decoy_line:
                lines.append(real_line)
                continue
            line = whole.sub(lambda found: by_decoy[found[0]], decoy_line)
            lines.append(line if self.real(line) == real_line else self._with_part(path, real_line, decoy_line))
        return "\n".join(lines)

    def _with_part(self, path: str, real: str, decoy: str) -> str:
        """A line with a new hole from where its two forms first differ to where they last do."""
        if not is_known(real + decoy) or len(self._values) > MOST_HOLES:
            return self._vague(path)
        start = _shared_length(real, decoy)
        end = _shared_length(real[start:][::-1], decoy[start:][::-1])
        part = real[start : len(real) - end]
        hole = part and self._new_hole(path, label_of(PART_OF_A_SECRET, path), part, decoy[start : len(decoy) - end])
        return real[:start] + hole + real[start + len(part) :]

    def _vague(self, path: str) -> str:
        """A hole for something that was made of the file's secrets, and for which we keep no value."""
        label = label_of(SOME_SECRETS, path)
        self.paths[label] = path
        return unknown(label, SECRET)


def _shared_length(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (mine, theirs) in pairs if mine != theirs), min(len(one), len(other)))
