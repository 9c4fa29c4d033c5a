"""We agree with Node, or we say unknown."""

import json
import shutil
import subprocess

import pytest
import tree_sitter

from safeshell.languages.interpreter.values import is_exact
from safeshell.languages.javascript import grammar
from safeshell.languages.javascript.converter import parse
from tests.languages.values import admits, snippets, worked_out

NODE = shutil.which("node")
PRELUDE = "const path = require('path');\n"
EXACT = snippets(r"""
x = ['b', 'c', 'a'].sort().at(-1)
x = ['a', 'b']; x[0] = 'c'; x.unshift('d'); x.push(x.shift()); x.reverse()
x = []; for (let i = 0; i < 3; i++) { if (i === 1) continue; x.push(i) }
x = []; let i = 2; while (i--) x.push(i)
x = []; let i = 0; do { x.push('a') } while (++i < 1)
x = 'a'; { let x = 'b' } for (const x of ['c']) {}
x = ['' ?? 'a', null ?? 'b', '0' || 'c', [] && 'd', 1 === '1', null == undefined, null === undefined]
x = ['a', 'b'].filter(n => n !== 'a').map(n => n + 1).join('-')
x = [['a'], 'b'].flat().concat(['c'], 'd'); x.find(n => n)
x = ['a b'.split(' '), 'aa'.replace('a', 'b'), 'aa'.replace(/(a)/g, '$1&'), 'abc'.slice(-2), 'a\'\x62\n']
x = [path.join('a', '/b', '../c/'), path.dirname('a/b/'), path.basename('a/b/'), path.resolve('/a', '../../b')]
x = [JSON.stringify({a: [1, 'é']}), JSON.stringify({a: [1], b: []}, null, 2)]
const {a, b = 'b', ...rest} = {a: 'a', c: 'c'}; x = [a, b, rest]
const f = (a = 'b') => a; x = [f(), f(null), f(undefined)]
x = {a: 'a', ...{a: 'b', c: 'c'}}; delete x.c
class A { static make() { return new A() } n = 'a'; get m() { return this.n } } x = A.make().m
x = f(); function f() { var y = 'a'; { var y = 'b' } return y }
x = []; for (let i = 0; i < 2; i++) x.push(() => i); x = x[0]()
x = [['a', 'b'].find(n => n > 'a'), ['a'].some(n => n === 'b'), ['a'].every(n => n), ['a'].map((n, i) => n + i)]
x = Buffer.from('YQ==', 'base64').toString()
""")
IN_DOUBT = snippets(r"""
x = ['a', 'b'].sort((p, q) => p < q ? 1 : -1)[0]
x = ['a', 'b']; x.splice(0, 1); x = x[0]
x = ['a', 'b']; x.length = 1; x = x.at(-1)
x = ['a']; x.fill('b'); x = x[0]
x = ['a']; x[2] = 'b'; x = x[1]
x = ['a'][-1]
x = ['a'].filter(n => coin)[0] ?? 'b'
x = ['a'].find(n => coin) === undefined
x = {a: 'a'}; Reflect.set(x, 'a', 'b'); x = x.a
x = {a: 'a'}; Object.defineProperty(x, 'a', {value: 'b'}); x = x.a
x = Object.keys({b: 1, 1: 2})[0]
x = [1 == '1', 'a' + ['b', 'c'], 1 + true, `${null}`, '10' < '9', 'a'.name, '😀'.length]
x = ['a b c'.split(' ', 1), 'ab'.split(''), 'a'.replace('a', '$&$&'), 'abc'.substring(2, 0), '\u{61}']
x = path.basename('a.js', '.js')
x = ['a', 'b'].map((n, i) => n + i)
x = ['a', 'b'].filter((n, i) => i > 0)[0]
x = ['a'].some(n => false) ? 'a' : 'b'
x = ['a'].forEach(n => n) ? 'a' : 'b'
function f() { 'a' } x = f()
x = 'a'; switch (coin) { case true: x = 'b'; case false: x += 'c'; break; default: x = 'd' }
x = []; for (const n of ['a', 'b']) { switch (n) { default: break } x.push(n) }
x = []; outer: for (const a of ['a', 'b']) { for (const b of ['c']) { continue outer } x.push(a) }
x = 'a'; done: { if (coin) break done; x = 'b' }
x = ''; for (let i = 0; i < 40; i++) x += 'a'
x = 'a'; for (;;) { if (x.length > 2) break; x += 'b' }
x = 'a'; try { x = 'b'; JSON.parse(coin ? '{' : '1'); x = 'c' } catch {}
x = 'a'; const set = () => { if (coin) x = 'b' }; set()
x = 'a'; Promise.resolve().then(() => { x = 'b' })
function A() { this.n = 'a' } x = new A() ? 'a' : 'b'
const m = new Map([['a', 'b']]); x = m.get('a')
const s = new Set(['a']); s.delete('a'); x = [...s]
class A { list = [] } new A().list.push('a'); x = new A().list
class A { set n(v) { this.m = v + 'b' } get n() { return this.m } } const o = new A(); o.n = 'a'; x = o.n
x = Array.from(['a'], n => n + 'b')
x = 'a'; x &&= coin && 'b'
let a = 'a', b = 'b'; [a, b] = [b, a]; x = a
const o = {n: 'a', f() { return this.n }}; const p = {n: 'b', f: o.f}; x = p.f()
""")
RUNNER = """const snippets = JSON.parse(require('fs').readFileSync(0));
const run = (code, coin) => new Function('require', 'coin', `var x; ${code}\n; return x`)(require, coin);
console.log(JSON.stringify(snippets.map(code => [run(code, true), run(code, false)])))"""


@pytest.fixture(scope="module")
def real_values():
    if not NODE:
        pytest.skip("needs node")
    codes = EXACT + IN_DOUBT
    given = json.dumps([PRELUDE + code for code in codes])
    return dict(
        zip(codes, json.loads(subprocess.check_output([NODE, "-e", RUNNER], input=given, text=True)), strict=True)
    )


@pytest.mark.parametrize("code", EXACT)
def test_value_is_worked_out(code, real_values, tmp_path):
    ours = worked_out("javascript", parse, PRELUDE + code, tmp_path)
    assert is_exact(ours)
    assert all(admits(ours, real) for real in real_values[code])


@pytest.mark.parametrize("code", IN_DOUBT)
def test_value_is_never_guessed(code, real_values, tmp_path):
    ours = worked_out("javascript", parse, PRELUDE + code, tmp_path)
    assert all(admits(ours, real) for real in real_values[code])


def test_the_package_stands_in_if_its_private_module_has_changed():
    assert grammar.compiled_part("tree_sitter", "Parser") is not tree_sitter
    assert grammar.compiled_part("tree_sitter", "a name that has moved") is tree_sitter
    assert grammar.compiled_part("json", "loads") is json
