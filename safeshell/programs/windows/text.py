"""Windows' tools that show or filter text. Most are described as the Unix tool that does the same."""

from __future__ import annotations

from typing import TYPE_CHECKING

from safeshell.programs import program
from safeshell.programs.windows import Switches, located
from safeshell.programs.windows.wildcards import has_wildcard, matching
from safeshell.world.effects import DONE, Print, Run, Write

if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

GREP_OPTIONS = {"i": "-i", "v": "-v", "n": "-n", "x": "-x", "m": "-l"}


def _files(call: Call, words: list[str], recursive: bool = False) -> list[str]:
    paths = []
    for word in words:
        found = matching(call, word, recursive) if recursive or has_wildcard(word) else []
        paths += [path for path in found if call.disk.kind(path) != "dir"] or [located(call, word)]
    return paths


@program("type.exe more.exe", style="raw")
def show(call: Call) -> Effects:
    words = [word for word in Switches(call).operands if not word.startswith("+")]
    yield Run(["cat", "--", *_files(call, words)]).as_last()


@program("find.exe", style="raw")
def find(call: Call) -> Effects:
    switches = Switches(call)
    text, *words = switches.operands or [""]
    options = [option for name, option in {**GREP_OPTIONS, "c": "-c"}.items() if switches.given(name)]
    yield Run(["grep", "-F", *options, "-e", text, "--", *_files(call, words)]).as_last()


@program("findstr", style="raw")
def findstr(call: Call) -> Effects:
    """Its first operand is several patterns, unless /c gives one."""
    switches = Switches(call)
    letters = [name for name in switches.found if not name.startswith("off")]
    flags = set("".join(letters))  # They may be bundled, as in `/sin`.
    words = switches.operands
    patterns = switches.all_of("c") + call.lines(*[located(call, word) for word in switches.all_of("g")])
    is_literal = "l" in flags or (bool(patterns) and "r" not in flags)
    if not patterns:
        patterns = "".join(words[:1]).split()
        words = words[1:]
    options = [option for name, option in GREP_OPTIONS.items() if name in flags] + (["-F"] if is_literal else [])
    searches = [word for pattern in patterns or [""] for word in ("-e", pattern)]
    yield Run(["grep", *options, *searches, "--", *_files(call, words, "s" in flags)]).as_last()


@program("fc.exe", style="raw")
def compare(call: Call) -> Effects:
    yield Run(["diff", "--", *_files(call, Switches(call).operands)]).as_last()


@program("sort.exe", style="raw")
def sort(call: Call) -> Effects:
    switches = Switches(call, valued=("o", "output", "t", "m", "l", "rec"))
    paths = _files(call, switches.operands)
    text = call.input(paths)
    for path in [located(call, word) for word in switches.all_of("o", "output")]:
        yield Write(path, text, "edit" if path in paths else "replace")
    yield Print("" if switches.given("o", "output") else text, unordered=True)


@program("timeout.exe", style="raw")
def wait(_call: Call) -> Effects:
    yield DONE
