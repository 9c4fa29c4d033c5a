"""grep and its kin: which lines or file names they print, and whether a secret is among them."""

from __future__ import annotations

from safeshell.base.holes import ENVIRONMENT, NAME, SECRET, fill, is_known, labels, taints, unknown
from safeshell.programs import program
from safeshell.world.effects import Exit, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SHARED = """-e|--regexp= -f|--file= -F|--fixed-strings -i|--ignore-case -v|--invert-match -w|--word-regexp
    -x|--line-regexp -q|--quiet|--silent -c|--count -l|--files-with-matches -o|--only-matching -n|--line-number
    -m|--max-count= -A|--after-context= -B|--before-context= -C|--context= """
GREP = """-E|--extended-regexp -P|--perl-regexp -r|-R|--recursive|--dereference-recursive --files-without-match|-L
    --include= --exclude= --exclude-dir= -d|--directories= -Z|--null -z|--null-data --color|--colour=? -h -H --binary
    -D|--devices|--exclude-from|--label|--binary-files|--group-separator="""
RG = """--include|-g|--glob|--iglob= -t|--type= -T|--type-not= --hidden|-. -u|--unrestricted|--no-ignore --files
    --replace|-r= -Z|-0|--null -d|--max-depth=
    -M|--max-columns|-j|--threads|--color|--colors|--sort|--sortr|--max-filesize|--type-add|--encoding|--engine="""
SECRET_WORDS = ("secret", "passw", "api_key", "apikey", "_token", "private key", "access_key", "sk-", "akia")
SAMPLE_NAME, SAMPLE_VALUE = "API_KEY", "v4lue-0f/the+Secret"  # shows how far a pattern reaches into a secret's line
MAX_FILES = 2_000  # files that are read to see which ones a search would list


@program("grep egrep fgrep ggrep zgrep", SHARED + GREP, "prefixes")
@program("ag ack", SHARED + RG + " --files-without-match|-L")
@program("rg", SHARED + RG)  # Its -L follows links.
def grep(call: Call) -> Effects:
    explicit = call.has("-e", "-f", "--files")
    patterns, words = (call.values("-e"), call.operands) if explicit else (call.operands[:1], call.operands[1:])
    if "grep" in call.name:
        recursive = call.has("-r") or call.value("-d") == "recurse"
    else:
        recursive = bool(words) or call.stdin is None
    if recursive and not words:
        words = ["."]
    lists = call.has("-l", "--files-without-match", "--files")
    if lists and call.wanted:
        yield Print("".join([word + ("\0" if call.has("-Z") else "\n") for word in _listed(call, patterns, words)]))
    elif not lists and not call.has("-q", "-c") and (patterns or explicit):
        text = call.input(words)
        if recursive and _may_find_secrets(call, patterns, words):
            from safeshell.known.secrets import is_secret  # lazy

            files = [path for path in searched_files(call, words) if is_secret(path)]
            text += call.input(files) if files else ""
        yield Print(_lines(call, patterns, text) if call.wanted or taints(text) else text)
    elif call.has("-c"):
        yield Print(unknown("a count", NAME) + "\n")
    yield Exit(None)


def _may_find_secrets(call: Call, patterns: list[str], words: list[str]) -> bool:
    """A search of a whole tree counts only if it looks for secrets, takes any line, or is aimed at where they are."""
    from safeshell.known.secrets import is_secret_folder  # lazy

    sought = "|".join(patterns).lower()
    aimed = any(is_secret_folder(call.path(word)) for word in words) or "env" in "".join(call.values("--include"))
    broad = sought in ("", ".", "=", "^", ".*", "key", "token") or any(word in sought for word in SECRET_WORDS)
    return aimed or (broad and ("grep" in call.name or len(call.values("-u")) + call.has("--hidden") > 1))


def searched_files(call: Call, words: list[str]) -> list[str]:
    from safeshell.base.patterns import matches  # lazy
    from safeshell.known.artefacts import CACHES  # lazy

    def fits(name: str, globs: list[str]) -> bool:
        return any(matches(glob, name) for glob in globs)

    skipped = CACHES | {".git", *call.values("--exclude-dir")}
    globs = [glob.removeprefix("**/") for glob in call.values("--include")]
    only = [glob for glob in globs if glob[:1] != "!"] + [f"*.{kind}*" for kind in call.values("-t")]
    never = [glob[1:] for glob in globs if glob[:1] == "!"] + call.values("--exclude")
    found = []
    for word in words:
        root = call.path(word)
        if call.kind(word) == "file":
            found.append(word)
        for (path, kind), _ in zip(call.disk.walk(root, skipped), range(10 * MAX_FILES), strict=False):
            name = path.rpartition("/")[2]
            if kind == "file" and (not only or fits(name, only)) and not fits(name, never):
                found.append(word.rstrip("/") + path[len(root) :])
    return found


def _listed(call: Call, patterns: list[str], words: list[str]) -> list[str]:
    files = searched_files(call, words)
    if len(files) > MAX_FILES or not is_known("".join(words)):
        return [unknown("what grep lists")]
    if call.has("--files"):
        return files
    search = _searcher(call, patterns, "")
    if search is None:
        return files

    def has_match(word: str) -> bool:
        text = call.text(word) or ""
        if labels(text, SECRET):
            return _may_find_secrets(call, patterns, [word])
        return not is_known(text) or any(search(line[:300]) for line in text.split("\n"))

    return [word for word in files if has_match(word) != call.has("--files-without-match")]


def _searcher(call: Call, patterns: list[str], text: str) -> Callable[[str], list[str]] | None:
    """Gives the matches in a line. None if we can't work them out."""
    import re  # lazy

    from safeshell.base.regex import compile_posix  # lazy

    fixed = call.has("-F") or call.name == "fgrep"
    extended = fixed or call.has("-E", "-P") or call.name not in ("grep", "ggrep", "zgrep")
    frame = "({})" if extended else r"\({}\)"
    if call.has("-x", "-w"):
        frame = f"^{frame}$" if call.has("-x") else rf"\b{frame}\b"
    wholes = [frame.format(re.escape(pattern) if fixed else pattern) for pattern in patterns]
    regexes = [compile_posix(whole, extended, call.has("-i"), text) for whole in wholes]
    if call.has("-f") or None in regexes or not is_known("".join(patterns)):
        return None
    return lambda line: [match[0] for regex in regexes if regex for match in regex.finditer(line)]


def _lines(call: Call, patterns: list[str], text: str) -> str:
    search = _searcher(call, patterns, text) if fill(text, "").strip() else None
    if search is None or call.has("-A", "-B", "-C", "-z") or (call.has("-n") and not taints(text)):
        return taints(text) + unknown("what grep finds") + "\n"
    kept = []
    for line in text.splitlines():
        if call.has("-o") and labels(line, SECRET):
            pieces = search(fill(fill(line, SAMPLE_VALUE, SECRET), SAMPLE_NAME))
            reaches = not pieces or any(len(piece) > 2 and piece[-3:] in SAMPLE_VALUE for piece in pieces)
            is_name = all(pattern.endswith("=") for pattern in patterns)
            kept.append(line if reaches and not is_name else unknown("name", NAME))
        elif not is_known(line) and (labels(line, NAME, ENVIRONMENT) or not labels(line, SECRET) or "=" not in line):
            kept.append(line)  # The part that we don't know may match.
        elif call.has("-o"):
            kept += search(line)
        elif bool(search(fill(line, ""))) != call.has("-v"):
            kept.append(line)
    return "".join([line + "\n" for line in kept])
