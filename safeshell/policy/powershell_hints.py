"""Respells the command in a hint for PowerShell, in a form that both 5.1 and 7 run."""

from __future__ import annotations

from safeshell.base.windows_paths import outside, root_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host

LEADS = (": mv ", ": cp ", ": git ", ": mkdir ", ": safeshell ", ": chmod ", ": chown ", ": sudo ")
PLAIN_SIGNS = "/._-+=:"  # These need no quotes.
QUOTES = "'\u2018\u2019\u201a\u201b"  # PowerShell takes each for a single quote.


def in_powershell(hint: str, host: Host) -> str:
    """A hint ends in its command, if it has one. 5.1 has no `&&`, so each step tests the one before."""
    starts = [hint.index(lead) + len(": ") for lead in LEADS if lead in hint]
    if not starts:
        return hint
    import shlex  # lazy

    start = min(starts)
    steps: list[list[str]] = [[]]
    try:
        words = shlex.split(hint[start:])
    except ValueError:
        return hint
    for word in words:
        if word == "&&":
            steps.append([])
        else:
            is_on_a_drive = host.windows and root_of(word, host.drives)
            steps[-1].append(outside(word, host.drives) if is_on_a_drive else word)
    first, *rest = map(_step, steps)
    return hint[:start] + first + "".join([f"; if ($?) {{ {step}" for step in rest]) + " }" * len(rest)


def _step(words: list[str]) -> str:
    match words:
        case ["mv" | "cp" as program, *operands, destination]:
            sources = ", ".join([_word(source) for source in operands if source != "-p"])
            return f"{'Move' if program == 'mv' else 'Copy'}-Item -LiteralPath {sources} {_word(destination)}"
        case ["mkdir", *_, folder]:
            return f"$null = New-Item -ItemType Directory -Force {_word(folder)}"
        case ["echo", line, ">>", file]:
            return f"Add-Content -LiteralPath {_word(file)} {_word(line)}"
    return " ".join(map(_word, words))


def _word(text: str) -> str:
    """Quotes also keep a name from being read as a number, or an option from being cut at a dot."""
    if text.startswith("~/"):  # Windows PowerShell doesn't expand that for a program.
        return f"($HOME + {_quoted(text[1:])})"
    is_plain = all(sign.isalnum() or sign in PLAIN_SIGNS for sign in text)
    is_cut = text.startswith("-") and not text.startswith("--") and ("." in text or ":" in text)
    if text and is_plain and not is_cut and not text[0].isdigit():
        return text
    return _quoted(text)


def _quoted(text: str) -> str:
    return "'" + "".join([sign * 2 if sign in QUOTES else sign for sign in text]) + "'"
