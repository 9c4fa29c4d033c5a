from tests.home import copy, world

__all__ = ["copy", "world"]
