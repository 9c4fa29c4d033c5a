from safeshell.evaluate import compound, control
from safeshell.syntax import nodes


def test_every_command_node_has_a_handler():
    parts = {*nodes.Part.__args__, nodes.Word, nodes.Assignment, nodes.Redirect}
    kinds = {kind for kind in vars(nodes).values() if isinstance(kind, type) and issubclass(kind, nodes.Node)}
    assert kinds - parts - {nodes.Node} == {*control.STRUCTURES, *control.COMMANDS, *compound.HANDLERS}
