"""Keys of unmistakable shape in any file's text. Unlike `redact`, which may be wrong, this must not be."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

SLACK_HOOK = "hooks.slack.com/services/"
BASE62 = "[A-Za-z0-9]"
BASE64 = "[A-Za-z0-9_-]"
# Each kind: the ways in which it starts, and a pattern for the random part that follows.
KINDS: dict[str, tuple[tuple[str, ...], str]] = {
    "an AWS key": (("AKIA", "ASIA"), "[A-Z2-7]{16}"),
    "a GitHub token": (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"\w{36,255}+"),
    "a GitLab token": (("glpat-",), BASE64 + "{20,255}+"),
    "an Anthropic key": (("sk-ant-",), r"[a-z]{3,5}[0-9]{2}-" + BASE64 + "{32,255}+"),
    "an OpenAI key": (("sk-proj-", "sk-svcacct-", "sk-admin-"), BASE64 + "{32,255}+"),
    "an API key": (("sk-or-v1-", "sk-"), BASE62 + "{32,255}+"),
    "a Stripe key": (("sk_live_", "rk_live_"), BASE62 + "{20,255}+"),
    "a Slack token": (("xoxb-", "xoxp-", "xoxa-"), r"(?:[0-9]{8,14}-){1,3}" + BASE62 + "{20,64}+"),
    "a Slack webhook": ((SLACK_HOOK,), r"T\w{8,12}/B\w{8,12}/" + BASE62 + "{24}"),
    "a Google key": (("AIza",), BASE64 + "{35}"),
    "a Google client secret": (("GOCSPX-",), BASE64 + "{28}"),
    "an npm token": (("npm_",), BASE62 + "{36}"),
    "a PyPI token": (("pypi-AgE",), BASE64 + "{50,500}+"),
    "a Hugging Face token": (("hf_",), BASE62 + "{34}"),
    "a SendGrid key": (("SG.",), BASE64 + r"{22}\." + BASE64 + "{43}"),
    "a DigitalOcean token": (("dop_v1_",), "[a-f0-9]{64}"),
    "a Docker token": (("dckr_pat_",), BASE64 + "{27,64}+"),
    "a Shopify token": (("shpat_", "shpss_"), "[a-f0-9]{32}"),
    "an Azure storage key": (("AccountKey=",), "[A-Za-z0-9+/]{86}=="),
}
PRIVATE_KEY = "PRIVATE KEY-----"
# The first lines of keys of one type are much alike, so it takes several. In a string they end in `\n`.
KEY_BODY = r"""(?:(?:\\[rn]|[\s"',+]){1,40}+[A-Za-z0-9/][A-Za-z0-9+/=]{39,4000}+){1,4}"""
KEY_LINE = "[A-Za-z0-9+/]{40,}"
FAKE_WORDS = "example sample dummy fake placeholder redacted changeme notreal your test xxxx 0000".split()
PUBLISHED = ("Eby8vdM02xNOcqFl",)  # how the key of Azure's storage emulator starts
RUNS = ("abcdefghijklmnopqrstuvwxyz", "01234567890", "qwertyuiop", "a1b2c3d4e5f6")  # what people type for a key
RUN_LENGTH = 6  # characters of one that don't turn up by chance
FEWEST_CHARACTERS = 9  # different ones, in a random part

STARTS = tuple(start for starts, _ in KINDS.values() for start in starts)
NO_DIGITS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_+/-"
IN_A_KEY = NO_DIGITS + "0123456789"
# Turns the characters of a key into `x` and all others into blanks, so that a run can be found without a pattern.
INTO_RUNS = bytes.maketrans(bytes(range(128)) + IN_A_KEY.encode(), b" " * 128 + b"x" * len(IN_A_KEY))
SHORTEST_RUN = b"x" * 16
LONGEST_NAME = 60  # characters before a key that are searched for its name
NAME_PARTS = ("key", "token", "secret", "pass", "credential")  # Nearly every secret's name has one.
SCANNED = 256_000  # characters of a text


def may_hold_key(text: str) -> bool:
    """A quick test before `written_keys`, which loads nothing."""
    text = text[:SCANNED]
    for word, start in long_words(text):
        if word.startswith(STARTS) or text.endswith(STARTS, 0, start):
            return True
        if (name := name_before(text, word, start).lower()) and any(part in name for part in NAME_PARTS):
            return True
    return PRIVATE_KEY in text or SLACK_HOOK in text


def long_words(text: str) -> Iterator[tuple[str, int]]:
    """Those that may be random, as nearly every key has a digit. Each comes with its place."""
    runs = text.encode("ascii", "replace").translate(INTO_RUNS) + b" "
    end = 0
    while (start := runs.find(SHORTEST_RUN, end)) >= 0:
        end = runs.find(b" ", start)
        word = text[start:end]
        if word.strip(NO_DIGITS) or (word.startswith(STARTS) and not word.islower()):
            yield word, start


def name_before(text: str, word: str, start: int) -> str:
    """The name that a word is assigned to, or "". In a URL's login, it is the password."""
    before = text[max(start - LONGEST_NAME, 0) : start]
    if before.endswith(":") and "://" in before and text.startswith("@", start + len(word)):
        return "password"
    before = before.rstrip(" \t\"'")
    if not before.endswith(("=", ":")):
        return ""
    before = before.rstrip(" \t\"':=")
    return before.removeprefix(before.rstrip(IN_A_KEY))


def keys_by_shape(text: str) -> dict[str, str]:
    """Each key with its kind. Placeholders and the examples of manuals are left out. The time is linear."""
    kinds = {kind: [start for start in starts if start in text] for kind, (starts, _) in KINDS.items()}
    if not any(kinds.values()) and PRIVATE_KEY not in text:
        return {}
    import re  # lazy

    found: dict[str, str] = {}
    for kind, starts in kinds.items():
        for start in map(re.escape, starts):
            pattern = rf"{start}(?<![A-Za-z0-9+/]{start})({KINDS[kind][1]})(?![\w+-])"
            found |= {key[0]: kind for key in re.finditer(pattern, text, re.ASCII) if not is_fake(key[1])}
    for key in re.finditer(PRIVATE_KEY + KEY_BODY, text):
        lines = re.findall(KEY_LINE, key[0].replace("\\n", " "))
        if lines and not is_fake(lines[-1]):
            found[lines[-1]] = "a private key"
    return found


def is_fake(random_part: str) -> bool:
    lower = random_part.lower()
    if len(set(random_part)) < FEWEST_CHARACTERS or random_part.startswith(PUBLISHED):
        return True
    typed = [run[start : start + RUN_LENGTH] for run in RUNS for start in range(len(run) - RUN_LENGTH + 1)]
    spelt = [spelling for word in FAKE_WORDS for spelling in (word, word.upper(), word.title())]
    return any(piece in lower for piece in typed) or any(word in random_part for word in spelt)
