import pytest

from safeshell import programs
from safeshell.programs.index import FAMILIES, module_of

MODULES = {name: module for module, names in FAMILIES.items() for name in names.split()}


def test_the_index_and_the_programs_agree():
    assert all(programs.lookup(name) for name in MODULES)
    assert set(programs.PROGRAMS) == set(MODULES)


def test_no_program_is_in_two_families():
    assert sorted(" ".join(FAMILIES.values()).split()) == sorted(MODULES)


def test_every_spec_can_be_read():
    for name in MODULES:
        grammar, _ = programs.lookup(name)
        assert all(spelling.startswith("-") for spelling in grammar.table), name


@pytest.mark.parametrize(
    ("name", "described_as"),
    [("python3.12", "python"), ("mkfs.ext4", "mkfs"), ("pip3", "pip3"), ("base64", "base64"), ("rm2", "rm2")],
)
def test_a_version_or_a_variant_is_dropped_only_where_programs_have_them(name, described_as):
    assert module_of(name) == (described_as, MODULES.get(described_as, ""))
