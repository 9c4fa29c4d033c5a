"""What grep and its kin print of settings files. We have their secrets, so the lines that match are known exactly."""

from __future__ import annotations

from safeshell.base.holes import derived, is_known, lines_of, unknown
from safeshell.base.options import number
from safeshell.host import FileError
from safeshell.programs.search import GREPS
from safeshell.programs.search.finder import BASIC_BY_DEFAULT, finder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.search.finder import Finder
    from safeshell.world.call import Call

# With any other option, we don't know what is shown.
MODELLED = """-e -F -i -v -w -x -o -n -m -A -B -C -E -P -r -h -H -s -a -I -N --no-heading --include --exclude
    --exclude-dir --hidden -u -t -T --color""".split()
NEVER_ALIKE = ("\\K", "\\z", "\\h", "\\p", "\\Q", "\\'", "\\`")  # Python reads these otherwise, or not at all.
ONLY_IN_PERL = ("\\d", "\\D", "(?", "\\t", "\\n", "\\r", "\\x", "\\A", "\\Z", "*?", "+?", "*+")


def matches_in_store(call: Call, patterns: list[str], word: str) -> bool:
    """Whether a line of a key or a credential store really matches. In doubt, one does."""
    try:
        text = call.disk.host.read(call.path(word)) or ""
    except FileError:
        return True
    if "\0" in text and not call.has("-a"):
        return False  # Of a binary file, only the name is shown.
    patterns = [line for pattern in patterns for line in pattern.split("\n")]
    find_in = _exact_finder(call, patterns, text)
    if find_in is None:
        return _may_match(call, patterns, text)
    return any(bool(find_in(line)) != call.has("-v") for line in lines_of(text))


def lines_shown(call: Call, patterns: list[str], text: str, file: str = "") -> str:
    """What a search prints of a text whose only holes are secrets that we have. `file` goes before each line."""
    journal = call.disk.journal
    real = journal.hidden.real(text)
    patterns = [line for pattern in patterns for line in pattern.split("\n")]
    kept_start = _kept_start(call, patterns)
    find_in = _exact_finder(
        call, [pattern.replace("\\K", "") for pattern in patterns] if kept_start else patterns, real
    )
    if find_in is None and not _may_match(call, patterns, real):
        return ""
    if find_in is None:
        return derived(call.name, text) + "\n" if not is_known(text) else unknown("what grep finds") + "\n"
    hits = [index for index, line in enumerate(lines_of(real)) if bool(find_in(line)) != call.has("-v")]
    if call.value("-m").isdecimal():
        hits = hits[: number(call.value("-m"), 0)]
    lines = lines_of(text)
    shown = []
    for index, sign in _with_context(call, hits, len(lines)):
        start = (file + sign if file else "") + (f"{index + 1}{sign}" if call.has("-n") else "")
        if not sign:
            shown.append("--")
        elif not call.has("-o"):
            shown.append(start + lines[index])
        elif sign == ":" or call.name not in GREPS:
            parts = _matches(call, find_in, lines[index], kept_start) if sign == ":" else [lines[index]]
            shown += [start + part for part in parts]
    return "".join([line + "\n" for line in shown])


def _may_match(call: Call, patterns: list[str], text: str) -> bool:
    """For a search whose output we can't work out. Only the options that we know are sure to show matches alone."""
    if call.has("-v") or not call.has_only(*MODELLED) or not patterns or not is_known("".join(patterns)):
        return True
    if call.has("-F") or call.name == "fgrep":
        return any(pattern.casefold() in text.casefold() for pattern in patterns)
    from safeshell.programs.search.required_text import may_match  # lazy

    is_extended = call.has("-E", "-P") or call.name not in BASIC_BY_DEFAULT
    return any(may_match(pattern, text, is_extended) for pattern in patterns)


def _kept_start(call: Call, patterns: list[str]) -> str:
    """The plain text before Perl's `\\K`, which -o leaves out: `PORT=` of `^PORT=\\K.*`."""
    start, sign, _ = patterns[0].removeprefix("^").partition("\\K") if len(patterns) == 1 else ("", "", "")
    return start if sign and call.has("-P") and start.removesuffix("=").isidentifier() else ""


def _exact_finder(call: Call, patterns: list[str], text: str) -> Finder | None:
    is_perl_like = call.has("-P") or call.name not in GREPS
    foreign = () if call.has("-F") else NEVER_ALIKE + (() if is_perl_like else ONLY_IN_PERL)
    is_extended = call.has("-E") or call.name not in BASIC_BY_DEFAULT
    for pattern in patterns:
        has_plain_anchor = "^" in pattern[1:].replace("[^", "").replace("\\|^", "").replace("\\(^", "")
        has_plain_anchor |= "$" in pattern[:-1].replace("$\\|", "").replace("$\\)", "").replace("\\$", "")
        if any(sign in pattern for sign in foreign) or (has_plain_anchor and not is_extended and not is_perl_like):
            return None
    has_odd_word = call.has("-w") and not all(word.strip("\\").isidentifier() for word in "|".join(patterns).split("|"))
    if has_odd_word or call.name not in (*GREPS, "rg"):  # ag and ack have rules of their own for case.
        return None
    contexts = [call.value(option, "0") for option in ("-A", "-B", "-C")]
    if not call.has_only(*MODELLED) or not all(map(str.isdecimal, contexts)):
        return None
    if call.has("-o") and (len(patterns) > 1 or _has_uneven_choices(patterns)):
        return None
    return finder(call, patterns, text)


def _has_uneven_choices(patterns: list[str]) -> bool:
    """Of the alternatives that match, Python takes the first and grep the longest, which may reach further."""
    pattern = "".join(patterns)
    return "|" in pattern and not pattern.endswith(("=", "=.*")) and any(sign in pattern for sign in ".[")


def _with_context(call: Call, hits: list[int], count: int) -> list[tuple[int, str]]:
    """Each line to show, with the sign after its number: ":" for a match, "-" for context, "" for a gap."""
    before = number(call.value("-B", call.value("-C", "0")), count)
    after = number(call.value("-A", call.value("-C", "0")), count)
    matching = set(hits)
    shown: list[tuple[int, str]] = []
    end = 0
    for hit in hits:
        start = max(hit - before, end)
        if shown and start > end and call.has("-A", "-B", "-C"):
            shown.append((start, ""))
        end = min(hit + after + 1, count)
        shown += [(index, ":" if index in matching else "-") for index in range(start, end)]
    return shown


def _matches(call: Call, find_in: Finder, line: str, kept_start: str) -> list[str]:
    """What -o shows of a line."""

    def only_matches(given: str) -> str:
        return "".join([match.removeprefix(kept_start) + "\n" for match in find_in(given) if match])

    return lines_of(call.disk.journal.through(only_matches, line) or "")
