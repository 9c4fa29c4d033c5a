"""grep and its kin: which files they read, and whether a secret is among them.

What matches is worked out in `matching`, and only if something reads the output or it may show a secret.
"""

from __future__ import annotations

from safeshell.base.holes import NAME, SECRET, is_known, taints, unknown
from safeshell.base.paths import basename, parent
from safeshell.known.artefacts import CACHES
from safeshell.known.secrets import is_secret, is_secret_folder
from safeshell.programs import program
from safeshell.world.effects import Exit, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


SHARED = """-e|--regexp= -f|--file= -F|--fixed-strings -i|--ignore-case -v|--invert-match -w|--word-regexp
    -x|--line-regexp -q|--quiet|--silent -c|--count -l|--files-with-matches -o|--only-matching -n|--line-number
    -m|--max-count= -A|--after-context= -B|--before-context= -C|--context= """
GREP = """-E|--extended-regexp -P|--perl-regexp -r|-R|--recursive|--dereference-recursive --files-without-match|-L
    --include= --exclude= --exclude-dir= -d|--directories= -Z|--null -z|--null-data --color|--colour=? -h -H --binary
    -D|--devices|--exclude-from|--label|--binary-files|--group-separator="""
# An option that grep has too goes by grep's name, so that one description serves both.
RG = """--include|-g|--glob|--iglob= -t|--type= -T|--type-not= --hidden|-. -u|--unrestricted|--no-ignore --files
    --replace|-r= -Z|-0|--null -d|--max-depth=
    -M|--max-columns|-j|--threads|--color|--colors|--sort|--sortr|--max-filesize|--type-add|--encoding|--engine="""
GREPS = "grep egrep fgrep ggrep zgrep"
SECRET_WORDS = ("secret", "passw", "api_key", "apikey", "_token", "private key", "access_key", "sk-", "akia")
BROAD_PATTERNS = ("", ".", "=", "^", ".*", "key", "token")
MAX_ENTRIES = 20_000  # of a searched tree that are looked at


@program(GREPS, SHARED + GREP, "prefixes")
@program("ag ack", SHARED + RG + " --files-without-match|-L")
@program("rg", SHARED + RG + " --files-without-match")  # Its -L follows links.
def grep(call: Call) -> Effects:
    starts_with_pattern = not call.has("-e", "-f", "--files")
    patterns = call.operands[:1] if starts_with_pattern else call.values("-e")
    words = call.operands[1:] if starts_with_pattern else call.operands
    recursive = _is_recursive(call, words)
    if recursive and not words:
        words = ["."]
    lacks_pattern = starts_with_pattern and not patterns
    prints_names = call.has("-l", "--files-without-match", "--files")
    if prints_names and call.wanted:
        from safeshell.programs.matching import matching_files  # lazy

        ending = "\0" if call.has("-Z") else "\n"
        yield Print("".join([word + ending for word in matching_files(call, patterns, words)]), unordered=recursive)
    elif call.has("-c"):
        yield Print(unknown("a count", NAME) + "\n")
    elif not (prints_names or lacks_pattern or call.has("-q")):
        yield Print(_shown(call, patterns, words, recursive))
    yield Exit(None)


def _is_recursive(call: Call, words: list[str]) -> bool:
    if call.name in GREPS.split():
        return call.has("-r") or call.value("-d") == "recurse"
    return bool(words) or call.stdin is None  # The others search trees unless text is piped in.


def _shown(call: Call, patterns: list[str], words: list[str], recursive: bool) -> str:
    text = call.input(words)
    if recursive and may_find_secrets(call, patterns, words):
        secret_files = [word for word in searched_files(call, words) if is_secret(word) or not is_known(word)]
        if secret_files:
            text += call.input(secret_files)
        for word in secret_files:
            if call.disk.is_unlisted(parent(call.path(word)), basename(word)):
                text += unknown(f"what may be in {parent(word)}", SECRET) + "\n"
    if not call.wanted and not taints(text):
        return text
    from safeshell.programs.matching import matching_lines  # lazy

    return matching_lines(call, patterns, text)


def may_find_secrets(call: Call, patterns: list[str], words: list[str]) -> bool:
    """A search of a whole tree counts only if it looks for secrets, takes any line, or is aimed at where they are."""
    if any(is_secret_folder(call.path(word)) for word in words) or "env" in "".join(call.values("--include")):
        return True
    sought = "|".join(patterns).lower()
    is_broad = sought in BROAD_PATTERNS or any(word in sought for word in SECRET_WORDS)
    # A file such as .env is both ignored and hidden. For rg, one -u lifts the first bar and another the second.
    bars_lifted = len(call.values("-u")) + (1 if call.has("--hidden") else 0)
    return is_broad and (call.name in GREPS.split() or bars_lifted >= 2)


def searched_files(call: Call, words: list[str]) -> list[str]:
    """The files that these words name or hold, less those that the options leave out."""
    from safeshell.base.patterns import matches  # lazy

    globs = [glob.removeprefix("**/") for glob in call.values("--include")]
    included = [glob for glob in globs if not glob.startswith("!")] + [f"*.{kind}*" for kind in call.values("-t")]
    excluded = [glob[1:] for glob in globs if glob.startswith("!")] + call.values("--exclude")
    skipped_folders = CACHES | {".git", *call.values("--exclude-dir")}

    def is_searched(name: str) -> bool:
        is_included = not included or any(matches(glob, name) for glob in included)
        return is_included and not any(matches(glob, name) for glob in excluded)

    found = []
    for word in words:
        root = call.path(word)
        if call.disk.kind(root) == "file":
            found.append(word)
        for (path, kind), _ in zip(call.disk.walk(root, skipped_folders), range(MAX_ENTRIES), strict=False):
            if kind == "file" and (is_searched(basename(path)) or not is_known(path)):
                found.append(word.rstrip("/") + path.removeprefix(root))
    return found
