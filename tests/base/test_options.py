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
