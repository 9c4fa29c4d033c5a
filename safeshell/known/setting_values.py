"""Which parts of a setting are secret, by its name and its value. What isn't plainly harmless is."""

from __future__ import annotations

import re

from safeshell.known.redact import TOKEN_PREFIXES
from safeshell.known.secrets import ABOUT_SECRETS, DOUBTFUL_WORDS, SECRET_MASK, SECRET_WORDS

Span = tuple[int, int]  # a start and an end, in characters

# Names, by their words in upper case.
TELLING_WORDS = (
    SECRET_WORDS
    | DOUBTFUL_WORDS
    | set("KEYS TOKENS PASSWORDS PW PSK PIN OTP TOTP SALT PEPPER SEED MNEMONIC PHRASE CREDS COOKIE HMAC BEARER".split())
)
TELLING_PARTS = ("SECRET", "PASSW", "PASSCODE", "APIKEY", "AUTHTOKEN")  # These count inside a word too.
HOOK_WORDS = frozenset(("WEBHOOK", "HOOK", "INVITE"))  # Whoever has such a URL may use it.
# A name that ends in one of these holds an amount or a choice, even beside a telling word: TOKEN_TTL, AUTH_PROVIDER.
MEASURES = ABOUT_SECRETS | set(
    """PORT HOST DOMAIN USER USERNAME MODE LEVEL ENABLED DISABLED REQUIRED PROVIDER METHOD ALGORITHM ISSUER AUDIENCE
    HEADER PREFIX REGION TIMEOUT INTERVAL EXPIRES EXPIRATION LIFETIME AGE MS SECONDS MINUTES HOURS DAYS BYTES ROUNDS
    SECURE SAMESITE IN STRATEGY SCOPE SCOPES""".split()
)
OPEN_WORDS = frozenset(("PUBLIC", "PUBLISHABLE"))
AMOUNT_WORDS = frozenset(("MAX", "MIN", "NUM"))  # MAX_TOKENS
# Under a name with one of these, ordinary words are harmless.
PLAIN_WORDS = MEASURES | set(
    """ENV ENVIRONMENT STAGE PROFILE HOSTS HOSTNAME SERVER ADDR ADDRESS ORIGIN ORIGINS BASE ROOT HOME FOLDER DIRECTORY
    DB DATABASE SCHEMA TABLE BUCKET QUEUE TOPIC CHANNEL NAMESPACE PROJECT ORG OWNER REPO BRANCH TAG IMAGE VERSION MODEL
    DRIVER ADAPTER ENGINE BACKEND CONNECTION PROTOCOL SCHEME FORMAT LOG DEBUG LANG LANGUAGE LOCALE TZ TIMEZONE ZONE
    CURRENCY THEME TITLE DESCRIPTION LABEL EMAIL FROM OPTIONS OPTS FLAGS FEATURE FEATURES TARGET PLATFORM MODULE APP
    REGISTRY EDITOR BROWSER SHELL ROLE WORKERS RETRIES MAX MIN PGHOST PGPORT PGUSER PGDATABASE PGSSLMODE SSLMODE DBNAME
    PYTHONPATH CHARSET ENCODING CACHE STORE DISK MAILER OUTPUT""".split()
)

# Values, in lower case.
SWITCHES = frozenset("true false yes no on off null none nil 0 1 enabled disabled".split())
COMMON_VALUES = frozenset(
    """development dev production prod staging test testing local localhost debug info warn warning error trace verbose
    silent auto default always never json text utf8 utf-8 utc http https require disable prefer""".split()
)
# A placeholder has one of these, and otherwise only fillers and the words of the setting's name.
PLACEHOLDER_WORDS = frozenset(
    """your changeme change changethis replace replaceme example dummy fake test testing placeholder todo tbd sample
    mock insert redacted here fixme unset real""".split()
)
FILLERS = frozenset(
    """a an the my me this it with for in to not do use goes put only dev local production prod api key secret token
    password pass value id sk pk access client super""".split()
)

