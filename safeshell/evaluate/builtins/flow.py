"""The builtins that run code or change the flow."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import UNKNOWN, actual, fill, labels
from safeshell.base.options import Grammar, Options
from safeshell.evaluate.launch import launch
from safeshell.evaluate.processes import TRAPS, run_text
from safeshell.evaluate.simple import command, restored
from safeshell.evaluate.state import ALIAS, ARGUMENTS, INHERITED, join
from safeshell.syntax.nodes import Node
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Outcome, State
    from safeshell.world.trace import Frame

    Builtin = Callable[[Shell, str, list[str]], Outcome]


def read_options(spec: str, args: list[str]) -> Options:
    options = Options()
    options.read(Grammar(spec, "ordered"), args)
    return options


def _run_here(sh: Shell, text: str, frame: dict[str, object]) -> Outcome:
    if labels(text, UNKNOWN) and not fill(text, "", UNKNOWN).strip():
        return sh.done(None)  # `eval "$(tool init)"`: an installed tool setting itself up.
    return run_text(sh, text, **frame)


def eval_(sh: Shell, _name: str, args: list[str]) -> Outcome:
    return _run_here(sh, " ".join(args[args[:1] == ["--"] :]), {})


def source(sh: Shell, _name: str, args: list[str]) -> Outcome:
    from safeshell.evaluate.children import run_code  # lazy

    args = args[args[:1] == ["--"] :]
    if not args:
        return sh.done(False)
    path = actual(args[0])
    changes = {"BASH_SOURCE": path, **({ARGUMENTS: tuple(args[1:])} if args[1:] else {})}
    before = {key: sh.state.names.get(key, INHERITED) for key in changes}
    sh.update(changes)
    code = Code(args[1:]).of("shell", path=path)
    outcome = sh.catching("return", lambda: run_code(sh, code, lambda text, frame: _run_here(sh, text, frame)))
    return restored(outcome, before)


def exec_(sh: Shell, _name: str, args: list[str]) -> Outcome:
    words = read_options("-a= -c -l", args).operands
    if not words:
        return sh.done()
    sh.jumps["exit"].append(launch(sh, words))
    return None, None


def command_(sh: Shell, _name: str, args: list[str]) -> Outcome:
    options = read_options("-v|-V -p", args)
    if options.has("-v"):
        return launch(sh, ["which", *options.operands])
    return command(sh, options.operands, plain=True) if options.operands else sh.done()


def jump(sh: Shell, name: str, args: list[str]) -> Outcome:
    number = actual(args[0]) if args else ""
    if name in ("break", "continue"):
        name = f"outer {name}" if number not in ("", "1") and f"outer {name}" in sh.jumps else name
        number = "0"
    if name not in sh.jumps:  # Bash only complains.
        return sh.done(None)
    sh.jumps[name].append(sh.done(number == "0" if number.isdigit() else None))
    return None, None


def trap(sh: Shell, _name: str, args: list[str]) -> Outcome:
    code, *signals = read_options("-p -l", args).operands or [""]
    signals = ["EXIT" if signal.upper() == "EXIT" or signal == "0" else signal for signal in signals]
    traps = sh.get(TRAPS, ())
    kept = [entry for entry in traps if entry[0] not in signals]
    if code not in ("", "-") and signals:
        kept.append(("EXIT" if "EXIT" in signals else signals[0], code, sh.frame.but(span=sh.span)))
    sh.put(TRAPS, tuple(kept))
    before = sh.state
    _spring(sh, [entry for entry in traps if entry[0] in signals and entry[0] != "EXIT"])  # These may have run by now.
    after = join(before, sh.state) or before
    sh.state = after.with_names(before.names | {TRAPS: after.names[TRAPS]})
    return sh.done()


def _spring(sh: Shell, traps: Sequence[tuple[str, str, Frame]]) -> None:
    outer = sh.frame, sh.span
    for _, code, frame in traps:
        sh.frame, sh.span = frame, frame.span or sh.span
        sh.settle(sh.catching("exit", lambda: run_text(sh, code)))  # noqa: B023
    sh.frame, sh.span = outer


def run_traps(sh: Shell, state: State | None) -> State | None:
    """When a shell ends, each of its traps has run or may have."""

    def run(sh: Shell, _node: Node) -> Outcome:
        for _ in range(limits.RECURSION):  # A trap may set another.
            traps = sh.get(TRAPS, ())
            sh.put(TRAPS, ())
            if not traps:
                break
            _spring(sh, traps)
        return sh.done()

    return state and join(*sh.each_way(run, Node(), state))


def alias(sh: Shell, name: str, args: list[str]) -> Outcome:
    for word in args:
        key, equals, value = word.partition("=")
        if equals or name == "unalias":
            sh.put(ALIAS + key, value if equals else None)
    return sh.done()


def hash_(sh: Shell, _name: str, args: list[str]) -> Outcome:
    options = read_options("-p= -r -d -t -l", args)
    for name in options.operands if options.has("-p") else ():
        sh.put("hash " + name, options.value("-p"))
    return sh.done(None)


BUILTINS: dict[str, Builtin] = {
    "eval": eval_,
    "exec": exec_,
    "hash": hash_,
    "trap": trap,
    **dict.fromkeys(("source", "."), source),
    **dict.fromkeys(("command", "builtin", "noglob", "nocorrect"), command_),
    **dict.fromkeys(("exit", "return", "break", "continue"), jump),
    **dict.fromkeys(("alias", "unalias"), alias),
}
