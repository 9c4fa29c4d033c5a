"""Holds our PowerShell parser to pwsh's own, which runs nothing.

    python -m tests.oracle.powershell_parsing             generated and mutated texts
    python -m tests.oracle.powershell_parsing PATH...     the .ps1, .psm1 and .psd1 files there
    python -m tests.oracle.powershell_parsing --record    saves what pwsh makes of the table of cases

A reading is None for bad syntax. Otherwise it has a line for each node of the tree: its span, its kind and its value.
"""

import argparse
import codecs
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from safeshell.syntax.nodes import Node
from safeshell.syntax.powershell import nodes, parse
from tests.oracle import machine, sandbox

CASES = sandbox.ROOT / "tests/syntax/powershell_cases.jsonl"
# The share of texts that may differ. Ours leaves out checks of types and classes, and a few quirks of odd input.
TOLERANCE = 0.005

# In C#, as PowerShell itself would take minutes to walk the trees.
READER = r"""
using System; using System.Collections.Generic; using System.Globalization; using System.IO; using System.Linq;
using System.Management.Automation.Language; using System.Text.Json;
public static class Reader {
  // These errors are about what the machine has installed.
  static string[] Missing = { "TypeNotFound", "ModuleNotFoundDuringParse", "ErrorLoadingAssembly",
    "CustomAttributeTypeNotFound" };

  static string Describe(Ast node) => node switch {
    { Parent: BaseCtorInvokeMemberExpressionAst call } when call.Arguments?.Contains(node) != true => null,
    BaseCtorInvokeMemberExpressionAst or ConstantExpressionAst { Value: bool } => null,
    StringConstantExpressionAst text => "String " + text.Value,
    ConstantExpressionAst number => "Number " + Convert.ToString(number.Value, CultureInfo.InvariantCulture),
    VariableExpressionAst { Parent: ParameterAst parameter } when parameter.Name == node => null,
    VariableExpressionAst variable when variable.Extent.Text.ToLower().TrimStart('$', '@', '{').StartsWith("using:")
      => "Variable using:" + variable.VariablePath.UserPath,
    VariableExpressionAst variable => "Variable " + variable.VariablePath.UserPath,
    CommandParameterAst option => "Option " + option.ParameterName,
    FunctionDefinitionAst { Parent: not FunctionMemberAst } function => "Function " + function.Name,
    FunctionMemberAst method => "Function " + method.Name,
    InvokeMemberExpressionAst => "MethodCall",
    MemberExpressionAst => "Member",
    CommandAst => "Command",
    ExpandableStringExpressionAst => "Interpolation",
    TypeExpressionAst => "TypeName",
    ArrayLiteralAst => "Array",
    HashtableAst => "Hashtable",
    ParenExpressionAst => "Parenthesized",
    SubExpressionAst or ArrayExpressionAst => "Subexpression",
    ScriptBlockExpressionAst => "ScriptBlock",
    UnaryExpressionAst => "Unary",
    BinaryExpressionAst => "Binary",
    TernaryExpressionAst => "Ternary",
    AttributedExpressionAst => "Cast",
    IndexExpressionAst => "Index",
    RedirectionAst => "Redirect",
    PipelineAst { PipelineElements.Count: > 1 } => "Pipeline",
    AssignmentStatementAst => "Assignment",
    IfStatementAst => "If",
    ForEachStatementAst => "ForEach",
    ForStatementAst => "For",
    LoopStatementAst => "While",
    SwitchStatementAst => "Switch",
    TryStatementAst => "Try",
    TrapStatementAst => "Trap",
    ReturnStatementAst or ExitStatementAst or ThrowStatementAst or BreakStatementAst or ContinueStatementAst => "Jump",
    TypeDefinitionAst => "TypeDefinition",
    _ => null,
  };

  static object Read(string text) {
    var tree = Parser.ParseInput(text, out _, out var errors);
    var error = errors.FirstOrDefault(error => !Missing.Contains(error.ErrorId));
    if (error != null) return error.ErrorId;
    return tree.FindAll(node => Describe(node) != null, true).Distinct()
      .Select(node => new object[] { node.Extent.StartOffset, node.Extent.EndOffset, Describe(node) }).ToList();
  }

  public static void Run(string from, string to) => File.WriteAllText(
    to, JsonSerializer.Serialize(JsonSerializer.Deserialize<List<string>>(File.ReadAllText(from)).Select(Read)));
}
"""

