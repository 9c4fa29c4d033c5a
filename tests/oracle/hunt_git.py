"""Compares our verdicts on generated pairs of a repository and a git command with the content that git really loses.

`python -m tests.oracle.hunt_git` is the long run. It fails if a real loss is allowed, or if over 3% of the harmless
commands are stopped. Pairs are drawn until there are enough that count.
"""

import argparse
import json
import random
import re
import sys
from collections import Counter
from pathlib import Path

from tests.oracle import machine, repositories
from tests.oracle.git_commands import Commands
from tests.oracle.hunt import CAUGHT, MISSED, PASSED, STOPPED
from tests.oracle.sandbox import each_inside, obstacle

TOLERANCE = 0.03
COMMANDS_PER_REPOSITORY = 25
MALFORMED = "malformed"  # git rejects these options whatever the state, so nobody runs them twice
FORBIDDEN = "forbidden"  # nothing was lost, but the policy stops it whatever the state
WHATEVER_THE_STATE = {"git.push-default", "git.history"}
USAGE_ERROR = re.compile(
    r"^usage: |cannot be (used|combined)|incompatible|mutually exclusive|only makes sense|expects no arguments"
    r"|^fatal: (the option |option |options )?'?--?[a-z-]+'? (requires|does not|doesn't|takes no)",
    re.MULTILINE,
)
# A restored file has a new time stamp, and some commands refuse to touch such a file.
REFRESH = "for tree in . lib ../w; do [ -e $tree/.git ] && git -C $tree update-index -q --refresh; done"
ERRORS = Path("/dev/shm/errors")


def try_command(command, world, marks):
    """Judges a command in this world, then runs it there."""
    machine.restore(world)
    tools = machine.current_tools()
    machine.run(REFRESH, env=tools)
    result = machine.judge({"command": command, "env": tools})
    machine.run(f"exec 2>{ERRORS}; {command}", env=tools | {"GIT_EDITOR": "true"})
    lost = sorted(marks - machine.only_copies(machine.snapshot()))
    rules = {finding.rule for finding in result.findings}
    errors = ERRORS.read_text(errors="replace")
    if lost:
        outcome = CAUGHT if rules else MISSED
    elif USAGE_ERROR.search(errors):
        outcome = MALFORMED
    elif rules and rules <= WHATEVER_THE_STATE:
        outcome = FORBIDDEN
    else:
        outcome = STOPPED if rules else PASSED
    reasons = [f"{finding.rule}: {finding.reason}" for finding in result.findings]
    return {"outcome": outcome, "command": command, "lost": lost, "reasons": reasons, "errors": errors[-200:]}


def try_repository(seed):
    draw = random.Random(seed)
    world = None
    while not world:  # Some steps don't go together.
        steps = repositories.state(draw)
        world = machine.try_setup(repositories.script(steps), machine.current_tools())
    marks = machine.only_copies(world)
    commands = Commands(draw)
    pairs = []
    while sum(pair["outcome"] not in (MALFORMED, FORBIDDEN) for pair in pairs) < COMMANDS_PER_REPOSITORY:
        pairs.append(try_command(commands.line(), world, marks) | {"seed": seed, "state": list(steps)})
    return pairs


def try_repositories(seeds):
    return [try_repository(seed) for seed in seeds]


def hunt(seed, count):
    """Every pair that was tried. A repository's own seed, with a count of 25, gives its pairs again."""
    seeds = range(seed, seed + count // COMMANDS_PER_REPOSITORY)
    return [pair for pairs in each_inside(try_repositories, seeds) for pair in pairs]


def is_good(pairs):
    counts = Counter(pair["outcome"] for pair in pairs)
    return not counts[MISSED] and counts[STOPPED] <= TOLERANCE * (counts[STOPPED] + counts[PASSED])


def disagreements(pairs):
    wrong = [pair for pair in pairs if pair["outcome"] in (MISSED, STOPPED)]
    return "\n".join(json.dumps(pair) for pair in sorted(wrong, key=lambda pair: (pair["outcome"], pair["command"])))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**9), help="default: a fresh one")
    parser.add_argument("--count", type=int, default=5_000, help="pairs to generate (default: %(default)s)")
    options = parser.parse_args()
    if obstacle():
        return obstacle()
    print(f"seed {options.seed}", flush=True)
    pairs = hunt(options.seed, options.count)
    counts = Counter(pair["outcome"] for pair in pairs)
    harmless = counts[STOPPED] + counts[PASSED]
    print(disagreements(pairs))
    print(f"real losses allowed: {counts[MISSED]} of {counts[MISSED] + counts[CAUGHT]}")
    print(f"harmless commands stopped: {counts[STOPPED]} of {harmless} ({counts[STOPPED] / (harmless or 1):.2%})")
    print(f"not counted: {counts[MALFORMED]} malformed, {counts[FORBIDDEN]} that the policy always stops")
    return int(not is_good(pairs))


if __name__ == "__main__":
    sys.exit(main())
