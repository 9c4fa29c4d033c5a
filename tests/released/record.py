"""Runs a release, and keeps what it writes: `python -m tests.released.record CHECKOUT tests/released/VERSION`.

Do this once for each release. Never record one again, or edit its fixtures: they stand for what users have on disk.
"""

import json
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.released.machine import STATE, STORE, Machine, copy_store

INSTALLS = {
    f"{agent}-{scope}": ["--agent", agent, "--scope", scope]
    for agent in ("claude", "codex", "gemini", "cursor", "copilot", "opencode")
    for scope in ("user", "project")
} | {"claude-local": ["--scope", "local"], "claude-user-resident": ["--resident"]}
USER_SETTINGS = """\
parser = "bashlex"
approve = "read-only"
on_loss = "snapshot"
protected_paths = ["golden"]
protected_branches = ["release/*"]
wrappers = ["with-env"]
audit = false
audit_mcp = true
undo = false
undo_max_mb = 50
undo_max_files = 500
undo_days = 7
undo_store_mb = 900

[rules]
"git.push" = "deny"

[[custom]]
id = "no-release"
program = "shipit"
subcommand = "release"
flags = ["--force"]
verdict = "deny"
message = "Releases go through CI."
"""
PROJECT_SETTINGS = 'profile = "strict"\ndisposable_paths = ["notes"]\n\n[rules]\n"system.power" = "allow"\n'


def write_fixture(machine, target, paths):
    names = {str(path.relative_to(machine.home)): path for path in sorted(paths)}
    content = {
        "files": {name: path.read_text() for name, path in names.items() if not path.is_symlink()},
        "links": {name: str(path.readlink()) for name, path in names.items() if path.is_symlink()},
    }
    machine.put(target, machine.abstract(json.dumps(content, indent=2)) + "\n")


def files_of(machine):
    return {path for path in machine.home.rglob("*") if path.is_file()}


def record_entry(machine, target, options):
    before = files_of(machine)
    machine.safeshell("install", *options)
    write_fixture(machine, target, files_of(machine) - before)


def record_settings(machine, target):
    user = machine.put(machine.home / ".config/safeshell/config.toml", USER_SETTINGS)
    project = machine.put(machine.project / ".safeshell.toml", PROJECT_SETTINGS)
    machine.safeshell("trust")
    write_fixture(machine, target, [user, project, machine.home / STATE / "trusted.json"])


def record_log(machine, target):
    machine.put(machine.project / ".env", "KEY=secret\n")
    machine.hook("ls")
    machine.hook("API_TOKEN=hunter2hunter2 rm -r notes")
    machine.hook(tool="Read", file_path=str(machine.project / ".env"))
    machine.hook("rm -rf ~")
    write_fixture(machine, target, [machine.home / STATE / "audit.jsonl"])


def record_store(machine, folder):
    """A loss that was undone, the snapshot that undoing it made, and a loss with an item of every kind."""
    project, git = machine.project, machine.git

    def commit(name, text):
        machine.put(project / name, text)
        git("add", name)
        git("commit", "-qm", name)

    commit("main.py", "committed\n")
    git("bundle", "create", folder / "history.bundle", "main")

    machine.put(project / "draft.md", "the user's\n")
    machine.hook('echo "the agent\'s" > draft.md')
    machine.put(project / "draft.md", "the agent's\n")
    machine.safeshell("undo", "--yes")

    git("switch", "-qc", "wip")
    commit("wip.py", "on a branch\n")
    git("tag", "-am", "a trial", "trial")
    git("switch", "-q", "main")
    machine.put(project / "main.py", "stashed\n")
    git("stash", "push", "-qm", "half done")
    machine.put(project / "main.py", "staged\n")
    git("add", "main.py")
    machine.put(project / "main.py", "edited\n")
    machine.put(project / "notes/private/run é.sh", "#!/bin/sh\n").chmod(0o751)
    (project / "notes/private").chmod(0o700)
    (project / "notes/link").symlink_to("ideas.md")
    (machine.home / "Documents/empty").mkdir(parents=True)
    machine.hook("rm -r notes ~/Documents; git reset --hard; git tag -d trial; git branch -D wip; git stash drop")
    copy_store(machine.home / STORE, folder / "store", machine.abstract)


def main(checkout, folder):
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as folders:
        source = shutil.copytree(checkout, Path(scratch, "source"), ignore=shutil.ignore_patterns(".*"))

        def fresh():
            return Machine(Path(folders.enter_context(tempfile.TemporaryDirectory())), source)

        for name, options in INSTALLS.items():
            record_entry(fresh(), folder / "entries" / f"{name}.json", options)
        record_settings(fresh(), folder / "settings.json")
        record_log(fresh(), folder / "log.json")
        record_store(fresh(), folder)


if __name__ == "__main__":
    _, checkout, folder = sys.argv
    main(Path(checkout), Path(folder).absolute())
