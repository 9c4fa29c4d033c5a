"""Takes the secrets out of a command's text before it is stored or shown.

Importing `re` costs more than judging a command, so a pattern is used only if one of its clues is present. Every
repetition is bounded, or is never given back and always ends in a match, which keeps the time linear.
"""

from __future__ import annotations

from safeshell.known.secrets import DOUBTFUL_WORDS, SECRET_WORDS, is_secret_variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from re import Match

MASK = "[redacted]"
VARIABLE_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
LONGEST_NAME = 100

# How a secret's name ends, perhaps before a further part, as in TOKEN_PROD.
WORDS = sorted(word.lower() for word in SECRET_WORDS | DOUBTFUL_WORDS)
ALSO_END_OTHER_WORDS = ("auth", "key", "pass", "pat")  # as in "monkey", so they count only after a break
ENDINGS = [*["_" + word if word in ALSO_END_OTHER_WORDS else word for word in WORDS], "&sig"]
NAME = rf"(?:{'|'.join(ENDINGS).replace('_', '[_-]')})(?:[_-][\w-]{{1,24}}+)?"
BREAKS = str.maketrans("-'\"\\", "____")
BARE = r"""(?:(?:[^\s'"\\&;|<>(),]|\\[^"]|,(?!\s))++)"""
QUOTED = r"""(?:"(?!\s)(?:[^"\\]|\\.)*+"?|'(?!\s)[^']*+'?)"""  # A quote before a space closes some other string.
VALUE = rf"""(?!"?\$[({{A-Z_]|\[redacted)(?P<secret>\\"[^"]*+"?|{QUOTED}{BARE}?|{BARE})"""  # $TOKEN only names one.
LATER = r"\b[^\n;|&]{0,200}?\s"  # the words between a program and its option
PREFIXES = (
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- sk_live_ sk_test_ rk_live_ whsec_ xoxb- xoxp- xoxa- xapp- "
    "npm_ pypi- hf_ dop_v1_ dckr_pat_ shpat_ sbp_ hvs. ya29. sg."
).split()

# Clues that may stand anywhere in the lowered text, and the pattern whose group `secret` is masked.
SHAPES = {
    "private key": r"PRIVATE KEY(?: BLOCK)?-----(?P<secret>(?:[^-]|-(?!----END))++)",
    "authorization": r"""authorization\\?["']?: ?\\?["']?(?:\w{1,12} )?+(?!\$)(?P<secret>[^\s'"\\]++)""",
    "bearer ": r"\bbearer (?P<secret>[\w.~+/=-]{8,}+)",
    "cookie": r"""(?:cookie: ?|--cookie[ =]["']?)(?!\$)(?P<secret>[^\n'"]++)""",
    "hooks.slack.com|/api/webhooks/": r"(?:hooks\.slack\.com/services|/api/webhooks)/(?P<secret>[\w/-]++)",
    "akia|aiza|eyj": r"\b(?P<secret>(?-i:AKIA[A-Z0-9]{16}|(?:AIza|eyJ)[\w.-]{16,}+))",
    "password |identified by ": r"""(?:password|identified by) (?=\\?["']\w)""" + VALUE,
    "mysql|mariadb": rf"\b(?:mysql|mariadb)\w{{0,9}}{LATER}(?-i:-p){VALUE}",
    "sshpass|login |mongo": rf"\b(?:sshpass|login|mongo\w{{0,9}}){LATER}(?-i:-p) ?{VALUE}",
    "redis-cli": rf"\bredis-cli{LATER}-a {VALUE}",
    "secret set": rf"\bsecret set{LATER}(?:-b|--body)[ =]{VALUE}",
    " set ": rf" set \S{{0,80}}?{NAME} {VALUE}",
    "-stdin|--with-token|sudo -s|chpasswd": (
        r"""\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) (?!"?\$)(?P<secret>[^\n|]{1,300}+)"""
        r"(?=\|[^\n|]{0,200}?(?:password-stdin|--with-token|sudo (?-i:-S)|chpasswd))"
    ),
}
ASSIGNED = rf"""{NAME}(?:\\?["'])?(?: ?=(?!=)|:(?![:/])) ?{VALUE}"""
OPTION = rf"(?<![\w-])--?[\w-]{{0,30}}?{NAME}(?<!-stdin)(?<!-file)(?<!with-token) +(?!-){VALUE}"
LOGIN = r"""\s(?:-[a-z]{0,5}u ?|--(?:proxy-)?user[ =])["']?[^\s:]{0,100}+:(?![$/])(?P<secret>[^\s'"]++)"""
URL = r"://(?:[^\s:/@]{0,200}+:(?!\$)|(?=[^\s:/@]{20}))(?P<secret>[^\s/]{1,300})@"
TOKEN = rf"(?<![\w-])(?:{'|'.join(PREFIXES).replace('.', '[.]')})(?!config_|package_)(?P<secret>[\w.-]{{16,}}+)"


def redact(text: str) -> str:
    """The text with a mask for each password, token and key that can be told by its name, place or shape."""
    for pattern in _patterns(text.lower()) + _secret_assignments(text):
        import re  # lazy

        text = re.sub(pattern, _mask, text, flags=re.IGNORECASE | re.ASCII | re.DOTALL)
    return text


def _mask(match: Match[str]) -> str:
    return match.string[match.start() : match.start("secret")] + MASK + match.string[match.end("secret") : match.end()]


def _patterns(text: str) -> list[str]:
    """Those that may match."""
    words = text.split()
    names = [part[-45:].rstrip().rpartition(" ")[2] for part in text.replace(":", "=").split("=")[:-1]]
    clues = {
        ASSIGNED: _names_a_secret(names),
        OPTION: _names_a_secret([word for word in words if "-" in word[:2]]),
        LOGIN: "curl" in text and _has(text, ("u ", " -u", "user")),
        URL: any("@" in rest.partition("/")[0] for rest in text.split("://")[1:]),
        TOKEN: _has(" ".join([word for word in words if len(word) > 18]), PREFIXES),
    }
    found = [pattern for marks, pattern in SHAPES.items() if _has(text, marks.split("|"))]
    return found + [pattern for pattern, present in clues.items() if present]


def _secret_assignments(text: str) -> list[str]:
    """A pattern for the variables here that we would not let a command print, if there are any."""
    before_signs = [part[-LONGEST_NAME:] for part in text.split("=")[:-1]]
    names = {part[len(part.rstrip(VARIABLE_LETTERS)) :] for part in before_signs}
    secret = sorted(filter(is_secret_variable, names))
    return [rf"(?<!\w)(?-i:{'|'.join(secret)})={VALUE}"] if secret else []


def _names_a_secret(names: list[str]) -> bool:
    return _has("_".join([*names, ""]).translate(BREAKS), [ending + "_" for ending in ENDINGS])


def _has(text: str, marks: Iterable[str]) -> bool:
    return any(map(text.__contains__, marks))
