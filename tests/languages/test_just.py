"""Which lines of a justfile run, and with what values."""

import pytest

from tests.languages.test_make import assert_linear, calls_of, verdict_of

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


def test_a_long_expression_is_not_cut_short(tmp_path):
    expression = " + ".join(["'a'"] * 2000)
    assert echoed(f"x := {expression}\nr:\n  echo {{{{x}}}}", "", tmp_path) == ["a" * 2000]


def test_backticks_count_even_if_an_import_repeats_the_name(tmp_path):
    (tmp_path / "other.just").write_text("x := 'plain'\n")
    justfile = "set allow-duplicate-variables\nimport 'other.just'\nx := `echo ran`\nr:\n  true"
    assert echoed(justfile, "", tmp_path) == ["ran"]


@pytest.mark.parametrize(
    "item", ["v{0} := 'value'\nr{0}:\n  true {{{{v{0}}}}}\n", "v{0} := `echo {0}`\nr{0} p=v{0}:\n  true {{{{p}}}}\n"]
)
@pytest.mark.long
def test_ten_times_the_justfile_costs_at_most_twelve_times_as_much(item, tmp_path):
    def text_of(names):
        return f"all: r{' r'.join(names)}\n" + "".join(map(item.format, names))

    assert_linear("just", tmp_path / "justfile", text_of)


def test_both_branches_of_an_unknown_test_count(tmp_path):
    assert echoed("x := if `some-tool` == 'x' { 'a' } else { 'b' }\nr:\n  echo {{x}}", "", tmp_path) == ["a", "b"]


@pytest.mark.parametrize(
    ("start", "verdict"),
    [("set not-yet-invented", "ask"), ("[not-yet-invented]", "ask"), ("x := [1]", "ask"), ("[group('g')]", "allow")],
)
def test_what_is_not_modelled_is_not_skipped(start, verdict, tmp_path):
    (tmp_path / "justfile").write_text(f"{start}\nr:\n  true\n")
    assert verdict_of("just", tmp_path) == verdict
