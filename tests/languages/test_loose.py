"""Perl, Ruby and PHP, which share one forgiving parser."""

import pytest

from safeshell.languages.perl import Perl
from safeshell.languages.php import Php
from safeshell.languages.ruby import Ruby
from tests.languages.values import worked_out


@pytest.mark.parametrize(
    ("parser", "code", "expected"),
    [
        (Perl, 'my @a = ("a"); push @a, "b"; x = "@a"', "a b"),
        (Perl, '$v = "aa"; $v =~ s/a/b/g; x = $v . q(c)', "bbc"),
        (Perl, 'sub f { my ($v) = @_; $v . "b" } x = f("a")', "ab"),
        (Perl, 'x = join "-", grep { /a/ } qw(a b ca)', "a-ca"),
        (Perl, 'x = "a" eq "b" ? "c" : "d"', "d"),
        (Perl, '$v = ""; $v ||= "a"; x = $v // "b"', "a"),
        (Perl, '$v = ["a", "b"]; x = join("-", @$v) . join("-", @{$v})', "a-ba-b"),
        (Ruby, "def f(v)\n v + 'b'\nend\nx = \"#{f('a')}\"", "ab"),
        (Ruby, "def self.f(v)\n v + 'b'\nend\nx = f('a') ", "ab"),
        (Ruby, 'x = File.join ["a", "b"]', "a/b"),
        (Ruby, 'x = %w[a b].map { |v| v + "c" }.join("-")', "ac-bc"),
        (Ruby, 'x = "a"; x = "b" if 0', "b"),
        (Php, '$v = "a"; /* $v = "b"; */ x = implode("-", explode(",", "$v,c"));', "a-c"),
    ],
)
def test_value_is_worked_out(parser, code, expected, tmp_path):
    """A bare `x` is no variable in Perl or PHP, but the parser lets it hold the result."""
    assert worked_out(parser.language, parser.parse, code, tmp_path) == expected
