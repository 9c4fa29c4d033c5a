"""Where text flows."""

import pytest


@pytest.mark.parametrize(("command", "part"), [("ls; cat .env | head -3", 4), ("ls | cat .env", 5)])
def test_a_shown_secret_is_marked_from_where_it_is_read(world, command, part):
    (finding,) = world.judge({"command": command}).findings
    assert finding.span == (part, len(command))
