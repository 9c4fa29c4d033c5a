"""A pattern is ruled out only where the real grep finds nothing."""

import random
import subprocess

import pytest

from safeshell.programs.search.required_text import may_match

PIECES = (
    r"ab c xy ( ) \( \) | \| * ? \? + \+ {0} {2} \{0,1\} { } . ^ $ [ab] [^c] [ ] \. \b \w \x61 \ (?: (?! : -c".split()
)
TEXT = "abc\n(ab|c){2}$\n"


@pytest.mark.long
@pytest.mark.parametrize("dialect", ["-G", "-E", "-P"])
def test_what_is_ruled_out_never_matches(dialect):
    choose = random.Random(dialect)
    patterns = {"".join(choose.choices(PIECES, k=choose.randint(2, 6))) for _ in range(1500)}
    ruled_out = sorted(pattern for pattern in patterns if not may_match(pattern, TEXT, dialect != "-G"))
    assert len(ruled_out) > 50
    for pattern in ruled_out:
        found = subprocess.run(["grep", dialect, "-e", pattern], input=TEXT, capture_output=True, text=True)
        assert not found.stdout, pattern
