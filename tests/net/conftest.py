from tests.net.agent import agent  # noqa: F401
from tests.undo.conftest import desk  # noqa: F401
