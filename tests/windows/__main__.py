"""Runs the tests of this folder under wine, in the sandbox: `python -m tests.windows [PYTEST OPTIONS]`.

One wine prefix is kept, with this project installed in it. The tests get a throwaway view of that.
"""

import shlex
import shutil
import subprocess
import sys
import tomllib

from tests.oracle import sandbox

TOOLS = (sandbox.ROOT / ".tools/windows").resolve()  # what tools.sh gathers
PREFIX = TOOLS / "prefix"
WHEELS = TOOLS / "wheels"
PACKAGE = PREFIX / "drive_c/venv/Lib/site-packages/safeshell"
PYTHON = r"wine 'C:\venv\Scripts\python.exe'"
ROOM = 1 << 30  # bytes
READ_ONLY = ("windows", "venv")  # on drive C
PROGRAMS = (r"Z:\tools\git", r"Z:\tools\pwsh\powershell", r"Z:\tools\claude", r"C:\venv\Scripts")
ENVIRONMENT = {
    "HOME": "/home/dev",
    "USER": "dev",
    "LANG": "C.UTF-8",
    "PATH": "/usr/bin",
    "TERM": "dumb",
    "XDG_RUNTIME_DIR": "/run",
    "WINEPREFIX": "/wine",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mshtml=;winedbg.exe=d",
    "WINEPATH": ";".join(PROGRAMS),
    "SAFESHELL_SANDBOX": "1",
}


def under_wine(script, mounts):
    """Runs a bash script in a sandbox whose system is the root with wine. Gives its exit status."""
    argv = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--clearenv", "--cap-drop", "ALL"]
    argv += ["--uid", "1000", "--gid", "1000", "--proc", "/proc", "--dev", "/dev"]
    for folder in ("usr", "etc", "bin", "lib", "lib64"):
        argv += ["--ro-bind", f"{TOOLS}/root/{folder}", f"/{folder}"]
    for folder in ("/tmp", "/home/dev", "/run"):
        argv += ["--size", str(ROOM), "--tmpfs", folder]
    argv += ["--ro-bind", str(TOOLS), "/tools", "--ro-bind", str(sandbox.ROOT), "/code", *mounts]
    argv += [word for name, value in ENVIRONMENT.items() for word in ("--setenv", name, value)]
    # PowerShell needs a terminal to be there, and Python needs pipes for its output.
    piped = f"set -eo pipefail; {{ {script}; }} 2>&1 | cat"
    argv += ["--setenv", "SHELL", "/bin/bash", "--remount-ro", "/", "--chdir", "/code"]
    return subprocess.run([*argv, "script", "-qec", piped, "/dev/null"], stdin=subprocess.DEVNULL).returncode


def prepare():
    """Installs the project in the prefix as a user would, and later only brings its code up to date."""
    project = sandbox.ROOT / "pyproject.toml"
    ready = PREFIX / "ready"
    steps = []
    if not (PREFIX / "system.reg").exists():
        PREFIX.mkdir(exist_ok=True)
        steps += ["WINEDLLOVERRIDES='mscoree=;mshtml=' wineboot -i", r"wine /tools/python/python.exe -m venv 'C:\venv'"]
    if not ready.exists() or ready.read_text() != project.read_text():
        _gather_wheels(tomllib.loads(project.read_text())["project"]["dependencies"])
        install = f"{PYTHON} -m pip install --quiet --no-index --no-compile --find-links 'Z:/tools/wheels'"
        steps += [f"{install} pytest safeshell-guard", f"{install} --force-reinstall --no-deps safeshell-guard"]
    else:
        shutil.copytree(
            sandbox.ROOT / "safeshell", PACKAGE, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True
        )
    steps += [rf"{PYTHON} -m compileall -q 'C:\venv\Lib\site-packages'", "wineserver -k", "wineserver -w"]
    if under_wine("; ".join(steps), ["--bind", str(PREFIX), "/wine"]):
        sys.exit("The wine prefix could not be made.")
    ready.write_text(project.read_text())


def _gather_wheels(dependencies):
    shutil.rmtree(WHEELS, ignore_errors=True)
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    for_windows = ["--platform", "win_amd64", "--python-version", "3.12", "--only-binary", ":all:"]
    only_on_windows = "colorama"  # pip reads the markers for the system that it runs on.
    subprocess.run([*pip, "download", "-d", WHEELS, *for_windows, *dependencies, "pytest", only_on_windows], check=True)
    subprocess.run([*pip, "wheel", "-w", WHEELS, "--no-deps", sandbox.ROOT], check=True)


def run(command):
    """Runs a command in a copy of the prefix that lasts only as long."""
    mounts = ["--size", str(ROOM), "--tmpfs", "/wine"]
    for folder in READ_ONLY:
        mounts += ["--ro-bind", f"{PREFIX}/drive_c/{folder}", f"/wine/drive_c/{folder}"]
    others = [path.name for path in (PREFIX / "drive_c").iterdir() if path.name not in READ_ONLY]
    steps = [
        "cp -a /tools/prefix/{*.reg,.update-timestamp,dosdevices} /wine",
        f"(cd /tools/prefix/drive_c && cp -a {shlex.join(others)} /wine/drive_c)",
        "trap 'wineserver -k' EXIT",
        "wineserver -p",
        command,
    ]
    return under_wine("; ".join(steps), mounts)


def main():
    if sandbox.obstacle():
        sys.exit(sandbox.obstacle())
    prepare()
    sys.exit(run(rf"wine 'C:\venv\Scripts\pytest.exe' tests/windows -p no:cacheprovider {shlex.join(sys.argv[1:])}"))


if __name__ == "__main__":
    main()
