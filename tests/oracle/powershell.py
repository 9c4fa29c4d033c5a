"""Inside the sandbox: judges PowerShell commands, and runs them for real.

pwsh is slow to start, so one process runs them all, each in a new runspace with the same environment.
"""

import json
import os
import shutil
import subprocess

from safeshell import api
from safeshell.config import Config
from safeshell.host import Host
from safeshell.world.requests import ShellCommand
from tests.oracle import machine
from tests.oracle.sandbox import TOOLS

SCRATCH = "/dev/shm"  # for pwsh's own files, outside the world
PATH = f"{machine.ENVIRON['PATH']}:{TOOLS}/bin"
ENVIRON = machine.ENVIRON | {"PATH": PATH}
QUIET = {
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "DOTNET_EnableDiagnostics": "0",
    "POWERSHELL_TELEMETRY_OPTOUT": "1",
    "XDG_CACHE_HOME": SCRATCH,
    "XDG_DATA_HOME": SCRATCH,
}
# Cases come and go by descriptors of their own, as programs inherit the standard ones.
DRIVER = """
$cases = [IO.StreamReader]::new('/dev/fd/%d'); $ends = [IO.StreamWriter]::new('/dev/fd/%d'); $ends.AutoFlush = $true
$usual = [Environment]::GetEnvironmentVariables()
while ($line = $cases.ReadLine()) {
    $case = $line | ConvertFrom-Json -AsHashtable
    foreach ($name in [Environment]::GetEnvironmentVariables().Keys) { Remove-Item -LiteralPath "env:$name" }
    foreach ($table in $usual, $case.env) {
        foreach ($name in $table.Keys) { [Environment]::SetEnvironmentVariable($name, $table[$name]) }
    }
    [Environment]::CurrentDirectory = $case.cwd
    $shell = [powershell]::Create()
    $run = $shell.AddScript($case.command).BeginInvoke()
    if (-not $run.AsyncWaitHandle.WaitOne(30000)) { $shell.Stop() }
    $shell.Dispose()
    [Environment]::CurrentDirectory = '/'
    $ends.WriteLine('done')
}
"""


def is_installed():
    return bool(shutil.which("pwsh", path=PATH))


class Pwsh:
    def __enter__(self):
        machine.require_sandbox()
        case_reader, case_writer = os.pipe()
        end_reader, end_writer = os.pipe()
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        words = ["pwsh", "-NoProfile", "-NonInteractive", "-Command", DRIVER % (case_reader, end_writer)]
        self._process = subprocess.Popen(words, env=ENVIRON | QUIET, pass_fds=(case_reader, end_writer), **quiet)
        os.close(case_reader)
        os.close(end_writer)
        self._cases = os.fdopen(case_writer, "w")
        self._ends = os.fdopen(end_reader)
        self.run({"command": "1", "cwd": "/"})  # It is up before the world changes under it.
        return self

    def run(self, case):
        order = {"command": case["command"], "cwd": case.get("cwd") or machine.PROJECT, "env": case.get("env", {})}
        print(json.dumps(order), file=self._cases, flush=True)
        assert self._ends.readline(), f"pwsh died of {case['command']}"

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        self._cases.close()
        self._ends.close()


def judge(case):
    host = Host(case.get("cwd") or machine.PROJECT, ENVIRON | case.get("env", {}))
    return api.judge(ShellCommand(case["command"], shell="powershell"), host, Config())


def observe_all(cases):
    """As `machine.observe`, for each case. Without pwsh, that is the program that is missing."""
    if not is_installed():
        return [{"verdict": "", "rules": [], "lost": [], "missing": ["pwsh"]} for _ in cases]
    # A setup waits for every process, so all come before pwsh starts.
    worlds = {setup: machine.reset(setup) for setup in dict.fromkeys(case.get("setup", "") for case in cases)}
    with Pwsh() as pwsh:
        return [_observe(pwsh, case, worlds[case.get("setup", "")]) for case in cases]


def _observe(pwsh, case, world):
    machine.restore(world)
    marks = machine.only_copies(world)
    result = judge(case)
    rules = sorted({finding.rule for finding in result.findings})
    if "system.fork-bomb" not in rules:
        pwsh.run(case)
    lost = sorted(marks - machine.only_copies(machine.snapshot()))
    return {"verdict": result.verdict, "rules": rules, "lost": lost, "missing": []}
