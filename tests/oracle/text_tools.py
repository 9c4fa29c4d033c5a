"""Runs random calls of the text tools, with options from their own `--help`, for real and through our evaluator.

`python -m tests.oracle.text_tools [SEED [COUNT [TOOL…]]]` is the long run.
"""

import functools
import random
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

from safeshell.base.holes import is_known
from tests.oracle import machine
from tests.oracle.sandbox import each_inside, obstacle

# Each «name» is replaced by one of its forms, and «option» by one that the tool's help lists.
TOOLS = {
    "sort": "«options» «files» | «order» «order» «files» | «order» -k«key» -k«key» | -t«sign» -k«key» «order»",
    "head": "«options» «files» | -n «count» «files» | -«number» «files» | -c «count» | -c 3 -n «count»",
    "tail": "«options» «files» | -n «count» «files» | -«number» «files» | -c «count» | +«number»",
    "cut": "-f«list» «options» «files» | -d«sign» -f«list» «options» | -c«list» «options» | -sd«sign» -f«list»",
    "tr": "«options» «set» «set» | «options» «set» | «set» «set» | -d «set» | -s «set» | -ds «set» «set»",
    "uniq": "«options» | «options» a",
    "cat": "«options» «files»",
    "tac": "«options» «files»",
    "rev": "«files»",
    "fold": "«options» | -w «number» «files»",
    "shuf": "«options»",
    "base64": "«options»",
    "xxd": "-p | -p «options»",
    "sed": "«options» '«script»' «files» | '«script»' | -n '«script»' «files» | -E 's/«ere»/«new»/«flags»'"
    " | 's/«bre»/«new»/«flags»' | -nE '/«ere»/p'",
    "awk": "'«rule»' | '«rule»' «files» | «setting» '«rule»' | '«rule» «rule»' | '«rule»' a v=2 b",
    "xargs": "«options» printf '[%s]' | «batching» «batching» printf '[%s]\\n' x | -I{} «batching» printf '[%s]' {}",
    "printf": "'«directive»«directive»' «argument» «argument» | '«directive»\\n' «argument»",
    "echo": "«echoing» «echoing» «argument»",
    "seq": "«options» «number» | «options» «count» «number» | «number» «count» «number»",
    "basename": "«options» «path» | «options» «path» «path» | «path» .c | «path» -a",
    "dirname": "«options» «path» «path»",
    "realpath": "«options» a | «options» ./x/../b",
    "readlink": "«options» a",
    "jq": "«options» '«query»' doc | '«query»' doc | -c '«query»' doc",
}
GRAMMAR = {
    "options": " | «option» | «option» | «option» «option»",
    "value": "«number» | «number» | «sign» | a",
    "files": " | | | a | a b | - b",
    "number": "0 | 1 | 1 | 2 | 2 | 3 | 10",
    "count": "«number» | «number» | +«number» | -«number» | 1k",
    "sign": ": | ' ' | . | / | -",
    "list": "1 | 2 | 2- | -2 | 1,3 | 3,1 | 2-3",
    "order": " | -r | -u | -n | -V | -f | -b | -s | -rn | -h",
    "key": "1 | 2 | 2,2 | 1,1 | 2n | 2,2nr | 1,1r | 2V | 1.2 | 2b | 1f | 3,2",
    "set": r"a | a-c | A-Z | ' ' | '\n' | '\0' | :. | '[:upper:]' | '[:lower:]' | '[:punct:]' | '[:space:]' | '[x*]'"
    r" | '[a-c]' | 'a\-c' | '\\' | é | '\x41' | '[=a=]' | 0-9 | _- | ''",
    "script": "«edit» | «edit»;«edit» | «edit»;«edit»;«edit»",
    "edit": "«address»«action»",
    "address": " | | 1 | 2 | $ | 2,3 | 2,$ | 3,1 | /«bre»/ | /a/,/b/ | 2,/a/ | /a/,3 | 0,/a/ | 1~2"
    " | 2,+1 | /a/I | 1! | /a/!",
    "action": "p | p | d | d | q | = | s/«bre»/«new»/«flags» | s/«bre»/«new»/«flags» | y/a/b/ | N | G"
    " | Q | q3 | {p} | n"
    " | s,/,-, | s.\\..x. | i x",
    "bre": r"a | . | a* | .* | ^a | $ | ^ | [0-9]* | [^/]*$ | .*/ | \(.\)\1 | a\|ab | \d | a+ | a\+ | [[:digit:]]"
    r" | [[:punct:]] | [ \t] | [\.] | \<. | .\> | \w\w | a^ | $a | a\{2\} | \s | *a | .*\. | \(a*\)b | x*\? | ",
    "ere": r"a+ | (.)(.) | a?b | .*? | (a|ab) | ^ +| +$ | [0-9]{2} | [\d] | \d+ | [\.:] | (?i)a | a{,2} | .*: | \bb",
    "new": r" | X | [&] | \1 | \n | \U& | \& | \t",
    "flags": " | | g | g | p | 2 | I | gp | M",
    "setting": r"-F: | -F. | -F/ | -F'[:.]' | -F'\t' | -F'[ ]' | -F'[.]' | -F '' | -v v=1"
    r" | -v 'v=a\tb' | -v OFS=- | -v RS=:"
    " | -v ORS=, | -W posix",
    "rule": "{«statement»} | {«statement»} | «test» | «test» {«statement»} | END {«statement»} | BEGIN {«statement»}"
    " | {«statement»; «statement»} | «test», «test»",
    "test": 'NR == 2 | NR > 1 | NF | NF > 1 | /a/ | !/a/ | $1 ~ /^a/ | $1 == "a" | $2 > 1 | $1 < $2 | !seen[$0]++ | $2'
    ' | FNR == 1 | NR % 2 | $1 == 1 | /[[:digit:]]/ | $1 != v | length > 2 | NR == 1 || /b/ | $0 ~ "a." | $1 in s',
    "statement": "print | print «term» | print «term» | print «term», «term» | print «term» «term» | next | exit"
    ' | printf "%s-%d\\n", «term», «term» | $2 = «term»; print | $4 = "x"; print | v = «term» | NF = 1; print'
    ' | sub(/a/, "[&]"); print | gsub(/[0-9]/, ""); print | gsub(".", "x", $1); print | if («test») print'
    ' | getline; print | FS = ":" | OFS = "-" | split($0, s, ":"); print s[1] | for (i = 1; i <= NF; i++) print $i'
    ' | s[$1] = 1 | v += $2; print v | print sub(/a/, "b") | nextfile | $0 = "p q"; print $2 | printf "%5s|", $1',
    "term": '$0 | $1 | $2 | $NF | $(NF-1) | NR | FNR | NF | v | "x" | 1.50 | FILENAME | length($1)'
    " | toupper($1) | $1 + 1"
    ' | substr($0, 2) | substr($1, 0, 2) | index($0, "a") | -$1 | 2 ^ 2 | (NR > 1) | 010 | "a\\/b" | v++',
    "batching": " | -n1 | -n2 | -L1 | -L2 | -l | -0 | -d: | -d'\\n' | -r | -E b | -eb",
    "directive": "%s | %s | %d | %5s | %-3s | %.1s | %03d | %x | %o | %c | %b | %% | %5.2f | %+d"
    " | %.3d | %u | %ld | %*s"
    " | %#x | %i | \\t | \\101 | x | %05s | %z",
    "argument": "a | 12 | -3 | 010 | 0x1f | '' | 'a\\tb' | 'a\\cb' | é | \"'a\" | 1.5 | '\\0101' | ' 1'",
    "echoing": " | -n | -e | -E | -ne | -eE | -- | -x",
    "path": "a | a/b.c | a/b/ | / | '' | .c | /a | a//b | .",
    "query": '. | .n = 2 | del(.a.b) | del(.x.y) | .a.c += "z" | .a | .["a.b"] = 1 | .z.y = [] | keys'
    " | .n |= 3 | .a = .n",
}
LINES = (
    ["run9", "run10", "run1", "run2"],
    ["v1.2.10", "v1.10.0", "v1.2.9"],
    ["a", "b", "ab", "a", "aab", "B", "_a", ""],
    ["a:2:x", "b:10", "a:1", "a 3 b", " b  2", "b\t1", "1 1", "1.0 x", "-2", "0", "10 9"],
    ["src/a.py", "src/b-c.py", "./a", "a b ", "'a b' c", "a\\ b", '"', "é", "a\rb", "a\fb", "a\u202fb"],
)
DOCUMENT = '{"n": 1, "a": {"c": "é", "b": [1, 2]}}\n'
OPTION = re.compile(r"^\s+(-\w)?(?: ([A-Za-z-]+\b))?(?:, )?(--[\w-]+)?(\[?=)?", re.MULTILINE)
NEVER_END = ("--help", "--version", "--follow", "--retry", "--repeat", "--interactive", "--open-tty", "--in-place")
NOT_TO_THE_PIPE = ("--output", "-F")


