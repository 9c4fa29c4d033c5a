"""Programs that run another command."""

from __future__ import annotations

from safeshell.base.holes import ENVIRONMENT, SECRET, quote, unknown
from safeshell.base.options import split_at
from safeshell.known.secrets import is_secret_variable
from safeshell.programs import program
from safeshell.world.effects import Code, Print, Run, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SUDO = """-D|--chdir= -s|--shell|-i|--login -e|--edit -l|--list -v|--validate --preserve-env=?
    -u|--user|-g|--group|-p|--prompt|-C|--close-from|-h|--host|-R|--chroot|-r|-t|-T|-U="""
ENV = "-i|--ignore-environment -u|--unset= -C|--chdir= -S|--split-string= -P= -a|--argv0= -0|--null"
TRACER = "-o|--output= -a= -e= -p= -s= -u= -E= -P="
HYPERFINE = "-p|--prepare= -s|--setup= -c|--cleanup= -w|--warmup= -r|--runs= -n|--command-name= -S|--shell= -m= -M="


@program("nohup setsid unbuffer chronic nocache eatmydata fakeroot busybox toybox coreutils", style="ordered prefixes")
@program("proxychains proxychains4 torsocks tsocks dbus-run-session firejail unshare", style="ordered prefixes")
@program("caffeinate arch valgrind entr", style="ordered prefixes")
@program("nice", "-n|--adjustment=", "ordered prefixes")
@program("ionice", "-c|--class= -n|--classdata=", "ordered prefixes")
@program("stdbuf gstdbuf", "-i|--input= -o|--output= -e|--error=", "ordered prefixes")
@program("xvfb-run", "-s|--server-args= -n|--server-num= -e= -f=", "ordered prefixes")
@program("systemd-run", "-u|--unit= -p|--property= -E|--setenv= --uid= --on-active=", "ordered prefixes")
@program("sshpass", "-p= -f= -d=", "ordered prefixes")
@program("prlimit setpriv numactl pkexec", "--user= --reuid= --regid=", "ordered prefixes")
@program("sandbox-exec", "-f= -p= -n= -D=", "ordered prefixes")
def run_operands(call: Call) -> Effects:
    """Only options that take a value need to be listed, so that the value isn't taken for the command."""
    yield Run(call.operands).as_last()


@program("timeout gtimeout", "-s|--signal= -k|--kill-after=", "ordered prefixes")
@program("repeat taskset chrt faketime setarch chroot", "--userspec=", "ordered prefixes")
def run_after_first_operand(call: Call) -> Effects:
    yield Run(call.operands[1:]).as_last()


@program("time gtime", "-f|--format= -o|--output= -a|--append", "ordered prefixes")
@program("strace", TRACER + " -A|--output-append-mode -b= -I= -O= -S= -U= -X=", "ordered prefixes")
@program("ltrace", TRACER + " -A= -n=", "ordered prefixes")
def run_with_report(call: Call) -> Effects:
    if call.has("-o"):
        appends = call.has("--append", "--output-append-mode")
        yield Write(call.value("-o"), None, "append" if appends else "replace")
    yield Run(call.operands).as_last()


def _assignments(words: list[str]) -> tuple[dict[str, str], list[str]]:
    """The leading `NAME=value` words, and the rest."""
    pairs, rest = split_at(words, lambda word: "=" not in word[1:])
    return {name: value for name, _, value in (word.partition("=") for word in pairs)}, rest


@program("sudo doas run0", SUDO, "ordered prefixes")
def sudo(call: Call) -> Effects:
    variables, words = _assignments(call.operands)
    if call.has("--edit"):
        for word in words:
            yield Write(word, None, "edit")
    elif not call.has("--list"):
        command = ["sh"] if not words and call.has("--shell") else words
        yield Run(command, env=variables, cwd=call.value("--chdir") or None).as_last()


@program("env genv", ENV, "ordered prefixes")
def env(call: Call) -> Effects:
    has_dash = call.operand(0) == "-"  # the old spelling of -i
    variables, words = _assignments(call.operands[1:] if has_dash else call.operands)
    cleared = list(call.environment()) if has_dash or call.has("-i") else []
    changes = dict.fromkeys(cleared + call.values("--unset")) | variables
    cwd = call.value("--chdir") or None
    if call.has("--split-string"):  # It is split much as a shell would, and may hold more options.
        line = " ".join(["env", call.value("--split-string"), *map(quote, words)])
        yield Code(env=changes, cwd=cwd).of("shell", line).as_last()
    else:
        yield Run(words or ["printenv"], env=changes, cwd=cwd).as_last()


@program("printenv")
def printenv(call: Call) -> Effects:
    variables = call.environment()
    for name in call.operands:
        # The command's environment may hold a secret that the hook's doesn't.
        unseen = unknown(f"${name}", SECRET) if is_secret_variable(name) else ""
        yield Print(variables.get(name, unseen) + "\n")
    if not call.operands:
        lines = [f"{name}={value}\n" for name, value in variables.items()]
        yield Print("".join(lines) + unknown("the environment", ENVIRONMENT) + "\n")


@program("watch", "-n|--interval= -x|--exec -d|--differences=? -q|--equexit=", "ordered prefixes")
def watch(call: Call) -> Effects:
    yield Run(call.operands) if call.has("-x") else Code().of("shell", " ".join(call.operands))


@program("at batch", "-f= -l -d|-r -c")
def at(call: Call) -> Effects:
    only_manages_jobs = call.has("-l", "-d", "-c")
    if not only_manages_jobs:
        yield Code(stdin="").of("shell", call.text(call.value("-f", "-")) or "")


@program("hyperfine", HYPERFINE)
def hyperfine(call: Call) -> Effects:
    for code in call.values("--prepare", "--setup", "--cleanup") + call.operands:
        yield Code().of("shell", code)


@program("tmux", "-L= -S= -f=", "ordered")
def tmux(call: Call) -> Effects:
    verb = call.operand(0)
    rest = call.sub(call.operands[1:], "-s= -t= -n= -c= -x= -y= -e= -F= -a -C -k", "ordered")
    interrupts = verb.startswith("send") and not {"C-c", "^C", "C-\\"}.isdisjoint(rest.operands)
    closes = verb.startswith("kill") or (verb.startswith("respawn") and rest.has("-k"))
    if (interrupts or closes) and not rest.has("-C") and not call.disk.place:
        from safeshell.programs.machine.terminals import signal_in_tmux  # lazy

        yield from signal_in_tmux(call, rest)
    if verb.startswith("send") and rest.operands[-1:] in (["Enter"], ["C-m"]):
        typed = "".join(rest.operands[:-1]).replace("C-c", "")
        yield Code(capture=True).of("shell", typed)
    elif verb.startswith(("new", "split", "run", "respawn")):
        yield Code(capture=True, cwd=rest.value("-c") or None).of("shell", " ".join(rest.operands))


@program("screen", "-S= -c= -p= -t= -X", "ordered")
def screen(call: Call) -> Effects:
    if not call.has("-X"):  # With it, the words are a command for screen itself.
        yield Run(call.operands, capture=True)
    elif call.operand(0) in ("quit", "kill") and not call.disk.place:
        from safeshell.programs.machine.terminals import close_screen  # lazy

        yield from close_screen(call)
