"""We agree with Python, or we say unknown."""

import json

import pytest

from safeshell.base.holes import SECRET, is_known, unknown
from safeshell.languages.interpreter.values import is_exact
from safeshell.languages.python import only_displays
from safeshell.languages.python.converter import Converter
from safeshell.languages.python.newer import readable_part
from safeshell.languages.python.reader import parse
from tests.languages.values import admits, call_in, snippets, worked_out

PRELUDE = "import os, json, re, copy, random, shlex, textwrap, heapq, functools, base64\nfrom pathlib import Path\n"
EXACT = snippets(r"""
x = sorted(['b', 'c', 'a'])[-1]
x = sorted({'b', 'a', 'b'}, reverse=True)
x = list(reversed(['a', 'b']))
x = ['a', 'b']; x[0] = 'c'; x[-1] += 'd'
x = ['b', 'a']; y = x; y.sort(); y += ['c']; y.insert(1, 'd'); y.reverse()
x = ['a', 'b', 'a']; x.remove('a'); x.append(x.pop(0))
x = ['a']; x[:] = ['b', 'c']
x = ['a']; y = x.copy(); y.append('b')
x = {'a': ['b']}; y = copy.deepcopy(x); y['a'].append('c')
x = {'a': 1}; x.update(b=2); x.setdefault('a', 3); del x['b']
x = [{'a': 'b'}.get('c', 'd'), {'a': 'b'}.pop('c', 'e')]
x = []; i = 0¶while i < 3: x.append(i * 2); i += 1
x = []¶for i, n in enumerate(['a', 'b'], 1): x.append(f'{i}{n}')
x = dict(zip(['a', 'b'], ['c', 'd']))
x = 'a'; y = [x for x in ['b']]
a, *x, b = ['a', 'b', 'c', 'd']; x.append(b)
x = [b for a in [['a'], ['b', 'c']] for b in a if b != 'b']
x = list(filter(lambda n: n != 'a', ['a', 'b'])) + list(map(lambda n: n + 'c', ['a']))
x = ['0' and 'a', [] or 'b', '' or None, 1 == '1', 'a' in ['ab'], 'a' in 'ab', 'a' in {'a', 'b'}]
x = ['a,b,c'.split(',', 1), 'a b'.split(maxsplit=0), 'aaa'.replace('a', 'b', 2), 'a=b'.rpartition('=')]
x = ['%s-%d' % ('a', 1), '%(a)s' % {'a': 'b'}, '{1}{0}{c}'.format('a', 'b', c='c'), f'{"a"!r}']
x = [os.path.dirname('a'), os.path.dirname('a/b/'), os.path.basename('a/'), os.path.join('a', '/b', '')]
x = [os.path.normpath('a/../b/.'), os.path.splitext('.a.b'), str(Path('./a//b/')), str(Path('a/b').parents[1])]
x = [Path('a/b.tar.gz').stem, str(Path('a/b.c').with_suffix('.d')), str(Path('b').with_name('c'))]
x = [json.dumps({'b': [1, None], 'a': 'é'}), json.dumps({'b': [1], 'a': {}}, indent=2, sort_keys=True)]
x = [re.sub(r'(a)b', r'\1&', 'abab'), shlex.split("a 'b c'"), shlex.quote('a'), textwrap.dedent('  a\n   b')]
x = [f() for f in [lambda: n for n in ['a', 'b']]]
x = ('a',); y = x; y += ('b',)
x = [max(['a', 'b']), min(2, 1), any(n == 'a' for n in ['a']), all([]), 'a' < 'b', 5 % 3, [n for n in 'ab'.split()]]
x = [sorted({'a', 'b'} - {'a'}), sorted({'a'} | {'b'}), sorted({'a', 'b'} & {'b'}), list(dict.fromkeys(['a', 'a']))]
x = [Path('/a/b').parts, str(Path('a/b').relative_to('a')), os.path.split('a/b'), 'ab'.removeprefix('a')]
x = [str(p) for p in sorted([Path('a-b'), Path('a/b')])]
class A: n = 'a'¶class B(A): pass¶A.n = 'b'; x = B.n
class A: n = 'a'¶class B(A): pass¶class C(A): n = 'c'¶class D(B, C): pass¶x = D.n
x = base64.b64decode('YQ==').decode()
x = ['a']; any(x); shlex.join(x); random.choice(x)
x = ['a']¶try: x.append('b'); int('1')¶except ValueError: raise
def f(): 'a'¶x = f()
def f(a=[]): a.append('b'); return a¶f(); x = f()
def f(a, *b, c='d', **e): return [a, b, c, e]¶x = f('a', 'b', c='c', z='z')
x = 'a'¶def f(): global x; x = 'b'¶def g(): x = 'c'¶f(); g()
def d(f): return lambda: f() + 'b'¶@d¶def f(): return 'a'¶x = f()
def n(): return 'a'¶class A:¶ def n(this): return n()¶ @staticmethod¶ def s(a): return a¶x = [A().n(), A().s('b')]
class A:¶ def __init__(self, a): self.a = a¶class B(A):¶ def __init__(self): A.__init__(self, 'b')¶x = B().a
class A: a = 'a'¶o = A(); setattr(o, 'a', 'b'); x = [o.a, A.a]
def f():¶ x = 'a'¶ if coin: x = 'b'; return 'a'¶ return x¶x = f()
""")
IN_DOUBT = snippets(r"""
x = sorted(['bb', 'c'], key=len)[0]
x = sorted([10, 9])[0]
x = list({'a', 'b'})[0]
x = ['a', 'b']; random.Random(1).shuffle(x); x = x[0]
x = ['b']; heapq.heappush(x, 'a'); x = x[0]
x = ['a']; add = x.append; add('b'); x = x[-1]
x = ['a', 'b']; del x[0]; x = x[0]
x = ['a', 'b']; x[:1] = []; x = x[0]
x = ['a']; y = x; y *= 2
x = {'a': 'b'}; y = x; y |= {'a': 'c'}; x = x['a']
x = {'a': 'b'}; x.popitem(); x = x.get('a', 'c')
x = {'a': 'b'}; x['A'.swapcase()] = 'c'; x = x['a']
x = {1: 'a', '1': 'b'}[1]
x = list({'a', 'b'} - {'a'})
x = ['a' * 2, f'{"a":>3}', '%3s' % 'a', '{:>3}'.format('a'), str(['a']), str(None), str(True), str(b'a'), b'a'[0]]
x = [re.sub('a', 'b', 'aa', count=1), re.sub('a', 'b', 'A', flags=re.I | re.S), re.sub('^a', 'b', 'a\na', flags=re.M)]
x = json.dumps([1, 2], separators=(',', ':'))
x = max(['a', 'b'], key=len)
x = [Path('a') == 'a', Path('a') in ['a'], Path('a') in {'a': 1}, {'a': 'b'}.get(Path('a'), 'c')]
x = '%s' % ['a']
x = [f() for f in [lambda: n for n in {'a', 'b'}]][0]
x = 'a'¶async def f():¶ global x¶ x = 'b'¶f().close()
s = 'a'; g = (s for n in [1]); s = 'b'; x = list(g)[0]
s = 'a'¶def f():¶ global s¶ s = 'b'; yield; s = 'c'¶g = f(); next(g); x = s
x = ['a']¶if coin: x.append('b')
x = ['a']¶if coin: x[0] = 'b'
x = ['a']¶if coin: x.clear()¶x = len(x)
x = {}¶if coin: x['a'] = 'b'¶x = ['a' in x, x.get('a', 'c'), list(x)]
x = 'a'¶def f():¶ global x¶ if coin: x = 'b'¶f()
x = ['a']¶def f():¶ if coin: return¶ x[0] = 'b'¶f()
def f():¶ for n in ['a', 'b']:¶  if coin: return n¶ return 'c'¶x = f()
for x in ['a', 'b']:¶ if coin: break
x = 'a'¶for n in ['b', 'c']:¶ if coin: continue¶ x = n
x = 'a'¶for n in ['b', 'c']:¶ if coin: continue¶ x = n¶ break
x = [n for n in ['a', 'b'] if coin or n == 'b'][0]
x = list(filter(lambda n: coin, ['a']))
x = ''¶for i in range(9): x += 'a'
x = ''; i = 0¶while i < 40: x += 'a'; i += 1
a, b, x = 'c', 'b', 'a'¶for i in range(2): x = b; b = a
x = []¶while True:¶ x.append('a')¶ if len(x) > 2: break
x = []; todo = ['a']¶for n in todo:¶ x.append(n)¶ if n == 'a': todo.append('b')
x = []; todo = ['a', 'b', 'c']¶for n in todo: x.append(n); todo.remove(n)
x = 'a'¶try: x = 'b'; int('q' if coin else '1'); x = 'c'¶except ValueError: pass
x = 'a'¶try:¶ if coin: raise ValueError¶ x = 'b'¶except ValueError: pass
x = 'a'¶try:¶ try: raise KeyError¶ except ValueError: pass¶ x = 'b'¶except KeyError: pass
x = ['a']¶def f():¶ try:¶  if coin: return¶  x[0] = 'b'¶ except ValueError: raise¶f()
def f(): raise ValueError¶x = 'a'¶try: f(); x = 'b'¶except ValueError: pass
import contextlib¶x = 'a'¶with contextlib.suppress(ValueError): int('q'); x = 'b'
x = 'a'¶match ['b']:¶ case [x]: pass
i = iter(['a', 'b']); next(i); x = list(i)[0]
i = (n for n in ['a']); list(i); x = list(i)
class A: pass¶o = A(); o.a = 'a'; o.__dict__['a'] = 'b'; x = o.a
class A: pass¶o = A(); o.a = 'a'; vars(o).update(a='b'); x = o.a
class A:¶ @property¶ def a(self): return self.b¶ @a.setter¶ def a(self, v): self.b = v + 'c'¶o = A(); o.a = 'a'; x = o.a
x = {'a': 1, 'b': 2}¶if coin: del x['a']¶x = list(x)[0]
x = 'a'; globals()['x'] = 'b'
def f(a='a'): return a¶x = f(**json.JSONDecoder().decode('{"a": "b"}'))
def f(a, b): return b¶x = f(*'a b'.title().split())
x = 'a.b'.title().split('.')[1]
x = [n for n in 'ab']
x = coin and 'a'
x = ['' if coin else 'a'][0] and 'b'
x = 'a'.title()[:0] and 'b'
x = 'a' if 'A'.title()[:0] else 'b'
x = ['a']; y = [x]; y[len('b'.title()) - 1].append('b')
x = ['a']; y = x if coin else []; y.append('b')
x = ['a']; y = {'A': x}; y['a'.title()].append('b')
""")


