"""From a configuration file's text to its valid settings and its problems."""

import re
import tomllib

from safeshell.config.files import SIZE
from safeshell.config.schema import Assignments, validate

# Before each line that begins with a [table] or a key.
STATEMENT = re.compile(r"""^(?=[ \t]*+(?:\[|[\w."'-]++[ \t]*+[=:]))""", re.MULTILINE)
SALVAGED = 200  # statements tried, as each try reads the earlier ones again
FIXES = {  # by the start of tomllib's message
    "Invalid value": 'Text needs straight quotes, as in "strict"; true and false are lower case; a list ends with ].',
    "Expected '='": 'Write it as key = "value".',
    "Invalid statement": "A line holds a setting, a [table] or a # comment.",
    "Cannot overwrite": "This key is set twice: remove one.",
    "Cannot declare": "This table appears twice: merge them. Each custom rule starts with [[custom]].",
    "Unclosed array": "Put commas between the items and ] after them.",
    "Illegal character": "Close the quote.",
    "Unescaped": "Put text with backslashes in 'single quotes'.",
}


def read(text: str | None) -> tuple[Assignments, list[str]]:
    """`text` is None for a file that could not be read."""
    if text is None:
        return Assignments(), ["can't be read. Check that it is a regular file, and its permissions."]
    if len(text.encode(errors="replace")) > SIZE:
        return Assignments(), [f"is longer than {SIZE:,} bytes. Use globs to shorten it."]
    text = text.removeprefix("\ufeff")
    if stray := re.search("[\0\udc80-\udcff]", text):
        line = text.count("\n", 0, stray.start()) + 1
        problem = f"line {line} is not UTF-8. Save the file in that encoding."
    else:
        try:
            return validate(tomllib.loads(text))
        except (ValueError, RecursionError) as error:
            problem = f"{error}. {_fix(str(error), text)}"
    statements = [statement for statement in STATEMENT.split(text) if statement]
    if len(statements) > SALVAGED:
        problem += f" Until then, nothing after its first {SALVAGED} statements applies."
    settings, _ = validate(_salvage(statements[:SALVAGED]))  # Its complaints would be about the gaps.
    return settings, [problem]


def _fix(error: str, text: str) -> str:
    if place := re.search(r"line (?P<line>\d+), column (?P<column>\d+)", error):
        line = re.split("\r?\n", text)[int(place["line"]) - 1]
        column = int(place["column"])
        char = line[column - 1 : column]
        if not char.isprintable():
            return f"Replace the invisible character {char!a} there."
    return next((fix for start, fix in FIXES.items() if error.startswith(start)), "It must be valid TOML.")


def _salvage(statements: list[str]) -> dict[str, object]:
    """The statements that do parse, so that one typo doesn't drop every protection in the file."""
    kept = ""
    is_table_lost = False  # Its keys would fall into the table before it, and could narrow a sound rule there.
    for statement in statements:
        is_header = statement.lstrip().startswith("[")
        if is_table_lost and not is_header:
            continue
        first_line = statement.partition("\n")[0] + "\n"  # The typo may be in a stray line after it.
        sound = next((part for part in (statement, first_line) if _parses(kept + part)), "")
        kept += sound
        is_table_lost = is_header and not sound
    return tomllib.loads(kept)


def _parses(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
