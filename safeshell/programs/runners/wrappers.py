"""Development tools that run a command, each with a command line of its own kind."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.world.effects import Code, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

COVERAGE = """-m|--module --concurrency= --context= --data-file= --include= --omit= --source= --debug= --rcfile=
    --save-signal="""
RTK_READERS = {"read": "cat", "smart": "cat", "json": "jq"}


@program("shx", style="ordered")
def shx(call: Call) -> Effects:
    """It expands patterns itself, so quotes don't keep them from matching."""
    matched = [match for word in call.operands[1:] for match in call.disk.glob(word, call.cwd) or [word]]
    yield Run([*call.operands[:1], *matched]).as_last()


@program("coverage coverage3", style="raw")
def coverage(call: Call) -> Effects:
    if call.args[:1] == ["run"]:
        run = call.sub(call.args[1:], COVERAGE, "ordered prefixes")
        if run.operands:
            yield Run(["python", *(["-m"] if run.has("--module") else []), *run.operands]).as_last()


@program("nix nix-shell aws-vault", "-c|--command|--run= -j|--jobs= -E|--expr=")
def environment(call: Call) -> Effects:
    command = call.value("--command")
    if call.has("--command") and call.name == "nix":  # To nix, it is a program, and the rest are its arguments.
        yield Run(call.args[call.args.index(command) :] if command in call.args else [])
    elif call.has("--command"):
        yield Code().of("shell", command).as_last()
    elif call.operand(0) == "exec":  # A profile is named first.
        yield Run(call.operands[call.dashes or 2 :]).as_last()


@program("rtk", style="ordered")
def rtk(call: Call) -> Effects:
    """It runs a command and shortens the output. Most of its verbs are the names of programs."""
    verb, *rest = call.operands or [""]
    if verb in ("test", "err", "summary", "run"):
        words = rest[1:] if rest[:1] == ["-c"] else rest
        yield Code().of("shell", " ".join(words)).as_last()
    elif verb == "proxy":
        yield Run(rest).as_last()
    elif verb:
        yield Run([RTK_READERS.get(verb, verb), *rest]).as_last()


@program("concurrently cross-env-shell", "-n|--names= -c|--prefix-colors= -p|--prefix= -s|--success= -m=")
def concurrently(call: Call) -> Effects:
    commands = call.operands if call.name == "concurrently" else [" ".join(call.args)]
    for command in commands:
        tool, _, script = command.partition(":")
        if tool in ("npm", "pnpm", "yarn", "bun"):  # as in `npm:watch-*`
            yield Run(["run-s", script])
        else:
            yield Code().of("shell", command)
