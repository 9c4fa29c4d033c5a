"""The keys that are written into source, a compose file or a log, for masking. They are told by shape or by name."""

from __future__ import annotations

import re

from safeshell.known.keys import KEY_LINE, PRIVATE_KEY, is_fake, keys_by_shape, long_words, name_before
from safeshell.known.secrets import is_secret_variable
from safeshell.known.setting_values import keys_in, name_words

WHOLE_BODY = re.compile(PRIVATE_KEY + r"(?P<body>[^-]*+)")


def written_keys(text: str) -> dict[str, str]:
    """Each with what people would call it. The time is linear."""
    found = keys_by_shape(text)
    for key in WHOLE_BODY.finditer(text):  # Its shape has told by one line, and the others must go too.
        lines = re.findall(KEY_LINE, key["body"].replace("\\n", " "))
        if kind := next(filter(None, map(found.get, lines)), ""):
            found |= dict.fromkeys(lines, kind)
    for word, start in long_words(text):
        name = name_before(text, word, start)
        if is_secret_variable("_".join(name_words(name))) and keys_in(word) and not is_fake(word):
            found.setdefault(word, name)
    return found
