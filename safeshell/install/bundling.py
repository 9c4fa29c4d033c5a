"""Makes the bundle that `agents/bytecode.py` loads: our modules, without what only people read."""

import __future__

import ast
import importlib.util
import marshal
import os
from pathlib import Path

from safeshell.agents import bytecode

UNUSED = ("safeshell.cli", "safeshell.install")  # by the hook


def make() -> None:
    """Raises OSError."""
    root = Path(bytecode.ROOT)
    index = {}
    parts = bytearray()
    for source in (root / "safeshell").rglob("*.py"):
        name = ".".join(source.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        if not name.startswith(UNUSED):
            part = bytecode.stamp_of(str(source)) + _compiled(source)
            index[name] = (source.stem == "__init__", len(parts), len(part))
            parts += part
    listing = marshal.dumps(index)
    draft = Path(f"{bytecode.bundle_path()}.{os.getpid()}")  # A hook may be reading the bundle.
    draft.write_bytes(importlib.util.MAGIC_NUMBER + bytecode.word(len(listing)) + listing + parts)
    draft.replace(bytecode.bundle_path())


def _compiled(source: Path) -> bytes:
    tree = ast.parse(source.read_bytes())
    _strip(tree)
    return marshal.dumps(compile(tree, source, "exec", __future__.annotations.compiler_flag))


def _strip(scope: ast.Module | ast.ClassDef | ast.FunctionDef) -> None:
    """Takes out docstrings, functions' annotations, and what only a type checker needs."""
    body: list[ast.stmt] = []
    for statement in scope.body:
        match statement:
            case ast.Expr(ast.Constant(str())) | ast.ImportFrom("__future__"):
                body.append(ast.copy_location(ast.Pass(), statement))
            case ast.If(ast.Name("TYPE_CHECKING")):
                body += statement.orelse
            case ast.FunctionDef():
                _drop_annotations(statement)
                _strip(statement)
                body.append(statement)
            case ast.ClassDef():
                _strip(statement)
                body.append(statement)
            case _:
                body.append(statement)
    scope.body = body


def _drop_annotations(function: ast.FunctionDef) -> None:
    function.returns = None
    for node in ast.iter_child_nodes(function.args):
        if isinstance(node, ast.arg):
            node.annotation = None
