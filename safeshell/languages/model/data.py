"""Library functions and operators on text and containers. `NotImplemented` leaves a call to the machine's default."""

from __future__ import annotations

import _operator

from safeshell.base import jsontext
from safeshell.base.holes import NAME, SECRET, fill, is_known, labels, unknown
from safeshell.base.limits import SIZE
from safeshell.known.secrets import is_secret_variable
from safeshell.languages.model.objects import (
    COMPUTED,
    CONSTANTS,
    NUMBER,
    Absent,
    Arguments,
    Environment,
    Foreign,
    Pattern,
    either,
    is_exact,
    items_of,
    joined,
    library,
    part_of,
    text_of,
    truth,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.model.machine import Machine
    from safeshell.languages.model.objects import Value

COMPARISONS = {"<": _operator.lt, ">": _operator.gt, "<=": _operator.le, ">=": _operator.ge}
BRACE_FIELD = r"\{\{|\}\}|\{(\w*)[^{}]{0,40}\}"
PERCENT_FIELD = r"%%|%(?:\((\w+)\))?[-\d.]{0,9}[a-z]"
URL_SAFE = bytes.maketrans(b"-_", b"+/")
TRIMS = {"trim": "strip", "chomp": "rstrip", "toLowerCase": "lower", "toUpperCase": "upper", "downcase": "lower"}

library(
    """number len bool int float type isinstance hash length defined scalar strlen count isset empty Boolean Number
    parseInt .length|size|count|index|indexOf|rfind|hexdigest|digest|strftime|isoformat|toISOString|getTime|to_i|isdigit
    .nil?|empty?|timestamp time time.time Date.now os.getpid uuid.uuid4 random.randint crypto.randomUUID"""
)(library(".length|size|status|status_code|statusCode|ok|returncode process.pid", CONSTANTS)(lambda m, a: NUMBER))
library(
    """str String repr compile re.compile dict structuredClone .toString|to_s|to_str|as_posix|freeze|copy|dup|read|text
    util.promisify copy.deepcopy os.fspath|fsdecode|normpath textwrap.dedent readdir contextlib.closing
    io.StringIO|BytesIO Object.freeze URI url.fileURLToPath Promise.resolve|all
    stream_get_contents"""
)(lambda m, a: a.get(0, default=dict(a.named)))
library(
    "list tuple set lines sorted reversed iter sort Set Array.from .to_a|sort|uniq|reverse|toSorted|readlines|lines"
)(lambda m, a: items_of(a[0]) if a else [])
library(
    """re.findall|finditer|split base64.b64encode|urlsafe_b64encode binascii.hexlify btoa base64_encode
    encode_base64 Base64.encode64|strict_encode64 yaml.safe_load|load|dump|safe_dump tomllib.load|loads YAML.load
    urllib.urlencode|quote encodeURIComponent URLSearchParams zlib.compress|decompress gzip.compress|decompress zip
    marshal.loads codecs.decode|encode csv.reader|DictReader dotenv.parse util.inspect next reverse"""
)(lambda m, a: vague([a, a.named]))
library("not")(lambda m, a: NUMBER if truth(a.get(0)) is None else not truth(a.get(0)))
library(".flat|flatten")(lambda m, a: [one for value in items_of(a.get(0)) for one in items_of(value)])
library("pairs Object.fromEntries")(
    lambda m, a: {text_of(one[0]): one[-1] for one in map(items_of, items_of(a.get(0))) if one}
)
library("enumerate")(lambda m, a: [[NUMBER, item] for item in items_of(a.get(0))])


@library("concat")
def concat(m: Machine, a: Arguments) -> Value:
    is_strict = m.language in ("python", "javascript")  # The others do take a missing value for empty text.
    return joined(list(map(part_of if is_strict else text_of, a)))


@library("+")
def plus(m: Machine, a: Arguments) -> Value:
    if all(isinstance(value, int) or value == NUMBER for value in a):
        return NUMBER if NUMBER in a else sum(a) % 2**64
    if any(isinstance(value, list) for value in a):
        return [item for value in a for item in items_of(value)]
    return concat(m, a)


@library("== != < > <= >=")
def compare(m: Machine, a: Arguments) -> Value:
    left, right = ["" if isinstance(value, Absent) else text_of(value) for value in (a.get(0), a.get(1))]
    if not is_known(left + right) or not all(isinstance(value, str | int | None) for value in a):
        return NUMBER
    if a.name in COMPARISONS:
        is_numeric = left.isdecimal() and right.isdecimal() and len(left + right) < 40
        return COMPARISONS[a.name](int(left), int(right)) if is_numeric else NUMBER
    return (left == right) == (a.name == "==")


@library(".includes|include?|has|key?|startswith|startsWith|start_with?|endswith|endsWith|end_with?")
def contains(m: Machine, a: Arguments) -> Value:
    whole, parts = a[0], [text_of(part) for part in items_of(a.get(1))]
    if not is_exact(parts) or not isinstance(whole, str | list | dict):
        return NUMBER
    if isinstance(whole, str) and a.name[:3] in ("sta", "end"):
        found = whole.startswith(tuple(parts)) if a.name[0] == "s" else whole.endswith(tuple(parts))
    else:
        found = any(part in (whole if isinstance(whole, str) else map(text_of, whole)) for part in parts)
    return found or (not is_exact(whole if isinstance(whole, str) else list(whole)) and NUMBER)


@library("[] .get|fetch|at getattr")
def item(m: Machine, a: Arguments) -> Value:
    owner, key = a.get(0), a.get(1)
    if isinstance(owner, Foreign):
        return m.foreign(f"{owner.name}.{key}") if a.name in ("", "getattr") and is_exact(key) else NotImplemented
    if isinstance(owner, dict):
        key = text_of(key)
        if key in owner:
            return owner[key]
        if isinstance(owner, Environment) and is_known(key):
            return _unset_variable(m, key, a.get(2, "default", NotImplemented))
        return vague([value for name, value in owner.items() if not is_known(name + key)])
    if isinstance(owner, list) or (isinstance(owner, str) and is_known(owner)):
        if isinstance(key, slice) or (isinstance(key, int) and -len(owner) <= key < len(owner)):
            return owner[key]
        if key == NUMBER and isinstance(owner, list) and owner:
            return either(owner)
        if isinstance(key, int) and is_exact(owner):
            return Absent(unknown("a missing argument"))
    return vague(owner)


def _unset_variable(m: Machine, name: str, default: Value) -> Value:
    if is_secret_variable(name):
        return unknown(f"${name}", SECRET)
    if default is not NotImplemented:
        return default
    return unknown(f"${name}") if m.has_more_variables else Absent(unknown(f"${name}"))


@library("substr")
def substr(m: Machine, a: Arguments) -> Value:
    """awk counts from one; Perl and PHP from nought."""
    text, start, length = a.get(0), a.get(1), a.get(2)
    if (
        not isinstance(text, str)
        or not is_exact([text])
        or not isinstance(start, int)
        or not isinstance(length, int | None)
    ):
        return vague(text)
    return text[max(start - 1, 0) if m.language == "awk" else start :][:length]


@library(".slice|substring")
def part(m: Machine, a: Arguments) -> Value:
    if not all(isinstance(bound, int | None) for bound in a[1:]) or a.get(3) == 0:
        return vague(a[0])
    if isinstance(a[0], list) and not is_exact(a[0][:1]):
        return a[0]  # A hole may stand for many items.
    return item(m, Arguments([a[0], slice(a.get(1), a.get(2), a.get(3))], name=a.name))


@library(".keys|values|items|entries Object.keys|values|entries keys values array_keys")
def members(m: Machine, a: Arguments) -> Value:
    owner = a.get(0)
    owner = owner if isinstance(owner, dict) else {COMPUTED: vague(owner)}
    return [key if "keys" in a.name else value if a.name == "values" else [key, value] for key, value in owner.items()]


@library(".append|push|add|extend|insert|unshift|update|setdefault|merge! push Object.assign <<")
def grow(m: Machine, a: Arguments) -> Value:
    owner = a.get(0)
    if isinstance(owner, list):
        owner += items_of(a[-1]) if a.name == "extend" else a[2 if a.name == "insert" else 1 :]
    elif not isinstance(owner, dict):
        return NotImplemented
    elif a.name == "setdefault":
        return owner.setdefault(a.text(1), a.get(2))
    else:
        for more in [*a[1:], a.named]:
            owner.update(more if isinstance(more, dict) else {COMPUTED: more})
    return owner


@library(".pop|shift|remove|discard|clear|splice|popitem discard shift")
def shrink(m: Machine, a: Arguments) -> Value:
    owner = a[0] if a else m.variable("@_", m.foreign("$ARGV"))
    if isinstance(owner, dict) and a.text(1) in owner:
        return owner.pop(a.text(1))
    if isinstance(owner, list) and owner and a.name in ("pop", "shift") and not a[1:] and is_exact(owner):
        return owner.pop(-1 if a.name == "pop" else 0)
    if isinstance(owner, dict) and not (a[1:] and is_exact(a[1])):
        owner[COMPUTED] = COMPUTED
    elif isinstance(owner, list) and a.name == "remove" and is_exact(a[1:]):
        owner[:] = [one for one in owner if text_of(one) != a.text(1)]
    elif isinstance(owner, list) and a.name != "shift":
        owner.append(COMPUTED)
    return vague(owner) if isinstance(owner, list | dict) else NotImplemented


@library(".join join implode")
def join(m: Machine, a: Arguments) -> Value:
    parts, separator = (a[0], a.get(1, default=",")) if a and isinstance(a[0], list) else (a.get(1), a.get(0))
    return joined([text_of(one) for one in items_of(parts)], text_of(separator))


@library(".split|rsplit|splitlines|partition|rpartition explode split")
def split(m: Machine, a: Arguments) -> Value:
    text, separator = (a.text(1), a.get(0)) if m.language in ("perl", "php") else (a.text(0), a.get(1))
    text = text or m.variable("$_", "")
    if not isinstance(text, str) or not fill(text, "").strip() or not is_exact(separator):
        return vague(text)
    if a.name == "splitlines" or separator in ("\\n", "\\r?\\n"):
        return text.splitlines()
    if isinstance(separator, Pattern) and not set(separator).isdisjoint("\\[(.|*+"):
        return vague(text)
    if "partition" in a.name:
        return list(getattr(text, a.name)(text_of(separator) or " "))
    most = a[2] if m.language == "python" and isinstance(a.get(2), int) and a[2] < SIZE else -1
    return (text.rsplit if a.name == "rsplit" else text.split)(text_of(separator) or None, most)


@library(".strip|lstrip|rstrip|lower|upper|trim|chomp|toLowerCase|toUpperCase|downcase trim")
def trim(m: Machine, a: Arguments) -> Value:
    name = TRIMS.get(a.name, a.name)
    method = getattr(a.text(0), name)
    return method(a.text(1)) if "strip" in name and a[1:] else method()


@library("% sprintf util.format .format")
def fill_in(m: Machine, a: Arguments) -> Value:
    """`%s` and `{}` are filled in. Any other field is a hole."""
    import re  # lazy

    values = list(a[1]) if a.name == "%" and isinstance(a.get(1), list) else a[1:]
    named = {**{str(index): value for index, value in enumerate(values)}, **a.named}

    def field(match: re.Match[str]) -> str:
        if match[0] in ("%%", "{{", "}}"):
            return match[0][0]
        if not match[1] and not values:
            return COMPUTED
        text = part_of(named.get(match[1], vague(a[1:])) if match[1] else values.pop(0))
        return text if len(text) * len(a.text(0)) < 100 * SIZE else vague(text)

    if not fill(a.text(0), "") or isinstance(a.get(0), int):
        return vague(a)
    is_braces = a.name == "format" and m.language == "python"
    return re.sub(BRACE_FIELD if is_braces else PERCENT_FIELD, field, a.text(0))


@library(".replace|replaceAll|sub|gsub re.sub")
def replace(m: Machine, a: Arguments) -> Value:
    text, old, new = a.get(0), a.get(1), a.get(2)
    if m.language == "python" and a.name == "sub" and isinstance(text, str):
        text, old, new = new, Pattern(text), old
    if m.language == "python" and len(a) == 2:  # of a path
        return m.invoke(Foreign.named("os.rename"), a) if is_exact(text) else vague(a)
    if not all(isinstance(one, str) for one in (text, old, new)) or len(text) * len(new) > 100 * SIZE:
        return vague(a)
    is_all = m.language == "python" or a.name in ("replaceAll", "gsub")
    if not isinstance(old, Pattern):
        return joined(text.split(old, -1 if is_all else 1), new) if old and is_known(old) else vague(a)
    may_matter = (m.is_risky or m.call.wanted) and fill(text, "")
    if not may_matter and not labels(text, SECRET):
        return vague(a)
    from safeshell.base.regex import substitute  # lazy

    new = new.replace("&", "\\&").replace("$1", "\\1").replace("$2", "\\2")
    text = fill(text, "NAME", NAME) if labels(text, SECRET) else text
    changed = substitute(old, new, text, old.flags.replace("m", "") + ("g" if is_all else ""))
    return changed[0] if changed else vague(a)


@library("=~ .test|match?|match re.match|search|fullmatch")
def matches(m: Machine, a: Arguments) -> Value:
    pattern, text = (a.get(1), a.get(0)) if isinstance(a.get(1), Pattern) else (a.get(0), a.get(1))
    is_test = a.name in ("=~", "test", "match?")  # The others give the match.
    if not isinstance(pattern, str) or not isinstance(text, str) or not is_known(pattern + text) or a[2:]:
        return NUMBER if is_test else vague(a)
    from safeshell.base.regex import search  # lazy

    found = search(pattern, text, any_case="i" in getattr(pattern, "flags", ""))
    return found if found is False or (found and is_test) else COMPUTED


@library("fnmatch.fnmatch|fnmatchcase")
def fits(m: Machine, a: Arguments) -> Value:
    from safeshell.base.patterns import matches  # lazy

    return matches(a.text(1), a.text(0)) if is_exact(a) else NUMBER


@library("""base64.b64decode|urlsafe_b64decode|decodebytes atob base64_decode decode_base64 MIME.decode_base64
    Base64.decode64|strict_decode64 bytes.fromhex binascii.unhexlify Buffer.from .decode|encode""")
def decode(m: Machine, a: Arguments) -> Value:
    import binascii  # lazy

    scheme, data = a.text(1) if a.name == "from" else a.name, a.text(0).encode(errors="replace")
    if "64" not in scheme and "hex" not in scheme and scheme not in ("atob", "decodebytes"):
        return a.text(0)
    try:
        data = binascii.a2b_hex(data) if "hex" in scheme else binascii.a2b_base64(data.translate(URL_SAFE) + b"==")
        return data.decode() if is_known(a.text(0)) and is_known(data.decode()) else vague(a)
    except ValueError:
        return vague(a)


@library("chr String.fromCharCode")
def characters(m: Machine, a: Arguments) -> Value:
    return "".join([chr(code) if isinstance(code, int) and 0 < code < 128 else COMPUTED for code in a])


@library("json.load|loads JSON.parse json_decode decode_json")
def from_json(m: Machine, a: Arguments) -> Value:
    try:
        return jsontext.loads(a.text(0)) if is_known(a.text(0)) else vague(a[:1])
    except ValueError:
        return COMPUTED


@library("json.dump|dumps JSON.stringify|generate|pretty_generate json_encode encode_json")
def to_json(m: Machine, a: Arguments) -> Value:
    text = jsontext.dumps(a.get(0)) if is_exact(a.get(0)) else vague(a[:1])
    return m.invoke(a.get(1), Arguments([text])) if a.name == "dump" else text


@library("argparse.add_argument")
def declare_option(m: Machine, a: Arguments) -> Value:
    m.notes.setdefault("options", []).append(a)


@library("argparse.parse_args")
def parse_options(m: Machine, a: Arguments) -> Value:
    from safeshell.base.options import Grammar, Options  # lazy

    declared: list[Arguments] = [one for one in m.notes.get("options", []) if one.words()]
    options = [one for one in declared if one.text(0)[:1] == "-"]
    spec = ["|".join(one.words()) + ("=" if one.text(-1, "action") in ("", "append") else "") for one in options]
    given, found = Options(), {}
    given.read(Grammar(" ".join(spec), "prefixes"), m.call.args)
    if "-h" in given.unlisted or "--help" in given.unlisted:
        m.jump = "exit"
    for one in declared:
        name, value = max(one.words(), key=len), one.get(-1, "default")
        if one.text(-1, "action") == "store_true":
            value = given.has(name)
        elif name[:1] == "-":
            value = COMPUTED if {"action", "nargs"} & set(one.named) else either(given.values(name) or [value])
        elif one.text(-1, "nargs") in ("*", "+"):
            value = given.operands
        elif given.operands:
            value = given.operands.pop(0)
        found[one.text(-1, "dest") or name.lstrip("-").replace("-", "_")] = value
    return found
