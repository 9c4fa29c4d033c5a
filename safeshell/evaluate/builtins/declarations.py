"""The builtins that set variables, arguments and options."""

from __future__ import annotations

from safeshell.base.holes import taints, unknown
from safeshell.base.options import number
from safeshell.base.wording import Wording, part
from safeshell.evaluate.builtins import DECLARATIONS, read_options
from safeshell.evaluate.launch import launch
from safeshell.evaluate.options import set_option
from safeshell.evaluate.shell import ARGUMENTS, ATTRIBUTES, EXPORTED_FUNCTION, FUNCTION
from safeshell.evaluate.state import EXPORTED, VARIABLE
from safeshell.evaluate.subshells import run_text
from safeshell.evaluate.words.variables import ArrayWord, elements, referent, store, subscript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.builtins import Builtin
    from safeshell.evaluate.shell import Shell, ShellOption
    from safeshell.evaluate.state import Outcome

SET_LETTERS = "abefhkmnoptuvxBCEHPT"  # With any other, `set` changes nothing.
SHORT_OPTIONS: dict[str, ShellOption] = {
    "a": "allexport",
    "C": "noclobber",
    "e": "errexit",
    "f": "noglob",
    "P": "physical",
    "u": "nounset",
    "x": "xtrace",
}
IMPLIED_FLAGS = {"export": "x", "readonly": "r"}
MODELLED = frozenset("aAfFgilnprtux-")  # With any other letter, such as zsh's -U or -Z, the value is unknown.
SHAPING = frozenset("Ailu")  # attributes that shape the value: associative, integer, lower case, upper case
BARRING = frozenset("nr")  # those that would keep it from being assigned: reference, read-only


def declare(sh: Shell, builtin: str, args: list[str]) -> Outcome:
    if builtin == "local" and sh.locals is None and not _may_be_zsh(sh):
        return sh.done(False)
    added = {letter for word in args if word[:1] == "-" for letter in word[1:]} | set(IMPLIED_FLAGS.get(builtin, ""))
    removed = {letter for word in args if word[:1] == "+" for letter in word[1:]}
    removed |= added & {"n"}  # A reference that is declared again points elsewhere, and sets nothing.
    words = [word for word in args if word[:1] not in ("", "-", "+")]
    if "f" in added and added.isdisjoint("xr"):
        from safeshell.evaluate.functions import print_definitions  # lazy

        return print_definitions(sh, words)
    if "p" in added or not words:
        return launch(sh, ["printenv", *words]) if added.isdisjoint("fF") else sh.done()
    for word in words:
        name = word.partition("=")[0].removesuffix("+")
        if "f" in added:
            sh.put(EXPORTED_FUNCTION[name], "x" in added)
            continue
        if builtin in ("local", "declare", "typeset") and "g" not in added:
            _make_local(sh, name)
        attributes = (set(sh.get(ATTRIBUTES[name])) - removed) | (added & SHAPING)
        _set_attributes(sh, name, attributes)
        _initialise(sh, word, is_array=not added.isdisjoint("aA"))
        if not added <= MODELLED:
            store(sh, name, taints(word) or unknown(f"${name}"))
        if builtin != "export" and added & BARRING:  # `export -n` means something else.
            _set_attributes(sh, name, attributes | (added & BARRING))
        if "x" in added or "x" in removed:
            sh.put(EXPORTED[name], removed.isdisjoint("nx"))
    return sh.done()


def _may_be_zsh(sh: Shell) -> bool:
    """Outside a function, bash refuses `local` and zsh takes it."""
    return sh.is_zsh and sh.reading.choose((True, False))


def _set_attributes(sh: Shell, name: str, letters: set[str]) -> None:
    if letters or ATTRIBUTES[name] in sh.state.names:  # Most variables never have any, and are quicker to read so.
        sh.put(ATTRIBUTES[name], "".join(sorted(letters)))


def _make_local(sh: Shell, name: str) -> None:
    if sh.locals is not None:
        for key, choices in sh.state.saved([VARIABLE[name], ATTRIBUTES[name], EXPORTED[name]]).items():
            sh.locals.setdefault(key, choices)
        sh.put(VARIABLE[name], None)
        _set_attributes(sh, name, set())


