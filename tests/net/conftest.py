from tests.net.agent import agent  # noqa: F401
from tests.undo.conftest import desk, model_desk  # noqa: F401
