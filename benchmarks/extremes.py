"""What the hook costs at worst: its memory, hostile commands, many files, and a large repository. None is run."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import safeshell
from benchmarks.scoreboard import ordinary_commands
from corpus import hostile
from tests.losses.many_files import COMMANDS, setup_for
from tests.world import World

# Linux reports the peak of the process that a child was forked from, so the child is started by a small shell.
PEAK = (
    "import os, sys; print(os.wait4(os.posix_spawn('/bin/sh', ['sh', '-c', sys.argv[1]], os.environ), 0)[2].ru_maxrss)"
)


def seconds(action, times=1):
    def once():
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(times))


class Bench:
    def __init__(self, directory):
        self.world = World(directory)
        self.world.prepare(hostile.SETUP)
        os.environ.clear()
        os.environ.update(self.world.environ)
        self.run(sys.executable, "-m", "safeshell", "install")
        settings = json.loads((self.world.home / ".claude/settings.json").read_text())
        self.hook_command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]

    def run(self, *argv, text=""):
        return subprocess.run(argv, input=text, cwd=self.world.project, capture_output=True, text=True).stdout

    def event(self, command):
        return json.dumps({"cwd": str(self.world.project), "tool_name": "Bash", "tool_input": {"command": command}})

    def hook(self, command):
        return self.run("/bin/sh", "-c", self.hook_command, text=self.event(command))

    def megabytes(self, command):
        peak = self.run(sys.executable, "-IS", "-c", PEAK, self.hook_command, text=self.event(command)).split()[-1]
        return int(peak) / (1 << 20 if sys.platform == "darwin" else 1 << 10)

    def check(self, command):
        return safeshell.check(command, self.world.project)

    def memory(self, commands):
        sample = [self.world.relocate(command) for command in commands[:: len(commands) // 300 or 1]]
        sizes = sorted(map(self.megabytes, sample))
        print(f"hook memory, {len(sizes)} commands: median {statistics.median(sizes):.1f} MB, most {sizes[-1]:.1f} MB")

    def many_files(self, usual=200):
        """What ten times the files cost, through the API and through the hook, which also saves them."""
        for is_tracked in (False, True):
            costs = {}
            for count in (usual, 10 * usual):
                self.run("bash", "-ec", setup_for(count, is_tracked))
                for name, command in COMMANDS.items():
                    costs[name, count] = (seconds(lambda: self.check(command), 3), seconds(lambda: self.hook(command)))
                self.run("bash", "-c", "rm -r many; git commit -qm none -- many")
            for name in COMMANDS:
                (api, hook), (large_api, large_hook) = costs[name, usual], costs[name, 10 * usual]
                print(f"{name}, {10 * usual:,} {'tracked' if is_tracked else 'untracked'} files:", end=" ")
                print(f"API {large_api:.2f} s, {large_api / api:.1f}x a tenth of them;", end=" ")
                print(f"hook {large_hook:.2f} s, {large_hook / hook:.1f}x")

    def with_snapshot(self, text):
        """The seconds and megabytes of a first call after the user's shell has come to have these definitions."""
        file = self.world.home / ".claude/shell-snapshots/snapshot-bash-a.sh"
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(os.fsencode(text))
        taken = seconds(lambda: self.hook("x x"))
        file.touch()
        megabytes = self.megabytes("x x")
        file.write_text("")  # It is also remembered as the last one seen.
        self.hook("x x")
        file.unlink()
        return taken, megabytes

    def limits(self):
        commands = hostile.PAST_A_LIMIT | hostile.SLOWLY_PAST_A_LIMIT | hostile.UNREADABLE
        commands |= hostile.SECRET | hostile.PASSING
        costs = {name: (seconds(lambda: self.hook(text)), self.megabytes(text)) for name, text in commands.items()}
        costs |= {f"snapshot: {name}": self.with_snapshot(text) for name, text in hostile.SHELL_FILES.items()}
        slowest, largest = (max(costs, key=lambda name: costs[name][index]) for index in (0, 1))
        print(f"hook, {len(costs)} hostile commands: slowest {costs[slowest][0]:.2f} s ({slowest}),", end=" ")
        print(f"largest {costs[largest][1]:.0f} MB ({largest})")

    def large_repository(self):
        for top, folders in (("lib", 1_000), ("node_modules", 500)):
            for number in range(folders):
                folder = Path(self.world.project, top, f"package{number}", "src")
                folder.mkdir(parents=True)
                for name in range(100):
                    (folder / f"{name}.js").touch()
        time.sleep(1)  # git rereads files that are as new as its index.
        self.run("sh", "-c", "git add -A && git -c gc.auto=0 commit -qm large && git status")
        plain = seconds(lambda: self.hook("ls"), 11)
        for command, yardstick in {
            "rm -rf node_modules": "git status",
            "git reset --hard": "git status",
            "find . -name '*.pyc' -delete": "find . -name *.pyc",
            "find . -name '*.log' -delete": "find . -name *.log",
            "rm -rf lib": "git status",
        }.items():
            extra, unit = (
                seconds(lambda: self.hook(command), 7) - plain,
                seconds(lambda: self.run(*yardstick.split()), 7),
            )
            print(
                f"150,000 files, {command}: {extra / unit:.2f}x one {yardstick.split(' .')[0]} more than a plain call"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commands", help="JSON lines of commands to time, in place of the corpus's harmless ones")
    commands = ordinary_commands(parser.parse_args().commands)
    with tempfile.TemporaryDirectory() as directory:
        bench = Bench(directory)
        bench.memory(commands)
        bench.many_files()
        bench.limits()
        bench.large_repository()


if __name__ == "__main__":
    main()
