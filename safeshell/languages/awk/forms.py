"""The forms of awk that we follow exactly. The reader forgives any other, so what that prints is only a guess.

A piece of a program is matched as the words and signs that it is made of, with a capital for each kind of value.
"""

from __future__ import annotations

import re

from safeshell.languages.interpreter.tree import Builtin, Constant
from safeshell.languages.interpreter.values import Pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.tree import Node
    from safeshell.languages.tokens import Token

RESERVED = frozenset(
    """atan2 break close continue cos delete do else exit exp fflush for func function getline gsub if in index int
    length log match next nextfile print printf rand return sin split sprintf sqrt srand sub substr system tolower
    toupper while""".split()
)
FIELD = r"\$ (?:INTEGER|NF) "
SUBSTRING = rf"substr \( {FIELD}, INTEGER (?:, INTEGER )?\) "
TERM = rf"(?:{FIELD}|{SUBSTRING}|(?:INTEGER|TEXT|FORMAT|LINE|VARIABLE|NF|NR) )"
COMPARISON = rf"(?:NR |NF |{FIELD})(?:[=!<>]=|[<>]) INTEGER |NF |(?:! )?PATTERN |{FIELD}(?:!?~ PATTERN|[=!]= TEXT) "
STATEMENT = (
    rf"print (?:{TERM}(?:(?:, )?{TERM})*+)?|printf (?:FORMAT|LINE|TEXT) (?:, {TERM})*+|{FIELD}= {TERM}"
    rf"|g?sub \( PATTERN , TEXT (?:, {FIELD})?\) |next |exit "
)
TEST = re.compile(rf"(?:{COMPARISON})(?:(?:&&|\|\|) (?:{COMPARISON}))*+|INTEGER ")
ACTION = re.compile(rf"\{{ (?:; )*+(?:(?:{STATEMENT})(?:(?:; )++|(?=\}})))*+\}} ")
SETTING = re.compile(r"\{ (?:; )*+(?:(?:FS|OFS) = TEXT (?:; )*+)++\} ")
# A test that we can't decide does no harm if it changes nothing, and if the reader takes it as one expression.
OPERAND = rf"(?:[!(-] )*+(?:{TERM}|PATTERN |length |VARIABLE \[ {TERM}\] \+\+ )(?:\) )*+"
INERT_TEST = re.compile(rf"{OPERAND}(?:(?:[=!<>]=|!?~|&&|\|\||[-+*/%<>,]) {OPERAND})*")
READS_CHANGED_FIELD = re.compile(rf"(?:{FIELD}= {TERM}|, {FIELD}\) ).*(?:\$|NF) ")
MAX_TOKENS = 200


def has_odd_escape(code: str) -> bool:
    """Whether a string may have an escape, such as `\\/`, that each awk reads in its own way."""
    strings = code.replace("\\\\", "").replace('\\"', "").split('"')[1::2]
    return any(re.search(r"\\[^nt]", string) for string in strings)


def reads_changed_fields(tokens: list[Token]) -> bool:
    """Whether fields may be read after one is changed. awk keeps them apart, where we split the record again."""
    return bool(READS_CHANGED_FIELD.search(spelled(tokens))) or len(tokens) > MAX_TOKENS


def spelled(tokens: list[Token]) -> str:
    return "".join([_kind(token) + " " for token in tokens]) if len(tokens) <= MAX_TOKENS else "too long"


def _kind(token: Token) -> str:
    text = token.text
    if token.literal is not None:
        return _literal_kind(token.literal)
    if re.fullmatch(r"0|[1-9][0-9]{0,5}", text):
        return "INTEGER"
    if text in ("NR", "FNR", "NF", "FS", "OFS") or text in RESERVED or not text[:1].isalnum():
        return "NR" if text == "FNR" else text
    return "VARIABLE" if text[0].isalpha() and not text.isupper() else "other"  # awk's own are in capitals.


def _literal_kind(node: Node) -> str:
    match node:
        case Constant(value=Pattern()):
            return "PATTERN"
        case Builtin(name="op-concat", arguments=[Constant(value=value)]):
            return _text_kind(value)
    return "other"


def _text_kind(value: object) -> str:
    """A FORMAT has `%s` in it, and a LINE is one that ends in a newline."""
    if not isinstance(value, str) or "\\" in value or "%" in value.replace("%s", ""):
        return "other"
    if "%" not in value:
        return "TEXT"
    return "LINE" if value.endswith("\n") else "FORMAT"
