"""Shell arithmetic. None is a number that we can't work out."""

from __future__ import annotations

from safeshell.base.holes import NAME, SOME_NUMBER, actual, is_known, unknown
from safeshell.evaluate.words.expand import expand_again
from safeshell.evaluate.words.parameters import split_subscript, values_of
from safeshell.evaluate.words.variables import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.shell import Shell

BITS = 64
SAFE_DIGITS = 18  # A decimal number this long needs no wrapping.
# In the TEXT budget. An expression is read a character at a time, and a variable in it is another expression.
EXPRESSION_COST = 100
CHARACTER_COST = 40
DEPTH_PER_OPERAND = 2  # steps of the shell's depth, so that deep parentheses meet the nesting limit


def _divide(left: int, right: int) -> int:
    """Rounds towards zero, as C does."""
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError("bash refuses a negative exponent")
    return pow(base, exponent, 1 << BITS)


BINARY: dict[str, Callable[[int, int], int]] = {
    ",": lambda _, right: right,
    "||": lambda left, right: bool(left or right),
    "&&": lambda left, right: bool(left and right),
    "|": int.__or__,
    "^": int.__xor__,
    "&": int.__and__,
    "==": int.__eq__,
    "!=": int.__ne__,
    "<": int.__lt__,
    "<=": int.__le__,
    ">": int.__gt__,
    ">=": int.__ge__,
    "<<": lambda left, right: left << (right % BITS),
    ">>": lambda left, right: left >> (right % BITS),
    "+": int.__add__,
    "-": int.__sub__,
    "*": int.__mul__,
    "/": _divide,
    "%": lambda left, right: left - right * _divide(left, right),
    "**": _power,
}
UNARY: dict[str, Callable[[int], int]] = {
    "-": int.__neg__,
    "+": int,
    "~": int.__invert__,
    "!": lambda value: not value,
}
# From the loosest to the tightest. "=" stands for every assignment, and "!" for every unary operator.
LEVELS = (",", "=", "?", "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %", "**", "!")
PRECEDENCE = {symbol: level for level, symbols in enumerate(LEVELS) for symbol in symbols.split()}
ASSIGNING = frozenset("= += -= *= /= %= <<= >>= &= |= ^=".split())
SYMBOLS = frozenset([*BINARY, *ASSIGNING, "++", "--"])
DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ@_"
LAST_CASELESS_BASE = DIGITS.index("A")  # Up to this base, a capital is the same digit as its small letter.


def calculate(sh: Shell, text: str) -> int | None:
    text = actual(text).strip()
    if text.isdecimal() and text[0] != "0" and len(text) <= SAFE_DIGITS:
        return int(text)
    if "[" in text and ("$(" in text or "`" in text):  # Bash expands a subscript again, so this runs.
        text = expand_again(sh, text)
    sh.trace.spend("TEXT", EXPRESSION_COST + CHARACTER_COST * len(text))
    outer = sh.depth
    try:
        return _Expression(sh, text).whole() if text else 0
    except (ValueError, ZeroDivisionError, IndexError):
        sh.depth = outer
        return None


def is_nonzero(sh: Shell, text: str) -> bool | None:
    """The status of `((…))` and `let`."""
    value = calculate(sh, text)
    return None if value is None else value != 0


def number_text(sh: Shell, text: str) -> str:
    value = calculate(sh, text)
    return SOME_NUMBER if value is None else str(value)


def _tokens(text: str) -> list[str]:
    tokens = []
    index = 0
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
    """Reads and computes in one pass, by precedence climbing."""

    def __init__(self, sh: Shell, text: str) -> None:
        self.sh = sh
        self.reached: bool | None = True  # whether `&&`, `||` and `?:` let the current operand be computed
        self.tokens = ["", *reversed(_tokens(text))]  # The next is last, and "" marks the end.

    def whole(self) -> int | None:
        value = self.climb(PRECEDENCE[","])
        return None if self.tokens[-1] else value

    def climb(self, lowest: int) -> int | None:
        """The value of all that follows, up to an operator that binds less tightly than `lowest`."""
        self.sh.descend(DEPTH_PER_OPERAND)
        left = self.operand()
        while True:
            symbol = self.tokens[-1]
            if symbol == "?" and PRECEDENCE["?"] >= lowest:
                self.tokens.pop()
                left = self.conditional(left)
            elif symbol in BINARY and PRECEDENCE[symbol] >= lowest:
                self.tokens.pop()
                needed: bool | None = True
                if symbol in ("&&", "||"):
                    needed = None if left is None else bool(left) == (symbol == "&&")
                groups_rightwards = symbol == "**"
                right = self.branch(PRECEDENCE[symbol] if groups_rightwards else PRECEDENCE[symbol] + 1, needed)
                left = _apply(symbol, left, 0 if needed is False else right)
            else:
                self.sh.depth -= DEPTH_PER_OPERAND
                return left

    def conditional(self, test: int | None) -> int | None:
        yes = self.branch(PRECEDENCE[","], None if test is None else test != 0)
        self.tokens.pop()
        no = self.branch(PRECEDENCE["?"], None if test is None else test == 0)
        if test is None:
            return None
        return yes if test else no

    def branch(self, lowest: int, taken: bool | None) -> int | None:
        """An operand that may be passed over. Its assignments count only if it is `taken`."""
        outer = self.reached
        self.reached = False if taken is False else outer and taken
        value = self.climb(lowest)
        self.reached = outer
        return value

    def operand(self) -> int | None:
        token = self.tokens.pop()
        if token == "(":
            value = self.climb(PRECEDENCE[","])
            self.tokens.pop()
            return value
        if token in UNARY:
            value = self.climb(PRECEDENCE["!"])
            return None if value is None else int(UNARY[token](value))
        if token in ("++", "--"):
            name = self.tokens.pop()
            return self.store(name, _apply(token[0], self.load(name), 1))
        if not is_known(token.partition("[")[0]):
            return None
        if token[0].isdigit():
            return _constant(token) if self.reached is not False else None  # So a dead `1/0` is no error.
        return self.variable(token)

    def variable(self, token: str) -> int | None:
        """A variable, with the assignment or the `++` that follows it."""
        symbol = self.tokens.pop() if self.tokens[-1] in ASSIGNING or self.tokens[-1] in ("++", "--") else ""
        if symbol == "=":
            return self.store(token, self.climb(PRECEDENCE["="]))
        value = self.load(token)
        if symbol in ASSIGNING:
            return self.store(token, _apply(symbol[:-1], value, self.climb(PRECEDENCE["="])))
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
        if self.reached is not False:
            store(self.sh, name, str(value) if self.reached and value is not None else unknown(f"${name}", NAME))
        return value


def _constant(token: str) -> int:
    base, _, digits = token.rpartition("#")
    if not base:
        if "x" in digits.lower():
            return _wrap(int(digits, 16))
        return _wrap(int(digits, 8 if digits[0] == "0" else 10))
    value = 0
    for digit in digits.lower() if int(base) <= LAST_CASELESS_BASE else digits:
        value = _wrap(value * int(base) + DIGITS.index(digit, 0, int(base)))
    return value


def _apply(symbol: str, left: int | None, right: int | None) -> int | None:
    return None if left is None or right is None else _wrap(BINARY[symbol](left, right))


def _wrap(number: int) -> int:
    """Overflows as a signed integer does."""
    half = 1 << (BITS - 1)
    return (number + half) % (1 << BITS) - half