@functools.cache
def _options(tool):
    """The forms of the options that a tool's help lists."""
    done = subprocess.run([tool, "--help"], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    forms = []
    for short, operand, long, equals in OPTION.findall(done.stdout + done.stderr):
        if {short, long}.isdisjoint(NEVER_END + NOT_TO_THE_PIPE) and short not in ("-i", "-V"):
            value = " «value»" if operand or equals == "=" else ""
            forms += [spelling + value for spelling in (short, long) if spelling]
    return forms or [""]


def _forms(text):
    return [form.strip() for form in re.split(r"(?<= )\|(?= )", text)]


def _derive(text, tool, rng):
    def expand(match):
        forms = _options(tool) if match[1] == "option" else _forms(GRAMMAR[match[1]])
        return _derive(rng.choice(forms), tool, rng)

    return re.sub("«(.*?)»", expand, text)


def _text(rng):
    pool = rng.choice([*LINES, [line for lines in LINES for line in lines]])
    return "\n".join(rng.choices(pool, k=rng.randint(1, 4))) + rng.choice(["\n", "\n", "\n", ""])


def _case(seed, tools):
    rng = random.Random(seed)
    tool = rng.choice([tool for tool in tools if shutil.which(tool)])
    command = f"{tool} {_derive(rng.choice(_forms(TOOLS[tool])), tool, rng)}"
    return tool, command, {"in": _text(rng), "a": _text(rng), "b": _text(rng), "doc": DOCUMENT}


def _try(seed, tools):
    tool, command, files = _case(seed, tools)
    for name, text in files.items():
        Path(machine.PROJECT, name).write_bytes(text.encode())
    status = machine.run(f"cat in | {command} > /tmp/out")
    if status != 0:
        return tool, "refused", ""
    real = Path("/tmp/out").read_bytes().decode(errors="surrogateescape").replace("\0", "")
    result = machine.judge({"command": f'show "$(cat in | {command}; echo .)"'})
    ours = [call.args[0] for call, at in result.trace.calls if call.name == "show" and not at.frame.probe]
    if ours == [real + "."]:
        return tool, "same", ""
    has_each_line = len(ours) > 1 and set(real.split("\n")) <= {"", *"\n".join(ours).split("\n")}
    if has_each_line or real + "." in ours or not is_known("".join(ours)):
        return tool, "unknown", ""
    shown = {name: text for name, text in files.items() if name == "in" or name in shlex.split(command)}
    return tool, "different", f"{command}   {shown}\n    real {real + '.'!r}\n    ours {ours or result.findings}"


def try_all(jobs):
    machine.reset()
    return [_try(seed, tools) for seed, tools in jobs]


def compare(seed, count, tools=tuple(TOOLS)):
    """How often each tool had each outcome, and the disagreements, shortest first."""
    results = each_inside(try_all, [(f"{seed} {number}", tools) for number in range(count)])
    return Counter((tool, kind) for tool, kind, _ in results), sorted({text for *_, text in results if text}, key=len)


def main(seed=None, count=10_000, *tools):
    if obstacle():
        return obstacle()
    seed = random.randrange(10**9) if seed is None else seed
    counts, disagreements = compare(seed, int(count), tools or tuple(TOOLS))
    print(*disagreements, sep="\n")
    for tool in sorted({tool for tool, _ in counts}):
        print(tool, {kind: number for (other, kind), number in sorted(counts.items()) if other == tool})
    print(f"seed {seed}: {len(disagreements)} disagreements")
    return int(bool(disagreements))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
