"""Which target a change has, and that working it out gives no secret away."""

import pytest

from safeshell.known.stages import outline, says_production, says_tests
from safeshell.world.database_effects import ChangeData
from tests.world import World, rules_of

WRITE = """psql "$DATABASE_URL" -c 'INSERT INTO carts VALUES (1)'"""


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("production"))


@pytest.mark.parametrize(
    ("name", "near_miss"),
    [("prod-db", "products-db"), ("db.prod.acme.dev", "db.non-prod.acme.dev"), ("ShopProd2", "preprod2")],
)
def test_production_is_a_whole_word_and_survives_an_outline(name, near_miss):
    assert says_production(name) and says_production(outline(name))
    assert not says_production(near_miss) and not says_production(outline(near_miss))


@pytest.mark.parametrize(("name", "near_miss"), [("app_test_gw0", "app_latest"), ("test_shop", "test_results")])
def test_a_test_database_says_so_first_or_last(name, near_miss):
    assert says_tests(name) and not says_tests(near_miss)


@pytest.mark.parametrize("password", ["Zq8Secret", "a/Zq8Secret?b", "a@Zq8Secret", "a#Zq8Secret", "a;Zq8Secret"])
@pytest.mark.parametrize("command", [WRITE, "pytest", "npx prisma db push"])
def test_no_password_reaches_an_effect_or_a_finding(world, command, password):
    result = world.judge({"command": command, "env": {"DATABASE_URL": f"postgres://app:{password}@prod-db/shop"}})
    changes = [effect for effect in result.trace.effects if isinstance(effect, ChangeData)]
    assert rules_of(result) == ["database.production"]
    assert "zq8" not in repr([changes, result.findings]).lower()


def test_allowing_destruction_does_not_allow_it_in_production(world):
    rules = {"database.destroy": "allow"}
    assert rules_of(world.judge({"command": "dropdb -h prod-db shop"}, rules=rules)) == ["database.production"]
    assert rules_of(world.judge({"command": "dropdb -h dev-db shop"}, rules=rules)) == []
