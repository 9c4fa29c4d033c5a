"""The evaluator's written-out indexes agree with what they index."""

import ast
import inspect
import pkgutil

import pytest

from safeshell.config import Config
from safeshell.evaluate import builtins, options, shell
from safeshell.evaluate.control import handle
from safeshell.host import Host
from safeshell.syntax import nodes, parse
from safeshell.world.requests import ShellCommand
from safeshell.world.trace import Trace

EVERY_CONSTRUCT = """
a | b && ! c &
f() { (d) > /dev/null; }; f
if e; then g; fi
while h; do i; done
for x in 1; do case $x in 1) [[ $x ]]; ((x));; esac; done
"""


def new_shell(tmp_path, handler):
    return shell.Shell(Trace(ShellCommand(""), Host(tmp_path, {"HOME": str(tmp_path)}), Config()), handler)


def test_every_command_node_has_a_handler(tmp_path):
    handled = set()

    def watch(sh, node, state):
        handled.add(type(node))
        return handle(sh, node, state)

    sh = new_shell(tmp_path, watch)
    sh.catching("exit", lambda: sh.visit(parse(EVERY_CONSTRUCT), sh.state))
    parts = {*nodes.Part.__args__, nodes.Word, nodes.Assignment, nodes.Redirect}
    kinds = {kind for kind in vars(nodes).values() if isinstance(kind, type) and issubclass(kind, nodes.Node)}
    assert handled == kinds - parts - {nodes.Node}


def test_a_node_without_a_handler_is_an_error(tmp_path):
    sh = new_shell(tmp_path, handle)
    with pytest.raises(TypeError, match="no handler for Node"):
        sh.visit(nodes.Node(), sh.state)


def test_every_family_of_builtins_is_in_the_index():
    assert {module.name for module in pkgutil.iter_modules(builtins.__path__)} == set(builtins.INDEX)


@pytest.mark.parametrize("family", builtins.INDEX)
def test_the_index_names_what_a_family_defines(family):
    assert set(builtins.load(family)) == {name for name, owner in builtins.FAMILY_OF.items() if owner == family}


def test_a_command_can_set_every_option_that_we_ask_about():
    statements = ast.walk(ast.parse(inspect.getsource(shell)))
    (literal,) = [one.value for one in statements if ast.unparse(one).startswith("ShellOption = ")]
    assert set(ast.literal_eval(literal.slice)) == set(options.FOLLOWED)