def _initialise(sh: Shell, word: str, is_array: bool) -> None:
    target, equals, value = word.partition("=")
    name = target.removesuffix("+")
    if is_array and value.startswith("(") and value.endswith(")") and name.isidentifier():
        sh.settle(run_text(sh, word))  # A quoted list is parsed once more.
    elif equals:
        value = part(word, len(target + equals))
        store(sh, name, word.items if isinstance(word, ArrayWord) else value, append=name != target)


def unset(sh: Shell, _name: str, args: list[str]) -> Outcome:
    options = read_options("-f -v -n", args)
    for word in options.operands:
        name, _, index = word.rstrip("]").partition("[")
        name = name if options.has("-n") else referent(sh, name)
        is_only_a_function = FUNCTION[name] in sh.state.names and not options.given and sh.variable(name) is None
        if options.has("-f") or is_only_a_function:
            sh.put(FUNCTION[name], None)
        elif index not in ("", "@", "*"):
            gone = subscript(sh, name, index)
            array = elements(sh.variable(name))
            array.pop(gone, None)
            sh.put(VARIABLE[name], tuple(array.items()))
        elif "r" not in sh.get(ATTRIBUTES[name]):
            sh.put(VARIABLE[name], None)
            _set_attributes(sh, name, set())
    return sh.done()


def set_(sh: Shell, _name: str, args: list[str]) -> Outcome:
    if not args:
        values = [value for name in sh.state.names_in(VARIABLE) for value in sh.state.choices(VARIABLE[name])]
        sh.write(taints("".join([value for value in values if isinstance(value, str)])))
        return launch(sh, ["printenv"])
    while args and args[0][:1] in ("-", "+") and args[0] not in ("-", "--"):
        word, *args = args
        if word[1:].strip(SET_LETTERS):
            return sh.done(False)
        is_on = word[0] == "-"
        for letter in word[1:]:
            option = args.pop(0) if letter == "o" and args else SHORT_OPTIONS.get(letter, "")
            set_option(sh, option, is_on)
            if option == "xtrace" and is_on and isinstance(prompt := sh.get(VARIABLE["PS4"]), str):
                from safeshell.evaluate.words.expand import expand_again  # lazy

                expand_again(sh, prompt)  # It is expanded before each command, and substitutions in it run.
    if args and args != ["-"]:
        sh.put(ARGUMENTS, tuple(args[1:] if args[0] in ("-", "--") else args))
    return sh.done()


def shopt(sh: Shell, name: str, args: list[str]) -> Outcome:
    options = read_options("-s -u -o -q", args)
    if name == "shopt" and not options.has("-s", "-u"):
        return sh.done(None)
    for option in options.operands:
        set_option(sh, option.lower(), not options.has("-u"))
    return sh.done()


def shift(sh: Shell, _name: str, args: list[str]) -> Outcome:
    arguments = sh.get(ARGUMENTS)
    if args and not args[0].isdecimal():
        sh.put(ARGUMENTS, (unknown("the remaining arguments"),) if arguments else ())
        return sh.done(None)
    count = number(args[0], 1) if args else 1
    if count <= len(arguments):
        sh.put(ARGUMENTS, arguments[count:])
    return sh.done(count <= len(arguments))


def let(sh: Shell, _name: str, args: list[str]) -> Outcome:
    from safeshell.evaluate.words.arithmetic import is_nonzero  # lazy

    return sh.done(is_nonzero(sh, ",".join(args)))


def printf(sh: Shell, _name: str, args: list[str]) -> Outcome:
    options = read_options("-v=", args)
    if not options.has("-v") or not options.operands:
        return launch(sh, ["printf", *args])
    from safeshell.programs.printing import formatted  # lazy

    store(sh, options.value("-v"), Wording(args).credit(formatted(options.operands)))
    return sh.done()


BUILTINS: dict[str, Builtin] = {
    **dict.fromkeys(DECLARATIONS, declare),
    **dict.fromkeys(("shopt", "setopt"), shopt),
    "unset": unset,
    "set": set_,
    "shift": shift,
    "let": let,
    "printf": printf,
}
