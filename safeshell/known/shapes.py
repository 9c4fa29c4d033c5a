"""The shapes that a secret takes in a command, as patterns whose group `secret` is masked.

Every repetition is bounded, or is never given back and always ends in a match, which keeps the time linear. A new shape
needs a clue in `redact` too.
"""

from __future__ import annotations

import re

from safeshell.known.redact import CAPITAL_P, ENDINGS, MASK, SET_BY_OPTION, SET_BY_PLACE, SET_PAIRS, TOKEN_PREFIXES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    InData = Literal["private key", "authorization", "bearer", "cookie", "webhook", "cloud key", "url", "token"]
    ForProgram = Literal["sql password", "mysql -p", "login -p", "redis -a", "secret body", "piped", "curl -u"]
    ForOthers = Literal["sqlcmd -P", "ldap -w", "slash login", "percent login", "htpasswd"]
    AsInput = Literal["here-string", "here-document"]
    ByName = Literal["setting", "assignment", "option"]
    ForStores = Literal["literal", "pairs", "value option", "value operand"]
    Shape = InData | ForProgram | ForOthers | ForStores | AsInput | ByName

_ENDING = "|".join(map(re.escape, ENDINGS)).replace("_", "[_-]")
_PREFIX = "|".join(map(re.escape, TOKEN_PREFIXES))

NAME = rf"(?:{_ENDING})(?:[_-][\w-]{{1,24}}+)?"  # the end of a secret's name
BARE = r"""(?:(?:[^\s'"\\&;|<>(),]|\\[^"]|,(?!\s))++)"""  # an unquoted word
QUOTED = r"""(?:"(?!\s)(?:[^"\\]|\\.)*+"?|'(?!\s)[^']*+'?)"""  # A quote before a space closes some other string.
QUOTED_WITHIN = r'\\"[^"]*+"?'  # a string inside another
NO_SECRET = r'(?!"?\$[({A-Z_]|\[redacted)'  # $TOKEN only names one, and a mask is one no more.
VALUE = rf"{NO_SECRET}(?P<secret>{QUOTED_WITHIN}|{QUOTED}{BARE}?|{BARE})"
LATER = r"\b[^\n;|&]{0,200}?\s"  # the words between a program and its option

# What reads a secret from its input.
READER = (
    r"(?:password-stdin|--with-token|sudo (?-i:-S)|chpasswd|passphrase-fd|pass insert|env add"
    r"|secrets? (?:set|put|create|add|import|bulk|versions add))"
)

