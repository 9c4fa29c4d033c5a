import pytest

from safeshell.syntax.escapes import decode_escapes

CASES = [
    ("ansi", r"\x72\155\u0020\e\'\z", "rm \x1b'\\z"),
    ("ansi", r"\x{72}\cJ\c?", "r\n\x7f"),
    ("ansi", r"a\0b", "a"),
    ("ansi", r"\303\251\xff", "é\udcff"),
    ("ansi", r"\U00100000\ud800\UFFFFFFFF", "\U00100000\ufffd\ufffd"),
    ("ansi", r"\U0010F200\xf4\x8f\x88\x80", "\udcf4\udc8f\udc88\udc80" * 2),
    ("ansi", "\\x\\", "\\x\\"),
    ("echo", r"\0162\155\'\\n", "rm\\'\\n"),
    ("echo", r"a\cb", "a"),
    ("printf", r"\0162\"\c\0", '\x0e2"\\c\0'),
]


@pytest.mark.parametrize(("style", "text", "expected"), CASES, ids=[f"{style} {text}" for style, text, _ in CASES])
def test_decodes(style, text, expected):
    assert decode_escapes(text, style) == expected
