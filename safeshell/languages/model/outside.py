"""Library functions on the process: its streams and environment, and the commands and code that it runs."""

from __future__ import annotations

from safeshell.base.holes import DECODED, DOWNLOADED, ENVIRONMENT, SOCKET, fill, is_known, labels, quote, unknown
from safeshell.base.limits import NESTING
from safeshell.base.paths import basename, normal
from safeshell.languages.model.files import MISSING, located, read
from safeshell.languages.model.objects import (
    COMPUTED,
    CONSTANTS,
    LIBRARY,
    Arguments,
    Environment,
    Handle,
    items_of,
    joined,
    library,
    mentions,
    text_of,
    truth,
    vague,
)
from safeshell.languages.model.services import note_shell_part
from safeshell.world.effects import Code, Run, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.model.machine import Machine
    from safeshell.languages.model.objects import Value
    from safeshell.world.effects import Start

SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash")
CAPTURING = "check_output getoutput getstatusoutput popen exec execSync execFile execFileSync spawnSync shell_exec `"
MODULE_ALIASES = {"fs-extra": "fs", "graceful-fs": "fs", "node-fetch": "fetch", "posix": "os", "fast-glob": "glob"}
MAX_MODULES, MAX_MODULE_SIZE = 8, 40_000

library("__name__", CONSTANTS)(lambda m, a: "module" if m.is_imported else "__main__")
library("sys.executable", CONSTANTS)(lambda m, a: "python3")
library("process.execPath", CONSTANTS)(lambda m, a: "node")
library("sys.stdin process.stdin STDIN $stdin", CONSTANTS)(lambda m, a: Handle.of(m.call.stdin or "", len))
library("sys.stdout|stderr process.stdout|stderr STDOUT STDERR $stdout $stderr", CONSTANTS)(
    lambda m, a: Handle.of("", lambda text: m.print(text, 2 if "err" in a.name.lower() else 1))
)
library("records fileinput.input ARGF.read")(lambda m, a: Handle.of(m.call.input(m.call.args), len))
library("input gets")(lambda m, a: (m.call.stdin or COMPUTED).partition("\n")[0])
library("os.getenv getenv Deno.get")(
    lambda m, a: LIBRARY["[]"](m, Arguments([environment(m, a), *a], a.named)) if a else environment(m, a)
)
library("dotenv.dotenv_values")(lambda m, a: {COMPUTED: vague(read(m, a.text(0) or ".env"))})
library("dotenv.config")(lambda m, a: {"parsed": {COMPUTED: vague(read(m, a.text(-1, "path") or ".env"))}})
library("runpy.run_path")(lambda m, a: m.emit(Code().of("python", path=located(m, a.text(0)))))
library("shlex.quote shellescape Shellwords.escape escapeshellarg")(lambda m, a: quote(a.text(0)))
library("shlex.split")(lambda m, a: ["sh", "-c", a.text(0)])


@library("os.environ process.env Bun.env ENV $ENV ENVIRON $_ENV", CONSTANTS)
def environment(m: Machine, a: Arguments) -> Value:
    if "environment" not in m.notes:
        m.notes["environment"] = Environment(
            {**m.call.environment(), COMPUTED: unknown("the environment", ENVIRONMENT)}
        )
    return m.notes["environment"]


@library("sys.argv process.argv Bun.argv Deno.args ARGV $ARGV $argv", CONSTANTS)
def argv(m: Machine, a: Arguments) -> Value:
    script = m.call.script
    before = {"python": [script or "-c"], "php": [script], "javascript": ["node", script] if script else ["node"]}
    own = [] if a.name == "args" else before.get(m.language, [])
    return m.notes.setdefault("argv", own + m.call.args)


@library("sys.exit exit quit os._exit process.exit Deno.exit die abort")
def leave(m: Machine, a: Arguments) -> Value:
    m.print(text_of(a), 2)
    m.jump = "exit"


@library("""print printf puts say echo p pp warn print_r var_dump pprint.pprint|pp console.log|error|info|warn|dir|table
    logging.info|warning|error rich.print click.echo""")
def output(m: Machine, a: Arguments) -> Value:
    is_bare = m.language in ("perl", "ruby", "php") and a.name in ("print", "printf", "echo")
    values = items_of(a[0]) if a.name == "puts" and len(a) == 1 else a or [m.variable("$_", "")]
    separator = "" if is_bare else text_of(a.named.get("sep", "\n" if a.name == "puts" else " "))
    text = LIBRARY["sprintf"](m, a) if a.name == "printf" else joined([text_of(one) for one in values], separator)
    text += text_of(a.named.get("end", m.variable("$\\", "") if is_bare else "\n"))
    target = a.named.get("file")
    if target is None:
        m.print(text, 2 if a.name in ("error", "warn") else 1)
    elif isinstance(target, Handle):
        target.sink(text)
    return True


@library(".write|writelines|send|sendall|sendto|end|puts|print|pipe fwrite fputs fs.writeSync")
def write(m: Machine, a: Arguments) -> Value:
    handle, value = (a.get(1), a.get(0)) if a.name == "pipe" else (a.get(0), a.get(1))
    if not isinstance(handle, Handle):
        return NotImplemented
    handle.sink(text_of(value) + ("\n" if a.name == "puts" else ""))
    return handle


