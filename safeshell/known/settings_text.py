"""Reads plain settings files, to find their secrets: dotenv, JSON, and the line-by-line kinds (ini, TOML, YAML, …).

It needs no valid file. What it can't read as a setting or a comment is secret. The time is linear in the text.
"""

from __future__ import annotations

import re

from safeshell.known.config_values import credentials_in
from safeshell.known.secrets import SECRET_MASK, SHORTEST_KNOWN, is_config_file, is_env_file
from safeshell.known.setting_values import OPEN_WORDS, is_plain, keys_in, names_a_secret, secret_parts, shifted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterator

    from safeshell.known.setting_values import Span

    Setting = tuple[str, str]  # a name and its value

LONGEST_NAME = 200  # characters. What stands under a longer one is read as having none.
MOST_KNOWN = 200  # secrets of a file that are looked for in the rest of it
# A random value under a name that ends in one of these is kept from the model, but it belongs in other files too.
OPEN_ENDINGS = frozenset(
    "ID SID SHA SHA1 SHA256 HASH DIGEST CHECKSUM COMMIT REF REVISION VERSION TAG IMAGE ARN".split()
)

QUOTED = r'''"""(?:[^"]|"(?!""))*+"""|\'\'\'(?:[^']|'(?!''))*+\'\'\'|"(?:[^"\\]|\\.)*+"|'[^']*+'|`[^`]*+`'''
QUOTED_VALUE = re.compile(rf"(?P<quoted>{QUOTED})[ \t,;]*+(?P<comment>#[^\n]*)?\r?(?=\n|\Z)", re.DOTALL)
ASSIGNMENT = re.compile(
    r"""[ \t]*+(?:(?:export|set|readonly|declare -x|-)[ \t]++)?
    (?P<name>(?://[\w./:-]{1,200}:|@[\w.-]{1,100}:)?[\w.-]++|"[\w. -]++")  # npm's keys start with a registry or a scope
    [ \t]*+(?:[?:+]?=|:(?=\s|\Z))[ \t]*+""",
    re.VERBOSE,
)
COMMENT_START = re.compile(r"[ \t]*+(?:[#;]++|//(?=\s))")
TRAILING_COMMENT = re.compile(r"[ \t]#")
STRUCTURE = re.compile(r"[\s\[\]{},-]*|\s*\[\[?[\w. \"-]+\]\]?\s*")  # only brackets, or the heading of a section
SHELL_LINE = re.compile(
    r"\s*(?:if|then|else|elif|fi|set|unset|export|source|\.|use|layout|dotenv\w*|source_\w+|watch_file|PATH_add)(?:\s|$)"
)
BLOCK_SIGN = re.compile(r"[|>][+-]?[0-9]?")  # In YAML, the value is the indented lines that follow.
MENTION = re.compile(
    r"(?<![\w-])(?P<name>[\w-]++)(?: is| was|[ \t]*+[:=])[ \t]*+(?=(?P<value>\S{1,500}+)(?P<more> \S)?)"
)
URL_IN_TEXT = re.compile(r"(?<![a-z0-9+])[a-z0-9+]++://\S++")
JSON_TOKEN = re.compile(r'"(?P<string>(?:[^"\\\n]|\\.)*+)"(?P<colon>\s*+:)?|[^\s\[\]{},:]++')
JSON_LITERAL = re.compile(r"true|false|null|-?[0-9.]+")
PIECE = re.compile(r"\S(?:[^\n]*\S)?")  # a line without the blanks around it
NUMBERED_WORDS = re.compile(r"[a-z_-]+[0-9]{1,4}")  # as `password123`
ESCAPE = re.compile(r"\\(.)")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\", "$": "$"}


class Secret:
    """A secret's place in a text, within one line. `name` is its setting's, or "" if it has none."""

    def __init__(self, name: str, start: int, end: int) -> None:
        self.name = name
        self.start = start
        self.end = end


class _Part:
    """A setting's value, or with no `name` something else that the file says. `quote` is what encloses it."""

    def __init__(self, name: str, start: int, end: int, quote: str = "", is_comment: bool = False) -> None:
        self.name = name if len(name) <= LONGEST_NAME else ""
        self.start = start
        self.end = end
        self.quote = quote
        self.is_comment = is_comment