# pwsh has no node for these, or none with a span to compare.
UNCOMPARED = (
    nodes.Script,
    nodes.Redirected,
    nodes.Chain,
    nodes.Background,
    nodes.Catch,
    nodes.Attribute,
    nodes.Parameter,
    nodes.Using,
    nodes.Data,
)


def ask_pwsh(texts):
    """In the sandbox: for each text its nodes, or the name of its first error. Gives None if there is no pwsh."""
    search_path = machine.current_tools().get("PATH", "/usr/bin")
    if not shutil.which("pwsh", path=search_path):
        return None
    Path("/tmp/reader.cs").write_text(READER)
    Path("/tmp/texts.json").write_text(json.dumps(texts))
    script = "Add-Type -Path /tmp/reader.cs; [Reader]::Run('/tmp/texts.json', '/srv/readings.json')"
    env = {"PATH": search_path, "HOME": "/home", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    subprocess.run(["pwsh", "-NoProfile", "-Command", script], env=env, check=True)
    return json.loads(Path("/srv/readings.json").read_text())


def pwsh_readings(texts):
    answers = sandbox.inside(ask_pwsh, texts)
    if answers is None:
        pytest.skip("pwsh is not installed: run `make tools`")
    return [_reading_of(text, answer) for text, answer in zip(texts, answers, strict=True)]


def _reading_of(text, answer):
    if isinstance(answer, str):
        return None
    # .NET counts a character above U+FFFF as two.
    places = [index for index, char in enumerate(text) for _ in range(1 + (char > "\uffff"))] + [len(text)]
    return _lines((places[start], places[end], what) for start, end, what in answer)


def _lines(facts):
    ordered = sorted(facts, key=lambda fact: (fact[0], -fact[1], fact[2]))
    return [f"{start}:{end} {_rounded(what)}" for start, end, what in ordered]


def _rounded(what):
    kind, _, value = what.partition(" ")
    return f"Number {float(value) + 0:.12g}" if kind == "Number" else what


def our_reading(text):
    script = parse(text)
    return None if script.error else _lines(fact for node in walk(script) for fact in _facts(node))


def walk(root):
    """Every node that stands for a value or a statement of its own."""
    waiting = [root]
    while waiting:
        item = waiting.pop()
        if isinstance(item, Node):
            yield item
            waiting += _children(item)
        elif isinstance(item, list | tuple):
            waiting += item
        elif isinstance(item, dict):
            waiting += item.values()


def _children(node):
    match node:
        case nodes.Interpolation():
            return [part for part in node.parts if not isinstance(part, nodes.String)]
        case nodes.MethodCall():
            return [node.method.target, node.method.name, node.arguments]
        case nodes.Function():
            return _children(node.body)
        case nodes.Cast():
            return [*_without_types([node.target]), node.operand]
    fields = dict(vars(node))
    fields["attributes"] = _without_types(fields.get("attributes", ()))
    return [child for name, child in fields.items() if name not in ("types", "exception")]


def _without_types(brackets):
    return [bracket for bracket in brackets if isinstance(bracket, nodes.Attribute)]


def _facts(node):
    match node:
        case nodes.Verbatim():
            rest = node.end - len(node.value)
            marker = node.source.removesuffix(node.value).rstrip()
            yield node.start, node.start + len(marker), "String --%"
            yield rest, node.end, f"String {node.value}"
        case nodes.String() | nodes.Number():
            yield node.start, node.end, f"{type(node).__name__} {node.value}"
        case nodes.Variable():
            yield node.start, node.end, f"Variable {_path(node)}"
        case nodes.Option() | nodes.Function():
            yield node.start, node.end, f"{type(node).__name__} {node.name}"
        case _ if not isinstance(node, UNCOMPARED):
            yield node.start, node.end, type(node).__name__


def _path(variable):
    scope = "using" if variable.scope.lower() == "using" else variable.scope
    return f"{scope}:{variable.name}" if scope else variable.name


def difference(ours, theirs):
    """How two readings differ, or "" if they don't."""
    if ours == theirs:
        return ""
    if ours is None or theirs is None:
        return "only pwsh accepts it" if ours is None else "only we accept it"
    only_ours = sorted(set(ours) - set(theirs), key=len)
    only_theirs = sorted(set(theirs) - set(ours), key=len)
    return f"we read {only_ours[:3]}, pwsh {only_theirs[:3]}"


def differences(texts):
    """The texts that we read differently from pwsh, each with how."""
    compared = zip(texts, pwsh_readings(texts), strict=True)
    return {text: how for text, theirs in compared if (how := difference(our_reading(text), theirs))}


def read_cases():
    return [json.loads(line) for line in CASES.read_text().splitlines()]


def record():
    texts = [case["text"] for case in read_cases()]
    cases = [{"text": text, "pwsh": reading} for text, reading in zip(texts, pwsh_readings(texts), strict=True)]
    CASES.write_text("".join(json.dumps(case) + "\n" for case in cases))


PIECES = [
    *r"""a b.c .\d ../e C:\f *.g ~ -x -y: --z -- --% - 1 -2 0x1F 1.5 1e3 2kb 7z $v $env:V ${w} $_ $? @s $ @ ' '' 'q'
    " "" "r" "$v" \" ` `" `n ( ) $( @( @{ { } [ ] [int] . .. :: : , ; | || & && = += + * / % ! ? ?? ++ -eq -not -f -and
    > >> 2> 2>&1 *> < # <# #> \ if else foreach in function return – “ ” ‘ é""".split(),
    *[" "] * 12,
    "\0",
    "\n",
    "\r\n",
    "`\n",
]


def generated(seed, count):
    """Texts of three kinds in turn: a command's arguments, an expression, and a case with a few changes."""
    chance = random.Random(seed)
    cases = [case["text"] for case in read_cases()]
    texts = []
    while len(texts) < count:
        texts.append("run " + "".join(chance.choices(PIECES, k=chance.randint(1, 5))))
        texts.append(_expression(chance, depth=3))
        texts.append(_mutated(chance, chance.choice(cases)))
    return texts


def _expression(chance, depth):
    if depth == 0 or chance.random() < 0.2:
        return chance.choice(["$a", "1", "-2", "'b'", '"c$d"', "1.5", "[int]", "@()", "${e}", "(f g)"])
    operator = chance.choice("+ - * / % .. , -f -eq -and -or -band -join -is ?? -csplit".split())
    forms = [f"_ {operator} _", f"_{operator}_", f"_ {operator}\n_"] * 3
    forms += "-_|!_|-not _|,_|[int]_|(_)|$(_)|_.a|_.a(_, _)|_[_]|_::a".split("|")
    forms += "_ ? _ : _|@{a = _}|{ _ }|($a = _)|(f _)".split("|")
    first, *rest = chance.choice(forms).split("_")
    return first + "".join(_expression(chance, depth - 1) + text for text in rest)


def _mutated(chance, text):
    for _ in range(chance.randint(1, 2)):
        place = chance.randint(0, len(text))
        text = text[:place] + chance.choice(["", chance.choice(PIECES)]) + text[place + chance.randint(0, 2) :]
    return text


def scripts_in(paths):
    """Each different script's text, with its path."""
    files = [file for path in paths for file in (path, *path.rglob("*")) if file.suffix in (".ps1", ".psm1", ".psd1")]
    return {_decoded(file.read_bytes()): file for file in files if file.is_file()}


def _decoded(data):
    return data.decode("utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig", "replace")


def main():
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("paths", nargs="*", type=Path)
    arguments.add_argument("--record", action="store_true")
    arguments.add_argument("--seed", type=int, default=1)
    arguments.add_argument("--count", type=int, default=30_000)
    options = arguments.parse_args()
    if options.record:
        return record()
    files = scripts_in(options.paths)
    texts = list(files) if options.paths else generated(options.seed, options.count)
    found = differences(texts)
    for text in sorted(found, key=len):
        print(f"{files.get(text) or repr(text)}: {found[text]}")
    print(f"{len(found):,} of {len(texts):,} texts are read differently")
    return len(found) > len(texts) * TOLERANCE


if __name__ == "__main__":
    sys.exit(main())
