"""What the name of a host, a database or an environment says about its use. Only whole words count."""

from __future__ import annotations

from safeshell.base.holes import fill, show

PRODUCTION = frozenset("prod production prd proddb".split())
# Beside one of these, the word is about something that only resembles production: `non-prod`, `prod_copy`.
RESEMBLING = frozenset(
    """non not no pre like copy clone snapshot backup dump restore restored mirror local dev development staging stage
    sandbox test testing fake mock example sample""".split()
)
TESTS = frozenset("test testing testdb unittest pytest e2e".split())
THROWAWAY = TESTS | {"scratch", "tmp"}
ABOUT_TESTS = frozenset("ab result results score scores history".split())  # `test_results` holds records.
WORKER = "gw"  # pytest-xdist numbers a database for each worker, as in `app_test_gw0`.
# What a database server on this machine is called from inside a container.
SERVICES = frozenset(
    "db database postgres postgresql pg pgsql mysql mariadb mongo mongodb host.docker.internal".split()
)
TELLING = PRODUCTION | RESEMBLING | THROWAWAY | ABOUT_TESTS | {"db", "shadow"}


def words_in(name: str) -> list[str]:
    """In lower case and without their numbers: `ShopProd-db01` has shop, prod and db."""
    spaced = []
    for before, char in zip(" " + name, name, strict=False):
        if before.islower() and char.isupper():
            spaced.append(" ")
        spaced.append(char.lower() if char.isalnum() else " ")
    words = [word.rstrip("0123456789") for word in "".join(spaced).split()]
    return [word for word in words if word]


def says_production(name: str) -> bool:
    """An unknown part goes by its label, such as `$PROD_DATABASE_URL`. Each part of a dotted name stands alone."""
    parts = map(words_in, show(name).replace("/", ".").split("."))
    return any(not PRODUCTION.isdisjoint(words) and RESEMBLING.isdisjoint(words) for words in parts)


def says_tests(name: str, signs: frozenset[str] = TESTS) -> bool:
    """Whether it starts or ends with one of the signs, as `test_shop` and `shop_test_2` do."""
    words = [word for word in words_in(fill(name, " ")) if word != WORKER]
    return not signs.isdisjoint(words[:1] + words[-1:]) and ABOUT_TESTS.isdisjoint(words)


def outline(name: str) -> str:
    """A name that may be part of a secret, with `x` for each word that says nothing about its use."""
    parts = [[word if word in TELLING else "x" for word in words_in(part)] for part in name.split(".")]
    return ".".join(["-".join(words) or "x" for words in parts])
