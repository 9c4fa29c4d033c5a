"""mise: which tasks or which command a call runs."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.world.effects import Code, Run, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

COMMON = """-C|--cd= -E|--env|-P|--profile= -j|--jobs= --no-config --no-env -h --log-level=
    --allow-env|--allow-net|--allow-read|--allow-write= -q|--quiet|-v|--verbose|-y|--yes|--raw|--locked|--no-hooks
    --deny-all|--deny-env|--deny-net|--deny-read|--deny-write|--fresh-env|--no-prepare|--silent"""
RUN = f"""{COMMON} -n|--dry-run --skip-deps -s|--shell= -o|--output|-t|--tool|--timeout=
    -c|--continue-on-error|-f|--force|-r|-S|--no-cache|--no-timings|--skip-tools"""
EXEC = f"{COMMON} --command|-c="
OWN_VERBS = """activate tool-alias alias backends b bin-paths cache completion config cfg deactivate doctor dr en env e
    fmt generate gen g github implode edit install i install-into latest link ln lock ls list ls-remote mcp outdated
    plugins p prepare prep prune registry reshim search self-update set settings shell sh shell-alias sync tasks t task
    test-tool tool tool-stub trust uninstall unset unuse rm remove upgrade up use u version v where help current"""
INSTALL_VERBS = ("install", "i", "use", "u", "upgrade", "up")
RUN_VERBS = ("run", "r", "watch", "w")


@program("mise rtx", RUN, "ordered")
def mise(call: Call) -> Effects:
    words = call.operands
    if call.operand(0) in ("tasks", "task", "t"):
        inner = call.sub(words[1:], RUN, "ordered")
        call.given += inner.given
        words = inner.operands if inner.operand(0) in ("run", "r") else []
    verb, *rest = words or [""]
    if verb in ("exec", "x"):
        yield from _execute(call, rest)
    elif verb == "which":
        yield Run(words)
    elif verb in INSTALL_VERBS or verb == "hook-env":
        yield from _hooks(call, verb, rest)
    elif verb in RUN_VERBS:
        inner = call.sub(rest, RUN, "ordered")
        call.given += inner.given
        call.unlisted += inner.unlisted
        names_no_task = inner.dashes == 0 or not inner.operands
        yield from _run(call, ["default", *inner.operands] if names_no_task else inner.operands)
    elif verb and verb not in OWN_VERBS.split():
        yield from _run(call, words)


def _run(call: Call, words: list[str]) -> Effects:
    from safeshell.programs.runners.mise.tasks import Runner  # lazy

    # mise itself answers a task's `--help`, and takes -n only after `run`.
    is_dry = call.inner is not None and call.inner.has("--dry-run")
    if is_dry or call.has("-h", "--help") or words[1:] in (["-h"], ["--help"]):
        return
    runner = Runner(call)
    yield from runner.run_words(words)
    if call.unlisted and words[1:]:  # The first word may have been that option's value.
        yield from runner.run_words(words[1:])


def _hooks(call: Call, verb: str, words: list[str]) -> Effects:
    from safeshell.programs.runners.mise.tasks import DIRECTORY_HOOKS, INSTALL_HOOKS, Runner  # lazy

    call.given += call.sub(words, COMMON).given
    if call.has("-h", "--help"):
        return
    runner = Runner(call)
    for flaw in runner.project.flaws[:1]:
        yield Unread(flaw, "hooks")
    yield from runner.project.scope.started
    yield from runner.run_hooks(INSTALL_HOOKS if verb in INSTALL_VERBS else DIRECTORY_HOOKS)


def _execute(call: Call, words: list[str]) -> Effects:
    from safeshell.programs.runners.mise.tasks import Runner  # lazy

    inner = call.sub(words, EXEC)
    call.given += inner.given
    runner = Runner(call)
    project = runner.project
    yield from project.scope.started
    yield from runner.install_missing_tools()
    cwd = call.value("--cd") or None
    if inner.has("--command"):
        yield Code(cwd=cwd, env=project.scope.exports).of("shell", inner.value("--command")).as_last()
    else:  # Tools are named before the `--`.
        command = inner.operands[1:] if inner.dashes is None else inner.operands[inner.dashes :]
        yield Run(command, cwd=cwd, env=project.scope.exports).as_last()
