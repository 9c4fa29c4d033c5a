"""Scripts whose name says that they seed or migrate a database. Their code seldom shows that to us."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

STEMS = ("seed", "reseed", "migrat", "backfill")
# A script with one of these words in its name only writes such scripts, or looks at them.
ABOUT_THEM = frozenset("generate gen make create new check lint list status verify validate test spec random".split())


def run_of_data_script(call: Call, path: str, args: list[str]) -> Effects:
    """For any script that an interpreter runs. It yields nothing unless its name or its folder's tells."""
    name = "/".join(path.split("/")[-2:])
    if not any(stem in name.lower() for stem in STEMS):
        return
    from safeshell.known.stages import words_in  # lazy
    from safeshell.programs.databases.targets import databases_of_script  # lazy
    from safeshell.programs.verbs import is_rehearsal  # lazy
    from safeshell.world.database_effects import ChangeData  # lazy

    words = words_in(name)
    is_named_so = any(word.startswith(STEMS) for word in words) and ABOUT_THEM.isdisjoint(words + args[:1])
    if is_named_so and not is_rehearsal(call):
        for database in databases_of_script(call, path):
            yield ChangeData(database, f"Runs {name}, which by its name changes data")