# They are applied in this order, so that a whole key or header is masked before any part of it.
PATTERNS: dict[Shape, str] = {
    # -----BEGIN RSA PRIVATE KEY-----SECRET-----END
    "private key": r"PRIVATE KEY(?: BLOCK)?-----(?P<secret>(?:[^-]|-(?!----END))++)",
    # Authorization: Basic SECRET
    "authorization": r"""authorization\\?["']?: ?\\?["']?(?:\w{1,12} )?+(?!\$)(?P<secret>[^\s'"\\]++)""",
    # Bearer SECRET
    "bearer": r"\bbearer (?P<secret>[\w.~+/=-]{8,}+)",
    # Cookie: SECRET, or --cookie SECRET
    "cookie": r"""(?:cookie: ?|--cookie[ =]["']?)(?!\$)(?P<secret>[^\n'"]++)""",
    # hooks.slack.com/services/SECRET
    "webhook": r"(?:hooks\.slack\.com/services|/api/webhooks)/(?P<secret>[\w/-]++)",
    # A key of AWS or Google, or a JSON web token
    "cloud key": r"\b(?P<secret>(?-i:AKIA[A-Z0-9]{16}|(?:AIza|eyJ)[\w.-]{16,}+))",
    # ALTER USER me PASSWORD 'SECRET'
    "sql password": r"""(?:password|identified by) (?=\\?["']\w)""" + VALUE,
    # mysql -pSECRET, where a word after `-p ` would be the database
    "mysql -p": rf"\b(?:mysql|mariadb|7z|rar|unrar)\w{{0,9}}{LATER}(?-i:-p){VALUE}",
    # docker login -p SECRET
    "login -p": rf"\b(?:sshpass|login|cqlsh|mongo\w{{0,9}}){LATER}(?-i:-p) ?{VALUE}",
    # redis-cli -a SECRET
    "redis -a": rf"\bredis-cli{LATER}-a {VALUE}",
    # gh secret set NAME --body SECRET
    "secret body": rf"\bsecret set{LATER}(?:-b|--body)[ =]{VALUE}",
    # kubectl create secret generic app --from-literal=db=SECRET
    "literal": rf"--from-literal[ =](?:[\w.-]{{1,253}}+=)?+{VALUE}",
    # fly secrets set DB=SECRET, and all the pairs that follow
    "pairs": rf"""(?:{"|".join(SET_PAIRS)}) [^\n;|&=]{{0,200}}+=(?P<secret>(?:{QUOTED}|[^\n;|&])++)""",
    # aws ssm put-parameter --value SECRET
    "value option": rf"(?:{'|'.join(SET_BY_OPTION)}){LATER}--value[ =]{VALUE}",
    # dotnet user-secrets set Db SECRET
    "value operand": rf"(?:{'|'.join(SET_BY_PLACE)}) [^\s=]{{1,200}}+ (?!-){VALUE}",
    # npm config set _authToken SECRET
    "setting": rf" set \S{{0,80}}?{NAME} {VALUE}",
    # echo SECRET | docker login --password-stdin
    "piped": (
        r"""\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) (?!"?\$)(?P<secret>[^\n|]{1,300}+)"""
        rf"(?=\|[^\n]{{0,200}}?{READER})"
    ),
    # gh secret set NAME <<< SECRET
    "here-string": rf"{READER}[^\n;|&<]{{0,200}}+<<< ?{VALUE}",
    # gh secret set NAME <<EOF, then SECRET on the lines up to EOF
    "here-document": (
        rf"""{READER}[^\n;|&<]{{0,200}}+<<-? ?["']?(?P<end>\w{{1,40}}+)[^\n]{{0,200}}+\n"""
        r"(?P<secret>(?:(?!\n\t?(?P=end)\b).)++)"
    ),
    # sqlcmd -P SECRET
    "sqlcmd -P": rf"\b(?:un)?(?:{'|'.join(CAPITAL_P)}){LATER}(?-i:-P) ?{VALUE}",
    # ldapsearch -w SECRET, and the same for macOS's `security add-generic-password`
    "ldap -w": rf"\b(?:ldap[a-z]{{3,9}}|add-\w{{1,9}}-password){LATER}(?-i:-w) ?(?!-){VALUE}",
    # sqlplus me/SECRET@host
    "slash login": r"""\bsqlplus(?: -\w{1,9}){0,3} ["']?\w{1,40}+/(?!\$)(?P<secret>[^\s@'"]++)""",
    # smbclient -U me%SECRET
    "percent login": rf"""\bsmbclient{LATER}(?:-U ?|--user[ =])[^\s%]{{1,100}}+%(?!\$)(?P<secret>[^\s'"]++)""",
    # htpasswd -b FILE me SECRET
    "htpasswd": rf"\bhtpasswd (?:-\w{{0,5}}n\w{{0,5}}|-\w{{0,5}}b\w{{0,5}} \S{{1,200}}+) \S{{1,100}}+ (?![-|>]){VALUE}",
    # token=SECRET, or "password": "SECRET"
    "assignment": rf"""{NAME}(?:\\?["'])?(?: ?=(?!=)|:(?![:/])) ?{VALUE}""",
    # --api-key SECRET
    "option": rf"(?<![\w-])--?[\w-]{{0,30}}?{NAME}(?<!-stdin)(?<!-file)(?<!with-token) +(?!-){VALUE}",
    # curl -u me:SECRET
    "curl -u": r"""\s(?:-[a-z]{0,5}u ?|--(?:proxy-)?user[ =])["']?[^\s:]{0,100}+:(?![$/])(?P<secret>[^\s'"]++)""",
    # https://me:SECRET@host, or a long SECRET@host
    "url": r"://(?:[^\s:/@]{0,200}+:(?!\$)|(?=[^\s:/@]{20}))(?P<secret>[^\s/]{1,300})@",
    # ghp_SECRET, but not npm's own npm_config_… variables
    "token": rf"(?<![\w-])(?:{_PREFIX})(?!config_|package_)(?P<secret>[\w.-]{{16,}}+)",
}


def mask(text: str, shapes: set[Shape], variables: list[str], removed: list[str] | None = None) -> str:
    """The text with a mask for each secret of these shapes, and for what is assigned to these variables."""
    patterns = [pattern for shape, pattern in PATTERNS.items() if shape in shapes]
    if variables:
        patterns.append(rf"(?<!\w)(?-i:{'|'.join(variables)})={VALUE}")
    for pattern in patterns:
        text = re.sub(pattern, lambda found: _masked(found, removed), text, flags=re.IGNORECASE | re.ASCII | re.DOTALL)
    return text


def _masked(found: re.Match[str], removed: list[str] | None) -> str:
    if removed is not None:
        removed.append(found["secret"])
    text = found.string
    return text[found.start() : found.start("secret")] + MASK + text[found.end("secret") : found.end()]
