"""A throwaway machine with one copy of safeshell installed, which is only ever used from outside, as a user would."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

PYTHON = f"python{sys.version_info.major}.{sys.version_info.minor}"
STATE = ".local/state/safeshell"
STORE = f"{STATE}/undo/v1"


class Machine:
    """Everything lies below `root`, so that a fixture needs a placeholder only for that and for Python's version."""

    def __init__(self, root: Path, source: Path) -> None:
        self.root = root.resolve()
        self.home = self.root / "home"
        self.project = self.home / "app"
        self.scripts = self.root / "venv/bin"
        self.placeholders = {"@ROOT@": str(self.root), "/@PYTHON@/": f"/{PYTHON}/"}
        self.environ = {"HOME": str(self.home), "PATH": f"{self.root}/bin:/usr/bin:/bin", "LANG": "C.UTF-8"}
        self._install(source)
        self.put(self.root / "bin/claude", "#!/bin/sh\necho '2.1.358 (Claude Code)'").chmod(0o755)
        self.put(self.home / ".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
        self.put(self.project / "notes/ideas.md", "an idea\n")
        self.put(self.project / "dist/app.js", "built\n")
        self.git("init", "-q", "--initial-branch=main", "--object-format=sha1", "--template=")

    def _install(self, source: Path) -> None:
        """As pip would lay it out, with the dependencies of the running Python."""
        venv.create(self.root / "venv", symlinks=True)
        libraries = self.root / "venv/lib" / PYTHON / "site-packages"
        (libraries / "safeshell").symlink_to(source / "safeshell")
        (self.root / "site-packages").symlink_to(sysconfig.get_path("purelib"))
        self.put(libraries / "dependencies.pth", str(self.root / "site-packages"))
        script = (source / "bin/safeshell-hook").read_text().replace("#!python", f"#!{self.scripts}/python3")
        self.put(self.scripts / "safeshell-hook", script).chmod(0o755)

    def put(self, path: Path, text: str) -> Path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def run(self, *argv: object, given: str = "") -> subprocess.CompletedProcess:
        words = [str(word) for word in argv]
        return subprocess.run(words, input=given, cwd=self.project, env=self.environ, capture_output=True, text=True)

    def output(self, *argv: object, given: str = "") -> str:
        done = self.run(*argv, given=given)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def git(self, *words: object) -> str:
        return self.output(shutil.which("git"), *words)

    def safeshell(self, *words: str) -> str:
        return self.output(self.scripts / "python3", "-m", "safeshell", *words)

    def hook(self, command: str = "", tool: str = "Bash", **arguments: str) -> str:
        """The command is only ever text in an event."""
        call = {"tool_name": tool, "tool_input": arguments or {"command": command}}
        event = {"session_id": "first", "cwd": str(self.project), **call}
        return self.output(self.scripts / "safeshell-hook", given=json.dumps(event))

    def abstract(self, text: str) -> str:
        for placeholder, value in self.placeholders.items():
            text = text.replace(value, placeholder)
        return text

    def concrete(self, text: str) -> str:
        for placeholder, value in self.placeholders.items():
            text = text.replace(placeholder, value)
        return text

    def unpack(self, fixture: Path) -> list[Path]:
        """Puts a fixture's files and links into the home, and gives the paths of the files."""
        content = json.loads(self.concrete(fixture.read_text()))
        for name, target in content["links"].items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).symlink_to(target)
        return [self.put(self.home / name, text) for name, text in content["files"].items()]


def copy_store(source: Path, target: Path, rewrite) -> None:
    """`rewrite` is given the text of each record. Contents are named by their hash, so they stay as they are."""
    shutil.copytree(source, target)
    for record in target.glob("snapshots/*"):
        record.write_text(rewrite(record.read_text()))
