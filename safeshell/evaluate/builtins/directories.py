"""`cd` and the directory stack. A `cd` that fails leaves the shell where it was, which is how much gets lost."""

from __future__ import annotations

from safeshell.base.holes import NAME, actual, fill, is_known, unknown
from safeshell.base.paths import normal
from safeshell.evaluate.state import CWD, DIRECTORIES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.builtins.flow import Builtin
    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Outcome


def cd(sh: Shell, name: str, args: list[str]) -> Outcome:
    operands = [actual(word) for word in args if word not in ("-L", "-P", "-e", "-q", "--")]
    start, cwd, stack = sh.state, sh.cwd, sh.get(DIRECTORIES, ())
    if name == "popd" or (name == "pushd" and not operands):
        if not stack:
            return sh.done(False)
        operands, stack = [stack[-1]], stack[:-1]
    target = operands[0] if operands else sh.variable("HOME")
    if target == "-":
        target = sh.get("OLDPWD") or unknown("the previous directory")
    if not isinstance(target, str):
        return sh.done(False)
    disk = sh.disk
    if not target.startswith(("/", ".")) and (folders := sh.variable("CDPATH")):
        found = (f"{folder or '.'}/{target}" for folder in str(folders).split(":"))
        target = next((path for path in found if disk.kind(disk.resolve(path, cwd)) == "dir"), target)
    real = disk.resolve(target, cwd)
    anchored = target[:1] == "/" or (cwd[0] == "/" and is_known(fill(target[:1], "", NAME)))
    logical = normal(target, cwd) if anchored and ("-P" not in args or disk.place) else real
    kinds = {entry.kind for entry in disk.versions(disk.resolve(logical, cwd))}
    sh.update({CWD: logical, "PWD": logical, "OLDPWD": cwd, DIRECTORIES: (*stack, cwd) if name == "pushd" else stack})
    if name in ("pushd", "popd") or args == ["-"]:
        sh.write(logical + "\n")
    # A missing directory may be there by then, and one that we can't name is judged as unknown in any case.
    trusted = kinds == {"dir"} or not is_known(logical) or disk.filling(real)
    return None if kinds == {"file"} else sh.state, None if trusted and len(operands) < 2 else start


BUILTINS: dict[str, Builtin] = dict.fromkeys(("cd", "chdir", "pushd", "popd"), cd)
