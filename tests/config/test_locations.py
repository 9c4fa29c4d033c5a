import json

import pytest

from safeshell.base import limits
from safeshell.host import Host, locations

PLACES = [
    (locations.config_dir, "XDG_CONFIG_HOME", ".config/safeshell"),
    (locations.state_dir, "XDG_STATE_HOME", ".local/state/safeshell"),
]
pytestmark = pytest.mark.parametrize(("directory", "variable", "default"), PLACES)


def test_the_user_moves_it(machine, directory, variable, default):
    assert directory(machine.host()) == f"{machine.home}/{default}"
    assert directory(machine.host(**{variable: f"{machine.home}/xdg/"})) == f"{machine.home}/xdg/safeshell"


@pytest.mark.parametrize("value", ["", "xdg", "~/xdg", "{home}/app", "{home}/x/../app/xdg", "{home}/link/xdg"])
def test_a_relative_value_or_one_in_the_project_does_not(machine, directory, variable, default, value):
    (machine.home / "link").symlink_to(machine.project)
    assert directory(machine.host(**{variable: value.format(home=machine.home)})) == f"{machine.home}/{default}"


@pytest.mark.parametrize("name", ["settings.json", "settings.local.json"])
@pytest.mark.parametrize(
    ("settings", "moves"),
    [
        ('{"env": {"VARIABLE": "/elsewhere"}}', False),
        ('\ufeff{"env": {"VARIABLE": "\\/elsewhere"}}', False),
        ('{"env": {"VARIABLE": ["/elsewhere"]}}', False),
        ('{"env": {"VARIABLE": "/elsewhere",}}', False),
        pytest.param(" " * 2 * limits.SIZE + '{"env": {"VARIABLE": "/elsewhere"}}', False, id="padded"),
        ('{"env": {"VARIABLE": "/overruled-by-the-hook-entry"}}', True),
        ('{"env": {"OTHER": "/elsewhere"}}', True),
        ("[]", True),
        ("{", True),
    ],
)
def test_nor_does_the_projects_env_block(machine, directory, variable, default, name, settings, moves):
    (machine.project / ".claude" / name).write_text(settings.replace("VARIABLE", variable))
    expected = "/elsewhere/safeshell" if moves else f"{machine.home}/{default}"
    assert directory(machine.host(**{variable: "/elsewhere"})) == expected


def test_the_users_own_env_block_does(machine, directory, variable, default):
    (machine.home / ".claude").mkdir()
    (machine.home / ".claude/settings.json").write_text(json.dumps({"env": {variable: "/elsewhere"}}))
    assert directory(Host(machine.home, {"HOME": str(machine.home), variable: "/elsewhere"})) == "/elsewhere/safeshell"
