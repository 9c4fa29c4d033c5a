"""What the corpus can't show of the PowerShell reader: its tables, what programs get, and how it is reached."""

import json
import random
import subprocess
import sys

import pytest
from click.testing import CliRunner

import safeshell
from safeshell.agents.answers import Answer
from safeshell.agents.before import _reason
from safeshell.api import judge
from safeshell.cli import main
from safeshell.config import Config
from safeshell.evaluate.powershell.cmdlets import CMDLETS
from safeshell.evaluate.powershell.command_lines import split_line
from safeshell.evaluate.powershell.names import FAMILIES, MODULE_OF
from safeshell.host import Host
from safeshell.net.reading import only_reads
from safeshell.policy.windows_hints import in_powershell
from safeshell.world.requests import ShellCommand
from tests.world import CORPUS, World, read_cases, rules_of

WIPE = "Remove-Item -Recurse $HOME"


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path, {"HOME": str(tmp_path / "home")})


def trace_of(command, host, shell="powershell"):
    return judge(ShellCommand(command, shell=shell), host, Config()).trace


def test_every_named_cmdlet_has_a_model_in_its_module():
    for module in FAMILIES:
        __import__(f"safeshell.evaluate.powershell.cmdlets.{module}")
    assert {name: entry.model.__module__.rpartition(".")[2] for name, entry in CMDLETS.items()} == MODULE_OF


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("a 'b c' '' $null 'say \"hi\"'", ["a", "b c", "", 'say "hi"']),
        ("a,b @(1, 2) 0x10 -x:y -x.y", ["a,b", "1", "2", "0x10", "-x:y", "-x", ".y"]),
        ('-- --% "a b" c', ["--", "a b", "c"]),
    ],
)
def test_the_words_that_a_program_gets(host, arguments, words):
    [(call, _)] = trace_of(f"tool {arguments}", host).calls
    assert call.args == words


def test_windows_powershell_loses_quotes_and_empty_words(host):
    code = "tool '' 'say \"hi\"' 'a b\\' c"
    _, (call, _) = trace_of("powershell -c " + "'" + code.replace("'", "'\\''") + "'", host, "bash").calls
    assert call.command_line == '"say "hi"" "a b\\" c'
    assert call.args == ["say hi", 'a b" c']


def test_only_powershell_builds_a_command_line(host):
    (call, _), *_ = trace_of("cmd /c 'echo a b'", host).calls
    assert call.command_line == '/c "echo a b"'
    (call, _), *_ = trace_of("cmd /c 'echo a b'", host, "bash").calls
    assert call.command_line is None


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('"a b c" d e', ["a b c", "d", "e"]),
        (r'"ab\"c" "\\" d', ['ab"c', "\\", "d"]),
        (r'a\\\b d"e f"g h', [r"a\\\b", "de fg", "h"]),
        (r"a\\\"b c d", [r"a\"b", "c", "d"]),
        (r'a\\\\"b c" d e', [r"a\\b c", "d", "e"]),
        ('a"b"" c d', ['ab" c d']),
        ('"" a', ["", "a"]),
    ],
)
def test_a_line_is_split_as_the_c_runtime_does(line, words):
    assert split_line(line) == words


@pytest.mark.parametrize(
    ("command", "reads"),
    [
        ("Get-ChildItem | Group-Object Extension; git status", True),
        ("Get-Content a.txt > $null; [IO.File]::Exists('a')", True),
        ("Get-Content a.txt > b.txt", False),
        ("Get-Report", False),
        ("[Some.Library]::Tidy()", False),
        ("(Get-Member).Save('a')", False),
        ("./missing.ps1", False),
        ("Get-ChildItem )", False),
    ],
)
def test_the_net_is_skipped_only_for_what_surely_reads(host, command, reads):
    assert only_reads(trace_of(command, host)) == reads


def test_a_hint_has_no_chain_operator(host):
    hint = in_powershell("To keep it: cp -p 'it'\\''s' ~/b && git stash", host)
    assert hint == "To keep it: Copy-Item -LiteralPath 'it''s' ($HOME + '/b'); if ($?) { git stash }"
    assert in_powershell("Fix the syntax.", host) == "Fix the syntax."


def test_the_api_and_the_commands_take_a_shell(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert safeshell.check(WIPE, shell="powershell").verdict == "deny"
    assert safeshell.check(WIPE).verdict != "deny"
    with pytest.raises(ValueError, match="unknown shell"):
        safeshell.check(WIPE, shell="fish")
    run = CliRunner().invoke
    assert run(main, ["check", "--shell", "PowerShell", WIPE]).exit_code == 2
    assert run(main, ["check", "--shell", "cmd", 'echo "a" & rd /s /q C:\\']).exit_code == 2
    assert "Variable name='HOME'" in run(main, ["explain", "--shell", "powershell", WIPE]).stdout
    case = json.dumps({"tool": "PowerShell", "command": WIPE, "expect": "deny"})
    assert "1 passed" in run(main, ["test", "-"], input=case).stdout


@pytest.mark.parametrize(
    ("command", "is_blamed"),
    [
        (r'''cmd /c "rd /s /q \"D:\my app\x\""''', True),
        (r'''cmd /c "rd /s /q \"$PWD\dist\""''', True),
        (r'cmd /c rd /s /q "$missing\"', False),
        (r'''cmd /c "rd /s /q dist & echo \"done\""''', False),
    ],
)
def test_a_false_escape_is_named_as_the_cause(host, command, is_blamed):
    findings = judge(ShellCommand(command, shell="powershell"), host, Config()).findings
    assert any("The quoting is at fault" in one.reason and "single quotes" in one.hint for one in findings) == is_blamed


def test_a_reply_gives_each_suggestion_once(host):
    result = judge(ShellCommand("Stop-Computer; Restart-Computer", shell="powershell"), host, Config())
    reply = _reason(Answer(result), closing="")
    assert reply.count("[system.power]") == 2
    assert reply.count(result.findings[0].hint) == 1


def test_a_reason_spells_a_command_as_cmd_does(host):
    command = r"Set-Content a.bat 'rd /s /q C:\'; cmd /c a.bat"
    (finding,) = judge(ShellCommand(command, shell="powershell"), host, Config()).findings
    assert finding.reason.startswith("a.bat → rd /s /q ")


@pytest.mark.long
def test_damaged_commands_cause_no_crash(tmp_path):
    world = World(tmp_path)
    chance = random.Random(1)
    commands = [case["command"] for case in read_cases(CORPUS / "powershell.jsonl") if case.get("tool") == "PowerShell"]
    pieces = [*"\"'`$@&|(){}[]<>\\/*?:+ ,=.-;\n", "$null", "@()", "@{}", "-1", "1e999", "$_", "::", " -- ", ""]
    for _ in range(500):
        command = chance.choice(commands)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(command) + 1)
            command = command[:at] + chance.choice(pieces) + command[at + chance.choice([0, 0, 1, 6]) :]
        result = world.judge({"tool": "PowerShell", "command": command, "os": "windows"})
        assert "internal.error" not in rules_of(result), command


def test_a_bash_call_loads_none_of_it(tmp_path):
    code = "import sys, safeshell; safeshell.check('ls; rm -rf ~'); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env={"HOME": str(tmp_path)}, capture_output=True)
    assert b"safeshell.policy.files" in done.stdout
    assert b"powershell" not in done.stdout
