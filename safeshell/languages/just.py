"""Justfiles: runs the named recipes, with their parameters and dependencies."""

from __future__ import annotations

import re
from textwrap import dedent

from safeshell.base import limits
from safeshell.base.holes import unknown
from safeshell.world.effects import Code, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

MAX_RECIPES = 200
TERM = re.compile(r""""[^"\n]*"|'[^'\n]*'|`[^`\n]*`|[\w-]+(?:\([^()\n]*\))?|\S""")
SETTING = re.compile(r"^(export +|alias +)?([\w-]++) *+:= *(.*)", re.MULTILINE)
RECIPE = re.compile(r"""^@?([\w-]++)((?:[^:\n"']|"[^"\n]*"|'[^'\n]*')*+):(?!=)(.*)((?:\n[ \t].*|\n(?=\n))*)""", re.M)
IMPORT = re.compile(r"""^import\?? +["'](.+)["']""", re.MULTILINE)
MODULE = re.compile(r"^mod\?? +([\w-]+)", re.MULTILINE)
DEFAULT = re.compile(r"^\[default\]\n@?([\w-]+)", re.MULTILINE)
PARAMETER = re.compile(r"""([*+]?)\$?([\w-]+)(?:=("[^"]*"|'[^']*'|\S+))?""")
HERE = ("justfile_directory()", "justfile_dir()", "invocation_directory()", "source_directory()")
INTERPRETERS = {"python": "python", "node": "javascript", "bun": "javascript"}


def _value(expression: str, scope: dict[str, str], call: Call) -> str:
    """Strings and variables joined by `+` and `/`. Anything else is unknown."""
    terms = TERM.findall(expression.partition(" #")[0])[:100]
    known = {"+": "", "/": "/", **dict.fromkeys(HERE, call.cwd), "just_executable()": "just", **scope}
    if all(term in known or term[0] in "\"'" for term in terms):
        return "".join([known.get(term, term[1:-1]) for term in terms])[:10_000]
    return unknown(expression.strip())


def effects(text: str, call: Call) -> Effects:
    text += "".join([f"\n{call.text(path) or ''}" for path in IMPORT.findall(text)[:MAX_RECIPES]])
    recipes = {found[1]: found for found in RECIPE.finditer(text.replace("[windows]\n", "# "))}
    start = next((index for index, word in enumerate(call.args) if "=" not in word), len(call.args))
    given, words = dict(word.split("=", 1) for word in call.args[:start]), call.args[start:]
    module, _, recipe = "".join(words[:1]).partition("::")
    if module in MODULE.findall(text):
        for path in filter(call.kind, (f"{module}.just", f"{module}/mod.just", f"{module}/justfile")):
            yield Run(["just", "-f", path, *recipe.split(), *words[1:]])
    variables: dict[str, str] = {}
    for kind, name, expression in SETTING.findall(text):
        if kind.startswith("alias") and expression.strip() in recipes:
            recipes[name] = recipes[expression.strip()]
        variables[name] = given[name] if name in given else _value(expression, variables, call)
        if expression[:1] == "`":
            yield Code(capture=True).of("shell", expression.strip("` "), path=call.script, label=name)
    # Each step is a recipe's name and its arguments, or the lines that it runs.
    steps: list[list[str] | Code] = [words or DEFAULT.findall(text) or list(recipes)[:1]]
    followed: set[tuple[str, ...]] = set()
    while steps:
        step = steps.pop()
        if isinstance(step, Code):
            yield step
        elif step and step[0] in recipes and tuple(step) not in followed:
            followed.add(tuple(step))
            if len(followed) > MAX_RECIPES:
                raise limits.LimitError(f"more than {MAX_RECIPES} recipes to follow")
            name, *args = step
            _, parameters, needs, body = recipes[name].groups()
            scope = dict(variables)
            for many, parameter, default in PARAMETER.findall(parameters):
                taken, args = (args, []) if many else (args[:1], args[1:])
                scope[parameter] = " ".join(taken) or _value(default, scope, call)
            steps += [args, *reversed(_body(name, body, scope, call))]
            for called, plain in reversed(re.findall(r"\(([^()]*)\)|([\w-]+)", needs.partition("#")[0])):
                terms = TERM.findall(called or plain)
                steps.append(terms[:1] + [_value(term, scope, call) for term in terms[1:]])


def _body(name: str, body: str, scope: dict[str, str], call: Call) -> list[Code]:
    text = re.sub(r"\{\{([^{}\n]*)\}\}", lambda found: _value(found[1], scope, call), dedent(body).strip(), count=1000)
    language, lines = "shell", [line.lstrip("@-") for line in text.replace("\\\n", " ").split("\n")]
    if text.startswith("#!"):
        first, lines = text.partition("\n")[0], [text]
        language = next(
            (kind for word, kind in INTERPRETERS.items() if word in first), "shell" if "sh" in first else ""
        )
    label = f"recipe {name}"
    return [Code(env=scope).of(language, line, path=call.script, label=label) for line in lines if language]
