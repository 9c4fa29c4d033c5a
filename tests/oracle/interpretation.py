"""Runs random programs with real Python and Node, and follows them with our interpreter.

A program computes paths and hands them to a call that would delete them, or prints them. The real call only records.
It may test `coin`, which the interpreter can't know. `python_forms.txt` and `javascript_forms.txt` hold the grammars:
each «name» is replaced by a line of that section, and `¶` is a line break.

`python -m tests.oracle.interpretation [SEED [COUNT]]` is the long run.
"""

import contextlib
import io
import json
import os
import random
import re
import subprocess
import sys
import warnings
from collections import Counter
from pathlib import Path
from unittest import mock

from safeshell.base.holes import is_known, pieces, show
from safeshell.host import Host
from safeshell.languages.interpreter import interpret
from safeshell.languages.javascript.converter import parse as parse_javascript
from safeshell.languages.python.reader import parse as parse_python
from safeshell.world.call import Call
from safeshell.world.disk import Disk, Journal
from safeshell.world.effects import Delete, Print
from tests.oracle import machine
from tests.oracle.sandbox import each_inside, obstacle

PARSERS = {"python": parse_python, "javascript": parse_javascript}
DEPTH = 4  # Below this, only forms with no further «name» are taken.
SCRATCH = "/tmp/list"  # the one file that programs write
SAME = "same"
WIDER = "wider"  # We name every real target, and others too.
UNKNOWN = "unknown"
ELSEWHERE = "unknown name that leaves its folder"  # The policy takes `dist/<unknown>` to lie in `dist`.
REORDERED = "written in another order"  # What leaves the program has its words in the order that we met them.
DIFFERENT = "different"
REFUSED = "refused"  # The real run failed, or made a name of a missing value.
NODE_RUNNER = r"""
const fs = require('fs'), util = require('util'), start = process.cwd(), results = [];
let result;
const fail = () => { result.failed = true };
process.on('uncaughtException', fail).on('unhandledRejection', fail);
const unlinkSync = target => {
    if (typeof target !== 'string') throw new TypeError();
    result.targets.push(/^(\/|$)/.test(target) ? target : `${process.cwd()}/${target}`);
};
const load = name => name === 'fs' ? {...fs, unlinkSync} : require(name);
const log = (...values) => { result.output += util.format(...values) + '\n' };
(async () => {
    for (const [code, coin] of JSON.parse(fs.readFileSync(0, 'utf8'))) {
        results.push(result = {targets: [], output: '', failed: false});
        process.chdir(start);
        try { new Function('require', 'console', 'coin', code)(load, {log}, coin) } catch { fail() }
        await new Promise(done => setTimeout(() => setImmediate(() => setImmediate(done)), 1));
    }
    fs.writeFileSync('/tmp/results', JSON.stringify(results));
})()"""


def _grammar(language):
    text = Path(__file__).with_name(f"{language}_forms.txt").read_text(encoding="utf-8")
    sections = [section.splitlines() for section in text.split("\n\n")]
    return {heading.strip("[]"): forms for heading, *forms in sections}


def _derive(name, grammar, rng, depth=0):
    forms = grammar[name]
    if depth >= DEPTH:
        forms = [form for form in forms if "«" not in form] or forms
    return re.sub("«(.*?)»", lambda match: _derive(match[1], grammar, rng, depth + 1), rng.choice(forms))


def programs(language, seed, count):
    """Each with its language, and the side of its coin."""
    rng, grammar = random.Random(seed), _grammar(language)
    return [[language, _derive("program", grammar, rng).replace("¶", "\n"), rng.random() < 0.5] for _ in range(count)]


def _by_python(code, coin):
    targets = []

    def record(target):
        path = os.fspath(target)
        targets.append(path and os.path.join(os.getcwd(), path))

    output, failed = io.StringIO(), False
    with mock.patch("os.remove", record), contextlib.redirect_stdout(output), contextlib.chdir(machine.PROJECT):
        try:
            exec(code, {"coin": coin})
        except Exception:
            failed = True
    return {"targets": targets, "output": output.getvalue(), "failed": failed}