LONGEST_WORD = 20  # letters
LONGEST_NUMBER = 8  # digits, as in a date
LONGEST_BARE_NUMBER = 5  # digits, under a name that says nothing
LONGEST_PLAIN = 500  # characters of a value that may be harmless
SHORTEST_KEY = 12  # characters of a run of letters and digits that is taken for a key wherever it stands
SHORTEST_PREFIXED = 20  # characters of a token with a well-known start
LETTERS_PER_VOWEL = 6  # at most, in a word
ABBREVIATION = 5  # characters, up to which anything may be one: s3, k8s, HS256

NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
RUN = re.compile(r"[^\W_]+")
WORD = re.compile(r"(?P<letters>[A-Z]+|[A-Z]?[a-z]++(?:[A-Z][a-z]{2,}+)*+[A-Z]{0,3})[0-9]{0,4}|[0-9]++[a-z]{0,7}")
REFERENCE = re.compile(r"\$\{\w+\}|\$[A-Z_][A-Z_0-9]*\b|\$\{\{[\w. ]+\}\}")
COMMAND = re.compile(r"\$\((?!echo|printf)(?P<line>[a-z]+ [^|<=]*)\)")  # as `$(gh auth token)`
DEFAULTED = re.compile(r"\$\{\w+:?[-=](?P<default>[^{}]*)\}")
BLANK = re.compile(r"<[A-Za-z _-]+>|(?:[a-z]{2,4}[-_]){0,2}(?:[xX]{3,}|\*{3,}|\.{3})")
AMOUNT = re.compile(rf"-?[0-9]{{1,{LONGEST_BARE_NUMBER}}}(?:\.[0-9]{{1,3}}){{0,3}}(?:ms|[smhd%]|[kKmMgG][bB]?)?")
PLACE = re.compile(r"(?:~|\.{1,2}|\$\{?\w+\}?)?/.*|(?:localhost|[0-9.]{7,15}):[0-9]+")
PLAIN_SIGNS = re.compile(r"""[\w \t.,:/@~*+|()<>\[\]'"=-]*""")
URL_START = re.compile(r"(?:[a-z][a-z0-9+]{1,20}:){1,2}//|(?:file|sqlite):")
AUTHORITY = re.compile(r"[\w.,:\[\]${}-]*")
PARAMETER = re.compile(r"[?&;#](?:(?P<name>[\w.-]{1,40})=)?(?P<value>[^&;#]*)")
TOKEN = re.compile(r"[\w+=-]+")
WORDS_AND_DIGITS = re.compile(r"[a-z]+|[0-9]+|[^\W_]")


def secret_parts(name: str, value: str, is_wary: bool = False) -> list[Span]:
    """Where the value is secret: nowhere, all of it, or in a URL only its credentials.

    `is_wary` is for a file that is meant for secrets, where a number or a path under an unknown name may be one.
    """
    words = name_words(name)
    if len(value) > LONGEST_PLAIN:
        return [(0, len(value))]
    if _is_placeholder(words, value):
        return []
    if defaulted := DEFAULTED.fullmatch(value):
        return shifted(secret_parts(name, defaulted["default"], is_wary), defaulted.start("default"))
    if URL_START.match(value) and not _is_telling(words) and len(value.split()) == 1:
        return _in_url(words, value)
    return [] if _is_harmless(words, value, is_wary) else [(0, len(value))]


def shifted(spans: list[Span], offset: int) -> list[Span]:
    return [(start + offset, end + offset) for start, end in spans]


def name_words(name: str) -> list[str]:
    """In upper case: `dbPassword` and `db.password` have the same."""
    return [word.upper() for word in NAME_WORD.findall(name)]


def names_a_secret(name: str) -> bool:
    return _is_telling(name_words(name))


def keys_in(text: str) -> list[Span]:
    """The words of free text, such as a comment, that look like keys."""
    return [found.span() for found in TOKEN.finditer(text) if _looks_like_key(found[0])]


def is_plain(text: str) -> bool:
    """Whether the text is only ordinary words and short numbers, with ordinary signs between them."""
    text = REFERENCE.sub("", text)
    return bool(PLAIN_SIGNS.fullmatch(text)) and all(map(_is_word, RUN.findall(text))) and not keys_in(text)