def start(m: Machine, a: Arguments, words: list[str], in_shell: bool, capture: bool) -> Value:
    """Gives the command's output. It stays a hole, and printing that hole lets the output through."""
    line = " ".join(words)
    name, *options = line.split() or [""]
    if basename(name) in SHELLS and all(word == "-i" or word.lstrip("012")[:2] in ("<&", ">&") for word in options):
        note_shell_part(m, "shell", name)
    given, inherited = a.get(-1, "env", m.notes.get("environment")), m.call.environment()
    pairs = given.items() if isinstance(given, dict) else ()
    env = {name: text_of(value) for name, value in pairs if is_known(name) and value != inherited.get(name)}
    effect: Start = Code().of("shell", line) if in_shell else Run(words)
    effect.cwd, effect.env, effect.capture = located(m, a.text(-1, "cwd chdir") or "."), env, capture
    effect.stdin = a.text(-1, "input stdin_data") or None
    m.emit(effect, line)
    result = unknown(f"the output of {line[:40]} ({len(m.captured) + 1})", DECODED)
    if capture and len(m.captured) < NESTING:
        m.captured[result] = effect
    if capture and line.startswith("cat "):
        result = joined([read(m, word) for word in line.split()[1:]])
    m.call_back(a, None, result, COMPUTED)
    return Handle.of(result, lambda text: setattr(effect, "stdin", joined([effect.stdin or "", text])))


@library("""os.system|popen|execv|execvp|execl|execlp pty.spawn subprocess.run|call|check_call|check_output|Popen
    subprocess.getoutput|getstatusoutput asyncio.create_subprocess_shell|create_subprocess_exec system ` shell_exec
    child_process.exec|execSync|execFile|execFileSync|spawn|spawnSync execa.execa|execaSync|execaCommand|$ shelljs.exec
    Bun.spawn|spawnSync|$ bun.$ zx.$ $ perl:exec ruby:exec php:exec ruby:spawn passthru popen proc_open IO.popen
    Open3.capture2|capture3|popen3 Kernel.system|exec""")
def run(m: Machine, a: Arguments) -> Value:
    first = a.get(0, "args")
    takes_many = m.language in ("perl", "ruby", "javascript") or ("exec" in a.name and m.language == "python")
    words = Arguments(a if takes_many else [first]).words()
    if m.language == "python" and a.name.startswith("exec"):
        del words[1:2]  # the program's name for itself
    in_shell = len(words) == 1 and not isinstance(first, list)
    if truth(a.get(-1, "shell")):
        words, in_shell = words[:1] if m.language == "python" else words, True
    is_piped = a.get(-1, "capture_output stdout") is not None or a.name in CAPTURING.split() or "capture" in a.name
    is_shown = "inherit" in a.text(-1, "stdio") or (a.name == "exec" and m.language in ("perl", "ruby"))
    return start(m, a, words, in_shell, is_piped and not is_shown)


@library("eval python:exec Function vm.runInThisContext|runInNewContext|runInContext builtins.exec|eval instance_eval")
def evaluate(m: Machine, a: Arguments) -> Value:
    code = a.text(len(a) - 1 if a.name == "Function" else 0)
    if labels(code, DOWNLOADED, SOCKET) or (code not in ("", MISSING) and not fill(code, "").strip()):
        m.emit(Unread(code), code)
    elif len(m.active) < NESTING:
        m.steps += len(code)
        m.active.append(tree := m.parse(code))
        result = m.evaluate(tree)
        m.active.pop()
        return result
    return vague(a)


@library("require __import__ import importlib.import_module")
def require(m: Machine, a: Arguments) -> Value:
    name = a.text(0).removeprefix("node:")
    if name.startswith(("http://", "https://")):
        m.emit(Unread(unknown(name, DOWNLOADED)))
    if name.endswith(".json"):
        return LIBRARY["json.loads"](m, Arguments([read(m, name)]))
    root = name.partition("/")[0]
    return _sibling(m, name) or m.foreign(MODULE_ALIASES.get(root, root))


def _sibling(m: Machine, name: str) -> Value:
    """The names that a module next to the code defines, if it is small and may delete or run something."""
    if m.language == "python":
        words = [name.replace(".", "/") + ".py"]
    else:
        words = [name + end for end in ("", ".js", ".ts")] if name[:1] == "." and m.language == "javascript" else []
    loaded = m.notes.setdefault("modules", {})
    paths = [normal(f"../{word}", located(m, m.script or "-")) for word in words if is_known(word + m.cwd)]
    path = next((path for path in paths if m.call.kind(path) == "file"), "")
    if path and path not in loaded and len(loaded) < MAX_MODULES:
        code, loaded[path] = m.call.text(path) or "", {}
        if len(code) < MAX_MODULE_SIZE and (mentions(code, "rmtree unlink os.remove rmSync .rm(") or "rm -" in code):
            outer = m.scopes, m.script
            m.scopes, m.script, m.is_risky = [loaded[path]], path, True
            m.evaluate(m.parse(code))
            m.scopes, m.script = outer
            m.jump = ""
    return loaded.get(path)


@library("from-import-all")
def import_all(m: Machine, a: Arguments) -> Value:
    m.notes["*"] = a.text(0)
