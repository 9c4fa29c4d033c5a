import ast
from pathlib import Path

from safeshell.known import rules


def test_the_type_lists_every_rule_and_no_other():
    tree = ast.parse(Path(rules.__file__).read_text())
    (alias,) = [node for node in ast.walk(tree) if isinstance(node, ast.Assign) and "RuleId =" in ast.unparse(node)]
    assert sorted(ast.literal_eval(alias.value.slice)) == sorted(rules.RULES)
