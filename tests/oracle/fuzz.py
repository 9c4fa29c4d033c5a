"""Fuzzes the readers with atheris, in the sandbox: `python -m tests.oracle.fuzz MINUTES [TARGET...]`.

A fault is an exception, also one that the product turns into `internal.error`, a slow answer, or what a target adds.
A run notes each fault and goes on. It leaves its inputs in .fuzz/, where the next one starts from.
With 0 minutes, the seeds and those inputs are only tried again, which needs no atheris.
"""

import argparse
import json
import os
import pkgutil
import resource
import signal
import sys
import time
from pathlib import Path

import safeshell
from tests.oracle import sandbox

KEPT = sandbox.ROOT / ".fuzz"
SLOW = 10  # seconds of CPU for one input, with the instrumentation's overhead
STUCK = 300  # seconds on the clock, after which libFuzzer ends the run
MEMORY = 3 << 30  # bytes of address space
KIND = 70  # the characters of a fault's message that tell it from others
EXAMPLES = 8  # of each kind of fault
LONGEST_WORD = 30  # characters
NOT_FUZZED = ("cli", "agents", "undo", "install", "system", "__main__")


class Slow(BaseException):
    """No handler in the product takes it for a fault of its own."""


def _interrupt(_signal, _frame):
    raise Slow


class Trial:
    """Gives texts to a target, and keeps the shortest for each kind of fault."""

    def __init__(self, target, seconds=SLOW):
        self.target = target
        self.seconds = seconds
        self.count = 0
        self.faults = {}

    def attempt(self, text):
        self.count += 1
        handler = signal.signal(signal.SIGPROF, _interrupt)
        signal.setitimer(signal.ITIMER_PROF, self.seconds)
        try:
            self.target.check(text)
        except (Exception, Slow) as error:
            kind = f"{type(error).__name__}: {error}"[:KIND]
            self.faults[kind] = sorted({*self.faults.get(kind, ()), text}, key=len)[:EXAMPLES]
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.signal(signal.SIGPROF, handler)

    def report(self, inputs):
        seconds = sum(os.times()[:4])  # ours and git's
        return {"count": self.count, "cpu": seconds, "faults": self.faults, "inputs": inputs}


def _start(name):
    from tests.oracle.fuzz_targets import TARGETS  # after any instrumentation

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    target = TARGETS[name]()
    target.prepare("/tmp")
    return Trial(target)


def replay(name, inputs):
    trial = _start(name)
    for text in dict.fromkeys(trial.target.seeds() + inputs):
        trial.attempt(text)
    return trial.report(inputs)


def _dictionary(target):
    """In libFuzzer's notation."""
    from tests.oracle.fuzz_targets import strings_in

    texts = [target.signs, *strings_in(*target.sources)]
    words = {word for text in texts for word in [text, *text.split()] if 0 < len(word) <= LONGEST_WORD}
    escaped = ["".join(f"\\x{byte:02x}" for byte in os.fsencode(word)) for word in sorted(words)]
    return "".join(f'"{word}"\n' for word in escaped)


def fuzz(name, inputs, seconds):
    import atheris

    with atheris.instrument_imports(include=["safeshell"]):
        for module in pkgutil.walk_packages(safeshell.__path__, "safeshell."):
            if module.name.split(".")[1] not in NOT_FUZZED:
                __import__(module.name)
    trial = _start(name)
    corpus = Path("/dev/shm/corpus")
    corpus.mkdir()
    for number, text in enumerate(dict.fromkeys(trial.target.seeds() + inputs)):
        (corpus / str(number)).write_bytes(os.fsencode(text))
    Path("/dev/shm/words").write_text(_dictionary(trial.target))
    end = time.monotonic() + seconds

    def one(data):
        trial.attempt(os.fsdecode(data))
        if time.monotonic() > end:  # libFuzzer never returns.
            sandbox.finish(trial.report([os.fsdecode(path.read_bytes()) for path in corpus.iterdir()]))

    options = [f"-max_len={trial.target.longest}", f"-timeout={STUCK}", "-rss_limit_mb=0", "-verbosity=0"]
    atheris.Setup(["fuzz", *options, "-dict=/dev/shm/words", "-artifact_prefix=/dev/shm/", str(corpus)], one)
    atheris.Fuzz()


def run(name, minutes):
    """Says whether the target had no fault."""
    file = KEPT / f"{name}.json"
    inputs = json.loads(file.read_text()) if file.exists() else []
    report = sandbox.inside(fuzz, name, inputs, 60 * minutes) if minutes else sandbox.inside(replay, name, inputs)
    faults = report["faults"]
    KEPT.mkdir(exist_ok=True)
    file.write_text(json.dumps(sorted({*report["inputs"], *[text for texts in faults.values() for text in texts]})))
    for kind, texts in faults.items():
        print(kind, *map(repr, texts), sep="\n    ")
    print(f"{name}: {report['count']:,} inputs in {report['cpu']:.0f} s of CPU, {len(faults)} kinds of fault")
    return not faults


def main():
    from tests.oracle.fuzz_targets import TARGETS

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minutes", type=float, help="for each target")
    parser.add_argument("targets", nargs="*", help=f"any of {', '.join(TARGETS)}; by default all")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"no such target: {', '.join(sorted(unknown))}")
    are_clean = [run(name, options.minutes) for name in options.targets or TARGETS]
    return 0 if all(are_clean) else 1


if __name__ == "__main__":
    sys.exit(main())
