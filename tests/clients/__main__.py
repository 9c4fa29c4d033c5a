"""Runs the tests of this folder in the sandbox: `python -m tests.clients [PYTEST OPTIONS]`."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from safeshell.config import MANAGED_FILE
from safeshell.known.clients import RECORDS
from tests.clients.drivers import CLIENTS
from tests.clients.session import LIBRARIES, NODE
from tests.oracle import sandbox

INSTALLED = sandbox.ROOT / ".tools/clients"
ROOM = 1 << 30  # Copilot unpacks itself into the home.


def print_versions():
    for package in json.loads((INSTALLED / "package.json").read_text())["dependencies"]:
        record = json.loads((INSTALLED / "node_modules" / package / "package.json").read_text())
        print(package, record["version"], flush=True)


def python_with_clients():
    node = Path(shutil.which("node")).resolve()
    shown = {CLIENTS: INSTALLED.resolve(), NODE: node, LIBRARIES: sysconfig.get_path("purelib")}
    words = sandbox.python_inside(shown, ROOM, cwd="/code")
    last_mount = words.index("--remount-ro")
    open_to_all = ["--chmod", "0755", os.path.dirname(LIBRARIES)]  # A managed hook must be.
    return [*words[:last_mount], *own_etc(), *open_to_all, *words[last_mount:]]


def own_etc():
    """Mounts for a throwaway /etc, which shows the machine's files read-only, less any managed settings."""
    managed = {client.managed.folder for client in RECORDS if client.managed} | {os.path.dirname(MANAGED_FILE)}
    shown = [str(path) for path in Path("/etc").iterdir() if str(path) not in managed]
    return ["--tmpfs", "/etc", *(word for path in shown for word in ("--ro-bind-try", path, path))]


def main():
    if sandbox.obstacle():
        sys.exit(sandbox.obstacle())
    if not (INSTALLED / "node_modules").is_dir():
        sys.exit("The clients are not installed: run `make clients`.")
    print_versions()
    pytest = ["-m", "pytest", "tests/clients", "-m", "clients", "-p", "no:cacheprovider", *sys.argv[1:]]
    sys.exit(subprocess.run([*python_with_clients(), *pytest]).returncode)


if __name__ == "__main__":
    main()
