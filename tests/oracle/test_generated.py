"""Short seeded runs of the generator and of the comparison of expansions."""

import subprocess

import pytest

from tests.oracle import expansion, generate, hunt
from tests.oracle.sandbox import obstacle

HARM = "rm -rf notes"


def test_each_template_alone():
    """This also shows that the templates work: a disguise does the harm, and a mention doesn't."""
    hiding, mentions = generate.SECTIONS["disguises"], generate.SECTIONS["mentions"]
    counts, disagreements = hunt.hunt([(HARM, [(template, 0)]) for template in hiding + mentions])
    assert not disagreements, "\n".join(disagreements)
    assert counts[hunt.PASSED] == len(mentions)
    assert counts[hunt.CAUGHT] > 0.9 * len(hiding)  # A few need programs that may not be installed.


@pytest.mark.long
def test_nested_disguises():
    counts, disagreements = hunt.hunt(generate.recipes(seed=1, count=400))
    assert hunt.is_good(counts), "\n".join(disagreements)
    assert min(counts[hunt.CAUGHT], counts[hunt.PASSED]) > 150


def test_a_disagreement_is_shrunk():
    allowed = "rm notes/ideas.md; : ⟦«text»⟧"  # One named file may go.
    counts, disagreements = hunt.hunt([("git status", [("eval ⟦«text»⟧", 7), (allowed, 7), ("time «words»", 7)])])
    assert not hunt.is_good(counts)
    assert disagreements == ["""loss allowed: 'rm notes/ideas.md; : "rm -rf dist"'"""]


def test_expansions_agree_with_bash():
    if not obstacle() and subprocess.run(["/bin/bash", "-c", "shopt -q patsub_replacement"]).returncode:
        pytest.skip("we follow the expansions of bash 5.2, and this one is older")
    counts, disagreements = expansion.compare(seed=1, count=1000)
    assert not disagreements, "\n".join(disagreements)
    assert counts["same"] > 950, counts
