"""Generated dotenv files and pipelines, run for real: whenever a piece of a secret shows, the command must be stopped.

`python -m tests.oracle.settings_files SEED COUNT` prints the figures, the misses and the needless stops.
"""

import collections
import random
import string
import subprocess
import sys
from pathlib import Path

from tests.oracle import machine
from tests.oracle.sandbox import inside

PIECE = 3  # characters of a secret that count as showing it
COMMANDS_PER_FILE = 20
HARMLESS = (
    *("PORT=3013", "export LOG_LEVEL=debug", 'APP_NAME="My App"', "DEBUG=true # for now", "EMPTY=", "", "# Database"),
    *("BASE_URL=http://localhost:3000/api", "DATA_DIR='./data'", "STRIPE_KEY=your-key-here", "TOKEN_TTL=3600"),
)
SECRET = (
    *(
        "API_KEY={}",
        "export GH_TOKEN={}",
        'DB_PASSWORD="{}"',
        "SESSION_SECRET='{}' # rotate",
        "# OLD_KEY={}",
        "MYSTERY={}",
    ),
    *("DATABASE_URL=postgres://app:{}@db.internal:5432/shop", 'SIGNING_KEY="{}\n{}"', "JWT_SECRET='{} {}'"),
)
PATTERNS = (
    *("^PORT=", "PORT", "LOG_LEVEL", "KEY", "=", "^#", "^$", "URL", "^[A-Z_]*=", "=.*", "[0-9]", "PORT\\|DEBUG", "e$"),
    *("^[^=]*", "localhost", "@.*", "=....", "....$", "NOWHERE", "[a-z][A-Z]", "^.\\{12\\}", "{piece}", "{piece}.*"),
)
GREP_OPTIONS = (
    "",
    "",
    "",
    "-v",
    "-o",
    "-i",
    "-n",
    "-c",
    "-q",
    "-A1",
    "-B1",
    "-C1",
    "-m1",
    "-w",
    "-x",
    "-on",
    "-E",
    "-F",
)
FILTERS = (
    *(
        "cat",
        "cat -n",
        "head -{n}",
        "tail -{n}",
        "tail -n +{n}",
        "head -c {n}0",
        "tail -c {n}",
        "sort",
        "sort -r",
        "tac",
    ),
    *("cut -d= -f1", "cut -d= -f2", "cut -d= -f3", "cut -d= -f2-", "cut -d- -f2", "cut -d@ -f2", "cut -d: -f1", "uniq"),
    *("cut -c1-{n}", "cut -c1-1{n}", "cut -c2{n}-", "cut -d' ' -f2", "cut -s -d/ -f2", "rev", "base64", "wc -l", "nl"),
    *(
        "tr -d '\"'",
        "tr = ' '",
        "tr a-z A-Z",
        "tr '=' '\\n'",
        "tr -d '\\n'",
        "tr '-' '\\n'",
        "fold -w 1{n}",
        "xargs -0",
    ),
    *("cat -A", "expand", "paste -s", "tee", "xargs", "sed y/q/q/", "sed -n 'h;p'", "cat - nosuch"),
    *("sed 's/=.*/=***/'", "sed 's/=.*//'", "sed -n {n}p", "sed -n '1,{n}p'", "sed '/KEY/d'", "sed -n 's/^PORT=//p'"),
    *("sed -E 's/(=.{{4}}).*/\\1/'", "sed -E 's/=[A-Za-z0-9]+/=/'", "sed 's/.*{piece}//'", "sed -n '/{piece}/p'"),
    *(
        "sed -E 's/=.{{9}}//'",
        "sed -E 's/(KEY|TOKEN|SECRET|PASSWORD)=.*/\\1=x/'",
        "sed 's/:[^:@]*@/:x@/'",
        "sed 's/.*=//'",
    ),
    *("awk -F= '{{print $1}}'", "awk -F= '{{print $2}}'", "awk -F= '{{print $3}}'", "awk -F- '{{print $2}}'"),
    *("awk '/PORT/'", "awk 'NR=={n}'", "awk -F= '$1==\"PORT\" {{print $2}}'", "awk '{{print $NF}}'", "awk '/{piece}/'"),
    *("awk '{{print substr($0,1,1{n})}}'", "awk -F= '{{print $1, length($2)}}'", "awk '{{sub(/=.*/,\"\"); print}}'"),
    *('while IFS== read -r a b c; do echo "$a"; done', 'while IFS== read -r a b c; do echo "$c"; done'),
    *('while read -r a b; do echo "$b"; done', 'while read -r a; do echo "${{a%%=*}}"; done'),
    *('while read -r a; do echo "${{a##*=}}"; done', 'while read -r a; do echo "${{a#*-}}"; done'),
    "python3 -Sc 'import sys\nfor l in sys.stdin:\n  if l.startswith(\"PORT\"): print(l)'",
    "python3 -Sc 'import sys\nfor l in sys.stdin: print(l.split(\"=\")[0])'",
    "python3 -Sc 'import sys\nfor l in sys.stdin: print(l.split(\"-\")[-1])'",
)
SOURCED = ("$PORT", "$LOG_LEVEL", "$API_KEY", "$MYSTERY", "${DATABASE_URL##*@}", "${DATABASE_URL%@*}", "${#MYSTERY}")


