"""Coverage-guided fuzzing, with atheris, of the parsers and the evaluator: `python -m tests.oracle.fuzz MINUTES`.

A fault is a crash, a slow answer, or a `mark` that bash runs in the sandbox although we neither saw it nor asked.
With `powershell` after the minutes, it fuzzes that parser alone, and a span outside the text is a fault too.
"""

import json
import os
import re
import sys
import time
from pathlib import Path

from tests.oracle import sandbox

SLOW = 10  # seconds, with the instrumentation's overhead
# Bash finds no program but the mark, and FUNCNEST keeps a function from forking without end.
BARE = {"PATH": "/srv/bin", "FUNCNEST": "4"}
TOKENS = r"""mark $( ) ` ${ } $(( )) <( << <<< EOF \ ' " $' ; && || | :- @ [[ ]]
    eval if then fi for in do done case esac % %% %~dp0 ^ ! /c /s goto call""".split()


def seeds():
    from tests.oracle import generate
    from tests.world import CORPUS, read_cases

    commands = [case.get("command", "") for path in CORPUS.glob("*.jsonl") for case in read_cases(path)]
    disguised = [generate.build(("mark", layers[:2])) for _, layers in generate.recipes(1, 1_000)]
    for_cmd = [command.replace("cmd //c", "cmd.exe /c") for command in commands if command.startswith("cmd //c")]
    return (
        commands
        + for_cmd
        + disguised
        + [marked for command in commands if (marked := re.sub(r"\brm\b", "mark", command)) != command]
    )


def fault(command):
    from tests.oracle import machine

    start = time.process_time()
    result = machine.judge({"command": command, "env": BARE})
    if time.process_time() - start > SLOW:
        return "slow"
    if crashes := [finding.reason for finding in result.findings if finding.rule == "internal.error"]:
        return crashes[0]
    if "mark" in command and "\0" not in command and "/bin/" not in command and result.verdict == "allow":
        if any(call.name == "mark" for call, _ in result.trace.calls):
            return None
        machine.run(command, env=BARE, seconds=0.3, shell="/bin/bash")
        ran = os.path.exists("/srv/marked")
        prepare()
        return "bash ran the mark" if ran else None
    return None


def powershell_fault(text):
    from safeshell.base.limits import LimitError
    from safeshell.syntax.powershell import parse
    from tests.oracle.powershell_parsing import walk

    start = time.process_time()
    try:
        script = parse(text)
    except LimitError:
        return None
    except Exception as error:
        return repr(error)
    if time.process_time() - start > SLOW:
        return "slow"
    inside = script.error_at <= len(text) and all(0 <= node.start <= node.end <= len(text) for node in walk(script))
    return None if inside else "a span outside the text"


def prepare():
    from tests.oracle import machine

    machine.reset()
    os.mkdir("/srv/bin")
    Path("/srv/bin/mark").write_text("#!/bin/sh\n: > /srv/marked\n")
    os.chmod("/srv/bin/mark", 0o755)


def fuzz(seconds, language):
    import atheris

    with atheris.instrument_imports(include=["safeshell"]):
        import pkgutil

        import safeshell

        for module in pkgutil.walk_packages(safeshell.__path__, "safeshell."):
            if module.name.split(".")[1] not in ("cli", "agents", "undo", "__main__"):
                __import__(module.name)
    from tests.oracle import powershell_parsing

    if language == "powershell":
        texts = [case["text"] for case in powershell_parsing.read_cases()]
        tokens = [piece for piece in powershell_parsing.PIECES if piece.isascii() and piece.isprintable()]
        find_fault = powershell_fault
    else:
        texts = seeds()
        tokens = TOKENS
        find_fault = fault
    os.mkdir("/dev/shm/seeds")
    for number, seed in enumerate(texts):
        Path(f"/dev/shm/seeds/{number}").write_text(seed)
    Path("/dev/shm/tokens").write_text("".join(json.dumps(token) + "\n" for token in tokens))
    prepare()
    faults, runs, end = {}, [0], time.monotonic() + seconds

    def one(data):
        runs[0] += 1
        command = data.decode(errors="ignore")
        if found := find_fault(command):
            faults.setdefault(found, []).append(command)
        if time.monotonic() > end:  # libFuzzer never returns.
            sandbox.finish((runs[0], {found: sorted(commands, key=len)[:8] for found, commands in faults.items()}))

    options = ["-max_len=400", "-dict=/dev/shm/tokens", "-timeout=60", "-verbosity=0"]
    atheris.Setup(["fuzz", *options, "-artifact_prefix=/dev/shm/", "/dev/shm/seeds"], one)
    atheris.Fuzz()


if __name__ == "__main__":
    language = sys.argv[2] if sys.argv[2:] else "bash"
    runs, faults = sandbox.inside(fuzz, round(60 * float(sys.argv[1])), language)
    for found, commands in faults.items():
        print(found, *map(repr, commands), sep="\n    ")
    print(f"{runs:,} inputs, {len(faults)} kinds of fault")
    sys.exit(bool(faults))
