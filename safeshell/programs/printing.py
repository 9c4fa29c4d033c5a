"""Programs whose output follows from their arguments and the disk."""

from __future__ import annotations

from safeshell.base.holes import NAME, fill, is_known, quote, unknown
from safeshell.base.paths import basename, child, normal
from safeshell.programs import program
from safeshell.world.effects import Exit, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

OK, EITHER = Exit(), Exit(None)
STATUSES = {"true": OK, ":": OK, "false": Exit(False)}
LS = "-a|--all -A|--almost-all -d|--directory -1 -t -r|--reverse -S --color=? -I|--ignore="
REALPATH = "-f|-e|-m|--canonicalize -s|--no-symlinks --relative-to|--relative-base="
MAX_OUTPUT = 20_000_000


def _lines(texts: list[str]) -> Print:
    return Print("".join([text + "\n" for text in texts]))


@program("true : false sleep wait sync umask ulimit disown", style="raw")
def status(call: Call) -> Effects:
    yield STATUSES.get(call.name, EITHER)


@program("echo print", style="raw")
def echo(call: Call) -> Effects:
    words, flags = call.args, ""
    while words and words[0][:1] == "-" and words[0][1:] and not words[0][1:].strip("neE"):
        flags, words = flags + words[0], words[1:]
    text = " ".join(words)
    if "\\" in text and "e" in flags:
        from safeshell.syntax.escapes import decode_escapes  # lazy

        text = decode_escapes(text, "echo")
    yield Print(text if "n" in flags else text + "\n")
    yield OK


@program("printf", style="raw")
def printf(call: Call) -> Effects:
    yield Print(formatted(call.args))
    yield OK


def formatted(words: list[str]) -> str:
    """What printf makes of a format and its arguments. The format is used again while any are left."""
    from safeshell.syntax.escapes import decode_escapes  # lazy

    form, *args = (words[1:] if words[:1] == ["--"] else words) or [""]
    head, *directives = form.replace("%%", "\\045").split("%")
    rest, out, size = args[::-1], [], 0
    while size <= MAX_OUTPUT:
        left = len(rest)
        out.append(decode_escapes(head, "printf"))
        for directive in directives:
            tail = directive.lstrip("-+ #0123456789.*")
            flags, letter = directive.removesuffix(tail), tail[:1]
            flags = flags.replace("*", rest.pop() if "*" in flags and rest else "")
            value = rest.pop() if rest else ""
            if letter in ("b", "q"):
                value = decode_escapes(value, "echo") if letter == "b" else quote(value)
            out += [_field(flags, letter, value), decode_escapes(tail[1:], "printf")]
            size += len(out[-1]) + len(out[-2]) + len(head)
        if not rest or len(rest) == left:
            return "".join(out)
    return unknown("a very long output")


def _field(flags: str, letter: str, value: str) -> str:
    if not is_known(value + flags) or any(len(number) > 4 for number in flags.lstrip("-+ #0").split(".")):
        return value
    try:
        if letter in "sbqc":
            return f"%{flags}s" % (value[:1] if letter == "c" else value)
        return f"%{flags}{letter}" % int(value or "0")
    except (ValueError, TypeError, OverflowError):
        return unknown("a number", NAME)


@program("yes")
def yes(call: Call) -> Effects:
    yield _lines([" ".join(call.args) or "y"] * 10)


@program("seq", "-s|--separator= -f|--format= -w")
def seq(call: Call) -> Effects:
    numbers = [int(word) for word in call.operands if word.isdecimal() and len(word) < 5]
    if call.given or len(numbers) != len(call.operands) or len(numbers) not in (1, 2):
        yield _lines([unknown("a number", NAME)])
    else:
        yield _lines([str(number) for number in range(numbers[0] if numbers[1:] else 1, numbers[-1] + 1)])
    yield OK


@program("date uname id whoami hostname nproc uuidgen getconf tput expr bc df du lsof pidof", style="raw")
@program("wc md5 md5sum sha1sum sha256sum sha512sum shasum cksum b2sum cmp", style="raw")
def measure(call: Call) -> Effects:
    """These print a number or a name, and nothing of what they read."""
    if call.name == "whoami" and (user := call.disk.host.environ.get("USER")):
        yield _lines([user])
    else:
        yield _lines([unknown(call.name, NAME)]) if call.wanted else Print("…")
    yield EITHER


@program("pwd", "-P")
def pwd(call: Call) -> Effects:
    yield _lines([call.path(".") if call.has("-P") and not call.disk.place else call.cwd])
    yield OK


@program("dirname", "", "system")
def dirname(call: Call) -> Effects:
    for word in call.operands:
        head, slash, tail = word.rstrip("/").rpartition("/")
        if slash or word[:1] == "/":
            yield _lines([head.rstrip("/") or "/"])
        else:  # An unknown part may hold slashes of its own.
            yield _lines(["." if is_known(fill(tail, "", NAME)) else tail])
    yield OK


@program("basename", "-a|--multiple -s|--suffix=", "system")
def basename_(call: Call) -> Effects:
    words = call.operands if call.has("-a", "-s") else call.operands[:1]
    suffix = call.value("-s") if call.has("-a", "-s") else call.operand(1)
    yield _lines([basename(word).removesuffix(suffix) or basename(word) or "/" for word in words])
    yield OK


@program("realpath grealpath readlink greadlink", REALPATH)
def realpath(call: Call) -> Effects:
    if "readlink" in call.name and not call.has("-f"):
        entries = [call.disk.entry(call.path(word, follow=False)) for word in call.operands]
        links = [entry.text or call.disk.host.link_target(entry.origin) for entry in entries if entry.kind == "link"]
        yield _lines(links)
        yield Exit(bool(links) if is_known("".join(call.operands)) else None)
    elif not call.has("--relative-to"):
        keeps_links = call.has("-s") or call.disk.place
        yield _lines([normal(word, call.cwd) if keeps_links else call.path(word) for word in call.operands])
        yield OK


@program("which type whereis", "-a -p|-P -t")
def which(call: Call) -> Effects:
    for name in call.operands if call.wanted else ():
        folders = call.environment().get("PATH", "").split(":")
        found = next((child(folder, name) for folder in folders if folder and call.kind(child(folder, name))), None)
        yield _lines([name if "/" in name else found or child("/usr/bin", name)])
    yield EITHER


@program("ls gls", LS, "system")
def ls(call: Call) -> Effects:
    words = call.operands or ["."]
    if call.wanted and (call.unlisted or not is_known(call.cwd + "".join(words)) or call.disk.place):
        yield _lines([unknown("a listing")])
    elif call.wanted:
        names = [word for word in words if call.kind(word) == "file" or (call.has("-d") and call.kind(word))]
        for word in [] if call.has("-d") else words:
            entries = call.disk.entries(call.path(word))
            names += sorted(name for name in entries if name[0] != "." or call.has("-a", "-A"))
        yield _lines(names[::-1] if call.has("-r") else names)
    yield EITHER
