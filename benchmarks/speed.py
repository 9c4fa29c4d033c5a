"""What each feature of the command line and the API costs, on a small input and on larger ones. No command is run.

All figures are CPU time, and the ratios are of this one run, so they hold on another machine or a busy one.
"""

import argparse
import json
import os
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import safeshell
from benchmarks.scoreboard import ordinary_commands
from corpus import hostile
from safeshell.agents import audit
from safeshell.cli.snippets import is_script
from safeshell.host import Host
from tests.world import World

PROGRAM = str(Path(sys.executable).with_name("safeshell"))
SHORT_RUNS = 9
LONG_RUNS = 3
SYSTEM_FOLDERS = ("/usr/bin", "/usr/sbin")
LOG_LINES = 40_000  # which fill both of the log's files
SMALL = (
    "check ls",
    "check 'git reset --hard'",
    "check --shell powershell Get-ChildItem",
    "check --shell cmd dir",
    "explain 'rm -rf notes'",
    "mask .env",
    "log",
    "rules",
    "config",
    "allow --list",
    "allow --yes",
    "install",
    "doctor",
)
SCRIPT_STEPS = {
    "powershell": ("$v{n} = {n}", "Write-Output $v0 | Out-File -Append $env:TMPDIR/log", "Test-Path README.md"),
    "cmd": ("set V{n}={n}", "echo {n}", "(if exist README.md echo yes)"),
}


def cpu_time():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def seconds(action):
    start = cpu_time()
    action()
    return cpu_time() - start


