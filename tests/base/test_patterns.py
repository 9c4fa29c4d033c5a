import fnmatch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from safeshell.base.patterns import matches


@settings(derandomize=True, max_examples=300, database=None, deadline=None)
@given(
    st.lists(st.sampled_from(["a", "b", ".", "*", "?", "[ab]", "[!a]", "[a-c]"]), max_size=6),
    st.text("abc.", max_size=6),
)
def test_patterns_agree_with_fnmatch(parts, text):
    assert matches("".join(parts), text) == fnmatch.fnmatchcase(text, "".join(parts))


@pytest.mark.parametrize(
    ("pattern", "hit", "miss"),
    [
        ("@(a|b).c", "b.c", "ab.c"),
        ("+(a|b)", "abba", ""),
        ("*(a)b", "b", "cb"),
        ("?(a)b", "ab", "aab"),
        ("!(*.c)", "a.h", "a.c"),
        ("[]a-]", "-", "b"),
        ("[![:digit:]]", "a", "1"),
        ("a\\*", "a*", "ab"),
        ("[a", "[a", "a"),
    ],
)
def test_groups_and_brackets(pattern, hit, miss):
    assert matches(pattern, hit) and not matches(pattern, miss)
