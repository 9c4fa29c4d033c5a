"""Follows what a program starts: another command, a script, or code in another language."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import DOWNLOADED, SOCKET, UNREAD, actual, fill, is_known, labels, show, unknown
from safeshell.base.paths import basename, normal
from safeshell.evaluate.launch import call_of, follow, launch
from safeshell.evaluate.processes import run_text, subshell
from safeshell.evaluate.shell import LEVEL, NOWHERE, Stream
from safeshell.evaluate.state import ARGUMENTS, CWD, EXPORT, FUNCTION, OPTION
from safeshell.programs import lookup
from safeshell.world.call import STDIN
from safeshell.world.effects import DONE, Code, Exit, Unread
from safeshell.world.trace import Overrun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Outcome
    from safeshell.world.call import Call
    from safeshell.world.effects import Start

    Runner = Callable[[str, dict[str, object]], Outcome]

FALLBACKS = {"SHELL": "/bin/bash", "PATH": "/usr/local/bin:/usr/bin:/bin"}  # if a new shell inherits none
# Whether a shell's echo reads backslash escapes. With `sh`, that depends on the system.
ECHOES = {"bash": (False,), "dash": (True,), "zsh": (True,)}


def start(sh: Shell, call: Call, effect: Start) -> Exit:
    """Gives the way that the child ends."""
    fds = {} if effect.stdin is None else {"0": Stream("input", effect.stdin)}
    if effect.capture:
        fds["1"] = NOWHERE
    sh.trace.spend("STEPS")
    sh.descend(LEVEL)
    ok, failed = subshell(sh, lambda: _child(sh, call, effect), fds)
    sh.depth -= LEVEL
    sh.settle((ok, failed))
    if not ok:
        return Exit(False)
    # Even what can't fail may fail to start.
    return DONE if sh.state is ok and ok is not failed else Exit(None)


def _child(sh: Shell, call: Call, effect: Start) -> Outcome:
    sh.frame = sh.frame.but(span=sh.span, bulk=sh.frame.bulk or effect.bulk, place=effect.place or sh.frame.place)
    cwd = call.cwd
    if effect.place:
        cwd = "/" if effect.place.throwaway else "/home/user"
        sh.update({OPTION + "no-environment": True, "HOME": "/home/user", EXPORT + "HOME": True})
    if effect.cwd is not None:
        cwd = normal(effect.cwd, cwd) if is_known(effect.cwd[:1]) and cwd[0] == "/" else effect.cwd
    sh.update({CWD: cwd, "PWD": cwd, **effect.env, **{EXPORT + name: True for name in effect.env}})
    if isinstance(effect, Code):
        return _code(sh, effect)
    return launch(sh, effect.args) if effect.args else sh.done()


def _code(sh: Shell, code: Code) -> Outcome:
    name = basename(code.path)
    if lookup(name) and (code.language != "shell" or not sh.disk.kind(sh.disk.resolve(code.path, sh.cwd))):
        sh.settle(launch(sh, [name, *code.args]))  # A script such as manage.py is best known by its name.
    run = _in_shell if code.language == "shell" else _in_language
    return run_code(sh, code, lambda text, frame: run(sh, code, text, frame))


def _in_shell(sh: Shell, code: Code, text: str, frame: dict[str, object]) -> Outcome:
    """Follows code in a new shell, which has only what was exported."""
    names = sh.state.names
    kept = (CWD, OPTION + "no-environment")
    inherited = [key for key in names if key in kept or key.startswith(EXPORT) or sh.is_exported(key)]
    sh.state = sh.state.with_names({key: names[key] for key in inherited if key != "IFS"})
    sh.update({name: value for name, value in FALLBACKS.items() if sh.variable(name) is None})
    zero = code.env.get("0") or code.path or "sh"
    sh.update({"0": zero, "BASH_SOURCE": code.path or None, ARGUMENTS: tuple(code.args)})
    options = (code.env.get("SHELLOPTS") or "").split(":")
    sh.update({OPTION + option: True for option in options if option})
    reads_backslashes = ECHOES.get(options[0], (True, False))
    sh.state = sh.state.with_names({**sh.state.names, OPTION + "xpg_echo": reads_backslashes})
    sh.testing = False
    return run_text(sh, text, **frame)


def _in_language(sh: Shell, code: Code, text: str, frame: dict[str, object]) -> Outcome:
    name, sh.words = basename("".join(sh.words[:1])), []
    sh.trace.spend("TEXT", 20 * len(text))
    sh.frame = sh.frame.but(**frame)
    if not fill(text, "").strip() and labels(text):
        sh.record(Unread(text))
        return sh.done(None)
    call = call_of(sh, name, code.args).sub(code.args)
    call.script = code.path
    language = __import__(f"safeshell.languages.{code.language}", fromlist=["effects"])
    sh.disturbed = True
    return follow(sh, call, language.effects(text if sh.frame.probe else actual(text), call))


def run_code(sh: Shell, code: Code, run: Runner) -> Outcome:
    """Finds the code's text, and has `run` follow it in a frame that says where it came from."""
    label = code.label or show(code.path)
    frame: dict[str, object] = {"chain": (*sh.frame.chain, label)} if label else {}
    if not code.path or code.path in STDIN:
        return run((sh.unread() or "") if code.text is None else code.text, frame)
    path = sh.disk.resolve(code.path, sh.cwd)
    entries = [entry for entry in sh.disk.versions(path) if entry.kind]
    entry = sh.choose(FUNCTION, tuple(entries)) if entries else None
    text = code.text
    if text is None:
        text = sh.disk.text_of(entry) if entry else sh.disk.read(path) or ""
        if entry and entry.origin and text.startswith(UNREAD) and entry.kind != "dir":
            text = unknown(f"{label}, which is too large or not a regular file")
        elif not entry and not labels(text, DOWNLOADED, SOCKET):
            sh.disturbed = True
            sh.write(unknown(label))
            return sh.done(None)  # A missing script is a program that we don't know.
    frame["origin"] = entry.origin if entry and not entry.text else sh.frame.origin  # A script may write another.
    frame["sources"] = (*sh.frame.sources, sh.disk.read(path) or "")
    if not sh.frame.origin:
        frame["given"] = " ".join(code.args)
    run_id = "\0".join([path, label, code.text or "", *code.args])
    enclosing = sum(name == run_id for name, _ in sh.active)
    if enclosing >= (limits.RECURSION if code.text is None else 1):
        return sh.done(None)  # It has been followed already, and would only do the same again.
    sh.trace.spend("SCRIPTS", code.text is None)
    return _within_limits(sh, run_id, frame, lambda: run(text, frame))


def _within_limits(sh: Shell, name: str, frame: dict[str, object], run: Callable[[], Outcome]) -> Outcome:
    """A long script that goes past a limit is left there, so that the rest of the command is still followed."""
    before = dict(vars(sh))
    sh.active = [*sh.active, (name, sh.forks)]
    try:
        outcome = run()
    except limits.LimitError as limit:
        is_outermost_script = frame["origin"] and not before["frame"].origin
        if not is_outermost_script or any(isinstance(effect, Overrun) for effect in sh.trace.effects):
            raise
        vars(sh).update(before)
        sh.frame = sh.frame.but(**frame)
        sh.record(Overrun(str(limit)))
        sh.frame, sh.disturbed = before["frame"], True
        sh.host.budget.top_up()
        outcome = sh.done(None)
    sh.active = before["active"]
    return outcome