def medians(actions, runs):
    """The actions take turns, so that a change in the machine's load touches all alike."""
    rounds = [[seconds(action) for action in actions] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def script_for(shell, count):
    if shell == "bash":
        return hostile.script(count)
    steps = [step.format(n=number) for number, step in zip(range(count), cycle(SCRIPT_STEPS[shell]))]
    return (" & " if shell == "cmd" else "\n").join(steps)


def json_lines(objects):
    return "".join(json.dumps(one) + "\n" for one in objects)


class Features:
    def __init__(self, directory, commands):
        self.world = World(directory)
        self.commands = [self.world.relocate(command) for command in commands]
        self.inputs = Path(directory, "inputs")
        self.inputs.mkdir()
        os.environ.clear()
        os.environ.update(self.world.environ)
        os.chdir(self.world.project)
        self.run("install")
        event = {"cwd": os.getcwd(), "tool_name": "Bash", "tool_input": {"command": "rm -rf notes"}}
        subprocess.run([PROGRAM + "-hook"], input=json.dumps(event), text=True, capture_output=True)  # for `allow`

    def run(self, *words, text=""):
        done = subprocess.run([PROGRAM, *map(str, words)], input=text, capture_output=True, text=True)
        assert done.returncode < 3 and "Traceback" not in done.stderr, f"{words} failed: {done.stderr}"

    def python(self, code="pass"):
        subprocess.run([sys.executable, "-I", "-c", code], check=True)

    def some_commands(self, count):
        """An even sample, so that a larger one is as hard."""
        return list(islice(cycle(self.commands[:: len(self.commands) // 100 or 1][:100]), count))

    def file(self, name, text):
        path = self.inputs / name
        path.write_text(text)
        return path

    # Each of these makes an input of some size, and gives the action that uses it.

    def checking(self, shell, count):
        return lambda: self.run("check", "--shell", shell, "-", text=script_for(shell, count))

    def explaining(self, count):
        return lambda: self.run("explain", "-", text=hostile.script(count))

    def testing(self, count):
        text = json_lines({"command": command, "expect": "pass"} for command in self.some_commands(count))
        return lambda: self.run("test", "-", text=text)

    def scanning(self, count):
        path = self.file(f"{count}.sh", hostile.script(count))
        return lambda: self.run("scan", path)

    def masking(self, count):
        lines = (f"PORT_{number}=3000\nTOKEN_{number}=k9Xq2{number}Lm7Rt4Vw8Zp\n" for number in range(count // 2))
        path = self.file(f"{count}.env", "".join(lines))
        return lambda: self.run("mask", path)

    def replaying(self, count):
        events = []
        for number, command in enumerate(self.some_commands(count)):
            use = {"type": "tool_use", "id": number, "name": "Bash", "input": {"command": command}}
            result = {"type": "tool_result", "tool_use_id": number, "content": "a line of output\n" * 200}
            for role, block in (("assistant", use), ("user", result)):
                events.append({"type": role, "cwd": os.getcwd(), "message": {"content": [block]}})
        path = self.file(f"{count}.jsonl", json_lines(events))
        return lambda: self.run("replay", path)

    def logging(self, count, *options):
        state = self.inputs / f"state{count}"
        _, current = audit.files(Host(environ={**os.environ, "XDG_STATE_HOME": str(state)}))
        Path(current).parent.mkdir(parents=True, exist_ok=True)
        fields = {"v": audit.FORMAT, "time": "2026-03-31T09:30:00Z", "session": "a", "cwd": os.getcwd(), "tool": "Bash"}
        calls = ({**fields, "command": text, "verdict": "allow", "rules": []} for text in self.some_commands(count))
        Path(current).write_text(json_lines(calls))
        argv = ["env", f"XDG_STATE_HOME={state}", PROGRAM, "log", *options]
        return lambda: subprocess.run(argv, capture_output=True, check=True)

    # The tables.

    def small_inputs(self):
        actions = {"python -c 'import click'": lambda: self.python("import click")}
        actions |= {"safeshell.check('ls')": lambda: self.python("import safeshell; safeshell.check('ls')")}
        actions |= {f"safeshell {line}": lambda line=line: self.run(*shlex.split(line)) for line in SMALL}
        bare, *costs = medians([self.python, *actions.values()], SHORT_RUNS)
        print(f"\n| From a cold start | A bare Python ({1000 * bare:.0f} ms) times |\n|---|---|")
        for name, cost in zip(actions, costs, strict=True):
            print(f"| `{name}` | {cost / bare:.1f}x |")

    def large_inputs(self):
        makers = {
            "`check`, commands of bash": (2_000, lambda count: self.checking("bash", count)),
            "`check`, commands of PowerShell": (2_000, lambda count: self.checking("powershell", count)),
            "`check`, commands of cmd": (300, lambda count: self.checking("cmd", count)),
            "`explain`, commands": (2_000, self.explaining),
            "`test`, cases": (1_000, self.testing),
            "`scan`, lines": (2_000, self.scanning),
            "`replay`, calls": (1_000, self.replaying),
            "`mask`, lines": (8_000, self.masking),
            "`log`, lines": (LOG_LINES, self.logging),
            "`log --summary --cwd .`, lines": (LOG_LINES, lambda count: self.logging(count, "--summary", "--cwd", ".")),
        }
        print("\n| Large input | Size | A bare Python times | A tenth of that size times |\n|---|---|---|---|")
        for name, (size, make) in makers.items():
            bare, tenth, whole = medians([self.python, make(size // 10), make(size)], LONG_RUNS)
            print(f"| {name} | {size:,} | {whole / bare:.0f}x | {whole / tenth:.1f}x |")

    def in_process(self):
        check = safeshell.check
        times = [
            medians([lambda: check(command)], LONG_RUNS)[0]
            for command in self.commands[:: len(self.commands) // 1_000 or 1]
        ]
        cuts = statistics.quantiles(times, n=100)
        print(
            f"\nAPI, {len(times):,} commands: median {1000 * cuts[49]:.2f} ms, 99th percentile {1000 * cuts[98]:.1f} ms"
        )
        inputs = {
            "Commands of bash": ("bash", 2_000, hostile.script),
            "Lines of a heredoc": ("bash", 10_000, hostile.heredoc),
            "Commands of PowerShell": ("powershell", 2_000, lambda count: script_for("powershell", count)),
            "Commands of cmd": ("cmd", 300, lambda count: script_for("cmd", count)),
        }
        print("\n| `safeshell.check` | Size | Time | A tenth of that size times |\n|---|---|---|---|")
        for name, (shell, size, make) in inputs.items():
            assert check(make(size), shell=shell).parsed, f"{name}: it was not read to its end"
            actions = [lambda text=text: check(text, shell=shell) for text in (make(size // 10), make(size))]
            tenth, whole = medians(actions, LONG_RUNS)
            print(f"| {name} | {size:,} | {1000 * whole:.0f} ms | {whole / tenth:.1f}x |")

    def system_scripts(self):
        files = {path.resolve() for folder in SYSTEM_FOLDERS for path in Path(folder).iterdir() if path.is_file()}
        scripts = sorted(filter(is_script, files))
        [bare] = medians([self.python], SHORT_RUNS)
        cost = seconds(lambda: self.run("scan", *scripts))
        print(f"\n`scan` of the {len(scripts)} scripts in {' and '.join(SYSTEM_FOLDERS)}:", end=" ")
        print(f"{cost:.1f} s, or {cost / len(scripts) / bare:.0f}x a bare Python for each")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commands", help="JSON lines of commands to time, in place of the corpus's harmless ones")
    commands = ordinary_commands(parser.parse_args().commands)
    with tempfile.TemporaryDirectory() as directory:
        features = Features(directory, commands)
        features.small_inputs()
        features.large_inputs()
        features.in_process()
        features.system_scripts()


if __name__ == "__main__":
    main()