def _for_real(language, runs):
    if language == "python":
        warnings.simplefilter("ignore")
        with mock.patch.dict(os.environ, machine.ENVIRON):
            return [_by_python(code, coin) for code, coin in runs]
    argv = ["node", "-e", NODE_RUNNER]
    subprocess.run(argv, input=json.dumps(runs), text=True, cwd=machine.PROJECT, env=machine.ENVIRON, check=True)
    return json.loads(Path("/tmp/results").read_text())


def _ours(language, code):
    """The targets, and what is printed."""
    Path(SCRATCH).unlink(missing_ok=True)
    disk = Disk(Host(machine.PROJECT, machine.ENVIRON), Journal(), 0, 0)
    call = Call(language, [], machine.PROJECT, disk, lambda exported: machine.ENVIRON, None, wanted=True)
    effects = list(interpret(language, PARSERS[language], code, call))
    output = "".join(effect.text for effect in effects if isinstance(effect, Print))
    return {effect.path for effect in effects if isinstance(effect, Delete)}, output


def _may_be(ours, real):
    """Of text with a hole, the policy relies on what stands before the hole."""
    kind, start = pieces(ours)[0]
    return not is_known(ours) and (kind is not None or real.startswith((start, _without_dots(start))))


def _without_dots(start):
    """As the evaluator resolves a path's known start."""
    return os.path.normpath(start) if "/../" in start else start


def _has_unknown_name(ours):
    """Whether it has a hole for a whole name, which could really be `..` or, in a join, an absolute path."""
    return not is_known(ours) and pieces(ours)[0][1].endswith("/")


def outcome(targets, output, real):
    """How our targets and output compare with those of a real run."""
    written = "".join([*real["targets"], real["output"]])
    if real["failed"] or "" in real["targets"] or "undefined" in written:
        return REFUSED
    ours = "".join([*targets, output])
    if " " in ours and len(targets) <= 1 and ours != written and sorted(ours) == sorted(written):
        return REORDERED
    missed = set(real["targets"]) - targets
    if not all(any(_may_be(one, target) for one in targets) for target in missed):
        return ELSEWHERE if any(map(_has_unknown_name, targets)) else DIFFERENT
    if output != real["output"] and not _may_be(output, real["output"]):
        return ELSEWHERE if _has_unknown_name(output) else DIFFERENT
    if not is_known(ours):
        return UNKNOWN
    return SAME if targets == set(real["targets"]) else WIDER


def _outcomes(language, runs):
    reals = _for_real(language, runs)
    return [outcome(*_ours(language, code), real) for (code, _), real in zip(runs, reals, strict=True)]


def _describe(language, code, coin):
    """A disagreement, without the statements that play no part in it."""
    statements = re.split(r"\n(?! |el|except|finally)", code)
    for statement in statements[2:-1]:
        fewer = [other for other in statements if other is not statement]
        if _outcomes(language, [["\n".join(fewer), coin]]) == [DIFFERENT]:
            statements = fewer
    code = "\n".join(statements)
    targets, output = _ours(language, code)
    (real,) = _for_real(language, [[code, coin]])
    ours = [*sorted(map(show, targets)), show(output)]
    without_imports = code[re.search("^(let )?s = ", code, re.MULTILINE).start() :]
    return f"{without_imports}\n    real {[*real['targets'], real['output']]}\n    ours {ours}"


def try_all(programs):
    machine.reset("rm -r src/__pycache__")  # Our walks don't enter caches.
    kinds = _outcomes(programs[0][0], [[code, coin] for _, code, coin in programs])
    return [(kind, kind == DIFFERENT and _describe(*program)) for kind, program in zip(kinds, programs, strict=True)]


def compare(language, seed, count):
    """How often each outcome came, and the disagreements, shortest first."""
    results = each_inside(try_all, programs(language, seed, count))
    return Counter(kind for kind, _ in results), sorted({text for _, text in results if text}, key=len)


def main(seed=None, count=5_000):
    if obstacle():
        return obstacle()
    seed = random.randrange(10**9) if seed is None else seed
    has_failed = False
    for language in PARSERS:
        counts, disagreements = compare(language, seed, count)
        print(*disagreements, f"{language}, seed {seed}: {dict(counts)}", sep="\n")
        has_failed = has_failed or bool(disagreements)
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
