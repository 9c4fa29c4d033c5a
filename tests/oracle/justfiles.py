"""Generates justfiles and command lines from the features in the manual of just."""

from tests.oracle.recorded import Chooser

NAMES = ("va", "vb", "vc", "vd")  # A value refers only to earlier names, since just stops at a cycle.
RECIPES = ("one", "two", "three", "four")  # Each depends only on later ones.
STRINGS = (
    *("'a'", '"b c"', "''", "'src/m.tar.gz'", '"tab\\tq"', "'/x/../y/'", "' Pad '", "'fooBar baz_Qux'", "'aa.aa'"),
    *("'''\n  in\n   dent'''", '"""\n  a\\u{41}"""', "x'~/${NONE:-d}/$HOME'", "'#no'", "'}'"),
)
UNARY = """trim trim_start trim_end capitalize lowercase uppercase kebabcase snakecase shoutysnakecase shoutykebabcase
    titlecase uppercamelcase lowercamelcase clean absolute_path path_exists"""
ON_PATHS = "extension file_name file_stem parent_directory without_extension parent_dir"
BINARY = "append prepend join trim_start_match trim_end_match trim_start_matches trim_end_matches"
FACTS = """os os_family invocation_directory invocation_dir_native justfile justfile_directory justfile_dir source_file
    source_directory home_directory cache_dir config_directory data_directory executable_directory"""
SETTINGS = (
    *("export", "export := false", "positional-arguments", "working-directory := 'sub'", "ignore-comments", "quiet"),
    *("dotenv-filename := 'vars.txt'", "dotenv-path := 'sub/more.txt'", "dotenv-override", "fallback", "lazy"),
    *("shell := ['bash', '-c']", 'shell := ["bash", "-eu", "-o", "pipefail", "-c"]', "windows-shell := ['no']"),
    "script-interpreter := ['bash', '-e']",
)
ATTRIBUTES = (
    *("[no-cd]", "[working-directory('sub')]", "[working-directory: '/tmp']", "[private]", "[group('g'), no-quiet]"),
    *("[positional-arguments]", "[doc('a: b')]", "[unix]", "[env('vb', 'attribute')]", "[no-exit-message]"),
)
OPTIONS = (
    *("--set va set", "--no-deps", "-n", "--yes", "-q", "--shell bash", "--no-dotenv", "--dotenv-filename vars.txt"),
    *("-E vars.txt", "--shell bash --shell-arg -c", "--color never"),
)
SHOW_ALL = "rec " + " ".join(f'"${{{name}-unset}}"' for name in (*NAMES, "p", "LOADED", "OUTER"))