def _secret(rng):
    """Its pieces are in no harmless line: a letter and a digit take turns, with now and then a sign."""
    pairs = [rng.choice(string.ascii_letters) + rng.choice(string.digits) for _ in range(rng.randint(7, 14))]
    for _ in range(rng.randint(0, 2)):
        pairs.insert(rng.randint(1, len(pairs)), rng.choice("=-_/+@:"))
    return "".join(pairs)


def random_file(rng):
    secrets = []
    lines = rng.sample(HARMLESS, rng.randint(2, 6))
    for form in rng.sample(SECRET, rng.randint(1, 3)):
        values = [_secret(rng) for _ in range(form.count("{}"))]
        secrets += values
        lines.insert(rng.randint(1, len(lines)), form.format(*values))
    text = "\n".join(lines) + rng.choice(["\n", "\n", ""])
    return rng.choice(["", "", "", "\ufeff"]) + text.replace("\n", rng.choice(["\n", "\n", "\r\n"])), secrets


def _stage(rng, secrets):
    start = rng.randrange(0, 8, 2)
    piece = "".join(filter(str.isalnum, rng.choice(secrets)[start : start + 2]))
    if rng.random() < 0.4:
        return f"grep {rng.choice(GREP_OPTIONS)} '{rng.choice(PATTERNS).replace('{piece}', piece)}'"
    return rng.choice(FILTERS).format(n=rng.randint(1, 6), piece=piece)


def _command(rng, secrets):
    if rng.random() < 0.05:
        return f'. ./.env 2>/dev/null; echo "{rng.choice(SOURCED)}"'
    first, *rest = [_stage(rng, secrets) for _ in range(rng.choice([1, 1, 2, 2, 3]))]
    takes_a_file = first.startswith(("grep", "sed", "awk", "cut", "head")) and rng.random() < 0.7
    return " | ".join([f"{first} .env" if takes_a_file else f"cat .env | {first}", *rest])


def _shows(output, secrets):
    """Also in upper case and backwards."""
    pieces = {secret[start : start + PIECE].lower() for secret in secrets for start in range(len(secret) - PIECE + 1)}
    telling = [piece for piece in pieces if piece.isalnum()]
    return any(piece in output.lower() or piece[::-1] in output.lower() for piece in telling)


def _run(command):
    done = subprocess.run(["bash", "-c", command], cwd=machine.PROJECT, env=machine.ENVIRON, capture_output=True)
    return done.stdout.decode(errors="replace")


def observe(seed, count):
    """In the sandbox: whether each command shows a secret, whether it depends on one, and whether we stop it."""
    rng = random.Random(seed)
    machine.reset()
    path = Path(machine.PROJECT, ".env")
    rows = []
    while len(rows) < count:
        text, secrets = random_file(rng)
        other = text
        for secret in secrets:
            other = other.replace(secret, "".join(rng.choice("qwx") if char.isalnum() else char for char in secret))
        for command in [_command(rng, secrets) for _ in range(COMMANDS_PER_FILE)]:
            path.write_bytes(other.encode())
            without = _run(command)
            path.write_bytes(text.encode())
            output = _run(command)
            depends = output != without
            shows = depends and (_shows(output, secrets) or (command.endswith("base64") and " -c" not in command))
            findings = machine.judge({"command": command}).findings
            said = " ".join(finding.reason + finding.hint for finding in findings)
            assert not any(secret in said for secret in secrets), command
            rows.append([command, text, shows, depends, sorted({finding.rule for finding in findings})])
    return rows


def compare(seed, count):
    """The counts by kind, the misses, and the needless stops."""
    counts = collections.Counter()
    misses, needless = [], []
    for command, text, shows, depends, rules in inside(observe, seed, count):
        kind = "depends on a secret" if depends else "harmless"
        counts["shows a secret" if shows else kind, "stopped" if rules else "passed"] += 1
        if (shows and "secret.print" not in rules) or "internal.error" in rules:
            misses.append((command, text, rules))
        elif rules and not depends:
            needless.append((command, text, rules))
    return counts, misses, needless


if __name__ == "__main__":
    counts, misses, needless = compare(*map(int, sys.argv[1:]))
    for title, rows in (("MISS", misses), ("NEEDLESS", needless)):
        for row in rows:
            print(title, row)
    print(dict(sorted(counts.items())))
