"""PowerShell's parser. The table's readings are pwsh's own: see tests/oracle/powershell_parsing.py."""

import subprocess
import sys

import pytest

from safeshell.base import holes, limits
from safeshell.syntax.powershell import nodes, parse
from safeshell.syntax.powershell.commands import Parser
from tests.oracle.powershell_parsing import difference, our_reading, read_cases


def only(text):
    (statement,) = parse(text).statements
    return statement


def test_the_cases_are_read_as_pwsh_reads_them():
    found = {case["text"]: difference(our_reading(case["text"]), case["pwsh"]) for case in read_cases()}
    assert {text: how for text, how in found.items() if how} == {}


def test_arguments_keep_their_source():
    sources = ["007", "1.50", "–a", "-b: $false", "c, 'd'", 'e"f $g"', "$h.i", "--", '--% "j" $k']
    assert [argument.source for argument in only("run " + " ".join(sources)).arguments] == sources


def test_strings_say_how_they_were_quoted():
    command = only('run a \'b\' "c" "$d" e$f @\'\ng\n\'@ @"\nh\n"@')
    assert [argument.quote for argument in command.arguments] == ["", "'", '"', '"', "", "@'", '@"']


def test_an_interpolation_keeps_the_text_between_its_expansions():
    first, variable, middle, _, last = only('"a`t""$env:B/$(c)$"').parts
    assert (first.value, middle.value, last.value) == ('a\t"', "/", "$")
    assert (variable.scope, variable.name, variable.splatted) == ("env", "B", False)


def test_operators_have_one_spelling():
    outer = only("$a –EQ 1 -And -NOT $b++")
    assert (outer.left.operator, outer.operator, outer.right.operator) == ("-eq", "-and", "-not")
    assert (outer.right.postfix, outer.right.operand.postfix) == (False, True)


def test_redirections():
    redirects = only("a > b 2>> c *>&1").redirects
    found = [(redirect.stream, redirect.append, redirect.target and redirect.target.value) for redirect in redirects]
    assert found == [("1", False, "b"), ("2", True, "c"), ("*", False, None)]


def test_chains_and_invocations():
    chain = only("& a && . b || c &").statement
    assert chain.first.invocation == "&"
    assert [(operator, command.invocation) for operator, command in chain.rest] == [("&&", "."), ("||", "")]


def test_members_and_types():
    call = only("[Collections.Generic.List[ string ]]::new()")
    assert (call.method.target.name, call.method.static) == ("Collections.Generic.List[string]", True)
    member = only("${a}?.b")
    assert (member.static, member.optional) == (False, True)


def test_functions():
    body = only("function a([Parameter(Mandatory)][string]$b = 1) { begin { c } end { d; e } }").body
    (parameter,) = body.parameters
    assert (parameter.name, parameter.default.value) == ("b", 1)
    assert [attribute.name for attribute in parameter.attributes] == ["Parameter", "string"]
    assert (len(body.begin), body.process, len(body.statements)) == (1, None, 2)
    body = only("filter a { b }").body
    assert (len(body.process), body.statements) == (1, [])


def test_loops_and_switches():
    loop = only(":outer do { a } until (b)")
    assert (loop.label, loop.body_first, loop.until) == ("outer", True, True)
    switch = only("switch -r -File a { b { c } default { d; e } }")
    assert (switch.options, len(switch.clauses), len(switch.default)) == (["regex", "file"], 1, 2)


@pytest.mark.parametrize(
    ("text", "error", "place"),
    [
        ("rm a\necho 'b", "missing the closing `'`", 10),
        ("rm a; if (b) c", "expected `{`, found `c`", 13),
        ('echo "a $(b ""c"" |)"', "expected a command, found `)`", 19),
        ("sort < a", "PowerShell has no `<` redirection", 5),
    ],
)
def test_an_error_has_a_place_and_leaves_nothing_to_run(text, error, place):
    script = parse(text)
    assert (script.error, script.error_at, script.statements) == (error, place, [])


def test_holes_are_ordinary_characters():
    hole = holes.unknown("a 'b' $c")
    command = only(f"{hole} {hole}/x '{hole}' \"{hole}\" -{hole}")
    assert command.name.value == hole
    assert [argument.value for argument in command.arguments] == [hole + "/x", hole, hole, "-" + hole]


def test_an_escape_cannot_spell_a_hole():
    assert holes.is_known(only(f'"`u{{{holes.FIRST_CODE:x}}}"').value)


NESTINGS = [
    *'(_) $(_) @(_) {_} &{_} a|b{_} @{a=_} "$(_;)" $a=_ !_ [int]_ $a[_] $a.b(_) if(1){_} return{_}'.split(),
    *"{param($a=_)} {[A(_)]$a} switch(1){1{_}} try{_}catch{}".split(),
    "1 ? 1 : _",
    "function a {_}",
    "class A {B() {_}}",
    ":a for (;;) {_}",
]


def nested(form, depth):
    before, after = form.split("_")
    return before * depth + "$x" + after * depth


@pytest.mark.parametrize("form", NESTINGS)
def test_nesting_is_limited(form):
    assert not parse(nested(form, 10)).error
    with pytest.raises(limits.LimitError, match="nesting"):
        parse(nested(form, 500))


def test_long_runs_are_no_nesting():
    assert isinstance(only("1" + " + 1" * 2_000), nodes.Binary)
    assert isinstance(only("$a" + ".b" * 2_000), nodes.Member)
    assert len(only("if (a) {}" + " elseif (a) {}" * 200).branches) == 201


def test_size_and_tokens_are_limited(monkeypatch):
    monkeypatch.setattr(limits, "SIZE", 1_000)
    monkeypatch.setattr(limits, "TOKENS", 100)
    with pytest.raises(limits.LimitError, match="characters"):
        parse("a" * 1_001)
    with pytest.raises(limits.LimitError, match="tokens"):
        parse('"$(a b c)" + ' * 30 + "1")


@pytest.mark.parametrize("form", ["[int]\n_", "{[A(_)]$a}", "a ${b}c; _", ":a\n_"])
def test_looking_ahead_keeps_the_work_linear(form):
    def work(depth):
        parser = Parser(nested(form, depth))
        parser.script()
        return parser.pieces

    assert work(16) < 2.2 * work(8)


def test_a_plain_command_loads_no_rare_grammar():
    code = (
        "import sys; from safeshell.syntax.powershell import parse;"
        "parse('git log -n 5 \"$HOME/a\" 2>&1 | Select-Object -First 3; ls a, b');"
        "print(*[name.rpartition('.')[2] for name in sys.modules if 'powershell.' in name])"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert sorted(loaded.split()) == ["commands", "nodes", "scanner", "values", "words"]
