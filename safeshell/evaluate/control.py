"""Lists and pipelines: which commands run, and with what state. The rarer constructs are in `compound`."""

from __future__ import annotations

from safeshell.base.holes import taints, without_holes
from safeshell.evaluate.shell import Shell, option_key
from safeshell.evaluate.simple import simple
from safeshell.evaluate.state import Outcome, Stream, join
from safeshell.evaluate.subshells import in_subshell, into_pipe, parse_code
from safeshell.syntax import nodes
from safeshell.world.effects import Print, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import ShellOption
    from safeshell.evaluate.state import State
    from safeshell.host.user_shell import UserShell
    from safeshell.world.effects import Disorder
    from safeshell.world.requests import ShellCommand
    from safeshell.world.trace import Trace

# What flows into these only comes out again, so if their own output is just displayed we needn't work it out.
VIEWERS = frozenset("head tail grep rg egrep wc sort uniq cut tr cat nl less more column jq sed awk".split())
CHECKED_BY_ERREXIT = (nodes.Simple, nodes.Pipeline, nodes.Subshell)
# The options, by their names in bash and zsh, under which a command can do more than it otherwise would.
USERS_OPTIONS: dict[str, ShellOption] = {
    "allexport": "allexport",
    "chaselinks": "physical",
    "dotglob": "dotglob",
    "globdots": "dotglob",
    "lastpipe": "lastpipe",
    "nocaseglob": "nocaseglob",
    "nocasematch": "nocasematch",
    "nullglob": "nullglob",
    "physical": "physical",
    "pipefail": "pipefail",
}


def follow_command(request: ShellCommand, trace: Trace) -> None:
    text = request.text if request.has_holes else without_holes(request.text)
    sh = Shell(trace, handle)
    sh.frame = sh.frame.but(text=text, sources=(text,))
    sh.span = (0, len(text))
    if sh.is_zsh:
        sh.put(option_key("xpg_echo"), True)
    if request.in_claude_code:
        _take_on_users_shell(sh)
    trace.tree = parse_code(sh, text)
    trace.parsed = not trace.tree.error
    in_subshell(sh, trace.tree)


def _take_on_users_shell(sh: Shell) -> None:
    """The snapshots may all be another session's, so an option counts both on and off."""
    from safeshell.host.user_shell import UserShell  # lazy

    sh.user = UserShell(sh.host)
    for name in sh.user.options:
        if name in USERS_OPTIONS:
            sh.state = sh.state.with_choices(option_key(USERS_OPTIONS[name]), (True, False))


def handle(sh: Shell, node: nodes.Node, state: State) -> Outcome:
    if isinstance(node, nodes.Simple):
        return sh.expanding(simple, node, state)
    if isinstance(node, nodes.Script):
        return _script(sh, node, state)
    if isinstance(node, nodes.Pipeline):
        return sh.expanding(_pipeline, node, state)
    if isinstance(node, nodes.AndOr):
        return _and_or(sh, node, state)
    if isinstance(node, nodes.Sequence):
        return _sequence(sh, node, state)
    from safeshell.evaluate.compound import handle_compound  # circular

    return handle_compound(sh, node, state)


def condition(sh: Shell, node: nodes.Node, state: State | None) -> Outcome:
    """Follows a command whose status is tested."""
    outer = sh.testing
    sh.testing = True
    outcome = sh.visit(node, state)
    sh.testing = outer
    return outcome


def _sequence(sh: Shell, node: nodes.Sequence, state: State) -> Outcome:
    outcome = Outcome(state, None)
    for command in node.commands:
        outcome = sh.visit(command, outcome.either())
        surely_exits = outcome.failed and outcome.failed.choices(option_key("errexit")) == (True,)
        if surely_exits and not sh.testing and isinstance(command, CHECKED_BY_ERREXIT):
            sh.jump("exit", Outcome(None, outcome.failed))
            outcome = Outcome(outcome.ok, None)
    return outcome


def _script(sh: Shell, node: nodes.Script, state: State) -> Outcome:
    outcome = _sequence(sh, node, state)
    if node.error and (reached := outcome.either()):
        outer = sh.span
        sh.state = reached
        sh.words = []
        sh.span = sh.frame.span or (node.error_at, node.error_at + 1)
        sh.record(Unread(node.error, "syntax"))
        sh.span = outer
    return outcome