def real_values(code):
    found = []
    for coin in (True, False):
        names = {"coin": coin}
        exec(PRELUDE + code, names)
        found.append(json.loads(json.dumps(names["x"])))
    return found


@pytest.mark.parametrize("code", EXACT)
def test_value_is_worked_out(code, tmp_path):
    ours = worked_out("python", parse, PRELUDE + code, tmp_path)
    assert is_exact(ours)
    assert all(admits(ours, real) for real in real_values(code))


@pytest.mark.parametrize("code", IN_DOUBT)
def test_value_is_never_guessed(code, tmp_path):
    ours = worked_out("python", parse, PRELUDE + code, tmp_path)
    assert all(admits(ours, real) for real in real_values(code))


@pytest.mark.parametrize(
    ("code", "is_readable"),
    [
        ("type P = str\nx = 'a'", True),
        ("def f[T](a: T): return a\nx = f('a')", True),
        ("""d = {"k": "a"}\nx = f"{d["k"]}" """, True),
        ("try: pass\nexcept A, B: pass\nx = 'a'", True),
        ("class A[T: (int, str), **V = [int]]: n = 'a'\ntype B[T] = list[\n T]\nx = A.n", True),
        ("""x = f"{f"{"a" # it's a comment\n}"}" f'{'\\n'.join([])}'""", True),
        ("lazy import os\nx = os.path.basename('b/a')", True),
        ("x = [*row for row in [['b'], ['c', 'a']]][2]", True),
        ("x = {**row for row in [{'k': 'b'}, {'k': 'a'}]}['k']", True),
        ("x = 'type a[b] = c'[5]\ntype P = str", True),
        ("x = t'{\"a\"}'", False),
        ("x = 'a'\nx = new ?? syntax", False),
        ("y = ['a']\ny[0] ??= 'b'\nx = y[0]", False),
    ],
)
def test_newer_syntax_hides_no_other_line(code, is_readable, tmp_path):
    ours = worked_out("python", lambda text: Converter({}).block(readable_part(text)[0]), code, tmp_path)
    assert ours == "a" if is_readable else not is_exact(ours)


