"""Programs that run another command."""

from __future__ import annotations

from safeshell.base.holes import ENVIRONMENT, SECRET, quote, unknown
from safeshell.base.options import split_at
from safeshell.programs import program
from safeshell.world.effects import Code, Print, Run, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs import Description
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# Each with its options that take a value, and how many operands stand before the command.
PLAIN = {
    "nohup setsid caffeinate unbuffer chronic nocache eatmydata fakeroot busybox toybox coreutils": ("", 0),
    "proxychains proxychains4 torsocks tsocks dbus-run-session firejail unshare arch valgrind entr": ("", 0),
    "nice": ("-n|--adjustment=", 0),
    "ionice": ("-c|--class= -n|--classdata=", 0),
    "stdbuf gstdbuf": ("-i|--input= -o|--output= -e|--error=", 0),
    "timeout gtimeout": ("-s|--signal= -k|--kill-after=", 1),
    "repeat taskset chrt faketime setarch chroot": ("--userspec=", 1),
    "time gtime": ("-f|--format= -o|--output= -a|--append", 0),
    "strace ltrace": ("-o= -e= -p= -s= -u= -E= -P=", 0),
    "xvfb-run": ("-s|--server-args= -n|--server-num= -e= -f=", 0),
    "systemd-run": ("-u|--unit= -p|--property= -E|--setenv= --uid= --on-active=", 0),
    "sshpass": ("-p= -f= -d=", 0),
    "prlimit setpriv numactl pkexec": ("--user= --reuid= --regid=", 0),
    "sandbox-exec": ("-f= -p= -n= -D=", 0),
}
SUDO = """-D|--chdir= -s|--shell|-i|--login -e|--edit -l|--list -v|--validate --preserve-env=?
    -u|--user|-g|--group|-p|--prompt|-C|--close-from|-h|--host|-R|--chroot|-r|-t|-T|-U="""
ENV = "-i|--ignore-environment -u|--unset= -C|--chdir= -S|--split-string= -P= -a|--argv0= -0|--null"
HYPERFINE = "-p|--prepare= -s|--setup= -c|--cleanup= -w|--warmup= -r|--runs= -n|--command-name= -S|--shell= -m= -M="


def _plain(skip: int) -> Description:
    def describe(call: Call) -> Effects:
        if call.name in ("time", "gtime", "strace", "ltrace") and call.has("-o"):
            yield Write(call.value("-o"), None, "append" if call.has("-a") else "replace")
        yield Run(call.operands[skip:]).as_last()

    return describe


for _names, (_spec, _skip) in PLAIN.items():
    program(_names, _spec, "ordered prefixes")(_plain(_skip))


def assignments(words: list[str]) -> tuple[dict[str, str], list[str]]:
    """The leading `NAME=value` words, and the rest."""
    pairs, rest = split_at(words, lambda word: "=" not in word[1:])
    return dict(word.partition("=")[::2] for word in pairs), rest


@program("sudo doas run0", SUDO, "ordered prefixes")
def sudo(call: Call) -> Effects:
    env, words = assignments(call.operands)
    if call.has("-e"):
        yield from (Write(word, None, "edit") for word in words)
    elif not call.has("-l"):
        command = ["sh"] if not words and call.has("-s") else words
        yield Run(command, env=env, cwd=call.value("-D") or None).as_last()


@program("env genv", ENV, "ordered prefixes")
def env(call: Call) -> Effects:
    has_dash = call.operand(0) == "-"  # the old spelling of -i
    given, words = assignments(call.operands[1:] if has_dash else call.operands)
    cleared = call.environment() if has_dash or call.has("-i") else {}
    changes = dict.fromkeys([*cleared, *call.values("-u")]) | given
    cwd = call.value("-C") or None
    if call.has("-S"):
        yield Code(env=changes, cwd=cwd).of("shell", " ".join(["env", call.value("-S"), *map(quote, words)])).as_last()
    else:
        yield Run(words or ["printenv"], env=changes, cwd=cwd).as_last()


@program("printenv")
def printenv(call: Call) -> Effects:
    from safeshell.known.secrets import is_secret_variable  # lazy

    variables = call.environment()
    for name in call.operands:
        yield Print(variables.get(name, unknown(f"${name}", SECRET) if is_secret_variable(name) else "") + "\n")
    if not call.operands:
        lines = [f"{name}={value}\n" for name, value in variables.items()]
        yield Print("".join(lines) + unknown("the environment", ENVIRONMENT) + "\n")


@program("watch", "-n|--interval= -x|--exec -d|--differences=? -q|--equexit=", "ordered prefixes")
def watch(call: Call) -> Effects:
    yield Run(call.operands) if call.has("-x") else Code().of("shell", " ".join(call.operands))


@program("at batch", "-f= -l -d|-r -c")
def at(call: Call) -> Effects:
    if not call.has("-l", "-d", "-c"):
        yield Code(stdin="").of("shell", call.text(call.value("-f", "-")) or "")


@program("hyperfine", HYPERFINE)
def hyperfine(call: Call) -> Effects:
    yield from (Code().of("shell", code) for code in call.values("-p", "-s", "-c") + call.operands)


@program("tmux", "-L= -S= -f=", "ordered")
def tmux(call: Call) -> Effects:
    verb = call.operand(0)
    rest = call.sub(call.operands[1:], "-s= -t= -n= -c= -x= -y= -e= -F=", "ordered")
    if verb.startswith("send") and rest.operands[-1:] in (["Enter"], ["C-m"]):
        yield Code(capture=True).of("shell", "".join(rest.operands[:-1]).replace("C-c", ""))
    elif verb.startswith(("new", "split", "run", "respawn")):
        yield Code(capture=True, cwd=rest.value("-c") or None).of("shell", " ".join(rest.operands))


@program("screen", "-S= -c= -p= -t= -X", "ordered")
def screen(call: Call) -> Effects:
    if not call.has("-X"):
        yield Run(call.operands, capture=True)
