"""The properties of the object literals in a configuration that is a script. What it computes is left out."""

from __future__ import annotations

from safeshell.base.limits import NESTING
from safeshell.base.paths import normal, parent
from safeshell.languages.javascript.grammar import children, spelling, syntax_tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node as Source

    from safeshell.world.call import Call

HERE = ("__dirname", "import.meta.dirname", "process.cwd()")
WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "template_substitution")
MAX_DEPTH = 12  # of the expressions and constants that lead to a value


class Script:
    def __init__(self, call: Call, path: str) -> None:
        self._budget = call.disk.host.budget
        self._directory = parent(path)
        self._constants: dict[str, Source | None] = {}
        self._properties: list[tuple[str, Source | None]] = []  # each with the dotted keys that lead to it
        pending = [(syntax_tree(call.text(path) or ""), "")]
        while pending:
            source, dotted = pending.pop()
            field = source.child_by_field_name
            if source.type == "variable_declarator":
                self._constants[spelling(field("name"))] = field("value")
            elif source.type in ("pair", "shorthand_property_identifier"):
                dotted += "." + spelling(field("key") or source).strip("'\"")
                self._properties.append((dotted, field("value") or source))
            if dotted.count(".") < NESTING:
                pending += [(child, dotted) for child in reversed(children(source))]

    def setting(self, key: str, is_switch: bool) -> list[str]:
        """The values that a key may have. A switch is on if it holds an object or a list.

        A key with a dot may lie at any depth. One without lies at the top, so that a plugin's isn't taken for it.
        """
        found: list[str] = []
        for dotted, source in self._properties:
            if source and (dotted.endswith("." + key) if "." in key else dotted == "." + key):
                is_on = is_switch and source.type in ("object", "array")
                found += ["true"] if is_on else self._values(source, MAX_DEPTH)
        return list(dict.fromkeys(filter(None, found)))

    def _values(self, source: Source | None, depth: int) -> list[str]:
        """Booleans, texts and paths: each side of `?:`, `||` and `??` that can be worked out."""
        if source is None or not depth:
            return []
        self._budget.spend("OPERATIONS")
        field = source.child_by_field_name
        text = spelling(source)
        self._budget.spend("TEXT", len(text))
        if text in HERE:
            return [self._directory]
        if source.type in ("true", "false", "string_fragment"):
            return [text]
        if source.type == "escape_sequence":
            return [] if text[1:].isalnum() else [text[1:]]
        if text in self._constants:
            return self._values(self._constants[text], depth - 1)
        if source.type in WRAPPERS:
            return self._values(children(source)[0], depth - 1)
        if source.type in ("string", "template_string") or spelling(field("operator")) == "+":
            return ["".join(self._parts(children(source), depth))]
        if source.type == "ternary_expression" or spelling(field("operator")) in ("||", "??"):
            return [value for side in children(source)[-2:] for value in self._values(side, depth - 1)]
        if source.type in ("call_expression", "new_expression"):
            function = spelling(field("function") or field("constructor")).rpartition(".")[2]
            return [self._path(function, children(field("arguments")), depth)]
        return []

    def _parts(self, sources: list[Source], depth: int) -> list[str]:
        """The last value of each, which is its default. Nothing unless all have one."""
        values = [list(filter(None, self._values(source, depth - 1))) for source in sources]
        return [choices[-1] for choices in values] if all(values) else []

    def _path(self, function: str, arguments: list[Source], depth: int) -> str:
        """What one of Node's functions for paths gives, or else ""."""
        joins_a_list = function == "join" and len(arguments) == 1
        if function not in ("resolve", "join", "fileURLToPath", "URL") or joins_a_list:
            return ""
        parts = self._parts(arguments[:1] if function == "URL" else arguments, depth)  # Its base is the script's own.
        path = self._directory if parts else ""
        for index, part in enumerate(parts):  # Unlike `resolve`, `join` doesn't start again at a `/`.
            path = normal(part.lstrip("/") if function == "join" and index else part, path)
        return path
