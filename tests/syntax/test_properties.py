import shlex

from hypothesis import given, settings
from hypothesis import strategies as st

from safeshell.base.holes import is_known
from safeshell.syntax import parse
from safeshell.syntax.escapes import decode_escapes
from tests.syntax import cases
from tests.syntax.sketch import descendants, sketch

quick = settings(max_examples=300, derandomize=True, deadline=None, database=None)

PIECES = [
    *"a \n;&|(){}[]<>'\"`\\$#=*!\0é",
    *"$( ${ $(( )) $' <<E <<-E <( x=( :- [[ ]] =~ ;; \\x".split(),
    *(f" {word} " for word in "if then fi for in do done case esac function coproc time repeat always { }".split()),
    *("\\\n", "\nE\n"),
]
soup = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
strings = st.text(st.characters(exclude_characters="\0"))
# A continuation is ordinary text in single quotes, comments and here-documents, and after a backslash.
CONTINUABLE = [text for text, _ in cases.COMMANDS if not any(mark in text for mark in ("'", "#", "<<", "\\"))]


@quick
@given(soup, st.sampled_from(["native", "bashlex"]))
def test_any_text_gives_a_tree_with_spans_inside_it(text, parser):
    script = parse(text, parser)
    assert 0 <= script.error_at <= len(text)
    assert all(0 <= node.start <= node.end <= len(text) for node in descendants(script))


@quick
@given(soup)
def test_what_follows_never_hides_a_complete_line(text):
    assert sketch(parse("a b\n" + text)).startswith("[a b]")


@quick
@given(st.lists(strings, max_size=4))
def test_quoting_round_trips(arguments):
    (command,) = parse(shlex.join(["a", *arguments])).commands
    assert [word.plain for word in command.words] == ["a", *arguments]


@quick
@given(st.sampled_from(CONTINUABLE), st.data())
def test_a_line_continuation_changes_nothing(text, data):
    at = data.draw(st.integers(0, len(text)))
    assert sketch(parse(text[:at] + "\\\n" + text[at:])) == sketch(parse(text))


@quick
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")), st.sampled_from(["ansi", "echo", "printf"]))
def test_hex_escapes_round_trip(text, style):
    decoded = decode_escapes("".join(f"\\x{byte:02x}" for byte in text.encode()), style)
    assert decoded.encode(errors="surrogateescape") == text.encode()
    assert is_known(decoded)  # A character that would pass for a hole stays as its bytes.
