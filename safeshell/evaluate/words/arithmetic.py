"""Shell arithmetic. None is a number that we can't work out."""

from __future__ import annotations

from safeshell.base.holes import NAME, actual, is_known, unknown
from safeshell.evaluate.words.expand import expand_again
from safeshell.evaluate.words.parameters import split_subscript, values_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.shell import Shell

BINARY: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "||": (3, lambda a, b: bool(a or b)),
    "&&": (4, lambda a, b: bool(a and b)),
    "|": (5, int.__or__),
    "^": (6, int.__xor__),
    "&": (7, int.__and__),
    "==": (8, int.__eq__),
    "!=": (8, int.__ne__),
    "<": (9, int.__lt__),
    "<=": (9, int.__le__),
    ">": (9, int.__gt__),
    ">=": (9, int.__ge__),
    "<<": (10, lambda a, b: a << (b & 63)),
    ">>": (10, lambda a, b: a >> (b & 63)),
    "+": (11, int.__add__),
    "-": (11, int.__sub__),
    "*": (12, int.__mul__),
    "/": (12, lambda a, b: abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)),
    "%": (12, lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1)),
    "**": (13, lambda a, b: pow(a, b, 1 << 64)),
    ",": (0, lambda _, b: b),
}
UNARY: dict[str, Callable[[int], int]] = {"-": int.__neg__, "+": int, "~": int.__invert__, "!": lambda a: not a}
ASSIGNING = frozenset("= += -= *= /= %= <<= >>= &= |= ^=".split())
SYMBOLS = frozenset([*BINARY, *ASSIGNING, "++", "--"])
DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ@_"


def calculate(sh: Shell, text: str) -> int | None:
    text = actual(text).strip()
    if text.isdecimal() and text[0] != "0" and len(text) < 19:
        return int(text)
    if "[" in text and ("$(" in text or "`" in text):  # Bash expands a subscript again, so this runs.
        text = expand_again(sh, text)
    sh.trace.spend("TEXT", 100 + 40 * len(text))
    outer = sh.depth
    try:
        return _Expression(sh, text).whole() if text else 0
    except (ValueError, ZeroDivisionError, IndexError):
        sh.depth = outer
        return None


def number_text(sh: Shell, text: str) -> str:
    value = calculate(sh, text)
    return unknown("a number", NAME) if value is None else str(value)


def _tokens(text: str) -> list[str]:
    tokens, index = [], 0
    while index < len(text):
        end = index
        while end < len(text) and (text[end].isalnum() or text[end] in "_#@" or not text[end].isascii()):
            end += 1
        if end > index and text[end : end + 1] == "[":
            end = _after_subscript(text, end)
        if end == index:
            end += next((size for size in (3, 2) if text[index : index + size] in SYMBOLS), 1)
        if text[index:end] in ("++", "--") and text[end : end + 1].isdigit():  # As in `5--3`: these are two signs.
            end -= 1
        tokens.append(text[index:end])
        index = end
    return [token for token in tokens if not token.isspace()]


def _after_subscript(text: str, start: int) -> int:
    depth = 0
    for index in range(start, len(text)):
        depth += (text[index] == "[") - (text[index] == "]")
        if not depth:
            return index + 1
    raise ValueError(text)


class _Expression:
    def __init__(self, sh: Shell, text: str) -> None:
        self.sh = sh
        self.reached: bool | None = True  # whether `&&`, `||` and `?:` let the current operand be computed
        self.tokens = ["", *reversed(_tokens(text))]

    def whole(self) -> int | None:
        value = self.climb(0)
        return None if self.tokens[-1] else value

    def climb(self, lowest: int) -> int | None:
        self.sh.descend(2)
        left = self.operand()
        while True:
            symbol = self.tokens[-1]
            if symbol == "?" and lowest <= 2:
                self.tokens.pop()
                left = self.conditional(left)
            elif symbol in BINARY and BINARY[symbol][0] >= lowest:
                self.tokens.pop()
                needed: bool | None = True
                if symbol in ("&&", "||"):
                    needed = None if left is None else bool(left) == (symbol == "&&")
                right = self.branch(BINARY[symbol][0] + (symbol != "**"), needed)
                left = _apply(symbol, left, 0 if needed is False else right)
            else:
                self.sh.depth -= 2
                return left

    def conditional(self, test: int | None) -> int | None:
        yes = self.branch(0, None if test is None else test != 0)
        self.tokens.pop()
        no = self.branch(2, None if test is None else test == 0)
        if test is None:
            return None
        return yes if test else no

    def branch(self, lowest: int, taken: bool | None) -> int | None:
        outer = self.reached
        self.reached = False if taken is False else outer and taken
        value = self.climb(lowest)
        self.reached = outer
        return value

    def operand(self) -> int | None:
        token = self.tokens.pop()
        if token == "(":
            value, _ = self.climb(0), self.tokens.pop()
            return value
        if token in UNARY:
            value = self.climb(14)
            return None if value is None else int(UNARY[token](value))
        if token in ("++", "--"):
            name = self.tokens.pop()
            return self.store(name, _apply(token[0], self.load(name), 1))
        if not is_known(token.partition("[")[0]):
            return None
        if token[0].isdigit():
            return _constant(token) if self.reached is not False else None  # So a dead `1/0` is no error.
        symbol = self.tokens.pop() if self.tokens[-1] in ASSIGNING or self.tokens[-1] in ("++", "--") else ""
        if symbol == "=":
            return self.store(token, self.climb(1))
        value = self.load(token)
        if symbol in ASSIGNING:
            return self.store(token, _apply(symbol[:-1], value, self.climb(1)))
        if symbol:
            self.store(token, _apply(symbol[0], value, 1))
        return value

    def load(self, token: str) -> int | None:
        name, index = split_subscript(token)
        if not name.isidentifier():
            raise ValueError(token)
        if self.reached is False:
            return None
        return calculate(self.sh, "".join(values_of(self.sh, name, index)))

    def store(self, name: str, value: int | None) -> int | None:
        from safeshell.evaluate.words.variables import store  # lazy

        if self.reached is not False:
            store(self.sh, name, str(value) if self.reached and value is not None else unknown(f"${name}", NAME))
        return value


def _constant(token: str) -> int:
    base, _, digits = token.rpartition("#")
    if not base:
        return _wrap(int(digits, 16 if "x" in digits.lower() else 8 if digits[0] == "0" else 10))
    value = 0
    for digit in digits.lower() if int(base) <= 36 else digits:
        value = _wrap(value * int(base) + DIGITS.index(digit, 0, int(base)))
    return value


def _apply(symbol: str, left: int | None, right: int | None) -> int | None:
    return None if left is None or right is None else _wrap(BINARY[symbol][1](left, right))


def _wrap(number: int) -> int:
    return (number + (1 << 63)) % (1 << 64) - (1 << 63)
