"""Each form of the notation beside its near miss, and every row of the product held to the notation."""

import gc
import re
import shlex
from pathlib import Path

import pytest

from safeshell import programs
from safeshell.base.options import Grammar
from safeshell.programs import tables
from safeshell.programs.index import FAMILIES
from safeshell.programs.tables import Table
from safeshell.world.call import Call

MODULES = {name: module for module, names in FAMILIES.items() for name in names.split()}


def product_tables():
    for name in MODULES:
        programs.lookup(name)
    return [found for found in gc.get_objects() if type(found) is Table]


TABLES = product_tables()
ROWS = sorted({row for table in TABLES for rows in table.rows.values() for row in rows})


def call_of(command, grammar=None):
    name, *args = shlex.split(command)
    call = Call(name, args, "/", None, None, None, False)
    call.read(grammar or Grammar("-n|--namespace= -o|--output= -f|--force"), args)
    return call


@pytest.mark.parametrize(
    ("row", "hit", "miss"),
    [
        ("tool", "tool", "other"),
        ("tool|other drop", "other drop", "third drop"),
        ("tool db drop", "tool db drop users", "tool drop db"),
        ("tool db drop", "tool db drop", "tool db"),
        ("tool drop", "tool drop", "tool db drop"),
        ("tool drop", "tool drop", "tool dropped"),
        ("tool drop", "tool drop", "tool DROP"),
        ("tool drop|wipe", "tool wipe", "tool keep"),
        ("tool drop-*", "tool drop-all", "tool undrop-all"),
        ("tool *:drop", "tool db:drop", "tool db:drops"),
        ("tool get-*-key", "tool get-api-key", "tool get-api-url"),
        ("tool * drop", "tool db drop", "tool drop"),
        ("tool * drop", "tool db drop", "tool sql db drop"),
        ("tool ... drop", "tool drop", "tool keep"),
        ("tool ... drop", "tool sql db drop", "tool db describe drop"),
        ("tool ... keys list", "tool vault keys list", "tool keys vault list"),
        ("tool db ... drop ... all", "tool db a drop b all", "tool a db drop all"),
        ("tool ... drop", "tool db drop -- x", "tool db -- drop"),
        # Options
        ("tool push --prune", "tool --prune push", "tool push"),
        ("tool push --prune", "tool push --prune=true", "tool push --prune=false"),
        ("tool -a -b", "tool -ba", "tool -a"),
        ("tool -f", "tool --force", "tool --forced"),
        ("tool -auto-approve", "tool -auto-approve", "tool -auto"),
        ("tool --set*", "tool --set-zone", "tool --get-zone"),
        ("tool -o=yaml", "tool --output yaml", "tool -o name yaml"),
        ("tool -o=yaml", "tool -oyaml", "tool -n yaml"),
        # The word after an option
        ("tool drop", "tool --region eu drop", "tool --region=eu db drop"),
        ("tool drop", "tool --verbose drop", "tool -n drop"),
        ("tool ... drop", "tool --profile list db drop", "tool list db drop"),
        # Exceptions
        ("tool drop unless -p", "tool drop", "tool drop -vp"),
        ("tool drop unless -p", "tool drop -- x", "tool -p drop"),
        ("tool unless -p -q", "tool -p", "tool -p -q"),
        ("tool unless -p unless -q", "tool -r", "tool -q"),
        ("tool ... drop unless config", "tool db drop config", "tool config drop"),
        ("tool ... drop unless config", "tool --verbose db config drop", "tool --verbose config drop"),
        ("tool drop unless ... pod", "tool drop job -n pod", "tool drop --now pod"),
        ("tool get unless ... template", "tool get item", "tool get template"),
        ("tool drop unless --env=test", "tool drop --env=prod", "tool drop --env=test"),
    ],
)
def test_a_form_and_its_near_miss(row, hit, miss):
    assert not faults(row)
    assert Table(row).matches(call_of(hit))
    assert not Table(row).matches(call_of(miss))


@pytest.mark.parametrize("command", ["tool ERASEDISK", "tool erasedisk", "tool -- eraseDisk"])
def test_a_lenient_table_takes_any_case_and_reads_past_dashes(command):
    assert Table("tool eraseDisk", lenient=True).matches(call_of(command))
    assert not Table("tool eraseDisk").matches(call_of(command))


def test_options_keep_their_case_in_a_lenient_table():
    table = Table("tool -F", lenient=True)
    assert table.matches(call_of("tool -F"))
    assert not table.matches(call_of("tool -f"))


