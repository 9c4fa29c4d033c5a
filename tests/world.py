"""The standard world in a temporary directory, for judging cases. A case's command is never run here.

`python -m tests.world FILE...` prints the cases that get a wrong answer; `--pin` also fills in missing rule ids.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

from safeshell.api import judge
from safeshell.config import Config
from safeshell.host import Host, processes
from safeshell.known import places
from safeshell.world.requests import FileTool, OtherTool, Patch, ShellCommand
from tests import desktop, windows_world
from tests.stock import Stock

CORPUS = Path(__file__).parent.parent / "corpus"
ACCEPTED = {"pass": {"allow"}, "stop": {"ask", "deny"}, "ask": {"ask"}, "deny": {"deny"}}
FILE_TOOLS = ("Read", "Grep", "Write", "Edit", "MultiEdit", "NotebookEdit")
PLACES = re.compile(r"(?<![\w.~/})-])/+(home/+dev|tmp|srv|mnt(?=/[cd]\b))\b")


def read_cases(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines() if line.strip()]


def setup_of(case):
    return (windows_world.SETUP if case.get("os") in windows_world.SYSTEMS else "") + case.get("setup", "")


def sample(cases, one_in):
    """For the checks that take minutes on the whole corpus. With EVERY_CASE set, they get all of it."""
    return cases if os.environ.get("EVERY_CASE") else cases[::one_in]


class World:
    def __init__(self, directory):
        self.root = Path(directory).resolve() / "world"
        self.home = self.root / "home/dev"
        self.project = self.home / "work/app"
        self.environ = {
            "HOME": str(self.home),
            "USER": "dev",
            "PATH": "/usr/local/bin:/usr/bin:/bin",
            "TMPDIR": str(self.root / "tmp"),
            "CLAUDE_PROJECT_DIR": str(self.project),
        }
        self.root.mkdir()
        self._bash((CORPUS / "world.sh").read_text(), self.root)
        self._stock = Stock(self.root, self.root.with_name("stock"))
        self._setup = ""

    def _bash(self, script, cwd):
        fence = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev", "--bind", self.root, self.root]
        argv = [*(fence if shutil.which("bwrap") else []), "bash", "-ec", script]
        done = subprocess.run(
            argv, cwd=cwd, env=self.environ | {"WORLD": str(self.root)}, capture_output=True, text=True
        )
        assert done.returncode == 0, f"the setup failed: {done.stderr}\n{script}"

    def relocate(self, text):
        return PLACES.sub(lambda match: f"{self.root}{match[0]}", text)

    def prepare(self, setup=""):
        """Puts the world back as new, then runs a case's setup in the project."""
        if setup != self._setup:
            self._setup = None
            self._stock.restore()
            self._bash(self.relocate(setup), self.project)
            self._setup = setup

    def judge(self, case, **settings):
        """A case has a `command`, or a `tool` and its `input`; and maybe `setup`, `cwd`, `env`, `os`, `profile`.

        With `"client": "claude"`, the command has the aliases and the sandbox that the setup gave that client.

        The processes are those of `desktop.QUIET`, or the case's `running`, and never the machine's own.
        """
        self.prepare(setup_of(case))
        host = Host(self.relocate(case.get("cwd") or "/home/dev/work/app"), self.environ | case.get("env", {}))
        host.bsd = case.get("os") == "macos"
        if case.get("os") in windows_world.SYSTEMS:
            host = windows_world.host_of(self, case)
        config = Config(**settings, profile=case.get("profile", "default"))
        # The machine's temp directory holds the world, which has one of its own.
        temps = (f"{self.root}/tmp", *[temp for temp in places.TEMP if not self.root.is_relative_to(temp)])
        table = desktop.table(case.get("running", desktop.QUIET), self.relocate)
        with (
            mock.patch.multiple(places, TEMP=temps, SYSTEM=places.SYSTEM | {temps[0], f"{self.root}/srv"}),
            mock.patch.object(processes, "open_table", lambda host: table),
        ):
            return judge(self.request_of(case), host, config)

    def request_of(self, case):
        """A patch is the `command` in the input of the tool `apply_patch`, as in Codex."""
        if "tool" not in case:
            return ShellCommand(self.relocate(case["command"]), in_claude_code=case.get("client") == "claude")
        if case["tool"] == "PowerShell":
            return ShellCommand(self.relocate(case["command"]), shell="powershell")
        arguments = self._relocated(case["input"])
        if case["tool"] == "apply_patch":
            return Patch(arguments["command"])
        return (FileTool if case["tool"] in FILE_TOOLS else OtherTool)(case["tool"], arguments)

    def _relocated(self, value):
        if isinstance(value, dict):
            return {name: self._relocated(inner) for name, inner in value.items()}
        if isinstance(value, list):
            return [self._relocated(inner) for inner in value]
        return self.relocate(value) if isinstance(value, str) else value


def rules_of(result):
    return sorted({finding.rule for finding in result.findings})


def is_right(case, result):
    rules = rules_of(result)
    return (
        result.verdict in ACCEPTED[case["expect"]]
        and rules == case.get("rules", rules)
        and "internal.error" not in rules
    )


def main(arguments):
    wrong = total = 0
    with tempfile.TemporaryDirectory() as directory:
        world = World(directory)
        for path in filter(os.path.isfile, arguments):
            cases = read_cases(path)
            for case in sorted(cases, key=setup_of):
                result = world.judge(case)
                total += 1
                if not is_right(case, result):
                    wrong += 1
                    print(f"want {case['expect']} {case.get('rules', '')}: {case.get('command', case.get('input'))!r}")
                    print(f"    got {result.findings} {case.get('setup', '')[:400]!r} {case.get('cwd', '')}")
                elif result.findings:
                    case["rules"] = rules_of(result)
            if "--pin" in arguments:
                Path(path).write_text("".join(json.dumps(case, ensure_ascii=False) + "\n" for case in cases), "utf-8")
    print(f"{wrong} wrong of {total}")


if __name__ == "__main__":
    main(sys.argv[1:])