def _is_telling(words: list[str]) -> bool:
    if not words or words[-1] in MEASURES or words[0] in AMOUNT_WORDS:
        return False
    return any(word in TELLING_WORDS or any(part in word for part in TELLING_PARTS) for word in words)


def _is_placeholder(words: list[str], value: str) -> bool:
    """Whether the value says nothing even under a secret's name."""
    lower = value.strip().lower()
    if not lower or lower in SWITCHES or value == SECRET_MASK or BLANK.fullmatch(value):
        return True
    if command := COMMAND.fullmatch(value):
        return is_plain(command["line"])
    if REFERENCE.fullmatch(value):
        return all(map(_is_word, RUN.findall(value)))
    parts = set(WORDS_AND_DIGITS.findall(lower))
    others = parts - PLACEHOLDER_WORDS - FILLERS - {word.lower() for word in words}
    return not PLACEHOLDER_WORDS.isdisjoint(parts) and all("1234567890".startswith(part) for part in others)


def _is_harmless(words: list[str], value: str, is_wary: bool) -> bool:
    if _is_telling(words) or not is_plain(value) or _holds_credentials(value):
        return False
    if not PLAIN_WORDS.isdisjoint(words) or value.lower() in COMMON_VALUES:
        return True
    return not is_wary and bool(AMOUNT.fullmatch(value) or PLACE.fullmatch(value))


def _holds_credentials(value: str) -> bool:
    """As `user:word@host`, `Server=db;Password=word` and `--token word` do."""
    before_host, at_sign, _ = value.rpartition("@")
    has_pairs = not set(value).isdisjoint("=: ")
    return bool(at_sign and ":" in before_host) or (has_pairs and any(map(names_a_secret, RUN.findall(value))))


def _is_word(run: str) -> bool:
    if len(run) <= ABBREVIATION:
        return True
    found = WORD.fullmatch(run)
    if not found:
        return False
    letters = (found["letters"] or "").lower()
    if not letters:
        return sum(map(str.isdecimal, run)) <= LONGEST_NUMBER
    return len(letters) <= LONGEST_WORD and len(letters) <= LETTERS_PER_VOWEL * sum(map(letters.count, "aeiouy"))


def _looks_like_key(token: str) -> bool:
    runs = RUN.findall(token)
    if len(token) >= SHORTEST_PREFIXED and token.lower().startswith(tuple(TOKEN_PREFIXES)) and not token.isupper():
        return any(map(str.isdecimal, token)) or not all(map(_is_word, runs))
    odd = [run for run in runs if run.isascii() and not _is_word(run)]
    mixed = [run for run in runs if not run.isalpha() and not run.isdecimal()]
    return sum(map(len, odd)) >= SHORTEST_KEY or sum(map(len, mixed)) >= SHORTEST_PREFIXED


def _in_url(words: list[str], url: str) -> list[Span]:
    """The password, and whatever in the path or the query may be a token. The host is no secret."""
    scheme = URL_START.match(url)
    start = scheme.end() if scheme else 0
    spans: list[Span] = []
    credentials, at_sign, _ = url[start:].rpartition("@")  # A password may hold any sign, unescaped.
    user, colon, password = credentials.partition(":")
    if at_sign and (colon or "/" not in user):
        if not is_plain(user):
            spans.append((start, start + len(user)))
        spans += shifted(secret_parts("password", password), start + len(user + colon))
        start += len(credentials + at_sign)
    host = AUTHORITY.match(url, start)
    start = host.end() if host else start
    query = PARAMETER.search(url, start)
    path = url[start : query.start() if query else len(url)]
    if path.strip("/") and not HOOK_WORDS.isdisjoint(words) and not url.startswith("http://localhost"):
        return [*spans, (start + 1, len(url))]
    for segment in path.split("/"):
        if not is_plain(segment):
            spans.append((start, start + len(segment)))
        start += len(segment) + 1
    for parameter in PARAMETER.finditer(url, start - 1):
        spans += shifted(secret_parts(parameter["name"] or "", parameter["value"]), parameter.start("value"))
    return spans
