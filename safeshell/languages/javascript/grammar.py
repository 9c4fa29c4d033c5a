"""Parses JavaScript and TypeScript with tree-sitter's grammar of TypeScript."""

from __future__ import annotations

from importlib.machinery import PathFinder
from importlib.util import module_from_spec

import tree_sitter

Source = tree_sitter.Node

PACKAGE = "tree_sitter_typescript"


def _without_its_package() -> object:
    """The package's own start imports `importlib.resources`, which is a quarter of such a hook call."""
    package = PathFinder.find_spec(PACKAGE)
    binding = package and PathFinder.find_spec(f"{PACKAGE}._binding", package.submodule_search_locations)
    if not binding or not binding.loader:
        raise ImportError(PACKAGE)
    module = module_from_spec(binding)
    binding.loader.exec_module(module)
    return module.language_typescript()


def grammar() -> object:
    try:
        return _without_its_package()
    except (ImportError, AttributeError):  # Its private layout has changed.
        import tree_sitter_typescript  # lazy

        return tree_sitter_typescript.language_typescript()


TYPESCRIPT = tree_sitter.Language(grammar())


def syntax_tree(code: str) -> Source:
    return tree_sitter.Parser(TYPESCRIPT).parse(code.encode(errors="replace")).root_node


def spelling(source: Source | None) -> str:
    return (source.text or b"").decode(errors="replace") if source else ""


def children(source: Source | None) -> list[Source]:
    return [child for child in source.named_children if child.type != "comment"] if source else []
