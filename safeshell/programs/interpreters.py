"""Interpreters: where each one finds its code."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, derived, is_known, unknown
from safeshell.base.paths import basename
from safeshell.known.places import LIBRARIES, passes_through
from safeshell.programs import program
from safeshell.programs.index import module_of
from safeshell.world.effects import Act, Code, Copy, Print, Run, Unread, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

NODE = """-e|--eval= -p|--print -r|--require|--import= --loader|--experimental-loader= --input-type= --env-file=
    -C|--conditions= -c|--check -v|--version --run= --test --tsconfig|-P|--project= -O|--compiler-options="""
PYTHON_FLAGS = "BEIOSbdiqsu"  # the letters that may stand before -c or -m in a bundle
APPLESCRIPT_SHELLS = ("do shell script", "do script", "doShellScript")
# These stand in for AppleScript's two escapes while its code is cut at the quotes.
BACKSLASH = "\1"
QUOTE = "\2"


def _script(call: Call, language: str, words: list[str]) -> Effects:
    """Runs the file that the first word names, or else standard input."""
    path, *args = words or ["-"]
    if path == "-":
        if call.stdin:
            yield Code(args, stdin="").of(language, call.stdin)
        return
    name = basename(path)
    if language == "javascript" and call.kind(path) != "file":
        candidates = [path + ending for ending in (".js", ".ts", "/index.js")]
        path = next(filter(call.kind, candidates), path)
    # A launcher such as manage.py says nothing by its text, but we may know it by its name.
    may_be_launcher = "." in name or "bin/" in path or name == "artisan" or not call.kind(path)
    is_installed = is_known(path) and passes_through(path, LIBRARIES)
    if not is_installed:
        yield Code(args).of(language, path=path)
    _, module = module_of(name)
    if may_be_launcher and module:
        yield Run([name, *args])


@program("python pypy pythonw ipython py", style="raw")
def python(call: Call) -> Effects:
    end = _end_of_python_options(call.args)
    options = call.sub(call.args[:end], "-c= -m= -W= -X= -V|--version -h|--help", "ordered")
    words = options.operands + call.args[end:]
    if options.has("-V", "-h"):
        return
    if options.has("-c"):
        yield Code(words).of("python", options.value("-c"))
    elif module := options.value("-m"):
        yield from _python_module(call, module, words)
    else:
        yield from _script(call, "python", words)


def _end_of_python_options(args: list[str]) -> int:
    """What follows the value of -c or -m is the code's own, however it looks."""
    for index, word in enumerate(args):
        rest = word[1:].lstrip(PYTHON_FLAGS)
        if word.startswith("-") and rest.startswith(("c", "m")):
            has_value_attached = len(rest) > 1
            return index + 1 if has_value_attached else index + 2
    return len(args)


def _python_module(call: Call, module: str, words: list[str]) -> Effects:
    stem = module.replace(".", "/")
    if module == "json.tool":
        files = [word for word in words if not word.startswith("-") and not word.isdecimal()]
        text = derived(module, call.input(files[:1]))
        yield Write(files[1], text) if len(files) > 1 else Print(text)
    elif local := next(filter(call.kind, [stem + ".py", stem + "/__main__.py"]), ""):
        yield Code(words).of("python", path=local)
    else:  # An installed module does what the program of its name does, as pip's.
        yield Run([module, *words]).as_last()


@program("node nodejs tsx ts-node ts-node-esm vite-node esno babel-node zx", NODE, "ordered")
def node(call: Call) -> Effects:
    if call.has("--check", "--version", "--test"):
        return
    words = call.operands[1:] if call.name == "tsx" and call.operand(0) == "watch" else call.operands
    for preloaded in call.values("--require"):
        if preloaded.startswith((".", "/")):  # Any other is an installed package.
            yield Code().of("javascript", path=preloaded)
    if call.has("--run"):
        yield Run(["npm", "run", call.value("--run"), "--", *words])
    elif call.has("--eval"):
        code = call.value("--eval")
        yield Code(words).of("javascript", _printing(code) if call.has("--print") else code)
    elif call.has("--print"):
        code, *args = words or [call.stdin or ""]
        yield Code(args).of("javascript", _printing(code))
    else:
        yield from _script(call, "javascript", words)


