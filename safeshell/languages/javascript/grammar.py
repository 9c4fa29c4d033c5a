"""Parses JavaScript and TypeScript with tree-sitter's grammar of TypeScript."""

from __future__ import annotations

from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from tree_sitter import Node as Source


def compiled_part(package: str, needed: str) -> ModuleType:
    """The extension of a package, or the package itself if its private layout no longer has the `needed` name there.

    tree-sitter's packages import `typing` and `importlib.resources`, which are slow to load.
    """
    found = PathFinder.find_spec(package)
    binding = found and PathFinder.find_spec(f"{package}._binding", found.submodule_search_locations)
    if binding and binding.loader:
        module = module_from_spec(binding)
        binding.loader.exec_module(module)
        if hasattr(module, needed):
            return module
    return import_module(package)


TREE_SITTER = compiled_part("tree_sitter", "Parser")
TYPESCRIPT = TREE_SITTER.Language(compiled_part("tree_sitter_typescript", "language_typescript").language_typescript())


def syntax_tree(code: str) -> Source:
    root: Source = TREE_SITTER.Parser(TYPESCRIPT).parse(code.encode(errors="replace")).root_node
    return root


def spelling(source: Source | None) -> str:
    return (source.text or b"").decode(errors="replace") if source else ""


def children(source: Source | None) -> list[Source]:
    return [child for child in source.named_children if child.type != "comment"] if source else []
