"""Expands random words with bash and with our evaluator.

`python -m tests.oracle.expansion [SEED [COUNT]]` is the long run.
"""

import random
import re
import shlex
import sys
from collections import Counter
from pathlib import Path

from safeshell.base.holes import is_known
from tests.oracle import machine
from tests.oracle.sandbox import each_inside, obstacle

# Each «name» is replaced by one of its forms. Left out are quirks that we don't copy: the quoting style of @Q, groups
# that match an empty value, tildes and braces in the `[key]=value` of an array, and how IFS joins an edited array.
GRAMMAR = {
    "word": "«part» | «part» | «part»«part» | «part»«part»«part» | «tilde» | «glob» | «glob»«part» | [[:upper:]]*",
    "part": '«expansion» | «expansion» | «expansion» | "«expansion»" | "«expansion»" | "a «expansion»$«name»"'
    " | «literal» | «braces»",
    "literal": r"a | src | / | .md | '' | 'a b' | \* | '*' | \  | : | $'\t\x41' | = | , | * | ?",
    "braces": "{a,b} | {,x} | {a,{b,c}d} | {1..3} | {3..-1..2} | {08..10} | {-02..1} | {a..e..2} | {a} | {} | {a..3}"
    " | {a,'b,c'} | {a\\,b} | {$n,«literal»} | {a{b,c} | {{a,b}} | {~,x} | {+1..2} | {1..$n}",
    "tilde": "~ | ~/«literal» | ~+ | ~+/a | '~' | ~'' | ~\\/a | a~ | a=~ | a=~/b:~/c | a=b:~ | --a=~ | a+=~"
    " | ~root | ~0",
    "glob": "* | .* | */ | */*.py | s?c/* | [a-m]* | [!a-m]* | */../R* | ./*.md | *.{md,json} | no*"
    " | src//m* | '*'* | \\R* | ~/D* | [ | []R]* | @(src|docs) | !(*.*) | +([a-z]).json | src/!(main).py | .[e]nv | r*",
    "expansion": "$«name» | ${«parameter»} | ${«parameter»«operator»} | ${«parameter»«operator»}"
    " | ${«parameter»«operator»} | ${#«parameter»} | $((«sum»)) | «other»",
    "other": "$@ | $* | $# | $1 | ${!p} | ${!p«operator»} | ${!a[@]} | ${!s[*]} | ${!y@} | ${!y*} | ${u:=«operand»}$u"
    " | ${u=«operand»} | $(echo «literal» $x) | $(printf '%s\\n' \"$x\" '')"
    " | $[n+1] | ${p@Q} | ${x@E} | ${x/«pattern»/«new»} | ${y//«pattern»/«new»}",
    "name": "x | x | y | e | u | a | n",
    "parameter": "«name» | «name» | @ | * | 1 | 2 | 9 | a[@] | a[*] | a[1] | a[-1] | a[n] | s[@] | s[3]"
    " | z[@] | m[k] | x[@]",
    "operator": "-«operand» | :-«operand» | +«operand» | :+«operand» | #«pattern» | ##«pattern» | %«pattern»"
    " | %%«pattern» | /«pattern»/«new» | //«pattern»/«new» | /#«pattern»/«new» | /%«pattern»/«new» | //«pattern»"
    " | :«offset» | :«offset»:«offset» | ^ | ^^ | , | ,, | ^^[ab] | ,,A | @U | @u | @L",
    "operand": ' | w | v w | \'v w\' | "v w" | $y | "$y" | "$@" | $* | ~ | *.md | \\* | ${e:-«operand»} | ""',
    "pattern": " | a | ? | * | a* | *a | *\\/ | .* | [ab] | [!a] | [[:space:]] | '*' | \\* | $y | \"$y\" | +(a|b) | :",
    "new": " | X | $y | 'p q' | & | \\& | [&] | '&' | \\/ | ~",
    "offset": "0 | 1 | 2 | 9 | (-1) | (-2) | (-9) | n | n-1",
    "sum": "«term» | «term»«binary»«term» | «term» «binary» «term» «binary» «term» | «term»?«term»:«term»"
    " | («sum»),i | «term»&&(i=7),i | «term»||i++,i | «term»?i++:i--,i",
    "term": "0 | 1 | 7 | -3 | n | $n | u | f | 010 | 0x1F | 2#101 | 36#z | 64#a_ | 9223372036854775807"
    " | («sum») | !n | ~n | i++ | --i | (i+=2) | (i<<=1) | ${#x} | s[5] | s[s[5]-1] | - -1",
    "binary": "+ | - | * | / | % | ** | << | >> | < | <= | == | != | & | ^ | && | ,",
    "value": "abab | 'a b' | ' a  b ' | a:b::c: | ':a : b' | '*' | '*.md' | src/a.tar.gz | $'a\\nb\\tA' | 'a\\b' | Ab"
    " | \"it's\" | '~' | '{a,b}' | '&' | é",
    "option": ": | : | : | : | IFS=: | IFS=' :' | unset IFS | IFS=ab | IFS=$'\\n' | set -f | shopt -s nullglob"
    " | shopt -s dotglob | shopt -s nocaseglob",
    "arguments": " | «value» | «value» «value» | '' «value» '' | '' | '' ''",
    "statement": "read «reading» <<< «value» | read «reading» <<< «value»«value» | x=«assigned» | x+=«assigned»"
    " | { read -rn 2 x; read y; } <<< «value» | mapfile «mapping» a < <(printf '%s\\n' «arguments») | a=«value»"
    " | a+=(«part» «glob») | a[n]+=«assigned» | s+=([1]=«value» '[4]=q') | export x=«assigned» | m=(j 1 k)"
    " | declare -«type» x=«value» | declare -i x=n; x+=3 | declare -n v=a; v+=(b) | declare -u x; unset x; x=a"
    " | unset «name» | unset 'a[0]' | unset 'a[@]' | printf -v x '[%s]' «arguments» | printf -v 'a[2]' %s «value»"
    " | IFS=; a=($x $* ${a[@]}) y=$* | IFS= read x <<< «value»"
    " | shift | set - | let 'x = «sum»' | g() { local x=1 y; u=$x$y; }; g | [[ «test» ]] && x=yes"
    ' | getopts ab: x -a; OPTIND=1; getopts ab: y -«letter»c | [[ $y =~ «regex» ]]; a=("${BASH_REMATCH[@]}")',
    "assigned": '«literal» | «braces» | «glob» | «tilde» | b:«tilde» | $«name» | $* | "${a[*]}" | ${y«operator»}',
    "reading": "x | x y | -r x y | x y u | -a a | -ra a | -d : x y | -rN 3 x y",
    "mapping": " | -t | -t -s 1 | -t -n 1 | -d b",
    "type": "l | u | x | a",
    "letter": "a | b | z",
    "test": "$x == «value» | $x != *a* | -z $e | -v «name» | -v a[1] | n -gt 1 | -d src | ! -f «value» | $x && $u",
    "regex": "a | ^(.)(.*)$ | (b|:)+ | [[:space:]](.) | '*' | a(x)?(b) | \\.[a-z]{2} | $x",
    "target": "x | u | 'a[1]' | 'a[@]' | 1 | @",
}
SETTINGS = (
    "x=«value»", "y=«value»", "e=", "n=2", "i=1", "f=n+1", "p=«target»", "a=(«value» «arguments»)", "z=()",
    "s=([5]=6 [2]=«value» c)", "declare -A m=([k]=«value»)", "set -- «arguments»", "«option»",
)  # fmt: skip
ENDINGS = (["show «word»"], ["show «word»"], ["«statement»", 'show "$x" "$y" "$u" "${a[@]}" "${s[@]}" "$@" "${m[k]}"'])


