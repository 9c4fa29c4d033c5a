"""What cmd makes of a line, shown by the words that a program gets."""

import random

import pytest

from safeshell.base.holes import quote, show
from safeshell.programs.windows.wildcards import name_test
from tests.world import CORPUS, World, read_cases, rules_of


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("cmd"))


def marks(world, text, batch=False):
    """The arguments of each call of `mark`."""
    command = f"printf %s {quote(text)} > t.bat; ./t.bat one 'two words'" if batch else f"echo {quote(text)} | cmd"
    result = world.judge({"command": command, "os": "windows"})
    assert not result.findings
    return [show("|".join(call.args)) for call, at in result.trace.calls if call.name == "mark" and not at.frame.probe]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('mark "a & b" c^&d', ["a & b|c&d"]),
        ("mark a>nul b 2>&1", ["a|b"]),
        ("mark a^\n b", ["a|b"]),
        ("mark %USERNAME% %username:~1,-1% %USERNAME:D=x% %NOT_SET% 5%", ["dev|e|xev|%NOT_SET%|5%"]),
        ("cd missing && mark a || mark b", ["b"]),
        ("cd src || mark a && mark b", []),
        ("if 1==2 mark a & mark b", []),
        ("if 10 gtr 9 (mark a) else mark b", ["a"]),
        ("if not exist src (\nmark a\n) else (\nmark b\n)", ["b"]),
        ('for %f in ("a b";c) do mark %f %~f', ["a b|a|b", "c|c"]),
        (r"for %f in (src\*.py) do mark %~nf %~xf", ["main|.py", "util|.py"]),
        ("for /l %i in (3,-2,0) do mark %i", ["3", "1"]),
        ('for /f "tokens=1,3* delims=," %a in ("p,q,r,s,t") do mark %a %b "%c"', ["p|r|s,t"]),
        ('for /f "usebackq skip=1" %a in (`echo x^& echo y`) do mark %a', ["y"]),
        ('start "a title" /b mark a', ["a"]),
        ("exit & mark a", []),
    ],
)
def test_a_command_line(world, line, expected):
    assert marks(world, line) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mark %1 %2 %~nx0 100%% a%NOT_SET%b", ["one|two words|t.bat|100%|ab"]),
        ("\ufeffcall :SUB x\r\nmark %1\r\nexit /b\r\n\r\n:sub\r\nmark %1", ["x", "one"]),
        ("set A=1\nsetlocal\nset a=2\nmark %A%\nendlocal\nmark %A%", ["2", "1"]),
        ("if errorlevel 1 goto b\nset A=1\ngoto c\n:b\nset A=2\n:c\nmark %A%", ["1", "2"]),
        (":again\nmark a\ngoto again", ["a", "a"]),
        (":: mark a & mark b\ngoto missing\nmark c", []),
    ],
)
def test_a_batch_file(world, text, expected):
    assert sorted(marks(world, text, batch=True)) == sorted(expected)


@pytest.mark.parametrize(
    ("pattern", "fits", "misses"),
    [
        ("*.PY", "a.py", "a.pyc"),
        ("*.htm", "a.html", "a.ht"),
        ("a.*", "a", "ab"),
        ("*.", "a", "a.b"),
        ("[a]?", "[a]", "a"),
    ],
)
def test_wildcards(pattern, fits, misses):
    assert name_test([pattern])(fits) and not name_test([pattern])(misses)


@pytest.mark.parametrize("text", ["(" * 500, ":a\ncall :a", "set A=aa\n" + "set A=%A%%A%\n" * 40, "call " * 500 + "x"])
def test_limits_are_reported(world, text):
    result = world.judge({"command": f"printf %s {quote(text)} > t.bat; ./t.bat", "os": "windows"})
    assert rules_of(result) == ["shell.limit"]


@pytest.mark.long
def test_damaged_lines_cause_no_crash(world):
    chance = random.Random(1)
    commands = [case["command"] for case in read_cases(CORPUS / "windows.jsonl")]
    lines = [command.removeprefix("cmd //c ").strip("'") for command in commands]
    pieces = [*'"^%!&|()<>\\/*?:+ ,=\n', "%~dp0", "%NOT_SET%", "%DATE%", '""', "\\\\", "C:", "else"]
    for _ in range(1_500):
        line = chance.choice(lines)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(line) + 1)
            line = line[:at] + chance.choice([*pieces, ""]) + line[at + chance.choice([0, 0, 1, 6, 60]) :]
        command = chance.choice(["cmd //v:on //c {}", "echo {} > t.bat; ./t.bat"]).format(quote(line))
        assert "internal.error" not in rules_of(world.judge({"command": command, "os": "windows"})), command
