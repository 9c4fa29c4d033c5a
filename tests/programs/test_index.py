from safeshell import programs
from safeshell.programs.index import MODULES


def test_the_index_and_the_programs_agree():
    assert all(programs.lookup(name) for name in MODULES)
    assert set(programs.PROGRAMS) == set(MODULES)
