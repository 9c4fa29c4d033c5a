"""Stops a command that opens a prompt, for a client that can then type into it with no hook seeing what."""

from __future__ import annotations

from safeshell.known.applications import BOURNE_SHELLS
from safeshell.programs.index import module_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.policy.judge import Judge
    from safeshell.world.call import Call
    from safeshell.world.trace import Context

READ_AS_BASH = BOURNE_SHELLS | {"rbash", "fish"}  # by the same grammar of options
# With no other words than these flags, each of them waits for what is typed.
REPLS = frozenset(
    """python pypy ipython bpython node nodejs deno tsx ts-node irb pry php lua pwsh csh tcsh nu tmux screen script
    nix-shell""".split()
)
REPL_FLAGS = frozenset("-i --interactive -q -u -B -I -a -l --login -NoProfile -NoLogo repl".split())
# For each client of a database, the options that give it its work, or ask for something else.
DATABASE_CLIENTS = {
    "psql pgcli": "-c --command -f --file -l --list -V -?",
    "mysql mariadb mycli": "-e --execute -V -?",
    "mongosh mongo": "--eval -f --file",
    "cqlsh": "-e --execute -f --file",
    "clickhouse-client": "-q --query --queries-file",
    "sqlcmd": "-Q -i -?",
    "sqlite3 sqlite duckdb litecli": "-c -s -f -e -version -help -readonly",
    "redis-cli valkey-cli": "-v --scan --stat --bigkeys --memkeys --latency --eval --rdb --cluster",
}
WITH_WORK = {name: options.split() for names, options in DATABASE_CLIENTS.items() for name in names.split()}
# How many operands only say what to connect to, where further ones are the work.
ADDRESSES = dict.fromkeys(["sqlite3", "sqlite", "duckdb"], 1) | {"redis-cli": 0, "valkey-cli": 0}
CONSOLES = {
    "rails": ("console", "c", "dbconsole", "db"),
    "manage.py": ("shell", "shell_plus", "dbshell"),
    "django-admin": ("shell", "dbshell"),
    "artisan": ("tinker",),
    "flask": ("shell",),
    "poetry": ("shell",),
    "pipenv": ("shell",),
    "adb": ("shell",),
    "vagrant": ("ssh",),
    "heroku": ("pg:psql",),
    "tmux": ("attach", "attach-session", "a", "new", "new-session"),
}
CONNECTING_OPTIONS = ("-p", "-u", "-U", "-h", "-d", "-D")  # What follows in the same word is a value.
SSH_ERRANDS = ["-n", "-N", "-G", "-O", "-Q", "-W"]
CONTAINER_TOOLS = ("docker", "podman", "nerdctl", "kubectl", "oc")
REASON = "Opens a prompt, and what is typed into it can't be checked"
HINT = "Give it its work in the command itself: as an argument, with -c or the like, or in a here-document."


def review(judge: Judge) -> None:
    outer: Call | None = None  # the last call on this machine, which started those that run elsewhere
    for call, at in judge.trace.calls:
        if not at.frame.place:
            outer = call
        if not at.frame.probe and _opens_prompt(call) and _gets_keys(call, at, outer):
            judge.report("shell.unread", REASON, at.span, [call.name], HINT)


def _opens_prompt(call: Call) -> bool:
    name = module_of(call.name)[0] or call.name  # without a version, as in python3.12
    if "--help" in call.args or "--version" in call.args:
        return False
    if name in READ_AS_BASH:
        return not call.has("-c", "-n", "-D") and (call.has("-s") or not call.operands)
    if name in ("ssh", "autossh"):
        is_forge = any(word.startswith("git@") for word in call.args)
        return bool(call.args) and not (call.operands or is_forge or _has_option(call, SSH_ERRANDS))
    if name == "su":
        return not call.has("-c")
    if name in WITH_WORK:
        has_script = any(word.endswith(".js") for word in call.operands)
        has_operand = len(call.operands) > ADDRESSES.get(name, len(call.operands))
        return not (has_script or has_operand or _has_option(call, WITH_WORK[name]))
    if name in ("python", "node") and call.args[:1] == ["-i"]:  # It stays open after its script.
        return True
    is_console = len(call.args) == 1 and call.args[0] in CONSOLES.get(name, ())
    return is_console or (name in REPLS and REPL_FLAGS.issuperset(call.args))


def _has_option(call: Call, options: list[str]) -> bool:
    """As the words stand, since a grammar takes the options that it needn't tell apart for one."""
    return any(word.partition("=")[0] in options or _short_option(word) in options for word in call.args)


def _short_option(word: str) -> str:
    """The one that has its value attached, as in `-fa.sql`, or else the last of a bundle such as `-Atc`."""
    if not word.startswith("-") or word.startswith(("--", *CONNECTING_OPTIONS)):
        return ""
    return "-" + word[-1] if word[1:].isalpha() else word[:2]


def _gets_keys(call: Call, at: Context, outer: Call | None) -> bool:
    """Whether its input is the terminal's, and it could reach something that lasts."""
    place = at.frame.place
    if not place or not outer:
        return call.stdin is None
    if call.stdin or outer.stdin is not None or (place.throwaway and not place.mounts):
        return False
    if outer.name not in CONTAINER_TOOLS or "compose" in outer.args:
        return True
    own_words = outer.args[: len(outer.args) - len(call.args)]
    letters = "".join([word for word in own_words if word.startswith("-") and not word.startswith("--")])
    is_attached = "i" in letters or "--interactive" in own_words or "--stdin" in own_words
    return is_attached and "d" not in letters and "--detach" not in own_words
