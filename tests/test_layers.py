"""Each layer imports only those before it, and of the analysis only `host` does I/O."""

import ast
from pathlib import Path

import pytest

import safeshell

PACKAGE = Path(safeshell.__file__).parent
ANALYSIS = [
    "base",
    "known",
    "host",
    "syntax",
    "config",
    "world",
    "languages",
    "programs",
    "evaluate",
    "losses",
    "policy",
]
LAYERS = [*ANALYSIS, "api", "undo", "net", "agents", "install", "cli"]
# These come earlier, but are none of a layer's business: only the policy judges, and it never sees a program's code.
UNWANTED = {
    "evaluate": {"config"},
    "losses": {"syntax", "languages", "programs", "evaluate"},
    "policy": {"languages", "evaluate"},
}
IO_MODULES = {"os", "subprocess", "pathlib", "shutil", "socket", "glob", "io", "tempfile", "time"}
REASONS = ("# lazy", "# circular")  # for an import inside a function: speed, or modules that call each other


def modules_of(layer):
    paths = [*PACKAGE.glob(f"{layer}.py"), *(PACKAGE / layer).rglob("*.py")]
    return {path.relative_to(PACKAGE): path.read_text() for path in paths}


def imports_of(source):
    """All that a module imports: at the top, inside functions, and for its annotations."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "relative imports would hide from these checks"
            found |= {f"{node.module}.{alias.name}" for alias in node.names}
    return found


def layers_in(source):
    return {name.split(".")[1] for name in imports_of(source) if name.startswith("safeshell.")} - {"__version__"}


def io_in(source):
    calls = {ast.unparse(node.func) for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)}
    return {name.split(".")[0] for name in imports_of(source)} & IO_MODULES | calls & {"open", "exec", "eval"}


def unexplained_imports(source):
    """The lines that import inside a function without saying why."""
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    imports = [node for one in functions for node in ast.walk(one) if isinstance(node, ast.Import | ast.ImportFrom)]
    lines = [source.split("\n")[node.lineno - 1] for node in imports]
    return [line for line in lines if not any(reason in line for reason in REASONS)]


def test_nothing_but_the_api_lies_loose():
    assert {path.name for path in PACKAGE.glob("*.py")} == {"__init__.py", "__main__.py", "api.py"}
    assert {path.parent.name for path in PACKAGE.glob("*/*.py")} == set(LAYERS) - {"api"}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_go_one_way(layer):
    allowed = set(LAYERS[: LAYERS.index(layer) + 1]) - UNWANTED.get(layer, set())
    for path, source in modules_of(layer).items():
        assert layers_in(source) <= allowed, path


@pytest.mark.parametrize("layer", [layer for layer in ANALYSIS if layer != "host"])
def test_only_the_host_does_io(layer):
    for path, source in modules_of(layer).items():
        assert not io_in(source), path


@pytest.mark.parametrize("layer", LAYERS)
def test_an_import_inside_a_function_says_why(layer):
    for path, source in modules_of(layer).items():
        assert not unexplained_imports(source), path


def test_the_checks_can_fail():
    assert layers_in("def f():\n    from safeshell import policy") == {"policy"}
    assert layers_in("if TYPE_CHECKING:\n    from safeshell.policy.judge import Judge") == {"policy"}
    assert io_in("import subprocess") and io_in("open('x')") and io_in("from os.path import exists")
    assert unexplained_imports("def f():\n    import re") and not unexplained_imports("def f():\n    import re  # lazy")
