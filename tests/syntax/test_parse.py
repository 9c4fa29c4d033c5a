import subprocess
import sys

import pytest

from safeshell.base import limits
from safeshell.syntax import dump, nodes, parse, parse_text
from tests.syntax import cases
from tests.syntax.sketch import descendants, sketch

DIFFERENCES = [
    *cases.ZSH_THAT_BASH_REJECTS.items(),
    *cases.ZSH_THAT_BASH_ACCEPTS.items(),
    *cases.OTHER_DIFFERENCES.items(),
]
NESTS = [
    ("$(", ")"),
    ("( ", " )"),
    ("{ ", "; }"),
    ("${a:-", "}"),
    ("$((", "))"),
    ("$((", ") )"),
    ("a[$(", ")]"),
    ("a=($(", "))"),
]


@pytest.mark.parametrize(("text", "expected"), cases.WORDS)
def test_words(text, expected):
    assert sketch(parse(f"a {text}")) == f"[a {expected}]"


@pytest.mark.parametrize(("text", "expected"), cases.COMMANDS)
def test_commands(text, expected):
    assert sketch(parse(text)) == expected


@pytest.mark.parametrize(("text", "expected"), [pytest.param(*case, id=name) for name, case in DIFFERENCES])
def test_differences_from_bash(text, expected):
    assert sketch(parse(text)) == expected


@pytest.mark.parametrize(("text", "at"), cases.ERRORS)
def test_an_error_keeps_only_the_lines_before_it(text, at):
    script = parse(f"x\ny; {text}")
    assert (sketch(script), script.error_at) == ("[x] ERROR", at + 5)


@pytest.mark.parametrize("text", ["a", "[", "{}", "HEAD~1", "@{u}", "a=b", "'*'", r"\~", "''~", "[a']'", "{a','b}"])
def test_fixed_words_are_plain(text):
    assert parse(f"a {text}").commands[0].words[1].plain == text.replace("'", "").replace("\\", "")


@pytest.mark.parametrize("text", ["*", "a?", "['a']", "{a,'b'}", "{1..2}", "~", "a=~", "a=b:~", "$a", "@(a)", "a(N)"])
def test_words_that_may_expand_are_not_plain(text):
    assert parse(f"a {text}").commands[0].words[1].plain is None


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("  a b >c ; d=1 # e", nodes.Simple, ["a b >c", "d=1"]),
        ('é "a $(b c)" `d e`', nodes.Simple, ['é "a $(b c)" `d e`', "b c", "d e"]),
        ("a <<E\nb $(c d)\nE", nodes.Simple, ["a <<E", "c d"]),
        ("a \"${b:-c}\"'d' e", nodes.Word, ["a", "\"${b:-c}\"'d'", "c", "e"]),
        ("x; if a; then b; fi >c", nodes.If, ["if a; then b; fi"]),
    ],
)
def test_spans(text, kind, expected):
    assert [text[node.start : node.end] for node in descendants(parse(text)) if isinstance(node, kind)] == expected


@pytest.mark.parametrize(("opener", "closer"), NESTS)
def test_nesting_is_limited_and_never_exponential(opener, closer):
    assert not parse(opener * 30 + "a" + closer * 30).error
    with pytest.raises(limits.LimitError, match="nesting"):
        parse(opener * 5000 + "a" + closer * 5000)


@pytest.mark.parametrize("link", ["; ", " && ", " | ", " $(b) ", "\\\n", "\n"])
def test_length_is_not_nesting(link):
    assert not parse(link.join(["a"] * 5000)).error


def test_size_is_limited():
    with pytest.raises(limits.LimitError, match="characters"):
        parse("a" * (limits.SIZE + 1))


def test_unknown_parser():
    with pytest.raises(ValueError, match="unknown parser"):
        parse("a", "other")


def test_parse_text():
    assert sketch(parse_text('"$a" \'$(b)\' \\" \\$')) == '«"»·«${a}»·«" \'»·«$([b])»·«\' \\" $»'
    assert parse_text("").plain == ""


def test_dump():
    assert dump(parse('a "$b" >c || d')).splitlines() == [
        "Script",
        "  AndOr",
        "    first: Simple",
        "      words: Word 'a'",
        "      words: Word",
        "        Parameter name='b' quoted",
        "      redirects: Redirect operator='>'",
        "        Word 'c'",
        "    ||",
        "    rest: Simple",
        "      Word 'd'",
    ]


def test_the_native_parser_imports_nothing_slow(pytestconfig):
    texts = [text for text, _ in cases.WORDS + cases.COMMANDS + cases.ERRORS]
    code = (
        "import sys, safeshell; before = set(sys.modules); from safeshell.syntax import parse;"
        f"list(map(parse, {texts!a})); print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=pytestconfig.rootpath, text=True).split()
    assert {name.partition(".")[0] for name in loaded} - {"__future__"} == {"safeshell"}


def test_everyday_commands_load_no_rare_syntax(pytestconfig):
    text = """X=1 ls -l "$HOME" '*.py' $(pwd) 2>&1 | head && cat <a >b"""
    code = f"import sys; from safeshell.syntax import parse; parse({text!a}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=pytestconfig.rootpath, text=True).split()
    parts = {name.removeprefix("safeshell.syntax.") for name in loaded if name.startswith("safeshell.syntax.")}
    assert parts == {"commands", "nodes", "tokens", "words"}
