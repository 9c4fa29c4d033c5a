"""A hole keeps its kind and its label in any text."""

from hypothesis import given, settings
from hypothesis import strategies as st

from safeshell.base import holes
from safeshell.base.holes import DOWNLOADED, SECRET, UNSET, unknown

seeded = settings(derandomize=True, max_examples=300, database=None, deadline=None)
plain = st.text(st.characters(max_codepoint=holes.FIRST_CODE - 1), max_size=12)


@seeded
@given(plain, plain, st.text("abc é$", min_size=1, max_size=12))
def test_a_hole_keeps_its_kind_and_label_in_any_text(before, after, label):
    text = before + unknown(label, SECRET) + unknown("next", DOWNLOADED) + after
    assert holes.is_known(before + after) and not holes.is_known(text)
    assert holes.labels(text, SECRET) == [label]
    assert holes.fill(text, "") == before + after
    assert holes.show(text) == f"{before}<{label}><next>{after}"


@seeded
@given(st.text(st.characters(min_codepoint=0xF0000) | st.characters(min_codepoint=holes.FIRST_CODE), max_size=12))
def test_outside_text_keeps_its_bytes_and_is_never_a_hole(text):
    taken = holes.without_holes(text)
    assert holes.is_known(taken)
    assert taken.encode(errors="surrogateescape") == text.encode()


def test_only_an_unset_variable_is_really_empty():
    assert holes.actual(f"a{unknown('$X', UNSET)}b") == "ab"
    assert not holes.is_known(holes.actual(unknown("$X")))


def test_a_hole_that_was_cut_short_ends_where_known_text_starts():
    start = unknown("label", SECRET)[:2]
    assert holes.pieces(f"{start}x") == [(SECRET, start), (None, "x")]
    assert holes.pieces(f"x{start}") == [(None, "x"), (SECRET, start)]