def _derive(text, rng):
    return re.sub("«(.*?)»", lambda match: _derive(rng.choice(GRAMMAR[match[1]].split(" | ")), rng), text)


def commands(seed, count):
    """Each is a list of settings, and last a call of `show`."""
    rng = random.Random(seed)
    return [[_derive(text, rng) for text in (*SETTINGS, *rng.choice(ENDINGS))] for _ in range(count)]


def _by_bash(texts):
    """The arguments that `show` gets in each text, or None where bash reports an error."""
    lines = [f"(eval {shlex.quote(text)}) 2>/dev/null; printf '\\1'" for text in texts]
    Path("/tmp/words.sh").write_text("\n".join(["show() { printf '%s\\0' . \"$@\"; }; shopt -s extglob", *lines]))
    machine.run("bash < /tmp/words.sh > /tmp/words", seconds=600)
    outputs = Path("/tmp/words").read_text(errors="replace").split("\1")[:-1]
    return [output.split("\0")[1:-1] if output else None for output in outputs]


def _compare(text, real):
    """The outcome, and our answer."""
    if real is None:
        return "refused by bash", None
    result = machine.judge({"command": text})
    ours = [call.args for call, at in result.trace.calls if call.name == "show" and not at.frame.probe]
    if len(ours) > 1 or (ours and not is_known("".join(ours[0]))):
        return "unknown", ours
    return "same" if ours == [real] else "different", ours[0] if ours else result.findings


def _describe(lines):
    """A disagreement, without the settings that play no part in it."""
    for line in lines[:-1]:
        fewer = [other for other in lines if other != line]
        text = "; ".join(fewer)
        if _compare(text, *_by_bash([text]))[0] == "different":
            lines = fewer
    text = "; ".join(lines)
    (real,) = _by_bash([text])
    return f"{text}\n    bash {real}\n    ours {_compare(text, real)[1]}"


def try_all(commands):
    machine.reset()
    texts = ["; ".join(lines) for lines in commands]
    kinds = [_compare(text, real)[0] for text, real in zip(texts, _by_bash(texts), strict=True)]
    return [(kind, kind == "different" and _describe(lines)) for kind, lines in zip(kinds, commands, strict=True)]


def compare(seed, count):
    """How often each outcome came, and the disagreements, shortest first."""
    results = each_inside(try_all, commands(seed, count))
    return Counter(kind for kind, _ in results), sorted({text for _, text in results if text}, key=len)


def main(seed=None, count=10_000):
    if obstacle():
        return obstacle()
    seed = random.randrange(10**9) if seed is None else seed
    counts, disagreements = compare(seed, count)
    print(*disagreements, f"seed {seed}: {dict(counts)}", sep="\n")
    return int(bool(disagreements))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