def _printing(code: str) -> str:
    """The JavaScript with its last statement printed, if we can tell where that begins."""
    before, semicolon, last = code.rstrip("; \n").rpartition(";")
    is_whole = last.count("(") == last.count(")") and last.count("{") == last.count("}")
    return f"{before}{semicolon}console.log({last}\n)" if is_whole else code


@program("deno", style="ordered")
def deno(call: Call) -> Effects:
    verb = call.operand(0)
    rest = call.operands[1:] if verb in ("run", "eval") else call.operands
    options = call.sub(rest, "-c|--config= --import-map=", "ordered")
    source = options.operand(0)
    if verb == "eval":
        yield Code(options.operands[1:]).of("javascript", source)
    elif source.startswith(("http://", "https://")):
        yield Unread(unknown(source, DOWNLOADED))
    elif verb == "run" or "." in verb:  # `run` may be left out before a file's name.
        yield from _script(call, "javascript", options.operands)


@program("perl", "-e|-E= -n -p -a -F=? -i=? -I= -M|-m=? -C=? -l -c -v -V=? -x=?", "ordered")
@program("ruby", "-e= -n -p -a -F=? -i=? -I= -r= -C= -E= -W=? -l -c -v|--version", "ordered")
def perl_or_ruby(call: Call) -> Effects:
    language = "perl" if call.name.startswith("perl") else "ruby"
    code = "\n".join(call.values("-e"))
    if call.has("-c") or (call.has("-v") and not code):
        return
    if not code:
        yield from _script(call, language, call.operands)
        return
    if call.has("-n", "-p", "-a"):
        code = _for_each_line(call, language, code)
    yield Code(call.operands, capture=call.has("-i")).of(language, code)
    if call.has("-i"):
        for word in call.operands:
            if backup_suffix := call.value("-i"):
                yield Copy(word, word + backup_suffix)
            yield Write(word, None, "edit")


def _for_each_line(call: Call, language: str, code: str) -> str:
    """The loop that -n, -p and -a put around the code."""
    code += "\n;print" if call.has("-p") else "\n;"
    if language == "ruby":
        return f"records.each {{ {code} }}"
    if call.has("-a", "-F"):
        separator = call.value("-F").strip("/")
        code = f"@F = split('{separator}', $_);{code}"
    if call.has("-l"):
        code = 'chomp($_); $\\ = "\\n";' + code
    return f"while (<>) {{ {code} }}"


@program("php", "-r= -f= -d= -c= -S= -t= -l -v|--version -m -i", "ordered")
def php(call: Call) -> Effects:
    if call.has("-r"):
        yield Code(call.operands).of("php", call.value("-r"))
    elif not call.has("-l", "-v", "-m", "-i", "-S"):
        yield from _script(call, "php", call.values("-f") + call.operands)


@program("osascript", "-e= -l= -s=", "ordered")
def osascript(call: Call) -> Effects:
    code = "\n".join(call.values("-e")) or call.text(call.operand(0, "-")) or ""
    pieces = code.replace("\\\\", BACKSLASH).replace('\\"', QUOTE).split('"')
    outside = pieces[::2]
    strings = pieces[1::2]
    for before, string, after in zip(outside, strings, outside[1:], strict=False):
        if before.rstrip("( ").endswith(APPLESCRIPT_SHELLS):
            command = string.replace(BACKSLASH, "\\").replace(QUOTE, '"')
            if after.lstrip().startswith("&"):
                command += unknown("an AppleScript value")
            yield Code().of("shell", command)
        elif string in ("System Events", "Finder", "loginwindow") and _tells_to_power_off(after):
            yield Act("system.power", "Powers off or restarts the machine")


def _tells_to_power_off(rest: str) -> bool:
    """Of what follows the name in `tell application "Finder" to shut down`."""
    return rest.split()[1:2] in (["shut"], ["restart"])
