"""The interpreters' options, held to each one's own help, and where the code is found."""

import re
import shutil
import subprocess
import sys

import pytest

from safeshell.base.limits import LimitError
from safeshell.base.options import Grammar
from safeshell.programs.interpreters.options import NODE, PERL, RUBY
from safeshell.programs.interpreters.python import PYTHON
from safeshell.programs.interpreters.python_modules import RUNNERS, TIMEIT
from tests.programs.described import deeds_of

OPTION = r"(?<![\w-])(--[a-z][\w.-]+|-[\w?])"
READ_BOTH_WAYS = {"--experimental-default-config-file", "--experimental-config-file"}


def help_of(*argv):
    if not shutil.which(argv[0]):
        pytest.skip(f"needs {argv[0]}")
    return subprocess.run(argv, capture_output=True, text=True, stdin=subprocess.DEVNULL).stdout


def listed(text, line, value):
    """Whether each option takes a value. `line` finds where options are named, and `value` tells by what follows."""
    found = {}
    for names in re.findall(line, text, re.MULTILINE):
        found |= dict.fromkeys(re.findall(OPTION, names), bool(re.search(value, names)))
    assert len(found) > 2
    return found


def differences(spec, options):
    grammar = Grammar(spec)
    return [name for name, takes in options.items() if name not in grammar.table or grammar.takes_value(name) != takes]


def test_python():
    options = listed(help_of(sys.executable, "--help"), r"^(-(?:\w|-[\w-]+)(?: [a-z|]+)?) *:", r" \w")
    assert differences(PYTHON, options) == []


@pytest.mark.parametrize("module", ["cProfile", "profile", "trace"])
def test_python_modules_that_run_a_script(module):
    options = listed(help_of(sys.executable, "-m", module, "--help"), r"^  (-\S+(?: \S+)*)", r"[ =][A-Z]{3}")
    assert differences(RUNNERS[module] + " -h|--help", options) == []


def test_timeit():
    text = help_of(sys.executable, "-m", "timeit", "--help")
    names = re.findall(OPTION, "\n".join(re.findall(r"^  (-\w(?:/|, )--[\w-]+)", text, re.MULTILINE)))
    assert names and set(names) <= set(Grammar(TIMEIT + " -h|--help").table)


def test_node():
    options = listed(help_of("node", "--help"), r"^  (-[-\w]\S*(?: -\S+)*)", r"^[^[]*=|-attempt-timeout")
    assert set(differences(NODE, options)) <= READ_BOTH_WAYS


def test_perl():
    options = listed(help_of("perl", "-h"), r"^  (-\w\S*(?: commandline)?)", r"commandline|^-Idirectory")
    assert differences(PERL, options) == []


def test_ruby():
    switches = help_of("ruby", "--help").partition("Dump List")[0]
    options = listed(switches, r"^  (-\S+(?: [-']\S+)*)", r"^-[CEIr][a-z]|'|^--[\w-]+=")
    assert differences(RUBY, options) == []


def test_a_wrong_table_is_noticed():
    assert differences("-a -b=", {"-a": True, "-b": True, "-c": False}) == ["-a", "-c"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("python3 -Pc code -h", ["python code"]),
        ("python3 -Wignore::c -X utf8 -c code", ["python code"]),
        ("python3 --check-hash-based-pycs never z.py", ["python z.py"]),
        ("python3 z.py -c code", ["python z.py"]),
        ("python3 -V z.py", []),
        ("python3 -m cProfile -o out -s time z.py a", ["run python3 -- z.py a"]),
        ("python3 -m cProfile -m z a", ["run python3 -m z a"]),
        ("python3 -m trace -m --count -C out z.py", ["run python3 -- z.py"]),
        ("python3 -m timeit -n 1 -s a b", ["python a\nb"]),
        ("node --title x -e code", ["javascript code"]),
        ("node --inspect z.js a", ["javascript z.js"]),
        ("node inspect z.js", ["javascript z.js"]),
        ("perl -de code", ["perl code"]),
        ("perl -d:Trace z.pl", ["perl z.pl"]),
        ("perl -wl012e code", ["perl code"]),
        ("ruby -v z.rb", ["ruby z.rb"]),
        ("ruby --disable gems -W:no-deprecated -e code", ["ruby code"]),
        # What we don't list is read both ways.
        ("python3 --new x -c code", ["python code", "python x"]),
        ("node --new x -e code", ["javascript code", "javascript x"]),
        ("node --new x --newer y z.js", ["javascript x", "javascript y", "javascript z.js"]),
        ("node --new=x y z.js", ["javascript y"]),
        ("node --new z.js", ["javascript z.js"]),
        ("perl -Zcv -e code", ["perl code"]),
        ("ruby -Z x -e code", ["ruby code", "ruby x"]),
    ],
)
def test_the_code_is_found(line, expected, tmp_path):
    assert deeds_of(line, tmp_path, stdin="input") == expected


def test_too_many_readings_are_a_limit(tmp_path):
    with pytest.raises(LimitError):
        deeds_of("node " + "--new x " * 20 + "z.js", tmp_path)
