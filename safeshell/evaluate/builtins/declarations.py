"""The builtins that set variables, arguments and options."""

from __future__ import annotations

from safeshell.base.holes import taints, unknown
from safeshell.evaluate.builtins.flow import read_options
from safeshell.evaluate.launch import launch
from safeshell.evaluate.processes import run_text
from safeshell.evaluate.state import ARGUMENTS, ATTRIBUTE, EXPORT, FUNCTION, INHERITED, OPTION
from safeshell.evaluate.words.expand import expand_again
from safeshell.evaluate.words.variables import ArrayWord, elements, referent, store, subscript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.builtins.flow import Builtin
    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Outcome

SET_LETTERS = "abefhkmnoptuvxBCEHPT"  # With any other, `set` changes nothing.
SHORT_OPTIONS = {"e": "errexit", "f": "noglob", "C": "noclobber", "a": "allexport", "u": "nounset", "x": "xtrace"}
ZSH_OPTIONS = {"globdots": "dotglob", "glob_dots": "dotglob", "null_glob": "nullglob"}


def declare(sh: Shell, builtin: str, args: list[str]) -> Outcome:
    flags = "".join([word[1:] for word in args if word[:1] == "-"]) + {"export": "x", "readonly": "r"}.get(builtin, "")
    # A reference that is declared again points elsewhere, and sets nothing.
    removed = set("".join([word[1:] for word in args if word[:1] == "+"])) | (set(flags) & {"n"})
    words = [word for word in args if word[:1] not in "-+"]
    if "f" in flags and {"x", "r"}.isdisjoint(flags):
        from safeshell.evaluate.functions import print_definitions  # lazy

        return print_definitions(sh, words)
    if "p" in flags or not words:
        return sh.done() if "f" in flags.lower() else launch(sh, ["printenv", *words])
    is_local = builtin in ("local", "declare", "typeset") and "g" not in flags
    for word in words:
        name = word.partition("=")[0].removesuffix("+")
        if "f" in flags:
            sh.put(EXPORT + FUNCTION + name, "x" in flags)
            continue
        if is_local:
            _make_local(sh, name)
        kept = set(sh.get(ATTRIBUTE + name, "")) - removed
        attributes = "".join(sorted(kept | (set(flags) & set("Ailu"))))
        if attributes or ATTRIBUTE + name in sh.state.names:
            sh.put(ATTRIBUTE + name, attributes)
        _initialise(sh, word, is_array="a" in flags.lower())
        if builtin != "export" and (late := set(flags) & set("nr")):  # These would have changed the assignment.
            sh.put(ATTRIBUTE + name, attributes + "".join(late))
        if "x" in flags or "x" in removed:
            sh.put(EXPORT + name, removed.isdisjoint("nx"))
    return sh.done()


def _make_local(sh: Shell, name: str) -> None:
    if sh.locals is not None:
        for key in (name, ATTRIBUTE + name, EXPORT + name):
            sh.locals.setdefault(key, sh.state.names.get(key, INHERITED))
        sh.update({name: None, ATTRIBUTE + name: ""})


def _initialise(sh: Shell, word: str, is_array: bool) -> None:
    target, equals, value = word.partition("=")
    name = target.removesuffix("+")
    if is_array and value.startswith("(") and value.endswith(")") and name.isidentifier():
        sh.settle(run_text(sh, word))  # A quoted list is parsed once more.
    elif equals:
        store(sh, name, word.items if isinstance(word, ArrayWord) else value, append=name != target)


def unset(sh: Shell, _name: str, args: list[str]) -> Outcome:
    options = read_options("-f -v -n", args)
    for word in options.operands:
        name, _, index = word.rstrip("]").partition("[")
        name = name if options.has("-n") else referent(sh, name)
        if options.has("-f") or (FUNCTION + name in sh.state.names and not options.given and sh.variable(name) is None):
            sh.put(FUNCTION + name, None)
        elif index not in ("", "@", "*"):
            gone = subscript(sh, name, index)
            sh.put(name, tuple([pair for pair in elements(sh.variable(name)).items() if pair[0] != gone]))
        elif "r" not in sh.get(ATTRIBUTE + name, ""):
            sh.put(name, None)
            if ATTRIBUTE + name in sh.state.names:
                sh.put(ATTRIBUTE + name, "")
    return sh.done()


def set_(sh: Shell, _name: str, args: list[str]) -> Outcome:
    if not args:
        shown = [value for key, choices in sh.state.names.items() if " " not in key for value in choices]
        sh.write(taints("".join([value for value in shown if isinstance(value, str)])))
        return launch(sh, ["printenv"])
    while args and args[0][:1] in ("-", "+") and args[0] not in ("-", "--"):
        word, *args = args
        if word[1:].strip(SET_LETTERS):
            return sh.done(False)
        for letter in word[1:]:
            option = args.pop(0) if letter == "o" and args else SHORT_OPTIONS.get(letter, letter)
            sh.put(OPTION + option, word[0] == "-")
            if option == "xtrace" and word[0] == "-" and isinstance(prompt := sh.get("PS4"), str):
                expand_again(sh, prompt)
    if args and args != ["-"]:
        sh.put(ARGUMENTS, tuple(args[1:] if args[0] in ("-", "--") else args))
    return sh.done()


def shopt(sh: Shell, name: str, args: list[str]) -> Outcome:
    options = read_options("-s -u -o -q", args)
    if name == "shopt" and not options.has("-s", "-u"):
        return sh.done(None)
    for option in map(str.lower, options.operands):
        sh.put(OPTION + ZSH_OPTIONS.get(option, option), not options.has("-u"))
    return sh.done()


def shift(sh: Shell, _name: str, args: list[str]) -> Outcome:
    arguments = sh.get(ARGUMENTS, ())
    if args and not args[0].isdecimal():
        sh.put(ARGUMENTS, (unknown("the remaining arguments"),) if arguments else ())
        return sh.done(None)
    count = int(args[0][:9]) if args else 1
    if count <= len(arguments):
        sh.put(ARGUMENTS, arguments[count:])
    return sh.done(count <= len(arguments))


def let(sh: Shell, _name: str, args: list[str]) -> Outcome:
    from safeshell.evaluate.words.arithmetic import calculate  # lazy

    value = calculate(sh, ",".join(args))
    return sh.done(None if value is None else value != 0)


def printf(sh: Shell, _name: str, args: list[str]) -> Outcome:
    options = read_options("-v=", args)
    if not options.has("-v") or not options.operands:
        return launch(sh, ["printf", *args])
    from safeshell.programs.printing import formatted  # lazy

    store(sh, options.value("-v"), formatted(options.operands))
    return sh.done()


BUILTINS: dict[str, Builtin] = {
    **dict.fromkeys(("export", "local", "declare", "typeset", "readonly"), declare),
    **dict.fromkeys(("shopt", "setopt"), shopt),
    "unset": unset,
    "set": set_,
    "shift": shift,
    "let": let,
    "printf": printf,
}
