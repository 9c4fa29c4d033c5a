"""Spells the syntax of Python 3.12 to 3.15 so that 3.11 reads it with the same meaning."""

from __future__ import annotations

import ast
import re

from safeshell.languages.python.converter import syntax_tree

UNREAD = "__unread__"  # a function that nothing defines, so that what it gives and what it is given become unknown
FIELD = "__field__"  # with a number, it stands in an f-string for the code of a field
ITEM = "__item__"
MASK = "\0"  # stands on both sides of a string's number. No code holds it.
STRING_START = r"""(?P<prefix>(?<!\w)[rRbBuUfFtT]{1,2})?(?P<quote>'{3}|"{3}|'|")"""
IN_CODE = re.compile(rf"{STRING_START}|#.*")
IN_FIELD = re.compile(rf"{STRING_START}|#.*|!=|[()\[\]{{}}:!]")
STRUCTURE = re.compile(r"[()\[\]{},]|\bfor\b")
GENERIC = re.compile(r"\b(?:def|class|type)[ \t]+\w+[ \t]*(?=\[)")
UNPACKING = re.compile(r"[(\[{]\s*(\*\*?)")
RESPELLINGS = [
    (r"(?m)(^|[;:])([ \t]*)type[ \t]+(\w+)[ \t]*=", r"\1\2\3 = lambda:"),
    (r"(?m)^([ \t]*except\*?)[ \t]([\w. \t]+,[\w., \t]*):", r"\1 (\2):"),
    (r"(?m)(^|[;:])([ \t]*)lazy[ \t]+(?=import\b|from\b)", r"\1\2"),
]


class Respelling:
    """`text` is the code in the older syntax. Its f-strings' fields are held apart until `tree` puts them back."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.at = 0
        self.fields: list[str] = []
        self.strings: list[str] = []
        masked = _without_unpacking(_without_type_parameters(self._masked()))
        for pattern, replacement in RESPELLINGS:
            masked = re.sub(pattern, replacement, masked)
        self.text = re.sub(rf"{MASK}(\d+){MASK}", lambda match: self.strings[int(match[1])], masked)

    def tree(self, text: str) -> list[ast.stmt]:
        """Reads `self.text`, or a repaired copy of it."""
        statements = syntax_tree(text)
        nodes = [node for statement in statements for node in ast.walk(statement)]
        for node in nodes:
            if isinstance(node, ast.FormattedValue) and isinstance(node.value, ast.Name):
                number = node.value.id.removeprefix(FIELD)
                if number.isdecimal() and int(number) < len(self.fields):
                    node.value = _expression(self.fields[int(number)])
        return statements

    def _masked(self) -> str:
        """The code without its comments, and with a number for each string."""
        parts = []
        while match := IN_CODE.search(self.source, self.at):
            parts.append(self.source[self.at : match.start()])
            self.at = match.end()
            if match["quote"]:
                parts.append(f"{MASK}{len(self.strings)}{MASK}")
                self.strings.append(self._string(match["prefix"] or "", match["quote"]))
        return "".join(parts) + self.source[self.at :]

    def _string(self, prefix: str, quote: str) -> str:
        """Reads the rest of a string. One that isn't closed ends with its line, for the compiler to refuse."""
        prefix = prefix.lower()
        has_fields = "f" in prefix or "t" in prefix
        named = "" if "r" in prefix else r"\\N\{[^}]*\}|"
        signs = rf"{named}\\[^{{}}]|\{{\{{|\{{" if has_fields else r"\\."
        special = re.compile(rf"{signs}|{quote}|\n|\Z", re.DOTALL)
        parts = [prefix.replace("t", "f"), quote, f"{{{UNREAD}()}}" if "t" in prefix else ""]  # A template is no text.
        while match := special.search(self.source, self.at):
            parts.append(self.source[self.at : match.start()])
            self.at = match.end()
            parts.append(self._field() if match[0] == "{" else match[0])
            if match[0] in (quote, "") or (match[0] == "\n" and len(quote) == 1):
                break
        return "".join(parts)

    def _field(self) -> str:
        """Reads the rest of a field, and gives it with a name in place of its code."""
        start, depth = self.at, 0
        while match := IN_FIELD.search(self.source, self.at):
            self.at = match.end()
            if match["quote"]:
                self._string(match["prefix"] or "", match["quote"])
            elif depth == 0 and match[0] in ("}", ":", "!"):
                self.at = match.start()
                self.fields.append(self.source[start : self.at])
                return f"{{{FIELD}{len(self.fields) - 1}{self._style()}"
            else:
                depth += (match[0] in ("(", "[", "{")) - (match[0] in (")", "]", "}"))
        self.at = len(self.source)
        return "{"

    def _style(self) -> str:
        """Reads a field's conversion and format, up to its end."""
        parts = []
        while match := re.compile(r"([^{}]*)([{}])").match(self.source, self.at):
            self.at = match.end()
            parts += [match[1].replace("\n", ""), self._field() if match[2] == "{" else "}"]
            if match[2] == "}":
                break
        return "".join(parts)


def _expression(code: str) -> ast.expr:
    if code.rstrip().endswith("="):  # The field shows its own code too.
        code = f"repr([{code.rstrip().removesuffix('=')}\n])"
    inner = Respelling(f"({code}\n)")
    match inner.tree(inner.text):
        case [ast.Expr(value=value)]:
            return value
    raise SyntaxError("a field is no expression")


def _closer(code: str, start: int) -> int:
    """Where the bracket closes that is open at `start`."""
    depth = 1
    for match in STRUCTURE.finditer(code, start):
        depth += (match[0] in "([{") - (match[0] in ")]}")
        if depth == 0:
            return match.start()
    return len(code)


def _without_type_parameters(code: str) -> str:
    parts, at = [], 0
    while match := GENERIC.search(code, at):
        parts.append(code[at : match.end()])
        at = _closer(code, match.end() + 1) + 1
    return "".join(parts) + code[at:]


def _without_unpacking(code: str) -> str:
    """`[*a for a in b]` becomes `[item for a in b for item in a]`, and likewise for `**`."""
    parts, at = [], 0
    while match := UNPACKING.search(code, at):
        loop = _first_loop(code, match.end())
        if loop is None:
            parts.append(code[at : match.end()])
            at = match.end()
            continue
        end = _closer(code, loop)
        value, loops = _without_unpacking(code[match.end() : loop]), _without_unpacking(code[loop:end])
        if match[1] == "*":
            respelt = f"{ITEM} {loops} for {ITEM} in ({value})"
        else:
            respelt = f"{ITEM}[0]: {ITEM}[1] {loops} for {ITEM} in ({value}).items()"
        parts += [code[at : match.start(1)], respelt]
        at = end
    return "".join(parts) + code[at:]


def _first_loop(code: str, start: int) -> int | None:
    """Where the `for` stands, if the item at `start` is that of a comprehension."""
    while match := STRUCTURE.search(code, start):
        if match[0] not in "([{":
            return match.start() if match[0] == "for" else None
        start = _closer(code, match.end()) + 1
    return None
