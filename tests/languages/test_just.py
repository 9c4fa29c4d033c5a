"""Which lines of a justfile run, and with what values."""

import pytest

from tests.languages.test_make import calls_of

CASES = [
    ("a:\n  echo a\nb:\n  echo b", "", "a"),
    ("a:\n  echo a\n[default]\nb:\n  echo b", "", "b"),
    ("a: b (c 'x')\n  echo a\nb:\n  @echo b\nc p:\n  echo {{p}}", "a", "b x a"),
    ("a p:\n  echo {{p}}\nb:\n  echo b", "a 1 b", "1 b"),
    ("a *ps:\n  echo {{ps}}\nb:\n  echo never", "a 1 b", "1 b"),
    ("a p='d':\n  echo {{p}}", "a", "d"),
    ("x := 'a'\ny := x / 'b' + 'c' # note\nr:\n  echo {{y}}", "", "a/bc"),
    ("x := 'a'\nr:\n  echo {{x}}", "x=given r", "given"),
    ("alias s := long\nother:\n  echo no\nlong:\n  echo yes", "s", "yes"),
    ("[unix]\na:\n  echo unix\n[windows]\na:\n  echo windows", "a", "unix"),
    ("a:\n  #!/bin/sh\n  x=1\n  echo $x", "", "1"),
    ("a:\n  echo {{uuid()}}", "", "<uuid()>"),
]


def echoed(justfile, arguments, directory):
    (directory / "justfile").write_text(justfile + "\n")
    return [word for name, *words in calls_of(f"just {arguments}", directory) if name == "echo" for word in words]


@pytest.mark.parametrize(("justfile", "arguments", "expected"), CASES)
def test_recipes_are_worked_out(justfile, arguments, expected, tmp_path):
    assert echoed(justfile, arguments, tmp_path) == expected.split()


@pytest.mark.parametrize(("terms", "is_worked_out"), [(50, True), (51, False)])
def test_a_long_expression_is_unknown_rather_than_cut_short(terms, is_worked_out, tmp_path):
    expression = " + ".join(["'a'"] * terms)
    words = echoed(f"x := {expression}\nr:\n  echo {{{{x}}}}", "", tmp_path)
    assert words == ["a" * terms] if is_worked_out else words[0].startswith("<")


def test_backticks_count_even_if_an_import_repeats_the_name(tmp_path):
    (tmp_path / "other.just").write_text("x := 'plain'\n")
    justfile = "set allow-duplicate-variables\nimport 'other.just'\nx := `echo ran`\nr:\n  true"
    assert echoed(justfile, "", tmp_path) == ["ran"]