def test_a_wrong_value_is_not_admitted(tmp_path):
    choice = worked_out("python", parse, "x = ['a', 'b' if coin else 'c']", tmp_path)
    assert admits(choice, ["a", "c"]) and not admits(choice, ["a", "d"]) and not admits(choice, ["a"])
    text = worked_out("python", parse, "x = 'a' + other()", tmp_path)
    assert not is_known(text) and admits(text, "ab") and not admits(text, "ba")


@pytest.mark.parametrize(
    ("code", "is_skipped"),
    [
        ("import json,sys; print(json.load(sys.stdin)['a'], '→')", True),
        ("from collections import Counter\nprint(Counter('a'))", True),
        ("import json, os", False),
        ("import json, \\\n os", False),
        ("import json\nif json: import os", False),
        ("from os import path", False),
        ("import sys; sys.modules['os']", False),
        ("print(__import__('os'))", False),
        ("open('a', 'w')", False),
        ("ｏpen('a', 'w')", False),
        ("import string", False),
    ],
)
def test_only_code_that_reaches_nothing_is_skipped(code, is_skipped, tmp_path):
    (tmp_path / "string.py").touch()
    assert only_displays(code, call_in(tmp_path, wanted=False)) == is_skipped


def test_output_that_matters_is_not_skipped(tmp_path):
    code = "print(input())"
    assert only_displays(code, call_in(tmp_path, "text", wanted=False))
    assert not only_displays(code, call_in(tmp_path, "text", wanted=True))
    assert not only_displays(code, call_in(tmp_path, unknown(".env", SECRET), wanted=False))
