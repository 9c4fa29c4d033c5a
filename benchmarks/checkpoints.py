"""What a checkpoint costs with nothing changed, against one `git status`: `python -m benchmarks.checkpoints`.

Each figure is the median of runs taken in turn. It is the time for a program that we can't read, less the time for
`true`, which takes no checkpoint. So the hook's has the imports in it, and the resident one has not.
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
from safeshell.host import Host
from safeshell.install import entries
from safeshell.net import pending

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
    os.environ["HOME"] = tempfile.mkdtemp(dir=folder)
    hook = entries.launch()
    common = {"cwd": str(project), "session_id": "s", "tool_name": "Bash"}
    respond(common | {"hook_event_name": "UserPromptSubmit"})

    def event(command: str) -> dict[str, object]:
        return common | {"tool_use_id": command, "tool_input": {"command": command}}

    def in_process(command: str) -> None:
        assert not respond(event(command))

    def as_hook(command: str) -> None:
        given = json.dumps(event(command) | {"tool_use_id": str(time.time_ns())}).encode()
        assert not subprocess.run(hook, input=given, capture_output=True, check=True).stdout

    jobs = {
        "git": lambda: subprocess.run(["git", "status"], cwd=project, capture_output=True, check=True),
        "hook on": lambda: as_hook("tidy"),
        "hook off": lambda: as_hook("true"),
        "resident on": lambda: in_process("tidy"),
        "resident off": lambda: in_process("true"),
    }
    times = {name: [] for name in jobs}
    for _ in range(runs):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - start)
            for call in pending.every(Host()):  # As the event after it would.
                pending.drop(Host(), call)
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
