"""What make is asked for: on its command line, and through MAKEFLAGS by the user or by the make that started it."""

from __future__ import annotations

from safeshell.base.holes import actual, is_known
from safeshell.base.options import Options, grammar_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call

OPTIONS = """-C|--directory= -f|--file|--makefile= -n|--just-print|--dry-run|--recon -q|--question -t|--touch
    -B|--always-make -e|--environment-overrides -E|--eval= -I|--include-dir= -v|--version|-h
    -o|--old-file|--assume-old= -W|--what-if|--new-file|--assume-new= -r|--no-builtin-rules -R|--no-builtin-variables
    -j|--jobs|-l|--load-average|--max-load=? -O|--output-sync|--debug|--shuffle=? -i|--ignore-errors -k|--keep-going
    -s|--silent|--quiet -w|--print-directory --jobserver-style|--jobserver-auth|--jobserver-fds=
    -b|-m|-d|-L|--check-symlink-times|-p|--print-data-base|--no-silent|-S|--no-keep-going|--stop|--trace
    --no-print-directory|--warn-undefined-variables --help"""
INHERITED_FLAGS = ("-B", "-e", "-i", "-k", "-n", "-q", "-r", "-R", "-s", "-t")
TAKES_COUNT = ("-j", "--jobs", "-l", "--load-average", "--max-load")


class Invocation:
    def __init__(self, call: Call) -> None:
        environment = call.environment()
        inherited = [word for name in ("GNUMAKEFLAGS", "MAKEFLAGS") for word in flag_words(environment.get(name, ""))]
        self.options = read_options(_without_counts(call.args))
        self.goals = [word for word in map(actual, self.options.operands) if word and "=" not in word]
        before = read_options(inherited)
        self.assignments = [word for word in before.operands + self.options.operands if "=" in word]
        self.files = self.options.values("--file")
        self.options.given[:0] = before.given

    def flags(self) -> str:
        """What MAKEFLAGS starts as."""
        letters = "".join([flag[1] for flag in INHERITED_FLAGS if self.options.has(flag)])
        directories = [f"-I{escaped(directory)}" for directory in self.options.values("--include-dir")]
        statements = [f"--eval={escaped(text)}" for text in self.options.values("--eval")]
        return " ".join([letters, *directories, *statements])


def read_options(words: list[str]) -> Options:
    options = Options()
    options.read(grammar_of(OPTIONS, "prefixes"), words)
    return options


def _without_counts(args: list[str]) -> list[str]:
    """In `-j 4` the number is the option's, but in `-j all` the word is a goal."""
    return [
        word
        for before, word in zip(["", *args], args, strict=False)
        if before not in TAKES_COUNT or (is_known(word) and not word.replace(".", "").isdecimal())
    ]


def escaped(word: str) -> str:
    """The word as it is written in MAKEFLAGS."""
    return word.replace("\\", "\\\\").replace(" ", "\\ ").replace("\t", "\\\t").replace("$", "$$")


def flag_words(flags: str) -> list[str]:
    """The command line that a value of MAKEFLAGS stands for."""
    words = [""]
    characters = iter(flags.replace("$$", "$"))
    for character in characters:
        if character in " \t":
            words.append("")
        else:
            words[-1] += next(characters, "") if character == "\\" else character
    words = [word for word in words if word not in ("", "--")]
    if words and not words[0].startswith("-") and "=" not in words[0]:
        words[0] = "-" + words[0]
    return words
