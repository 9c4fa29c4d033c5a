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


def _script(call: Call, language: str, words: list[str]) -> Effects:
    """Runs the file that the first word names, or else standard input."""
    path, *args = words or ["-"]
    if path == "-":
        if call.stdin:
            yield Code(args, stdin="").of(language, call.stdin)
        return
    name = basename(path)
    if language == "javascript" and call.kind(path) != "file":
        path = next((path + end for end in (".js", ".ts", "/index.js") if call.kind(path + end)), path)
    # A launcher such as manage.py says nothing by its text, but we may know it by its name.
    is_launcher = "." in name or "bin/" in path or name == "artisan" or not call.kind(path)
    if not passes_through(path, LIBRARIES) or not is_known(path):
        yield Code(args).of(language, path=path)
    if is_launcher and module_of(name)[1]:
        yield Run([name, *args])


def _end_of_options(args: list[str]) -> int:
    """What follows the value of Python's -c or -m is the code's own, however it looks."""
    for index, word in enumerate(args):
        rest = word.lstrip("-BEIOSbdiqsu")
        if word[:1] == "-" and word[:2] != "--" and rest[:1] in ("c", "m"):
            return index + (1 if rest[1:] else 2)
    return len(args)


@program("python pypy pythonw ipython py", "", "raw")
def python(call: Call) -> Effects:
    args, end = call.args, _end_of_options(call.args)
    call = call.sub(args[:end], "-c= -m= -W= -X= -V|--version -h|--help", "ordered")
    words, module = call.operands + args[end:], call.value("-m")
    local = [module.replace(".", "/") + end for end in (".py", "/__main__.py") if module]
    if call.has("-V", "-h"):
        return
    if call.has("-c"):
        yield Code(words).of("python", call.value("-c"))
    elif module == "json.tool":
        files = [word for word in words if word[:1] != "-" and not word.isdecimal()]
        text = derived(module, call.input(files[:1]))
        yield Write(files[1], text) if files[1:] else Print(text)
    elif path := next((path for path in local if call.kind(path)), ""):
        yield Code(words).of("python", path=path)
    elif module:
        yield Run([module, *words]).as_last()
    else:
        yield from _script(call, "python", words)


@program("node nodejs tsx ts-node ts-node-esm vite-node esno babel-node zx", NODE, "ordered")
def node(call: Call) -> Effects:
    words = call.operands[1:] if call.name == "tsx" and call.operands[:1] == ["watch"] else call.operands
    if call.has("-c", "-v", "--test"):
        return
    yield from (Code().of("javascript", path=word) for word in call.values("-r") if word[:1] in (".", "/"))
    if call.has("--run"):
        yield Run(["npm", "run", call.value("--run"), "--", *words])
    elif call.has("-p"):
        code, *words = call.values("-e")[-1:] + words or [call.stdin or ""]
        before, semicolon, last = code.rstrip("; \n").rpartition(";")
        is_whole = all(last.count(opener) == last.count(closer) for opener, closer in ("()", "{}"))
        yield Code(words).of("javascript", f"{before}{semicolon}console.log({last}\n)" if is_whole else code)
    elif call.has("-e"):
        yield Code(words).of("javascript", call.value("-e"))
    else:
        yield from _script(call, "javascript", words)


@program("deno", "", "ordered")
def deno(call: Call) -> Effects:
    verb = "".join(call.operands[:1])
    rest = call.operands[1:] if verb in ("run", "eval") else call.operands
    words = call.sub(rest, "-c|--config= --import-map=", "ordered").operands
    if verb == "eval":
        yield Code(words[1:]).of("javascript", "".join(words[:1]))
    elif words and words[0].startswith(("http://", "https://")):
        yield Unread(unknown(words[0], DOWNLOADED))
    elif verb == "run" or "." in verb:
        yield from _script(call, "javascript", words)


@program("perl", "-e|-E= -n -p -a -F=? -i=? -I= -M|-m=? -C=? -l -c -v -V=? -x=?", "ordered")
@program("ruby", "-e= -n -p -a -F=? -i=? -I= -r= -C= -E= -W=? -l -c -v|--version", "ordered")
def perl(call: Call) -> Effects:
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
    for word in call.operands if call.has("-i") else ():
        if suffix := call.value("-i"):
            yield Copy(word, word + suffix)
        yield Write(word, None, "edit")


def _for_each_line(call: Call, language: str, code: str) -> str:
    """The loop that -n, -p and -a put around the code."""
    code += "\n;print" if call.has("-p") else "\n;"
    if language == "ruby":
        return f"records.each {{ {code} }}"
    if call.has("-a", "-F"):
        code = f"@F = split('{call.value('-F').strip('/')}', $_);{code}"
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
    code = "\n".join(call.values("-e")) or call.text((call.operands or ["-"])[0]) or ""
    pieces = code.replace("\\\\", "\1").replace('\\"', "\2").split('"')  # Every second piece is a string.
    for before, text, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
        if before.rstrip("( ").endswith(("do shell script", "do script", "doShellScript")):
            rest = unknown("an AppleScript value") if after.lstrip().startswith("&") else ""
            yield Code().of("shell", text.replace("\1", "\\").replace("\2", '"') + rest)
        elif text in ("System Events", "Finder", "loginwindow") and after.split()[1:2] in (["shut"], ["restart"]):
            yield Act("system.power", "Powers off or restarts the machine")