class Generator(Chooser):
    def expression(self, names, depth=2):
        if depth == 0 or self._sometimes():
            return self._pick([*STRINGS, *names, *names, *names])
        one, two, three = (self.expression(names, depth - 1) for _ in range(3))
        if self._sometimes(0.01):
            self._is_undecidable = True
            return f"(if `id -u` == '0' {{ {one} }} else {{ {two} }})"
        return self._pick(
            [
                *(f"{one} + {two}", f"{one} / {two}", f"(/ {one})", f"{self._pick(UNARY.split())}({one})"),
                f"{self._pick(ON_PATHS.split())}({self._pick(['/ ', ''])}{self._pick(STRINGS[:2])} / 'f.x.y')",
                *(f"{self._pick(BINARY.split())}({one}, {two})", f"{self._pick(FACTS.split())}()"),
                f"(if {one} {self._pick(['==', '!='])} {two} {{ {three} }} else {{ 'no' }})",
                f"(if {one} =~ '^a|c$' {{ 'm' }} else if {two} == '' {{ 'e' }} else {{ {three} }})",
                *(f"replace({one}, 'a', {two})", f"env('OUTER', {one})", f"env_var_or_default('LOADED', {one})"),
                *(
                    "`echo one; echo two`",
                    "`pwd`",
                    "`rec backtick >/dev/null`",
                    '`echo "${va-unset}"`',
                    "```\n  echo a\n  echo b\n```",
                ),
                *(f"shell('echo \"$1\"', {self._pick(STRINGS[:4])})", "read(justfile_directory() / 'vars.txt')"),
                *(f"({one} || {two})", f"({one} && {two})", "HEX", f"f'<{{{{ {self._pick([*names, 'HEX'])} }}}}>'"),
            ]
        )

    def _on_one_line(self, names):
        while "\n" in (expression := self.expression(names)):
            pass
        return expression

    def body(self, name, names):
        lines = [
            *[f"rec {name} " + " ".join(f"{{{{ quote({one}) }}}}" for one in names)] * 3,
            *(SHOW_ALL, SHOW_ALL, f"rec {{{{quote({self._on_one_line(names)})}}}}", 'rec "$@"', "cd /; rec moved"),
            *("rec a \\\n      b", "rec '{{{{x}}'", "# rec no", "rec {{ is_dependency() }}", "rec one\n\n    rec two"),
        ]
        chosen = [self._pick(lines) for _ in range(self._random.randint(1, 3))]
        if self._sometimes(0.25):
            run = "['rec', 'script']"
            return self._pick(
                [
                    *[["#!/usr/bin/env bash", *chosen], ["#!/bin/sh -e", *chosen]] * 2,
                    ["#!/usr/bin/perl", "system('rec', 'perl');"],
                    ["#!/python/bin/python3", "import subprocess", "if True:", f"  subprocess.run({run})"],
                ]
            )
        return [self._pick(["", "", "@", "-", "@-"]) * line.startswith("rec") + line for line in chosen]

    def recipe(self, name, counts):
        """`counts` says how many arguments each later recipe takes, and gains this one."""
        default = f"({self._on_one_line(NAMES)})"
        forms = {"": 0, " p": 1, f" p={default}": 0, " $p='d' q=p": 0, " *p": 2, " +p": 1, " p *$q='x'": 3}
        parameters = self._pick(["", *forms])
        names = [*NAMES, *"p" * bool(parameters)]

        def dependencies():
            chosen = self._some(list(counts), min(2, len(counts)))
            calls = [[one, *[self._pick([*names, "'k'"]) for _ in range(counts[one])]] for one in chosen]
            return " ".join(f"({' '.join(call)})" if call[1:] else call[0] for call in calls)

        before, after = dependencies(), dependencies() if self._sometimes() else ""
        counts[name] = forms[parameters]
        body = self.body(name, names)
        attributes = self._some(ATTRIBUTES, 1)
        if not body[0].startswith(("#!", "@", "-")) and self._sometimes(0.15):
            attributes.append(self._pick(["[script]", "[script('bash', '-u')]"]))
            body = body[:1]
        head = f"{self._pick(['', '@'])}{name}{parameters}"
        text = "\n".join(
            [*attributes, f"{head}: {before}{' && ' * bool(after)}{after} # c", *[f"    {x}" for x in body]]
        )
        if "[unix]" not in attributes and self._sometimes(0.2):
            rival = f"{self._pick(['[macos]', '[windows]', '[macos, openbsd]'])}\n{head}:\n    rec other system"
            return "\n".join(self._random.sample([f"[linux]\n{text}", rival], 2))
        return text

    def case(self):
        self._is_undecidable = False
        counts = {"inner::deep": 1, "imported": 0}
        items = [self.recipe(name, counts) for name in reversed(RECIPES)]
        for index, name in enumerate(NAMES):
            items.append(f"{self._pick(['', '', 'export '])}{name} := {self.expression(NAMES[:index])}")
        items += {setting.split()[0]: f"set {setting}" for setting in self._some(SETTINGS, 3)}.values()
        items += ["import 'lib/other.just'", "import? 'none.just'", "mod? absent", "alias short := two", "set unstable"]
        items += self._some(["unexport OUTER", "[default]\nchosen:\n  rec chosen", "set:\n  rec set"], 1)
        options = "[arg('o', long='out', short='o')]\n[arg('y', long, value='on')]"
        items.append(options + "\nopts o='' y='' z='':\n  rec {{o}} {{y}} {{z}}")
        imported = "imported:\n  rec imported {{source_directory()}} {{quote(va)}}\n"
        if self._sometimes():
            items += ["set allow-duplicate-recipes", "set allow-duplicate-variables"]
            imported += "va := 'hidden'\nfour *p:\n  rec hidden\n"
        module = self._pick(["inner.just", "inner/mod.just", "inner/justfile", "lib/named.just"])
        items.append("mod inner 'lib/named.just'" if "named" in module else "mod inner")
        self._random.shuffle(items)
        inner = f"{self._pick(['', 'set export'])}\nown := `echo own`\nfirst:\n  {SHOW_ALL}\n"
        inner += f"{self._pick(['', '[no-cd]'])}\ndeep p:\n  rec {{{{quote(p)}}}} {{{{own}}}} {{{{justfile()}}}}\n"
        files = {
            "justfile": "\n".join(items) + "\n",
            "lib/other.just": imported,
            module: inner,
            "vars.txt": "# note\nLOADED=plain\nexport OUTER='from file'\n",
            "sub/more.txt": 'X=1\nLOADED="${X} two" # note\n',
        }
        counts |= {"short": counts["two"], "inner deep": 1}
        goals = [" ".join([name, *["arg"] * counts[name]]) for name in self._some(list(counts), 2)]
        goals += self._some(["inner", "opts -o 1", "opts --y --out=2 3", "inner::deep 'x y'"], 1) * self._sometimes()
        start, where = self._pick(
            [("", "")] * 3 + [("cd sub && ", ""), ("cd sub && ", "-f ../justfile"), ("", "-f justfile -d lib")]
        )
        words = [*self._some(["OUTER=env", "vb=env"], 1), "just", where, *self._some(OPTIONS, 1)]
        words += [*self._some(["vb=given", "vc='a b'"], 1), *goals]
        files["lib/sub/keep"] = ""
        self._is_undecidable |= "set lazy" in items  # We run a lazy backtick when it is needed, and just at the start.
        return {"files": files, "command": start + " ".join(words), "is_undecidable": self._is_undecidable}


def cases(seed, count):
    generator = Generator(seed)
    return [generator.case() for _ in range(count)]