def secrets_in(path: str, text: str) -> list[Secret]:
    """The secrets of a settings file, in order and apart. The path only says what kind of file it is."""
    name = path.rpartition("/")[2].lower()
    is_dotenv = is_env_file(name)
    is_json = name.endswith(".json") or text.lstrip("\ufeff \t\r\n").startswith("{")
    is_config = is_config_file(path)
    found = []
    for part in _json_parts(text) if is_json else _line_parts(text, is_dotenv):
        value = text[part.start : part.end]
        if is_config:
            found += [Secret(part.name, *span) for span in shifted(credentials_in(part.name, value), part.start)]
        elif part.is_comment:
            found += _in_comment(value, part.start)
        else:
            spans = secret_parts(part.name, value, not is_dotenv) if part.name else [(0, len(value))]
            found += [Secret(part.name, *span) for span in shifted(spans, part.start)]
    by_line = [Secret(one.name, *line.span()) for one in found for line in PIECE.finditer(text, one.start, one.end)]
    return _apart(by_line + _repeats(text, by_line))


def replaced(path: str, text: str, stand_in: Callable[[str, str], str]) -> str:
    """The text with what `stand_in(name, secret)` gives in place of each secret."""
    pieces = []
    end = 0
    for secret in secrets_in(path, text):
        pieces += [text[end : secret.start], stand_in(secret.name, text[secret.start : secret.end])]
        end = secret.end
    return "".join(pieces) + text[end:]


def masked(path: str, text: str, defaults: Container[Setting] = ()) -> str:
    """The text with SECRET_MASK for each secret but the `defaults`. Every line keeps its number."""
    return replaced(path, text, lambda name, secret: secret if (name, secret) in defaults else SECRET_MASK)


def possible_defaults(path: str, text: str) -> set[Setting]:
    """The secrets that are only ordinary words, as `postgres` and `not-a-secret` are."""
    named = {(one.name, text[one.start : one.end]) for one in secrets_in(path, text) if one.name}
    plain = [(name, value) for name, value in named if is_plain(value)]
    return {(name, value) for name, value in plain if not is_distinctive(value) or NUMBERED_WORDS.fullmatch(value)}


def dotenv_variables(text: str) -> dict[str, str]:
    """A dotenv file's variables with their real values, secrets included. References such as `${HOST}` stay."""
    variables = {}
    for part in _line_parts(text, is_dotenv=True):
        if part.name:
            value = text[part.start : part.end].replace("\r\n", "\n")
            if part.quote == '"':
                value = ESCAPE.sub(lambda found: ESCAPES.get(found[1], found[0]), value)
            variables[part.name] = value
    return variables


def _start_of(text: str) -> int:
    """After any byte order mark."""
    return 1 if text.startswith("\ufeff") else 0


def _line_end(text: str, start: int) -> int:
    end = text.find("\n", start)
    return len(text) if end < 0 else end


def _line_parts(text: str, is_dotenv: bool) -> Iterator[_Part]:
    start = _start_of(text)
    while start < len(text):
        end = _line_end(text, start)
        line = text[start:end]
        assignment = ASSIGNMENT.match(text, start, end)
        if comment := COMMENT_START.match(line):
            yield _Part("", start + comment.end(), end, is_comment=True)
        elif assignment and not keys_in(assignment["name"]):  # The last line of a key may end in `=`.
            parts = _value_parts(text, assignment, is_dotenv)
            yield from parts
            end = _line_end(text, parts[-1].end)
        elif STRUCTURE.fullmatch(line) or (is_dotenv and SHELL_LINE.match(line)):
            yield _Part("", start, end, is_comment=True)
        else:
            end = _end_of_unquoted(text, start, end)
            yield _Part("", start, end)
        start = end + 1


def _value_parts(text: str, assignment: re.Match[str], is_dotenv: bool) -> list[_Part]:
    """The value that follows, and any comment after it."""
    name = assignment["name"].strip('"').rpartition(":")[2]
    start = assignment.end()
    if found := QUOTED_VALUE.match(text, start):
        quote = text[start] * 3 if text.startswith(text[start] * 3, start) else text[start]
        value = _Part(name, start + len(quote), found.end("quoted") - len(quote), quote)
        return [value, _Part("", found.end("quoted"), found.end(), is_comment=True)]
    line_end = _line_end(text, start)
    if not is_dotenv and BLOCK_SIGN.fullmatch(text[start:line_end].strip()):
        return [_Part(name, line_end, _end_of_block(text, assignment.start(), line_end))]
    end = _end_of_unquoted(text, start, line_end)
    comment = TRAILING_COMMENT.search(text, start - 1, end) if end == line_end else None
    # A quote that isn't closed may hold the sign, and so may a password in an ini file.
    if not comment or text.startswith(("'", '"'), start) or (not is_dotenv and names_a_secret(name)):
        return [_Part(name, start, start + len(text[start:end].rstrip()))]
    value_end = start + len(text[start : comment.start()].rstrip())
    return [_Part(name, start, value_end), _Part("", comment.end(), end, is_comment=True)]


