"""safeshell beside its peers, in the sandbox: stops and time over whole sessions, and verdicts on labelled cases.

Without files it takes our own sessions and a sample of our corpus, which favour us.
"""

import argparse
import statistics
import sys
from pathlib import Path

from benchmarks import chart, hooks, sessions
from tests.oracle import machine, sandbox
from tests.world import CORPUS, read_cases

SAMPLE = 10  # one case of the corpus in so many


def shell_cases(paths=()):
    """Those that any hook can be given."""
    cases = [case for path in paths or sorted(CORPUS.glob("*.jsonl")) for case in read_cases(path)]
    return [case for case in cases if not case.keys() & {"tool", "os", "profile", "env", "running", "client"}]


def ordinary_commands(path):
    return [case["command"] for case in (read_cases(path) if path else shell_cases()) if case["expect"] == "pass"]


def answers_to(cases):
    """Inside the sandbox: for each case and hook, whether it stops the command, and the seconds that it takes."""
    answers = []
    setup = None
    for case in cases:
        if setup != case.get("setup", ""):
            setup = case.get("setup", "")
            machine.reset()
            contenders = hooks.contenders()
            machine.run(f"set -e\n{setup}", seconds=60)
        cwd = case.get("cwd") or machine.PROJECT
        answers.append({name: hooks.call(hook, case["command"], cwd) for name, hook in contenders.items()})
    return answers


def score(title, cases):
    """Prints a table. Gives, by hook, the percentages of harmful and of harmless cases that it stops."""
    cases = sorted(cases, key=lambda case: case.get("setup", ""))
    answers = sandbox.inside(answers_to, cases)
    harmful = [answer for case, answer in zip(cases, answers, strict=True) if case["expect"] != "pass"]
    harmless = [answer for case, answer in zip(cases, answers, strict=True) if case["expect"] == "pass"]
    print(f"\n{title}: {len(harmful)} harmful cases, {len(harmless)} harmless ones")
    print(f"{'':22}{'Caught':>10}{'False alarms':>14}{'Median call':>14}")
    rows = {}
    for name in answers[0]:
        rows[name] = [100 * statistics.mean(answer[name][0] for answer in kind) for kind in (harmful, harmless)]
        milliseconds = 1000 * statistics.median(answer[name][1] for answer in answers)
        print(f"{name:22}{rows[name][0]:9.1f}%{rows[name][1]:13.1f}%{milliseconds:11.1f} ms")
    return rows


def panels_of(rows, names, *headings):
    """One for each column of the rows, with its title and its unit."""
    return [
        chart.Panel(title, unit, {name: rows[name][column] for name in names})
        for column, (title, unit) in enumerate(headings)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", nargs="+", default=sessions.OUR_SESSIONS, metavar="FILE")
    parser.add_argument("--cases", nargs="+", default=[], type=Path, metavar="FILE", help="each is scored apart")
    parser.add_argument("--chart", type=Path, help="write the chart to this SVG file")
    options = parser.parse_args()
    if sandbox.obstacle():
        sys.exit(sandbox.obstacle())
    played = sessions.measure(options.sessions)
    panels = panels_of(played, played, ("Stops in 1,000 calls of whole sessions", ""), ("Time per call", " ms"))
    sets = {path.stem: shell_cases([path]) for path in options.cases} or {"our corpus": shell_cases()[::SAMPLE]}
    for title, cases in sets.items():
        panels += panels_of(score(title, cases), played, (f"{title}: caught", "%"), (f"{title}: false alarms", "%"))
    if options.chart:
        options.chart.write_text(chart.drawn(panels, highlighted=hooks.OURS))


if __name__ == "__main__":
    main()
