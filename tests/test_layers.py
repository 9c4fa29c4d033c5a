"""Each layer imports only those before it, and of the analysis only `host` does I/O."""

import ast
import re
from pathlib import Path

import pytest

import safeshell

PACKAGE = Path(safeshell.__file__).parent
ANALYSIS = [
    "base",
    "known",
    "system",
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
# These never run on Windows, or have only the system's own spelling of paths.
WITHOUT_FACADE = """agents/bytecode.py agents/resident.py agents/worker.py host/processes.py
    host/process_records.py host/processes_linux.py""".split()
NEVER_ON_WINDOWS = {"getuid", "sync"}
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


@pytest.mark.parametrize("layer", [layer for layer in ANALYSIS if layer not in ("system", "host")])
def test_only_the_host_does_io(layer):
    for path, source in modules_of(layer).items():
        assert not io_in(source), path


@pytest.mark.parametrize("layer", LAYERS)
def test_an_import_inside_a_function_says_why(layer):
    for path, source in modules_of(layer).items():
        assert not unexplained_imports(source), path


def paths_past_the_facade(source):
    """What would hand one of our paths to Windows as it is."""
    tree = ast.parse(source)
    opened = [
        node.args[0] for node in ast.walk(tree) if isinstance(node, ast.Call) and ast.unparse(node.func) == "open"
    ]
    unspelt = [word for word in map(ast.unparse, opened) if not word.startswith(("native(", "os.open(", "descriptor"))]
    at_run_time = [
        node for node in tree.body if not (isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test))
    ]
    modules = {name.split(".")[0] for name in imports_of(ast.unparse(ast.Module(at_run_time, [])))}
    return unspelt + sorted(modules & {"os", "select", "shutil", "glob", "pwd", "signal"})


def names_from_os(source):
    return set(re.findall(r"\bos\.(?:path\.)?(\w+)", ast.unparse(ast.parse(source)))) - {"path"}


def names_in(source):
    nodes = list(ast.walk(ast.parse(source)))
    names = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias)}
    return names | {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


@pytest.mark.parametrize("layer", ["host", "undo", "net", "agents", "cli/undo"])
def test_the_system_is_called_through_its_facade(layer):
    """Take `os` from `safeshell.system`, give `open` a `native` path, and add what is missing to `windows_os.py`."""
    on_windows = names_in((PACKAGE / "system/windows_os.py").read_text()) | NEVER_ON_WINDOWS
    for path, source in modules_of(layer).items():
        if path.as_posix() not in WITHOUT_FACADE:
            assert not paths_past_the_facade(source), path
            assert names_from_os(source) <= on_windows, path


def test_both_systems_have_one_interface():
    interface = set(re.findall(r"_system\.(\w+)", (PACKAGE / "system/__init__.py").read_text()))
    assert "Child" in interface
    assert interface <= names_in((PACKAGE / "system/windows.py").read_text())


def test_the_checks_can_fail():
    assert paths_past_the_facade("import os\nopen(path)\nopen(native(path))") == ["path", "os"]
    assert names_from_os("os.path.isdir(os.getcwd())") == {"isdir", "getcwd"}
    assert layers_in("def f():\n    from safeshell import policy") == {"policy"}
    assert layers_in("if TYPE_CHECKING:\n    from safeshell.policy.judge import Judge") == {"policy"}
    assert io_in("import subprocess") and io_in("open('x')") and io_in("from os.path import exists")
    assert unexplained_imports("def f():\n    import re") and not unexplained_imports("def f():\n    import re  # lazy")
