"""Keys are put together here, so that this file holds none."""

import pytest

from safeshell.known.keys import keys_by_shape

RANDOM = "r8Kq2LmZx7Vb4Nc9Td1Wy6Hs3Jf5Gp0AeUiO"


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (f'token = "ghp_{RANDOM}"', ["a GitHub token"]),
        (f"KEY=sk-ant-api03-{RANDOM}\r\n", ["an Anthropic key"]),
        (f"-----BEGIN PRIVATE KEY-----\r\n{RANDOM * 2}\r\n", ["a private key"]),
        (f'"-----BEGIN PRIVATE KEY-----\\n{RANDOM * 2}\\n"', ["a private key"]),
        ("-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----", []),
        (f"sk_test_{RANDOM}", []),
        (f"task-{RANDOM}", []),
        (f"ghp_FAKE{RANDOM}", []),
        (f"sha512-{RANDOM}AIza{RANDOM[:35]}+{RANDOM}", []),
    ],
)
def test_keys_are_told_from_what_only_looks_like_one(text, kinds):
    assert list(keys_by_shape(text).values()) == kinds
