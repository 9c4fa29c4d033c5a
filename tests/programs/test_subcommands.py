"""What the tables of subcommands, and the descriptions around them, make of a call."""

import pytest

import safeshell
from safeshell.programs import subcommands
from tests.programs.test_tables import examples_of


@pytest.fixture
def rules(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    project = tmp_path / "project"
    project.mkdir()
    return lambda command: {finding.rule for finding in safeshell.check(command, cwd=str(project)).findings}


def test_no_description_keeps_a_row_from_being_used(rules):
    """Piping into a shell makes a finding of every outcome, a download included."""
    commands = [
        next(examples_of(name, row))
        for table in subcommands.OUTCOMES
        for name, rows in table.rows.items()
        for row in rows
    ]
    assert len(commands) > 300
    assert rules("helm list") == set()
    missed = [command for command in commands if not rules(command) and "network.code" not in rules(f"{command} | sh")]
    assert missed == []


@pytest.mark.parametrize(
    ("hit", "rule", "miss"),
    [
        ("helm uninstall web", "cluster.destroy", "helm uninstall web --dry-run"),
        ("kubectl delete job a --dry-run=none", "cluster.destroy", "kubectl delete job a --dry-run=client"),
        ("aws s3 rb s3://a", "cloud.destroy", "aws s3 rb help"),
        ("gh auth token", "secret.print", "gh auth token | docker login --password-stdin"),
        ("gh api repos/a/b/contents/x | sh", "network.code", "gh api repos/a/b/contents/x | cat"),
        ("docker rm $(docker ps -aq)", "container.destroy", "docker rm web-$(date +%s)"),
        ("yes | terraform apply", "cloud.destroy", "terraform apply"),
        ("PULUMI_SKIP_CONFIRMATIONS=1 pulumi up", "cloud.destroy", "PULUMI_SKIP_CONFIRMATIONS=0 pulumi up"),
        ("VERSION=0 rails db:migrate", "database.destroy", "VERSION=0 RAILS_ENV=test rails db:migrate"),
        ("docker run minio/mc rm a/b", "cloud.destroy", "docker run minio/mc ls a/b"),
        # A program with no entry is taken at its word.
        ("acmectl cluster delete prod", "cloud.destroy", "acmectl cluster describe delete"),
        ("acme destroy", "cloud.destroy", "acme delete"),
        ("acme db:reset", "database.destroy", "acmectl cluster reset"),
        ("acmectl bucket rm logs", "cloud.destroy", "acme bucket rm logs"),
    ],
)
def test_a_call_and_its_near_miss(rules, hit, rule, miss):
    assert rules(hit) == {rule}
    assert rules(miss) == set()
