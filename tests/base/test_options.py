import pytest

from safeshell.base.options import Grammar, Options

RM = Grammar("-r|-R|--recursive -f|--force -t|--target= --backup=?", "prefixes")


def read(line, grammar=RM):
    options = Options()
    options.read(grammar, line.split())
    return options


@pytest.mark.parametrize(
    "line", ["-rf x", "-r -f x", "-fR x", "--recursive --force x", "--rec --f x", "x -rf", "-rf -- x"]
)
def test_spellings_mean_the_same(line):
    options = read(line)
    assert (options.has("-r"), options.has("--force"), options.operands, options.unlisted) == (True, True, ["x"], [])


@pytest.mark.parametrize("line", ["-t d x", "-td x", "-ftd x", "--target d x", "--target=d x", "x --tar d"])
def test_values(line):
    assert (read(line).value("-t"), read(line).operands) == ("d", ["x"])


def test_what_is_no_option():
    assert read("-- -rf x").operands == ["-rf", "x"]
    assert read("x -rf", Grammar(RM.spec, "ordered")).operands == ["x", "-rf"]
    assert read("--backup x").operands == ["x"]
    assert read("-rz --odd").unlisted == ["-z", "--odd"]


def test_two_values_and_attached_ones():
    grammar = Grammar("--arg== -i=?")
    assert read("--arg name text x", grammar).values("--arg") == ["name", "text"]
    assert (read("-i.bak x", grammar).value("-i"), read("-i.bak x", grammar).operands) == (".bak", ["x"])
    assert (read("-i x", grammar).value("-i"), read("-i x", grammar).operands) == ("", ["x"])


def test_a_word_with_one_dash_is_a_bundle_unless_it_is_listed_or_the_style_says_so():
    assert read("-sf", Grammar("-s -f")).given == [("-s", ""), ("-f", "")]
    assert read("-sf", Grammar("-s -f -sf")).given == [("-sf", "")]
    assert read("-sf", Grammar("-s -f", "words")).unlisted == ["-sf"]


def test_only_some_styles_take_prefixes():
    assert read("--rec", Grammar(RM.spec, "system")).has("-r")
    assert read("--rec", Grammar(RM.spec)).unlisted == ["--rec"]


def test_the_last_of_rivals_comes_in_the_spelling_asked_for():
    assert read("-f -R").last("--recursive", "-f") == "--recursive"
    assert read("-R --force").last("--recursive", "-f") == "-f"
    assert read("x").last("--recursive", "-f") == ""


def test_a_second_reading_forgets_the_first():
    options = read("-rz a -- b")
    assert options.dashes == 1
    options.read(RM, ["c"])
    assert (options.given, options.unlisted, options.dashes, options.operands) == ([], [], None, ["c"])
