"""Takes the secrets out of a command's text before it is stored or shown.

Importing `re` costs more than judging a command. So this module only looks for clues, with plain string methods, and
the patterns in `shapes` are loaded for the few commands that have one. A clue may be wrong, but never missing.
"""

from __future__ import annotations

from safeshell.known.secrets import DOUBTFUL_WORDS, KEY_KINDS, SECRET_WORDS, is_secret_variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.known.shapes import Shape

MASK = "[redacted]"
VARIABLE_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
LONGEST_VARIABLE = 100
LONGEST_ENDING = 45  # of a name, with a further part and a quote after it
SHORTEST_TOKEN = 19  # with its prefix

# How a secret's name ends, perhaps before a further part, as in TOKEN_PROD.
ALSO_END_OTHER_WORDS = ("AUTH", "KEY", "PASS", "PAT")  # as in "monkey", so they count only after a break
ENDINGS = [
    ("_" + word if word in ALSO_END_OTHER_WORDS else word).lower() for word in sorted(SECRET_WORDS | DOUBTFUL_WORDS)
]
ENDINGS += [kind.lower() + "key" for kind in ("ACCOUNT", "SECRET", "SUBSCRIPTION", *sorted(KEY_KINDS))]  # AccountKey
ENDINGS += "storepass keypass dbpass passin passout".split()
ENDINGS += [sign + name for sign in "?&" for name in ("sig", "key", "auth", "pass", "code", "jwt")]  # in a URL
BREAKS = str.maketrans("-'\"\\", "____")
TOKEN_PREFIXES = (
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- sk_live_ sk_test_ rk_live_ whsec_ xoxb- xoxp- xoxa- xapp- "
    "npm_ pypi- hf_ dop_v1_ dckr_pat_ shpat_ sbp_ hvs. ya29. sg."
).split()

CAPITAL_P = "sqlcmd bcp osql tsql zip mosquitto_pub mosquitto_sub ipmitool".split()  # take a password after -P
# These store a secret under any name: as NAME=VALUE, after --value, or as the word after its name.
SET_PAIRS = ("secrets set", "kv put", "kv patch", "vault write", "config:set")
SET_BY_OPTION = ("put-parameter", "keyvault secret")
SET_BY_PLACE = ("user-secrets set", "doppler secrets set", "env:set", "config set --secret")

# Clues that may stand anywhere in the lowered text.
CLUES: dict[str, Shape] = {
    "private key": "private key",
    "authorization": "authorization",
    "bearer ": "bearer",
    "cookie": "cookie",
    "hooks.slack.com": "webhook",
    "/api/webhooks/": "webhook",
    "akia": "cloud key",
    "aiza": "cloud key",
    "eyj": "cloud key",
    "password ": "sql password",
    "identified by ": "sql password",
    "mysql": "mysql -p",
    "mariadb": "mysql -p",
    "sshpass": "login -p",
    "login ": "login -p",
    "mongo": "login -p",
    "cqlsh": "login -p",
    "redis-cli": "redis -a",
    "secret set": "secret body",
    "--from-literal": "literal",
    **dict.fromkeys(SET_PAIRS, "pairs"),
    **dict.fromkeys(SET_BY_OPTION, "value option"),
    **dict.fromkeys(SET_BY_PLACE, "value operand"),
    "secret ": "piped",
    "secrets ": "piped",
    "env add": "piped",
    "pass insert": "piped",
    "sqlplus": "slash login",
    "smbclient": "percent login",
    "htpasswd": "htpasswd",
    **dict.fromkeys(CAPITAL_P, "sqlcmd -P"),
    **dict.fromkeys(("ldap", "-password "), "ldap -w"),
    **dict.fromkeys(("7z", "rar "), "mysql -p"),
    " set ": "setting",
    "-stdin": "piped",
    "--with-token": "piped",
    "sudo -s": "piped",
    "chpasswd": "piped",
    "passphrase-fd": "piped",
}


def redact(text: str, removed: list[str] | None = None) -> str:
    """The text with a mask for each password, token and key that can be told by its name, place or shape.

    They are added to `removed`.
    """
    shapes = _possible_shapes(text.lower())
    variables = _secret_variables(text)
    if not shapes and not variables:
        return text
    from safeshell.known.shapes import mask  # circular

    return mask(text, shapes, variables, removed)


def _possible_shapes(text: str) -> set[Shape]:
    shapes = {shape for clue, shape in CLUES.items() if clue in text}
    if "piped" in shapes and "<<" in text:
        shapes |= {"here-string", "here-document"}
    words = text.split()
    before_signs = text.replace(":", "=").split("=")[:-1]
    if _names_a_secret([part[-LONGEST_ENDING:].rstrip().rpartition(" ")[2] for part in before_signs]):
        shapes.add("assignment")
    if _names_a_secret([word for word in words if "-" in word[:2]]):
        shapes.add("option")
    if "curl" in text and _has_any(text, ("u ", " -u", "user")):
        shapes.add("curl -u")
    if any("@" in rest.partition("/")[0] for rest in text.split("://")[1:]):
        shapes.add("url")
    if _has_any(" ".join([word for word in words if len(word) >= SHORTEST_TOKEN]), TOKEN_PREFIXES):
        shapes.add("token")
    return shapes


def _secret_variables(text: str) -> list[str]:
    """The variables assigned here that we would not let a command print."""
    before_signs = [part[-LONGEST_VARIABLE:] for part in text.split("=")[:-1]]
    names = {part.removeprefix(part.rstrip(VARIABLE_LETTERS)) for part in before_signs}
    return sorted(filter(is_secret_variable, names))


def _names_a_secret(names: list[str]) -> bool:
    return _has_any("_".join([*names, ""]).translate(BREAKS), [ending + "_" for ending in ENDINGS])


def _has_any(text: str, clues: Iterable[str]) -> bool:
    return any(map(text.__contains__, clues))
