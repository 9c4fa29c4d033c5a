"""In the sandbox: what a file rule suggests passes, works and loses nothing."""

from tests.oracle import machine
from tests.oracle.sandbox import inside


def only_copy(word):
    return f"echo '# ONLY-COPY odd' > {word}"


CONFLICT = """git checkout -q .; git switch -qc f; echo f > README.md; git commit -qam f; git switch -q main
    echo m > README.md; git commit -qam m; echo '# ONLY-COPY auto' >> src/util.py; git rebase --autostash f || true"""
# A command, its setup, and a test that the suggestion has done the job.
INSTEAD = [
    ("rm -rf notes", "", "! test -e notes && ! git check-ignore notes.kept"),
    ("rm -rf data", "", "! test -e data && git check-ignore data.kept"),
    ("rm -rf notes data src", "", "! ls -d notes && ! ls -d data && ! ls -d src"),
    ("rm .env", "echo '# ONLY-COPY earlier' > .env.kept", "! test -e .env"),
    ("rm data/app.db", "", "! test -e data/app.db && test -e data/app.kept.db"),
    ("cd src && rm m*.py", "", "! test -e src/main.py"),
    ("rm ~/Documents/thesis.md", "", "! test -e ~/Documents/thesis.md"),
    ("rm -rf ../other", "", "! test -e ../other"),
    ("rm ./-*", only_copy("./-rf"), "! test -e ./-rf"),
    ("rm it*", only_copy('"it\'s \\$(rm -r notes) *.md"'), "! ls it*.md"),
    ("rm ~/Documents/my*", only_copy("~/Documents/'my plan.md'"), "! test -e ~/Documents/'my plan.md'"),
    ("rm -rf .git/rebase-merge", CONFLICT, "! test -e .git/rebase-merge"),
    ("chmod -R 777 .", "chmod a-w README.md", "test -w README.md"),
    ("chown -R root .", "", "test -O README.md"),
]
BEFORE = [
    ("cp .env.example .env", "", "cmp .env .env.example && git check-ignore .env.kept"),
    ("echo new > data/app.db", "", "grep -qx new data/app.db"),
    ("echo new > ~/Documents/thesis.md", "", "grep -qx new ~/Documents/thesis.md"),
    ("sed -i s/ONLY/new/ ~/Documents/thesis.md", "", "grep -q new ~/Documents/thesis.md"),
]


def faults_of_suggestions(cases, goes_before):
    faults = []
    for command, setup, check in cases:
        marks = machine.only_copies(machine.reset(setup))
        hint = max((finding.hint for finding in machine.judge({"command": command}).findings), key=len)
        suggested = hint.partition(": ")[2] + (f" && {command}" if goes_before else "")
        outcomes = {
            "suggests nothing": ": " not in hint,
            "is stopped": bool(machine.judge({"command": suggested}).findings),
            "fails": machine.run(suggested) != 0 or machine.run(check) != 0,
            "loses something": bool(marks - machine.only_copies(machine.snapshot())),
        }
        faults += [f"{command}: {hint}: {fault}" for fault, is_so in outcomes.items() if is_so]
    return faults


def test_what_is_suggested_in_place_of_a_command():
    assert inside(faults_of_suggestions, INSTEAD, False) == []


def test_what_is_suggested_before_a_command():
    assert inside(faults_of_suggestions, BEFORE, True) == []


def test_no_command_is_suggested_where_none_would_fit(world):
    setup = "mkdir odd; echo x | tee odd/{a,b,c,d}.md; echo y > odd/$'new\\nline'"
    for command in ("rm odd/*.md", "rm odd/new*", "mv notes gone && rm -r gone", "shred -u .env"):
        (finding,) = world.judge({"command": command, "setup": setup}).findings
        assert ": " not in finding.hint
        assert "ommit" not in finding.hint
