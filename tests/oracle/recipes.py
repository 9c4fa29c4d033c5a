"""Compares the commands that we follow through generated makefiles and justfiles with those that really run.

`python -m tests.oracle.recipes TOOL [--seed N] [--count N]` prints each difference, the shortest first.
"""

import argparse
import json
import random
from collections import Counter

from tests.oracle import justfiles, makefiles, recorded
from tests.oracle.sandbox import ROOT, each_inside, obstacle

GENERATORS = {"make": makefiles.cases, "just": justfiles.cases}
NO_DIFFERENCE = ("agrees", "unknown", "fails")


def missing(tool):
    """Why the real tool can't be asked, or "" if it can."""
    is_installed = (ROOT / ".tools/programs/bin" / tool).exists()
    return obstacle() if is_installed else f"needs the {tool} that `make tools` installs"


def compare(tool, seed, count):
    """Counts the outcomes, and describes each difference."""
    cases = GENERATORS[tool](seed, count)
    outcomes = each_inside(recorded.compare_all, cases)
    differences = [
        recorded.described(case, outcome)
        for case, outcome in zip(cases, outcomes, strict=True)
        if outcome not in NO_DIFFERENCE
    ]
    counts = Counter(outcome if outcome in NO_DIFFERENCE else "differs" for outcome in outcomes)
    return counts, sorted(differences, key=len)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", choices=GENERATORS)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="a fresh one by default")
    parser.add_argument("--count", type=int, default=500)
    options = parser.parse_args()
    if reason := missing(options.tool):
        return reason
    counts, differences = compare(options.tool, options.seed, options.count)
    print(*differences, json.dumps({"seed": options.seed, **counts}), sep="\n")
    return int(bool(differences))


if __name__ == "__main__":
    raise SystemExit(main())
