"""Values, patterns and options: the small pieces that everything else rests on."""

import fnmatch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from safeshell.base import holes
from safeshell.base.holes import DOWNLOADED, SECRET, UNSET, unknown
from safeshell.base.options import Grammar, Options
from safeshell.base.patterns import matches

seeded = settings(derandomize=True, max_examples=300, database=None, deadline=None)
plain = st.text(st.characters(max_codepoint=0xFFFFF), max_size=12)


@seeded
@given(plain, plain, st.text("abc é$", min_size=1, max_size=12))
def test_a_hole_keeps_its_kind_and_label_in_any_text(before, after, label):
    text = before + unknown(label, SECRET) + unknown("next", DOWNLOADED) + after
    assert holes.is_known(before + after) and not holes.is_known(text)
    assert holes.labels(text, SECRET) == [label]
    assert holes.fill(text, "") == before + after
    assert holes.show(text) == f"{before}<{label}><next>{after}"


def test_only_an_unset_variable_is_really_empty():
    assert holes.actual(f"a{unknown('$X', UNSET)}b") == "ab"
    assert not holes.is_known(holes.actual(unknown("$X")))


@seeded
@given(
    st.lists(st.sampled_from(["a", "b", ".", "*", "?", "[ab]", "[!a]", "[a-c]"]), max_size=6),
    st.text("abc.", max_size=6),
)
def test_patterns_agree_with_fnmatch(parts, text):
    assert matches("".join(parts), text) == fnmatch.fnmatchcase(text, "".join(parts))


RM = Grammar("-r|-R|--recursive -f|--force -t|--target= --backup=?", "prefixes")


def read(line, grammar=RM):
    options = Options()
    options.read(grammar, line.split())
    return options


@pytest.mark.parametrize(
    "line", ["-rf x", "-r -f x", "-fR x", "--recursive --force x", "--rec --f x", "x -rf", "-rf -- x"]
)
def test_spellings_mean_the_same(line):
    options = read(line)
    assert (options.has("-r"), options.has("--force"), options.operands, options.unlisted) == (True, True, ["x"], [])


@pytest.mark.parametrize("line", ["-t d x", "-td x", "-ftd x", "--target d x", "--target=d x", "x --tar d"])
def test_values(line):
    assert (read(line).value("-t"), read(line).operands) == ("d", ["x"])


def test_what_is_no_option():
    assert read("-- -rf x").operands == ["-rf", "x"]
    assert read("x -rf", Grammar(RM.spec, "ordered")).operands == ["x", "-rf"]
    assert read("--backup x").operands == ["x"]
    assert read("-rz --odd").unlisted == ["-z", "--odd"]
