"""Which parts of a setting are secret in ordinary configuration, where only what is plainly a credential is."""

from __future__ import annotations

import re

from safeshell.known.redact import redact
from safeshell.known.secrets import is_secret_variable
from safeshell.known.setting_values import (
    OPEN_WORDS,
    PLACE,
    URL_START,
    Span,
    is_plain,
    keys_in,
    name_words,
    names_a_secret,
    secret_parts,
)

# A value that says where the real one is: ${env:TOKEN}, <%= ENV["KEY"] %>, !Ref Key, op://vault/item, ENC(…).
INDIRECT = re.compile(r"\$[{(]|\{\{|<%|#\{|\A(?:![A-Z]\w+ |@Microsoft\.|@[\w.]+@\Z|arn:|op://|ENC[(\[]|[\[{])")
EXPANSION = re.compile(r"\$\{[^{}]*+\}")  # In `${TOKEN:-none}`, nothing is assigned to TOKEN.
MOST_PIECES = 20  # that are looked for in one value, which keeps the time linear; with more, all of it is secret
BEFORE_PASSWORD = ("password=", "pwd=")  # in a connection string


def credentials_in(name: str, value: str) -> list[Span]:
    """All of the value if it is one by its name, and otherwise those within it, as in a URL or a connection string."""
    if _is_credential(name, value):
        return [(0, len(value))]
    removed: list[str] = []
    redact(EXPANSION.sub("$X", value), removed)
    if len(removed) > MOST_PIECES:
        return [(0, len(value))]
    spans = []
    for piece in [piece.strip("\"'") for piece in removed]:
        start = value.find(piece)
        end = start + len(piece)
        is_password = value.startswith("@", end) or value[:start].lower().endswith(BEFORE_PASSWORD)
        if start >= 0 and _is_credential("password" if is_password else "key", piece):
            spans.append((start, end))
    return spans


def _is_credential(name: str, value: str) -> bool:
    """Ordinary words are one only under a name that leaves no doubt: `db_password`, but not `partition_key`."""
    words = name_words(name)
    if not OPEN_WORDS.isdisjoint(words) or not (names_a_secret(name) or "AUTHORIZATION" in words):
        return False
    is_a_place = URL_START.match(value) or (PLACE.fullmatch(value) and is_plain(value))
    if is_a_place or INDIRECT.search(value) or not secret_parts("password", value) or not secret_parts(name, value):
        return False
    ending = words[-2:] if words[-1] == "KEY" else words[-1:]
    is_random = bool(keys_in(value)) or not (is_plain(value) or value.isalpha())
    return is_random or is_secret_variable("_".join(ending))
