"""Which paths an effect would reach."""

import pytest

from safeshell.losses.files import targets
from safeshell.losses.zones import Zones


@pytest.mark.parametrize(
    ("command", "expected"),
    [("rm README.md", ["README.md"]), ('rm "dist/$(tool)"', []), ('rm "src/$(tool)"', None), ("ssh host rm /a", [])],
)
def test_not_knowing_is_not_the_same_as_none(world, command, expected):
    trace = world.judge({"command": command}).trace
    zones = Zones(trace.host, trace.config)
    paths = targets(zones, trace.effects[-1])
    assert (paths and [zones.name(path) for path in paths]) == expected
