"""`cd` and the directory stack. A `cd` that fails leaves the shell where it was, which is how much gets lost."""

from __future__ import annotations

from safeshell.base.holes import NAME, actual, fill, is_known, unknown
from safeshell.base.paths import normal
from safeshell.evaluate.shell import DIRECTORIES
from safeshell.evaluate.state import CWD, VARIABLE, Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.builtins import Builtin
    from safeshell.evaluate.shell import Shell


def cd(sh: Shell, name: str, args: list[str]) -> Outcome:
    operands = [actual(word) for word in args if word not in ("-L", "-P", "-e", "-q", "--")]
    start = sh.state
    cwd = sh.cwd
    stack = sh.get(DIRECTORIES)
    if not _is_modelled(name, operands, args):  # It may also be refused.
        return _lose_track(sh) | Outcome(None, start)
    if name == "popd" or (name == "pushd" and not operands):
        if not stack:
            return sh.done(False)
        operands = [stack[-1]]
        stack = stack[:-1]
    target = _target(sh, operands)
    if target is None:
        return sh.done(False)

    disk = sh.disk
    target = disk.respelled(target, cwd)
    real = disk.resolve(target, cwd)
    is_anchored = target[:1] == "/" or (cwd[0] == "/" and is_known(fill(target[:1], "", NAME)))
    is_physical = "-P" in args or (sh.option("physical") and "-L" not in args)
    new_cwd = normal(target, cwd) if is_anchored and (not is_physical or disk.place) else real
    sh.put(CWD, new_cwd)
    sh.put(VARIABLE["PWD"], new_cwd)
    sh.put(VARIABLE["OLDPWD"], cwd)
    if name in ("pushd", "popd"):
        sh.put(DIRECTORIES, (*stack, cwd) if name == "pushd" else stack)
    if name in ("pushd", "popd") or args == ["-"]:
        sh.write(new_cwd + "\n")

    # A missing directory may be there by then, and one that we can't name is judged as unknown in any case.
    kinds = {entry.kind for entry in disk.versions(disk.resolve(new_cwd, cwd))}
    cannot_fail = len(operands) < 2 and (kinds == {"dir"} or not is_known(new_cwd) or disk.filling(real))
    return Outcome(None if kinds == {"file"} else sh.state, None if cannot_fail else start)


def _is_modelled(name: str, operands: list[str], args: list[str]) -> bool:
    """Not so are other options, and places in the stack such as `+1`."""
    signs = ("-",) if name == "cd" else ("-", "+")
    return "--" in args or not any(word.startswith(signs) and word != "-" for word in operands)


def _lose_track(sh: Shell) -> Outcome:
    somewhere = unknown("another directory")
    sh.put(CWD, somewhere)
    sh.put(VARIABLE["PWD"], somewhere)
    sh.put(VARIABLE["OLDPWD"], somewhere)
    sh.put(DIRECTORIES, (somewhere,) * (len(sh.get(DIRECTORIES)) + 1))
    return sh.done()


def _target(sh: Shell, operands: list[str]) -> str | None:
    """Where to go, after `-` and CDPATH. None if that is home, and HOME is unset."""
    target = operands[0] if operands else sh.variable("HOME")
    if target == "-":
        target = sh.get(VARIABLE["OLDPWD"]) or unknown("the previous directory")
    if not isinstance(target, str):
        return None
    if not target.startswith(("/", ".")) and (folders := sh.variable("CDPATH")):
        for folder in str(folders).split(":"):
            path = f"{folder or '.'}/{target}"
            if sh.disk.may_be(sh.disk.resolve(path, sh.cwd), "dir"):
                return path
    return target


BUILTINS: dict[str, Builtin] = dict.fromkeys(("cd", "chdir", "pushd", "popd"), cd)
