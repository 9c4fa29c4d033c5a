"""Regular expressions and wildcards."""

from __future__ import annotations

from safeshell.base.holes import NAME, SECRET, fill, is_known, labels
from safeshell.base.limits import SIZE
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.library import computes
from safeshell.languages.interpreter.values import COMPUTED, NUMBER, Foreign, Pattern, UnmodelledError, mentions, vague

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

PYTHON_FLAGS = {"re.I": "i", "re.IGNORECASE": "i", "re.M": "m", "re.MULTILINE": "m"}


def _python_pattern(arguments: Arguments, flags_at: int) -> Pattern:
    pattern, flags = arguments.string(0), arguments.get(flags_at, "flags")
    if flags is None:
        return pattern if isinstance(pattern, Pattern) else Pattern(pattern)
    if not isinstance(flags, Foreign) or flags.name not in PYTHON_FLAGS:
        raise UnmodelledError
    return Pattern(pattern, PYTHON_FLAGS[flags.name])


def _flags_for(pattern: Pattern, text: str) -> str:
    """The flags that we can apply. That for many lines makes no difference to one."""
    flags = pattern.flags if "\n" in text.removesuffix("\n") else pattern.flags.replace("m", "")
    if flags.strip("gi") or not is_known(pattern):
        raise UnmodelledError
    return flags


@computes("re.compile", takes=2, keywords="flags")
def compile_pattern(machine: Machine, arguments: Arguments) -> Value:
    return _python_pattern(arguments, 1)


@computes("re.sub", takes=3, keywords="flags")
def python_substitute(machine: Machine, arguments: Arguments) -> Value:
    pattern = _python_pattern(arguments, 3)
    if machine.needs_values and (changed := _as_python_does(pattern, arguments.string(1), arguments.string(2))):
        return changed
    return substitute(machine, Arguments([Pattern(pattern, pattern.flags + "g"), *arguments[1:]]))


def _as_python_does(pattern: Pattern, new: str, text: str) -> str | None:
    """For what sed's patterns can't say: `\\d`, and `^` at each line. None if it could take long or grow large."""
    import re  # lazy

    from safeshell.base.regex import MAX_TRIES, worst_case  # lazy

    needs_python = "\\d" in pattern or "m" in pattern.flags
    if not needs_python or not is_known(pattern + new + text) or len(text) * len(new) > SIZE or "[[" in pattern:
        return None
    if worst_case(f"x{pattern}", True, text.replace("\n", " ")) > MAX_TRIES:  # A match may start on any line.
        return None
    flags = (re.IGNORECASE if "i" in pattern.flags else 0) | (re.MULTILINE if "m" in pattern.flags else 0)
    try:
        return re.sub(str(pattern), new, text, flags=flags)
    except (re.error, IndexError, OverflowError):
        return None


@computes("op-substitute", takes=3)
def substitute(machine: Machine, arguments: Arguments) -> Value:
    pattern, new, text = arguments.get(0), arguments.string(1), arguments.string(2)
    has_secret = bool(labels(text, SECRET))
    if not isinstance(pattern, Pattern) or not (has_secret or (machine.needs_values and is_known(text))):
        raise UnmodelledError
    from safeshell.base import regex  # lazy

    if has_secret:  # A pattern that masks a value must be able to match the name before it.
        text = fill(text, "NAME", NAME)
    changed = regex.substitute(
        pattern, _as_for_sed(machine, new), text, _flags_for(pattern, text), as_perl=machine.language != "awk"
    )
    if not changed:
        raise UnmodelledError
    return changed[0]


def _as_for_sed(machine: Machine, new: str) -> str:
    """A replacement as sed would spell it."""
    import re  # lazy

    if machine.language == "awk":
        return new
    if machine.language in ("python", "ruby"):
        if re.search(r"\\[\W0]", new.replace("\\\\", "")):
            raise UnmodelledError
        return new.replace("&", "\\&")
    if re.search(r"\$(?![1-9](?!\d))", new):
        raise UnmodelledError
    return new.replace("\\", "\\\\").replace("&", "\\&").replace("$", "\\")


@computes("=~ .test|match?|match|search|fullmatch re.match|search|fullmatch", takes=3, keywords="flags")
def matches(machine: Machine, arguments: Arguments) -> Value:
    is_test = arguments.name in ("=~", "test", "match?")  # The others give the match, or its place.
    if arguments.dotted.startswith("re."):
        pattern: Value = _python_pattern(arguments, 2)
        text = arguments.get(1)
    elif isinstance(arguments.get(1), Pattern) or arguments.name == "=~":
        text, pattern = arguments.get(0), Pattern(arguments.string(1), _flags_of(arguments.get(1)))
    else:
        pattern, text = arguments.get(0), None if arguments[2:] else arguments.get(1)
    if not isinstance(pattern, Pattern) or not isinstance(text, str) or not is_known(pattern + text):
        return NUMBER if is_test else vague(arguments)
    from safeshell.base import regex  # lazy

    found = regex.search(pattern, text, any_case="i" in _flags_for(pattern, text))
    if is_test:
        may_start_later = found and "g" in pattern.flags  # With `g`, a test goes on from the last match.
        return NUMBER if found is None or may_start_later else found
    gives_place = machine.language == "javascript" and arguments.name == "search"
    return None if found is False and not gives_place else COMPUTED


def _flags_of(pattern: Value) -> str:
    return pattern.flags if isinstance(pattern, Pattern) else ""


@computes("fnmatch.fnmatch|fnmatchcase", takes=2)
def fits(machine: Machine, arguments: Arguments) -> Value:
    from safeshell.base import patterns  # lazy

    name, pattern = arguments.string(0), arguments.string(1)
    is_as_for_the_shell = not mentions(pattern, "\\ [^ [:")
    return patterns.matches(pattern, name) if is_known(name + pattern) and is_as_for_the_shell else NUMBER
