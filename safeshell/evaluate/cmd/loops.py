"""`for`, over words, files, folders, numbers and lines."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from safeshell.base.holes import NAME, UNREAD, actual, is_known, lines_of, taints, unknown
from safeshell.base.paths import basename, child
from safeshell.evaluate.cmd.expansion import expand_late
from safeshell.evaluate.cmd.scripts import run_text
from safeshell.evaluate.cmd.statements import captured, visit
from safeshell.evaluate.launch import call_of
from safeshell.evaluate.state import Outcome, join
from safeshell.programs.windows.shells import without_outer_quotes
from safeshell.programs.windows.wildcards import folders_from, has_wildcard, is_out_of_sight, matching
from safeshell.syntax.cmd import own_words, unquoted

if TYPE_CHECKING:
    from safeshell.evaluate.cmd.session import Cmd
    from safeshell.syntax.cmd import For

COUNTED_ROUNDS = 20  # of `for /l`, after which one round with an unknown number stands for the rest
MISSING_ROUNDS = 50  # of `for /r` over a plain name, for the folders that don't have it
PATH_COST = 10  # in the FILES budget, of trying one word of `for /r` in one folder
MAX_TOKENS = 31  # as cmd
NUMBER = re.compile(r"-?\d{1,9}")


def loop(cmd: Cmd, node: For) -> Outcome:
    items = actual(expand_late(cmd, node.items))
    if "/f" in node.switches:
        rounds = _parsed_lines(cmd, items, _Parsing.of(node.setting))
    elif "/l" in node.switches:
        rounds = [[number] for number in _numbers(items)]
    else:
        rounds = [[word] for word in _names(cmd, node, own_words(items))]
    outer = cmd.loop_values
    state = cmd.done().ok
    for values in rounds:
        letters = [chr(ord(node.variable) + offset) for offset in range(len(values))]
        cmd.loop_values = outer | dict(zip(letters, values, strict=True))
        after = visit(cmd, node.body, state).either()
        state = after if is_known("".join(values)) else join(after, state)  # A hole may stand for no item at all.
    cmd.loop_values = outer
    return Outcome(state, state)


def _numbers(items: str) -> list[str]:
    words = own_words(items)
    some_number = unknown("a loop's number", NAME)
    if not all(map(NUMBER.fullmatch, words)):
        return [some_number]
    start, step, end, *_ = map(int, [*words, "0", "0", "0"])
    numbers = range(start, end + (1 if step > 0 else -1), step) if step else [start]
    rest = [some_number] if len(numbers) > COUNTED_ROUNDS else []
    return [*map(str, numbers[:COUNTED_ROUNDS]), *rest]


def _names(cmd: Cmd, node: For, words: list[str]) -> list[str]:
    """A word without a wildcard is an item whether or not there is such a file."""
    wants_folders = "/d" in node.switches
    if "/r" not in node.switches:
        return [name for word in words for name in _matches(cmd, word, wants_folders)]
    root = cmd.path(actual(node.setting) or ".")
    names = []
    missing = []
    for folder in folders_from(call_of(cmd, "for", []), root):
        cmd.trace.spend("FILES", PATH_COST * len(words))
        for word in map(unquoted, words):
            path = child(folder, word)
            if has_wildcard(word):
                names += _matches(cmd, cmd.disk.to_windows(path), wants_folders)
            elif cmd.disk.kind(cmd.path(path)):
                names.append(cmd.disk.to_windows(path))
            else:
                missing.append(cmd.disk.to_windows(path))
    return names + missing[:MISSING_ROUNDS]


def _matches(cmd: Cmd, word: str, wants_folders: bool) -> list[str]:
    """Each keeps the folder as it was written. Hidden ones are left out, and git hides its own."""
    if not has_wildcard(word):
        return [word]
    word = unquoted(word)
    call = call_of(cmd, "for", [])
    folder = word[: max(map(word.rfind, "\\/:")) + 1]
    if not is_known(word) or is_out_of_sight(call, cmd.path(word)):
        return [folder + unknown("a file's name", NAME)]
    paths = [path for path in matching(call, word) if (cmd.disk.kind(cmd.path(path)) == "dir") == wants_folders]
    return [folder + basename(path) for path in paths if basename(path) != ".git"]


@dataclass
class _Parsing:
    """The options of `for /f`."""

    uses_back_quotes: bool
    delimiters: str
    comment: str
    skipped: int
    tokens: list[int]
    takes_rest: bool

    @classmethod
    def of(cls, options: str) -> _Parsing:
        def option(pattern: str, default: str) -> str:
            match = re.search(pattern, options, re.IGNORECASE)
            return match[1] if match else default

        tokens = option(r"tokens=([\d,*-]+)", "1")
        spans = re.findall(r"(\d{1,2})(?:-(\d{1,2}))?", tokens)
        numbers = {number for first, last in spans for number in range(int(first), int(last or first) + 1)}
        return cls(
            uses_back_quotes="useback" in options.lower(),
            delimiters=option(r"delims=(.*?)(?: (?:tokens|eol|skip|useback)|$)", " \t"),
            comment=option(r"eol=(.)", ";"),
            skipped=int(option(r"skip=(\d{1,9})", "0")),
            tokens=sorted(number for number in numbers if 0 < number <= MAX_TOKENS),
            takes_rest=tokens.endswith("*"),
        )

    def values(self, line: str) -> list[str]:
        """One for each of the loop's variables, or none if the line is passed over."""
        pattern = f"[^{re.escape(self.delimiters)}]+" if self.delimiters else ".+"
        found = list(re.finditer(pattern, line))
        if not found or found[0][0].startswith(self.comment):
            return []
        values = [found[number - 1][0] if number <= len(found) else "" for number in self.tokens]
        last = max(self.tokens, default=0)
        if self.takes_rest:
            values.append(line[found[last].start() :] if last < len(found) else "")
        if not is_known(found[-1][0]):  # The hole may hold more tokens.
            values = [value or taints(line) or found[-1][0] for value in values]
        return values if any(values) else []


def _parsed_lines(cmd: Cmd, items: str, parsing: _Parsing) -> list[list[str]]:
    command_quote, text_quote = "`'" if parsing.uses_back_quotes else "'\""
    if items.startswith(command_quote):
        text = captured(cmd, lambda: run_text(cmd, without_outer_quotes(items[1:-1])))
    elif items.startswith(text_quote):
        text = items[1:-1]
    else:
        contents = [cmd.disk.content(cmd.path(unquoted(word), follow=False), cmd.cwd) for word in own_words(items)]
        if_missing = UNREAD if cmd.disturbed else ""
        text = "\n".join([if_missing if content is None else content for content in contents])
    cmd.trace.spend("TEXT", len(text))
    skipped = parsing.skipped if is_known(text) else 0
    lines = lines_of(text.replace("\r", ""))[skipped:]
    cmd.trace.spend("WORDS", len(lines))
    return [values for line in lines if (values := parsing.values(line))]
