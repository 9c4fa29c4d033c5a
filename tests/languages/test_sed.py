"""What we take sed to print is what it prints."""

import subprocess

import pytest

from safeshell.languages.sed.script import read_script
from tests.languages.test_make import calls_of

TEXT = "a1\nb2\na3\nb4\nc5\n"
CASES = [
    ("2,3p", "b2 a3"),
    ("$p", "c5"),
    ("2,$!p", "a1"),
    ("3,1p", "a3"),
    ("/b/,3p", "b2 a3 b4"),
    ("/a/,/a/p", "a1 b2 a3"),
    ("/a/,/b/p", "a1 b2 a3 b4"),
    ("/b/d;p", "a1 a3 c5"),
    ("p;2q", "a1 b2"),
    ("/c/=", "5"),
    (r"s/\(a\)\(.\)/\2&/p", "1a1 3a3"),
    (r"\,b,s|[b|]|x\||p", "x|2 x|4"),
    ("# note\n 1 p", "a1"),
]


@pytest.mark.parametrize(("script", "expected"), CASES)
def test_output_is_worked_out(script, expected, tmp_path):
    (tmp_path / "f").write_text(TEXT)
    assert calls_of(f"ls $(sed -n '{script}' f)", tmp_path)[-1] == ["ls", *expected.split()]


@pytest.mark.parametrize(("script", "expected"), CASES)
def test_sed_prints_the_same(script, expected):
    assert subprocess.check_output(["sed", "-n", script], input=TEXT, text=True).split() == expected.split()


@pytest.mark.parametrize("script", ["N;p", "1~2p", "/A/Ip", "y/a/b/;p"])
def test_what_is_not_modelled_is_unknown(script, tmp_path):
    (tmp_path / "f").write_text(TEXT)
    assert calls_of(f"ls $(sed -n '{script}' f)", tmp_path)[-1] == ["ls", "<sed>"]


@pytest.mark.parametrize(
    ("script", "files"),
    [("s/a/b/gw out", ["out"]), ("/x/W log", ["log"]), ("1{w a;b\n}", ["a;b"]), ("s/w x/w y/", []), ("a w text", [])],
)
def test_written_files_are_found(script, files):
    assert [command.file for command in read_script(script) if command.file] == files
