"""JSON for the hook's path.

Importing `json` pulls in `re`, which alone costs more than judging a command, so the C code behind it is tried first.
That code is private and changes between Pythons. Whenever it fails, for whatever reason, `json` gives the answer.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Decoder:
    """What the C scanner reads from a `json.JSONDecoder`."""

    strict = True
    array_hook = object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def loads(text: str) -> Any:
    """As `json.loads`, but a byte order mark is skipped. Raises ValueError."""
    text = text.removeprefix("\ufeff")
    try:
        from _json import make_scanner  # lazy

        start = len(text) - len(text.lstrip())
        value, end = make_scanner(_Decoder)(text, start)  # type: ignore[arg-type]
        if not text[end:].strip():
            return value
    except Exception:
        pass
    import json  # lazy

    return json.loads(text)


def dumps(value: object) -> str:
    """As `json.dumps`: one line of ASCII."""
    try:
        from _json import encode_basestring_ascii, make_encoder  # lazy

        encode = make_encoder(
            markers=None,
            default=repr,
            encoder=encode_basestring_ascii,
            indent=None,
            key_separator=": ",
            item_separator=", ",
            sort_keys=False,
            skipkeys=False,
            allow_nan=True,
        )
        return "".join(encode(value, 0))
    except Exception:
        import json  # lazy

        return json.dumps(value, default=repr)