def test_comments_and_blank_lines_are_no_rows():
    assert Table("\n  # why\n\n  one|two drop\n  two wipe\n").programs == "one two"


def test_a_program_can_be_matched_under_another_name():
    assert Table("mkfs").matches(call_of("mkfs.ext4 disk"), "mkfs")
    assert not Table("mkfs").matches(call_of("mkfs.ext4 disk"))


def test_only_the_rows_of_the_called_program_are_read(monkeypatch):
    read = []
    monkeypatch.setattr(tables.CommandLine, "fits_row", lambda _self, row: read.append(row))
    Table("one drop\ntwo wipe").matches(call_of("two list"))
    assert read == ["two wipe"]


def faults(row):
    """What is wrong with a row. The hook has no time to check, and a malformed row would silently match nothing."""
    found = []
    if row != " ".join(row.split()):
        found.append("more than one blank")
    form, *exceptions = [clause.split() for clause in re.split(r"\bunless\b", row)]
    if not form or not re.fullmatch(r"\w[\w.-]*(\|\w[\w.-]*)*", form[0]):
        found.append("no program at the start")
    if not all(exceptions):
        found.append("an empty exception")
    for parts in (form[1:], *exceptions):
        is_option = [part.startswith("-") for part in parts]
        steps = [part for part in parts if not part.startswith("-")]
        if is_option != sorted(is_option):
            found.append("a word after an option")
        if steps[-1:] == ["..."] or "... ..." in " ".join(steps):
            found.append("`...` before no word")
        for part in parts:
            found += [] if part == "..." else faults_of_part(part)
    return found


def faults_of_part(part):
    found = []
    for choice in part.split("|"):
        if not re.fullmatch(r"[\w*/.,:=}-]+", choice) or ".." in choice or choice in ("-", "--"):
            found.append(f"`{choice}` is no word")
        if choice.count("*") > 1:
            found.append("two stars")
        if choice.startswith("-") != part.startswith("-"):
            found.append("a choice between an option and a word")
    return found


@pytest.mark.parametrize(
    "row",
    [
        "tool: drop",
        "tool| drop",
        "--force",
        "unless -n",
        "tool drop unless",
        "tool drop unless unless -n",
        "tool drop\tunless -n",
        "tool drop !-n",
        "tool ^config drop",
        "tool pool+drop",
        "tool drop; wipe",
        "tool drop | wipe",
        "tool drop||wipe",
        "tool drop|--drop",
        "tool *drop*",
        "tool drop ...",
        "tool drop ... --force",
        "tool ... ... drop",
        "tool .. drop",
        "tool ...|db drop",
        "tool --mode complete",
        "tool drop unless -o name",
        "tool drop # why",
    ],
)
def test_a_malformed_row_is_found(row):
    assert faults(row)


def test_every_row_is_well_formed():
    assert "terraform|tofu|terragrunt destroy" in ROWS and "killall5|slay" in ROWS
    assert {row: faults(row) for row in ROWS if faults(row)} == {}


def test_the_examples_that_teach_the_notation_are_well_formed():
    examples = [re.split(r"\s{2,}", line.strip())[0] for line in tables.__doc__.splitlines() if line.startswith("    ")]
    assert examples and not any(map(faults, examples))


def examples_of(name, row):
    """Commands that the row spells, with each of its choices at least once."""
    parts = [part.split("|") for part in row.split(" unless ")[0].split()[1:] if part != "..."]
    for turn in range(max(map(len, parts), default=1)):
        words = [choices[turn % len(choices)].replace("*", "x") for choices in parts]
        yield shlex.join([name, *words])


def test_every_row_matches_what_it_spells_under_its_programs_grammar():
    """Otherwise an exception, or an option that takes a value, has left some of it dead."""
    for table in TABLES:
        for name, rows in table.rows.items():
            grammar, _description = programs.lookup(name)
            for row in rows:
                for command in examples_of(name, row):
                    assert Table(row, lenient=table.lenient).matches(call_of(command, grammar)), (row, command)


def source_of(module):
    path = Path(programs.__file__).parent / module.replace(".", "/")
    files = path.glob("*.py") if path.is_dir() else [path.with_suffix(".py")]
    return "".join(file.read_text() for file in files)


def test_every_row_is_in_the_module_that_the_index_names():
    """Anywhere else, it would count only after some other program had loaded its module."""
    for table in TABLES:
        for name, rows in table.rows.items():
            source = source_of(MODULES[name])
            assert [row for row in rows if row not in source] == [], name
