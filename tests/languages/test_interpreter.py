"""The library's index, and what every model must stand."""

import importlib
import itertools
import pkgutil

import pytest

from safeshell.languages import awk, perl  # noqa: F401 (awk and perl bring models of their own)
from safeshell.languages.interpreter import library
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.calling import call_method, invoke
from safeshell.languages.interpreter.library.index import WORDS, modules_for
from safeshell.languages.interpreter.machine import Machine
from safeshell.languages.interpreter.values import COMPUTED, Foreign, Handle, Pattern, Unplaced, either, is_exact
from safeshell.languages.python import reader
from tests.languages.values import call_in

MODULES = {module.name for module in pkgutil.iter_modules(library.__path__)} - {"index"}
for _name in MODULES:
    importlib.import_module(f"{library.__name__}.{_name}")
LANGUAGES = ("python", "javascript", "perl", "ruby", "php", "awk")


def split(name):
    """A model's language, if it has one, and the rest of its name."""
    language, _, rest = name.partition(":")
    return (language, rest) if language in LANGUAGES else ("", name)


def words_of(name):
    root, dot, last = split(name)[1].partition(".")
    return {root, dot + last, root + dot + last} - {""}


def machine_for(language, directory):
    return Machine(language, reader.parse, "", call_in(directory))


def test_the_index_leads_to_every_model_and_holds_nothing_else():
    assert set(WORDS) == MODULES
    used = {module: set() for module in MODULES}
    for name, model in [*library.FUNCTIONS.items(), *library.ATTRIBUTES.items()]:
        package, _, module = model.follow.__module__.rpartition(".")
        if package == library.__name__:
            assert module in modules_for(words_of(name)), f"{name} in {module}"
            used[module] |= words_of(name)
    for module, words in WORDS.items():
        assert set(words.split()) <= used[module]


def test_a_name_cannot_have_two_models():
    with pytest.raises(ValueError, match="two models"):
        library.acts("shutil.rmtree")(lambda machine, arguments: None)


def odd_values():
    return [
        None,
        -1,
        "",
        "a/b",
        COMPUTED,
        ["a", Unplaced("b")],
        [],
        {"a": 1},
        either(["a", []]),
        Pattern("("),
        Handle(""),
    ]


@pytest.mark.parametrize("language", LANGUAGES[:4])
def test_no_model_fails_on_odd_arguments(language, tmp_path):
    one_name_each = {id(model): name for name, model in library.FUNCTIONS.items() if split(name)[0] in ("", language)}
    count = len(odd_values())
    picks = [(), *itertools.product(range(count)), *itertools.product(range(count), repeat=2), (3, 3, 3), (5, 1, 1)]
    for name in one_name_each.values():
        name = split(name)[1]
        machine = machine_for(language, tmp_path)
        for pick in picks:
            values = [odd_values()[index] for index in pick]
            if not name.startswith("."):
                invoke(machine, Foreign(name), Arguments(values))
            elif values:
                call_method(machine, values[0], name[1:], Arguments(values[1:]))
            machine.effects.clear()


def test_an_unlisted_keyword_or_a_further_argument_gives_unknown(tmp_path):
    machine = machine_for("python", tmp_path)
    assert call_method(machine, "A", "lower", Arguments()) == "a"
    assert not is_exact(call_method(machine, "A", "lower", Arguments(["more"])))
    assert not is_exact(call_method(machine, "A", "lower", Arguments([], {"new": True})))


def test_an_unlisted_method_makes_its_object_unknown(tmp_path):
    machine = machine_for("python", tmp_path)
    read, changed = [["a"]], [["a"]]
    inner = changed[0]
    call_method(machine, read, "count", Arguments(["a"]))
    call_method(machine, changed, "rearrange", Arguments())
    assert is_exact(read) and not is_exact(changed) and not is_exact(inner)
