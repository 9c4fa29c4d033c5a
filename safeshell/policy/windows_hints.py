"""Respells the command in a hint for cmd, or for PowerShell in a form that both 5.1 and 7 run."""

from __future__ import annotations

from safeshell.base.windows_paths import outside, root_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host

LEADS = (": mv ", ": cp ", ": git ", ": mkdir ", ": safeshell ", ": chmod ", ": chown ", ": sudo ")
PLAIN_SIGNS = "/._-+=:"  # These need no quotes.
CMD_SIGNS = "^&|<>()"
QUOTES = "'\u2018\u2019\u201a\u201b"  # PowerShell takes each for a single quote.


def in_powershell(hint: str, host: Host) -> str:
    """5.1 has no `&&`, so each step tests the one before."""
    lead, steps = _steps_of(hint, host)
    if not steps:
        return hint
    first, *rest = map(_step, steps)
    return lead + first + "".join([f"; if ($?) {{ {step}" for step in rest]) + " }" * len(rest)


def in_cmd(hint: str, host: Host) -> str:
    lead, steps = _steps_of(hint, host)
    return lead + " && ".join(map(_cmd_step, steps))


def _steps_of(hint: str, host: Host) -> tuple[str, list[list[str]]]:
    """A hint ends in its command, if it has one. This gives the text before that, and the words of each step."""
    starts = [hint.index(lead) + len(": ") for lead in LEADS if lead in hint]
    if not starts:
        return hint, []
    import shlex  # lazy

    start = min(starts)
    steps: list[list[str]] = [[]]
    try:
        words = shlex.split(hint[start:])
    except ValueError:
        return hint, []
    for word in words:
        if word == "&&":
            steps.append([])
        else:
            is_on_a_drive = host.windows and root_of(word, host.drives)
            steps[-1].append(outside(word, host.drives) if is_on_a_drive else word)
    return hint[:start], steps


def _cmd_step(words: list[str]) -> str:
    match words:
        case ["mv" | "cp" as program, *operands, destination]:
            verb = "move" if program == "mv" else "copy"
            sources = [source for source in operands if source != "-p"]
            return " && ".join([f"{verb} {_cmd_path(source)} {_cmd_path(destination)}" for source in sources])
        case ["mkdir", *_, folder]:
            return f"mkdir {_cmd_path(folder)}"
        case ["echo", line, ">>", file]:
            return f">>{_cmd_path(file)} echo " + "".join([f"^{sign}" if sign in CMD_SIGNS else sign for sign in line])
    return " ".join(map(_cmd_word, words))


def _cmd_path(text: str) -> str:
    """To cmd's own commands, a slash starts an option."""
    return _cmd_word(text if text.startswith("~/") else text.replace("/", "\\"))


def _cmd_word(text: str) -> str:
    if text.startswith("~/"):
        return '"%USERPROFILE%' + text[1:].replace("/", "\\") + '"'
    is_plain = all(sign.isalnum() or sign in PLAIN_SIGNS + "\\" for sign in text)
    return text if text and is_plain else f'"{text}"'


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
