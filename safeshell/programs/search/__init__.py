"""grep and its kin: what they print.

`trees` finds the files of a recursive search. What matches is worked out only if something reads the output or it may
show a secret: by `matching`, and for settings files by `settings`, with the patterns that `finder` compiles.
"""

from __future__ import annotations

from safeshell.base.holes import NAME, taints, unknown
from safeshell.known.secrets import is_settings_file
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
    --include= --exclude= --exclude-dir= -d|--directories= -Z|--null -z|--null-data --color|--colour=?
    -h|--no-filename -H|--with-filename -s|--no-messages -a|--text -I --binary
    -D|--devices|--exclude-from|--label|--binary-files|--group-separator="""
# An option that grep has too goes by grep's name, so that one description serves both.
RG = """--include|-g|--glob|--iglob= -t|--type= -T|--type-not= --hidden|-. -u|--unrestricted|--no-ignore --files
    --replace|-r= -Z|-0|--null -d|--max-depth=
    -h|-I|--no-filename -H|--with-filename -N|--no-line-number --no-heading
    -M|--max-columns|-j|--threads|--color|--colors|--sort|--sortr|--max-filesize|--type-add|--encoding|--engine="""
GREPS = ("grep", "egrep", "fgrep", "ggrep", "zgrep")


@program(" ".join(GREPS), SHARED + GREP, "prefixes")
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
        from safeshell.programs.search.matching import matching_files  # lazy

        ending = "\0" if call.has("-Z") else "\n"
        yield Print("".join([word + ending for word in matching_files(call, patterns, words)]), unordered=recursive)
    elif call.has("-c"):
        yield Print(unknown("a count", NAME) + "\n")
    elif not (prints_names or lacks_pattern or call.has("-q")):
        yield Print(_shown(call, patterns, words, recursive))
    yield Exit(None)


def _is_recursive(call: Call, words: list[str]) -> bool:
    if call.name in GREPS:
        return call.has("-r") or call.value("-d") == "recurse"
    return bool(words) or call.stdin is None  # The others search trees unless text is piped in.


def _shown(call: Call, patterns: list[str], words: list[str], recursive: bool) -> str:
    files = list(dict.fromkeys(words))
    unseen = ""
    if recursive:
        from safeshell.programs.search.trees import secret_files_below, unlisted_folders  # lazy

        found = secret_files_below(call, patterns, words)
        files = list(dict.fromkeys(words + found))
        unseen = unlisted_folders(call, found)
    if call.disk.journal.reads_settings and any(is_settings_file(call.path(word)) for word in files):
        from safeshell.programs.search.matching import files_shown  # lazy

        return files_shown(call, patterns, files, recursive) + unseen
    text = call.input(files) + unseen
    if not call.wanted and not taints(text):
        return text
    from safeshell.programs.search.matching import matching_lines  # lazy

    return matching_lines(call, patterns, text)
