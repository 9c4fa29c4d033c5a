"""Notes which git the user has, since the system's may be too old for their repositories, and checks that it works."""

import stat
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from safeshell.base.limits import DEADLINE, UnanswerableError
from safeshell.base.paths import lineage, parent, within
from safeshell.host import Host, programs, state_files
from safeshell.host.agent_signs import is_run_by_agent
from safeshell.known import places
from safeshell.system import GIT, PROGRAM_VARIABLES, from_native, native, os

# Between them they read the settings, the refs and the index, and no file that would go through a filter.
TRIALS = (("rev-parse", "--git-dir"), ("for-each-ref", "--count=1"), ("ls-files", "--unmerged"))
HOMEBREW = ("/opt/homebrew/", "/home/linuxbrew/")  # It keeps itself in a repository.
REMEDY = "In your own terminal, with the git that you use on PATH, run `safeshell install`."


class GitError(Exception):
    """git can't be run, or refuses."""


@dataclass(frozen=True)
class Health:
    works: bool
    text: str


def remember(host: Host) -> list[str]:
    """Notes the git on PATH and the folders of its helpers. Gives what the user should know. Raises OSError."""
    folders = list(dict.fromkeys(map(from_native, host.environ.get("PATH", "").split(os.pathsep))))
    with_git = [folder for folder in folders if programs.has_git(folder or ".")]
    if is_run_by_agent(host):
        is_in_use = with_git[:1] == [folder for folder in programs.search_path(host) if programs.has_git(folder)][:1]
        return [] if is_in_use else [f"An agent can't choose the git that the guard runs. {REMEDY}"]
    notices = []
    for folder in with_git:
        try:
            chosen = _vetted(host, folder)
        except GitError as error:
            notices.append(f"The guard won't run {folder or '.'}/git: {error}.")
            continue
        helpers = [one for one in folders if _has_helper(host, one)]
        state_files.write(host, programs.NOTE, os.fsencode(":".join(dict.fromkeys([chosen, *helpers])) + "\n"))
        break
    return notices


def _vetted(host: Host, folder: str) -> str:
    """The folder of the git that really runs from this one. Nothing is run before it is known to be the user's own."""
    if objection := _objection(host, f"{folder}/{GIT}" if folder else GIT):
        raise GitError(objection)
    path = os.pathsep.join(map(native, programs.usual_folders(host)))
    environment = {**PROGRAM_VARIABLES, "HOME": native(host.home), "PATH": path}
    # A version manager's shim goes by the files of the directory that it is run in, so by the repository's.
    if Path(folder).name == "shims" or (host.bsd and folder == programs.APPLE_STUBS):
        folder = from_native(_output([native(f"{folder}/{GIT}"), "--exec-path"], environment))
        if objection := _objection(host, f"{folder}/{GIT}"):
            raise GitError(objection)
    _output([native(f"{folder}/{GIT}"), "--version"], environment)
    return os.path.normpath(folder)


def _has_helper(host: Host, folder: str) -> bool:
    if (host.bsd and folder == programs.APPLE_STUBS) or Path(folder).name == "shims":
        return False
    helpers = [f"{folder}/{path.name}" for path in Path(native(folder)).glob("git-*")] if folder.startswith("/") else []
    return bool(helpers) and not any(_objection(host, helper) for helper in helpers)


def _objection(host: Host, program: str) -> str:
    """Why a program may have been put there by someone other than the user, or ""."""
    if not program.startswith("/"):
        return "its folder is relative"
    for path in (os.path.normpath(program), f"{host.real(parent(program))}/{GIT}", host.real(program)):
        if host.project and within(path, host.project):
            return "it is in the project"
        if parent(path) in programs.usual_folders(host) or path.startswith(HOMEBREW):
            continue
        try:
            root = host.git_root(parent(path))
            if (root and host.can_be_project(root)) or places.passes_through(path, ("node_modules",)):
                return "it is in a repository or its packages"
            if _is_open_to_all(host, path):
                return "it is in a temp folder, or one that anybody can write to"
        except UnanswerableError as error:
            return str(error)
    return ""


def _is_open_to_all(host: Host, path: str) -> bool:
    """A home in a temp directory is still a home, so there only the folders below the home count."""
    top = host.home if within(path, host.home) else "/"
    temps = (*places.TEMP, *(host.real(host.environ.get(name) or "/tmp") for name in ("TMPDIR", "TEMP")))
    for folder in lineage(parent(path)):
        found = host.stat(folder)
        is_writable = found is not None and stat.S_ISDIR(found.st_mode) and found.st_mode & stat.S_IWOTH
        if folder != top and within(folder, top) and (folder in temps or is_writable):
            return True
    return False


def examine(host: Host) -> Health:
    """Whether the git that the hook would run can read this project."""
    root = host.git_root(host.project)
    git = host.git(root or "/")
    try:
        argv, environment = git.command("--version")
        name = f"{argv[0]} ({_output(argv, environment)})"
    except (UnanswerableError, GitError) as error:
        return Health(False, f"Can't run git: {error}. {REMEDY}")
    if not root:
        return Health(True, f"{name} runs; there is no repository here to try it on")
    try:
        for trial in TRIALS:
            _output(*git.command(*trial))
    except GitError as error:
        return Health(False, f"{name} can't read {root}, so commands that touch it will ask: {error}. {REMEDY}")
    return Health(True, f"{name} reads this project")


def _output(argv: list[str], environment: Mapping[str, str]) -> str:
    try:
        done = subprocess.run(
            argv, env=environment, cwd=native("/"), input="", capture_output=True, errors="replace", timeout=DEADLINE
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise GitError(error) from error
    if done.returncode:
        raise GitError(" ".join(done.stderr.split()) or f"it exits with {done.returncode}")
    return done.stdout.strip()