def _end_of_unquoted(text: str, start: int, end: int) -> int:
    """Text goes on past the end of its line after a backslash, and to the end of a key in PEM form."""
    if "-----BEGIN" in text[start:end]:
        closing = text.find("-----END", start)
        return len(text) if closing < 0 else _line_end(text, closing)
    while end < len(text) and text.endswith(("\\", "\\\r"), start, end):
        end = _line_end(text, end + 1)
    return end


def _end_of_block(text: str, start: int, end: int) -> int:
    """Where the lines end that are indented further than the one from `start` to `end`."""
    margin = end - start - len(text[start:end].lstrip())
    while end < len(text):
        line = text[end + 1 : _line_end(text, end + 1)]
        if line[: margin + 1].strip():
            break
        end += len(line) + 1
    return end


def _json_parts(text: str) -> Iterator[_Part]:
    """A list's items go by the last name before them, or by an option such as `--api-key` just before."""
    name = ""
    option = ""
    for token in JSON_TOKEN.finditer(text, _start_of(text)):
        if token["colon"]:
            name = "" if keys_in(token["string"]) else token["string"]
            option = ""
            yield _Part("", *token.span("string"), is_comment=True)
        elif token["string"] is not None:
            yield _Part(option or name, *token.span("string"))
            is_option = token["string"].startswith("--") and "=" not in token["string"]
            option = token["string"].lstrip("-") if is_option and names_a_secret(token["string"]) else ""
        else:
            yield _Part(name if JSON_LITERAL.fullmatch(token[0]) else "", *token.span())


def _in_comment(comment: str, offset: int) -> list[Secret]:
    """A setting that is commented out, a password that is mentioned, and whatever looks like a key."""
    assignment = ASSIGNMENT.match(comment)
    if assignment and "=" in assignment[0] and not keys_in(assignment["name"]):
        value, *rest = _value_parts(comment, assignment, is_dotenv=True)
        spans = shifted(secret_parts(value.name, comment[value.start : value.end]), value.start)
        for part in rest:
            spans += shifted(_in_prose(comment[part.start : part.end]), part.start)
        return [Secret(value.name, *span) for span in shifted(spans, offset)]
    return [Secret("", *span) for span in shifted(_in_prose(comment), offset)]


def _in_prose(text: str) -> list[Span]:
    spans = keys_in(text)
    for url in URL_IN_TEXT.finditer(text):
        if "@" in url[0] or "=" in url[0]:
            spans += shifted(secret_parts("url", url[0]), url.start())
    for mention in MENTION.finditer(text):
        value = mention["value"]
        starts_a_sentence = mention["more"] and value.isalpha() and is_plain(value)
        if names_a_secret(mention["name"]) and not starts_a_sentence and "://" not in value:
            spans += shifted(secret_parts(mention["name"], value), mention.start("value"))
    return spans


def is_distinctive(secret: str) -> bool:
    """Whether a text that holds this secret surely got it from here. `postgres` and `12345678` are anywhere."""
    is_ordinary = is_plain(secret) and (secret.isdecimal() or not any(map(str.isdecimal, secret)))
    return len(secret) >= SHORTEST_KNOWN and not is_ordinary and not secret.startswith(("-----", "$("))


def recognisable_in(path: str, text: str) -> list[Secret]:
    """The secrets of a settings file that have no business in any other text."""
    return [one for one in secrets_in(path, text) if _is_recognisable(text, one)]


def recognisable_in_variable(name: str, value: str) -> list[str]:
    """The same for a variable, whose value may have several lines."""
    lines = [line for span in secret_parts(name, value) for line in PIECE.finditer(value, *span)]
    return [line[0] for line in lines if _is_recognisable(value, Secret(name, *line.span()))]


def _is_recognisable(text: str, secret: Secret) -> bool:
    value = text[secret.start : secret.end]
    words = secret.name.upper().split("_")
    if not is_distinctive(value) or not OPEN_WORDS.isdisjoint(words) or words[-1] in OPEN_ENDINGS:
        return False
    is_password = names_a_secret(secret.name) or text.startswith("@", secret.end)
    return is_password or not is_plain(value)


def _repeats(text: str, secrets: list[Secret]) -> list[Secret]:
    """The places where a secret stands again, perhaps under a harmless name."""
    names = {text[one.start : one.end]: one.name for one in secrets[:MOST_KNOWN]}
    found = []
    for value in filter(is_distinctive, names):
        start = text.find(value)
        while start >= 0:
            found.append(Secret(names[value], start, start + len(value)))
            start = text.find(value, start + len(value))
    return found


def _apart(secrets: list[Secret]) -> list[Secret]:
    """In order, with those that overlap made one."""
    kept: list[Secret] = []
    for secret in sorted(secrets, key=lambda one: one.start):
        if kept and secret.start < kept[-1].end:
            kept[-1].end = max(kept[-1].end, secret.end)
        else:
            kept.append(secret)
    return kept
