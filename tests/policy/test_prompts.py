"""A command that opens a prompt, next to the same program with its work given."""

import pytest

from safeshell.policy import prompts
from safeshell.policy.judge import Judge

PAIRS = [
    ("bash", "bash -c ls"),
    ("cd src && exec zsh -il", "zsh --version"),
    ("env A=1 /bin/sh -s", "echo ls | sh"),
    ("sudo -s", "sudo -s ls"),
    ("sudo su -", "su -c ls"),
    ("bash -c bash", "bash </dev/null"),
    ("ssh -p 2222 host", "ssh host ls"),
    ("ssh -t host bash", "ssh host bash <<EOF\nls\nEOF"),
    ("ssh dev@example.com", "ssh -T git@github.com"),
    ("ssh -L 1:a:1 host", "ssh -N -L 1:a:1 host"),
    ("psql -h db app", "psql -Atc 'select 1' app"),
    ("psql", "psql -l"),
    ("mysql -u root app", "mysql -e 'select 1' app"),
    ("sqlite3 data/app.db", "sqlite3 data/app.db .tables"),
    ("redis-cli -h cache", "redis-cli -h cache ping"),
    ("mongosh app", "mongosh app --eval 'db.a.find()'"),
    ("python3", "python3 - <<EOF\nprint(1)\nEOF"),
    ("python3.12 -q", "python3 -V"),
    ("python3 -i src/main.py", "python3 src/main.py -i"),
    ("uv run python", "uv run python -m pytest"),
    ("node", "node --test"),
    ("bin/rails console", "bin/rails test"),
    ("python manage.py shell", "python manage.py shell -c 'print(1)'"),
    ("docker exec -it x sh", "docker exec x sh"),
    ("docker exec -it -u dev x psql", "docker exec -i x psql < README.md"),
    ("docker run -it -v .:/app alpine sh", "docker run -dit -v .:/app alpine sh"),
    ("docker compose exec db psql", "docker run --rm -it alpine sh"),
    ("kubectl exec -it web -- bash", "kubectl exec -it web -- ls"),
    ("tmux", "tmux ls"),
    ("true && bash", "command -v bash python3 psql"),
]


def findings(world, command):
    policy = Judge(world.judge({"command": command}).trace)
    prompts.review(policy)
    return policy.findings


@pytest.mark.parametrize(("opens", "near_miss"), PAIRS)
def test_only_a_prompt_is_stopped(world, opens, near_miss):
    assert [(finding.rule, finding.hint) for finding in findings(world, opens)] == [("shell.unread", prompts.HINT)]
    assert findings(world, near_miss) == []