def _and_or(sh: Shell, node: nodes.AndOr, state: State) -> Outcome:
    outcome = condition(sh, node.first, state)
    for operator, command in node.rest:
        if sh.user and _may_be_a_list(sh.user, command):  # Then the operator guards only its first command.
            outcome |= condition(sh, command, outcome.either())
        elif operator == "&&":
            right = condition(sh, command, outcome.ok)
            outcome = Outcome(right.ok, join(outcome.failed, right.failed))
        else:
            right = condition(sh, command, outcome.failed)
            outcome = Outcome(join(outcome.ok, right.ok), right.failed)
    return outcome


def _may_be_a_list(user: UserShell, command: nodes.Node) -> bool:
    """Whether it starts with an alias such as `a; b`. It may say yes in vain."""
    name = command.words[0].plain if isinstance(command, nodes.Simple) and command.words else None
    sources = user.meanings("alias", name) if name else ()
    return any(sign in source for source in sources if source for sign in (";", "||", "\n", "\\n"))


def _pipeline(sh: Shell, node: nodes.Pipeline) -> Outcome:
    displayed_from = len(node.stages) - 1  # From this stage on, output is only on its way to the screen.
    while displayed_from and not sh.fds["1"].wanted and _is_viewer(sh, node.stages[displayed_from]):
        displayed_from -= 1
    fds: dict[str, Stream] = {}
    disorder: Disorder = ""  # that the next stage passes on
    sh.forks += 1
    for index, stage in enumerate(node.stages[:-1]):
        output = into_pipe(sh, stage, fds, index < displayed_from, disorder)
        sh.settle(output.outcome)
        pipe = output.pipe
        text = sh.drain(pipe)
        disorder = ""
        if pipe.disorder:
            from safeshell.evaluate.shuffled import piped  # lazy

            text, disorder = piped(sh, text, pipe.disorder, node.stages[index + 1])
        fds = {"0": Stream("input", text)}
        fds["0"].disorder = disorder
    if sh.fds["1"].wanted:
        sh.fds["1"].disturb(disorder)
    recorded = len(sh.trace.effects)
    outcome = _last_stage(sh, node.stages[-1], fds)
    sh.forks -= 1
    for effect in sh.trace.effects[recorded:]:
        if isinstance(effect, Print) and taints(effect.text) in taints(fds["0"].text or ""):
            effect.at.span = sh.span  # The last stage only passes on a secret that an earlier one has read.
    if option_key("pipefail") in sh.state.names:  # An earlier stage may have failed.
        return Outcome(outcome.ok, outcome.either())
    return outcome


def _last_stage(sh: Shell, stage: nodes.Node, fds: dict[str, Stream]) -> Outcome:
    # zsh always runs it in the shell itself, which matters when it reads into variables.
    if not (sh.option("lastpipe") or (sh.is_zsh and _reads(stage))):
        return in_subshell(sh, stage, fds)
    outer = sh.fds
    sh.fds = outer | fds
    outcome = sh.visit(stage, sh.state)
    sh.fds = outer
    return outcome


def _is_viewer(sh: Shell, stage: nodes.Node) -> bool:
    if not isinstance(stage, nodes.Simple) or not stage.words:
        return False
    name = stage.words[0].plain
    if name not in VIEWERS or any(redirect.fd != "2" for redirect in stage.redirects):
        return False
    spellings = [sh.frame.text[word.start : word.end] for word in stage.words[1:]]
    return not any(_may_run_its_input(name, spelling) for spelling in spellings)


def _may_run_its_input(name: str, word: str) -> bool:
    """Whether a word may be a script that makes commands of the lines that it reads. It may say yes in vain."""
    if name == "awk":
        return "system" in word or "|" in word.replace("||", "")
    if name != "sed" or word == "-e":
        return False
    commands = word.replace("\n", ";").split(";")
    return any(command.rstrip("'\"} gpiI").endswith("e") for command in commands)  # the command or the flag `e`


def _reads(stage: nodes.Node) -> bool:
    if isinstance(stage, nodes.Simple):
        return any(word.plain == "read" for word in stage.words)
    return isinstance(stage, nodes.While)
