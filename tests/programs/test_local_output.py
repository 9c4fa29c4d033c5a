"""Where we work out what a program prints, the real one prints the same."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from safeshell.base.holes import is_known
from safeshell.programs.jq.edits import edited
from tests.oracle.sandbox import inside
from tests.programs.described import output_of, plant

TEXT = "b:2:x\na:1\nplain\n"
DOCUMENT = '{"a": {"b": [1], "c": "x|y"}, "n": 1}'
LINES = r"""
    echo -n a b; echo -- -n; echo -ne 'a\tb'; echo - a; echo -nx a
    printf '%s-%s\n' a b c; printf '%5s|%-3d|%03d%%' a 1 2; printf '%*s|' 4 a; printf -- '%b%c' 'a\n' xy; printf 'a\n'
    seq 3; seq 2 4
    head -n 2; head -1; head -n -1; head -n -0; head -n -9; head -c 3; tail -n 1; tail -n +2; tail -n 0; tail -c 2
    cat a.txt - a.txt; sort; sort -ru; tac; rev; uniq; fold -w 2
    cut -d: -f2; cut -d: -f2-; cut -d: -f-1,3; cut -c2-3
    tr a-c A-C; tr -d :a; tr '[:lower:]' '[:upper:]'; tr abp x; tr -s a-z x; tr '\n' ' '; tr a xyz
    base64; xxd -p
    dirname a/b/ a / /a; basename a/b.c .c; basename -s .c a/b.c .c; basename /; readlink link; realpath link/c.py
    readlink -f link; pwd; ls; ls -A; ls -r src; ls -d src a.txt
    ls -t; ls -tr; ls -S; ls -Sr src; ls -t b.txt a.txt; ls -I '*.txt'; ls -A --ignore='*'; ls --hide=src
    grep a; grep -v a; grep -o '[0-9]'; grep -x plain; grep -iw A; grep -E 'x|1'; grep -F . ; grep -e x -e 1
    grep -rl two a.txt src; grep -rL two src; grep -rl --include=d.py t src
    grep -rlv two a.txt b.txt src; grep -rLv two a.txt b.txt src
    find . -name '*.py'; find . -maxdepth 1 -type f; find src -mindepth 1 ! -type d; find . -empty; find . -size -1c
    find . -name src -prune -o -type f -print; find -L link -type f; find . -regex '.*/[ab].txt'
    find src -type f -printf '%h %f\n'; find . '(' -name a.txt -o -iname 'C.*' ')' -type f
"""
COMMANDS = [command.strip() for line in LINES.strip().splitlines() for command in line.split(";")]
QUERIES = [
    ".",
    ".n = 2",
    "del(.a.b)",
    '.a["c"] += "|z" | .new.deep = [1, 2]',
    ".a.b += [2]",
    '.a += {"d": 1}',
    ".n += 1",
]


def run(argv, stdin, folder=None):
    return subprocess.run(argv, input=stdin, cwd=folder, capture_output=True, text=True).stdout


def both_outputs():
    folder = plant(Path("/tmp/tree"))
    return {line: [output_of(line, folder, TEXT), run(shlex.split(line), TEXT, folder)] for line in installed()}


def installed():
    return [line for line in COMMANDS if shutil.which(line.split()[0])]


def test_outputs_agree():
    for line, (ours, real) in inside(both_outputs).items():
        if line.startswith(("find", "grep -r")):  # Their order isn't modelled.
            assert sorted(ours.splitlines()) == sorted(real.splitlines()), line
        else:
            assert ours == real, line


def real_edits():
    return [run(["jq", query], DOCUMENT) for query in QUERIES]


@pytest.mark.skipif(not shutil.which("jq"), reason="jq is not installed")
def test_jq_edits_agree():
    ours = [json.loads(edited(DOCUMENT, query)) for query in QUERIES]
    assert ours == [json.loads(output) for output in inside(real_edits)]


@pytest.mark.parametrize("query", [".a, .n", ".n == 1", ".a.b[0] = 1", ".n.deep = 1", '.n += "x"', "map(.)", ". = 1"])
def test_any_other_query_is_not_worked_out(query):
    assert edited(DOCUMENT, query) == ""


@pytest.mark.parametrize("line", ["cat -b", "ls -l", "seq -w 3", "cut --complement -c1", "tr -c a b", "grep -A1 a"])
def test_what_is_not_modelled_is_unknown(line, tmp_path):
    assert not is_known(output_of(line, tmp_path, TEXT))


def test_a_file_is_listed_for_a_match_late_in_a_long_line(tmp_path):
    (tmp_path / "long").write_text("x" * 1000 + "needle\n")
    assert output_of("grep -l needle long", tmp_path) == "long\n"
    assert output_of("grep -l thread long", tmp_path) == ""


def test_a_file_that_would_take_too_long_to_search_is_listed_either_way(tmp_path):
    (tmp_path / "long").write_text("x" * 1_000_000 + "\n")
    assert output_of("grep -l '.*y' long", tmp_path) == output_of("grep -L '.*y' long", tmp_path) == "long\n"
    assert not is_known(output_of("grep '.*y' long", tmp_path))
