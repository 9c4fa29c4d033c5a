"""Runs the tests of this folder in the sandbox: `python -m tests.clients [PYTEST OPTIONS]`."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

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
    return sandbox.python_inside(shown, ROOM, cwd="/code")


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
