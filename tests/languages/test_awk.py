"""What we take awk to print is what it prints, and what it starts is followed."""

import subprocess

import pytest

from tests.languages.test_make import calls_of

TEXT = "a:1 x\nb:2 y\n"
CASES = [
    ("'{print $2}'", "x y"),
    ("-F: '{print $1}'", "a b"),
    ("'/b/'", "b:2 y"),
    ("'NR == 1 {print $NF}'", "x"),
    ("-v p=pre '{print p $2}'", "prex prey"),
    ("""'{$1 = "new"; print}'""", "new x new y"),
    ("""'{sub(/:/, "-"); print $1}'""", "a-1 b-2"),
    ("""'BEGIN {print "s"} {printf "%s.", $2} END {print "e"}'""", "s x.y.e"),
    ("-F'[:]' '$2 != \"1 x\" {print $1}'", "b"),
]


@pytest.mark.parametrize(("arguments", "expected"), CASES)
def test_output_is_worked_out(arguments, expected, tmp_path):
    (tmp_path / "f").write_text(TEXT)
    assert calls_of(f"ls $(awk {arguments} f)", tmp_path)[-1] == ["ls", *expected.split()]


@pytest.mark.parametrize(("arguments", "expected"), CASES)
def test_awk_prints_the_same(arguments, expected):
    assert subprocess.check_output(f"awk {arguments}", shell=True, input=TEXT, text=True).split() == expected.split()


def test_any_other_form_is_unknown_but_what_it_may_print_is_kept(tmp_path):
    (tmp_path / "f").write_text(TEXT)
    command = """ls $(awk 'function f(v) {return v "!"} {print f($2)}' f)"""
    assert calls_of(command, tmp_path)[-1] == ["ls", "<what awk prints>", "x!", "y!"]


@pytest.mark.parametrize(
    ("code", "starts"),
    [
        ('{system("ls " $2)}', True),
        ('{"ls " $2 | getline line}', True),
        ('{print "ls " $2 | "sh"}', True),
        ('{print "ls " $2 | "cat"}', False),
    ],
)
def test_commands_are_followed(code, starts, tmp_path):
    assert (["ls", "y"] in calls_of(f"awk '{code}' <<< 'x y'", tmp_path)) == starts
