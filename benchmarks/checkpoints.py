"""What a checkpoint costs with nothing changed, against one `git status`: `python -m benchmarks.checkpoints`.

Each figure is the median of runs taken in turn. The hook's is its time with `undo` on less its time with `undo` off,
so it has the imports in it. The resident one is the same in a process that is already running.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from safeshell.agents.respond import respond
from safeshell.install import entries

PROJECTS = [(1_000, 0), (1_000, 1_000_000), (100_000, 0), (100_000, 1_000_000)]  # tracked files, and ignored ones
IN_A_FOLDER = 1_000
UNCOMMITTED = 20


def fill(folder: Path, count: int, suffix: str) -> None:
    for number in range(count):
        inner = f"{folder}/{number // IN_A_FOLDER}"
        if number % IN_A_FOLDER == 0:
            os.makedirs(inner)
        with open(f"{inner}/{number}{suffix}", "wb", buffering=0) as file:
            file.write(b"%d\n" % number if suffix == ".py" else b"")


def build(project: Path, tracked: int) -> None:
    fill(project / "src", tracked, ".py")
    (project / ".gitignore").write_text("data/\n.env\n")
    identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0"]
    for words in (
        ["init", "-q"],
        ["add", "."],
        ["commit", "-qm", "start"],
        ["update-ref", "refs/remotes/origin/main", "HEAD"],
    ):
        subprocess.run(["git", *identity, *words], cwd=project, check=True)
    fill(project / "notes", UNCOMMITTED, ".py")
    (project / "src/0/0.py").write_text("edited\n")
    (project / ".env").write_text("PORT=1\n")


def measure(project: Path, folder: Path, runs: int) -> dict[str, float]:
    event = {"cwd": str(project), "session_id": "s", "tool_use_id": "1", "tool_name": "Bash"}
    event["tool_input"] = {"command": "some-program"}
    homes = {state: Path(tempfile.mkdtemp(dir=folder)) for state in ("true", "false")}
    hooks = {}
    for state, home in homes.items():
        (home / ".config/safeshell").mkdir(parents=True)
        (home / ".config/safeshell/config.toml").write_text(f"undo = {state}\n")
        os.environ["HOME"] = str(home)
        hooks[state] = entries.launch()

    def in_process(state: str) -> None:
        os.environ["HOME"] = str(homes[state])
        assert not respond(event)

    def as_hook(state: str) -> None:
        assert not subprocess.run(
            hooks[state], input=json.dumps(event).encode(), capture_output=True, check=True
        ).stdout

    jobs = {
        "git": lambda: subprocess.run(["git", "status"], cwd=project, capture_output=True, check=True),
        "hook on": lambda: as_hook("true"),
        "hook off": lambda: as_hook("false"),
        "resident on": lambda: in_process("true"),
        "resident off": lambda: in_process("false"),
    }
    times = {name: [] for name in jobs}
    for _ in range(runs):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - start)
    first = {"first": times["hook on"][0] * 1000}
    return first | {name: statistics.median(taken) * 1000 for name, taken in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=41)
    parser.add_argument("--keep", type=Path, help="a folder in which the projects are built once, and kept")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        data = folder / "data"
        print("| Tracked | Ignored | `git status` | Hook | Resident | First call |\n|---|---|---|---|---|---|")
        for tracked, ignored in PROJECTS:
            project = folder / str(tracked)
            if not project.exists():
                build(project, tracked)
            if ignored and not data.exists():
                fill(data, ignored, ".png")
            if ignored:
                data.rename(project / "data")
            try:
                ms = measure(project, Path(scratch), args.runs)
            finally:
                if ignored:
                    (project / "data").rename(data)
            hook, resident = [(ms[f"{way} on"] - ms[f"{way} off"]) / ms["git"] for way in ("hook", "resident")]
            ratios = f"{hook:.2f}x | {resident:.2f}x"
            print(f"| {tracked:,} | {ignored:,} | {ms['git']:.1f} ms | {ratios} | {ms['first']:.0f} ms |")


if __name__ == "__main__":
    main()
