"""Generates makefiles and command lines from the features in the manual of GNU make."""

from tests.oracle.recorded import Chooser

NAMES = ("A", "B", "C", "D", "E")  # A value refers only to earlier names, since make stops at a cycle.
WORDS = ("a", "b.c", "src/m.c", "x.o", "lib/y.tar.gz", "a b", "b a a", "", "./d", "1", ".c", "p,q")
PATTERNS = ("%.c", "%", "src/%", "a%", "a", "%.o", "b%.c")
OPERATORS = ("=", "=", ":=", "::=", ":::=", "+=", "+=", "?=")
TARGETS = ("t1", "t2", "t3", "t4")  # Each depends only on later ones.
SOURCES = ("m.c", "n.c", "src/m.c", "src/k.c", "old.o", "old.c", "new.c", "new.o", "v/far.c", "g.y")
MADE = ("m.o", "n.o", "src/k.o", "old.o", "new.o", "far.o", "g.o", "out/m.o", "./m.o")
OPTIONS = (
    *("-e", "-n", "-B", "-k", "-s", "-r", "-j 1", "-j1", "-i", "-o t3", "-W new.c", "--no-print-directory"),
    *("--eval='B=evaluated'", "-E 'C+=more'", "-f Makefile -f extra.mk", "-f extra.mk --file=Makefile", "-I inc"),
    *("A=given", "B:=simple", "C+=added", "'D=two words'", "'E=$(A)x'", "B=", "A?=maybe", "--always", "-R"),
)
ENVIRONMENTS = (
    "A=env",
    "C=env",
    "E='e n v'",
    "MAKEFLAGS=-n",
    "MAKEFLAGS='B=flag'",
    "MAKEFLAGS=e",
    "MAKEFILES=extra.mk",
)
SHOW_ALL = "rec $@ " + " ".join(f"'[$({name})]' \"$${{{name}-unset}}\"" for name in NAMES)


class Generator(Chooser):
    def text(self, names, depth=2):
        """Text that refers only to these names."""
        if depth == 0 or self._sometimes():
            return self._pick([*WORDS, *[f"$({name})" for name in names], *[f"${{{name}}}" for name in names]])
        one, two, three = (self.text(names, depth - 1) for _ in range(3))
        pattern, other = self._pick(PATTERNS), self._pick(PATTERNS)
        name = self._pick(names or ["UNSET"])
        unary = self._pick("strip sort dir notdir suffix basename words firstword lastword abspath realpath".split())
        return self._pick(
            [
                *(f"{one} {two}", f"{one}{two}", f"$({unary} {one})", f"$({unary}  {one} {two})", f"${name[0]}"),
                *(f"$({name}:.c=.o)", f"$({name}:{pattern}={other})", f"$({name}:=.x)", f"$(subst a,{one},{two})"),
                *(f"$(patsubst {pattern},{other},{one})", f"$(filter {pattern} {other},{one})"),
                *(f"$(filter-out {pattern},{one} {two})", f"$(findstring a,{one})", f"$(word 2,{one} {two})"),
                *(f"$(wordlist 2, 3,{one} {two})", f"$(addprefix {one},{two})", f"$(addsuffix .z,{one})"),
                *(f"$(join {one},{two})", f"$(if {one},{two},{three})", f"$(if {one},{two})", f"$(or {one},{two})"),
                *(f"$(and {one}, {two})", f"$(foreach w,{one},<$(w)>)", f"$(call pair,{one},{two})"),
                *(f"$(call outer,{one},{two})", f"$(call reverse,{one})", f"$(let x y,{one} {two},$y-$x)"),
                *(f"$(origin {name})", f"$(flavor {name})", "$(wildcard *.c src/*.c none)", "$(file <list.txt)"),
                *("$(shell echo one; echo two)", "$(shell cat list.txt)", "$(notdir $(shell pwd))", "$(CURDIR)"),
                *("$(shell ls src)", "$(MAKECMDGOALS)", "$(MAKEFILE_LIST)", "$(RM)", "$(MAKELEVEL)", "$(shell uname)"),
            ]
        )

    def assignment(self):
        index = self._random.randrange(len(NAMES))
        modifier = self._pick(["", "", "", "", "export ", "override ", "override export "])
        return f"{modifier}{NAMES[index]}{self._pick(['', ' '])}{self._pick(OPERATORS)} {self.text(NAMES[:index])}"

    def condition(self):
        name, text = self._pick(NAMES), self.text(NAMES, 1).replace("p,q", "pq")
        if self._sometimes(0.04):
            self._is_undecidable = True
            return self._pick(["ifeq ($(shell id -u),0)", "ifneq ($(shell id -u),0)"])
        tests = [f"ifdef {name}", f"ifndef {name}", f"ifeq ($({name}),{text})", f"ifneq ({text}, )"]
        return self._pick([*tests, f"ifeq \"{text}\" 'a'", f"ifeq ( $({name}),)", f"ifneq (,$(findstring a,{text}))"])

    def statement(self, depth=1):
        index = self._random.randrange(len(NAMES))
        name, value = NAMES[index], self.text(NAMES[:index])
        if depth and self._sometimes(0.2):
            first, second, third = (self.statement(depth - 1) for _ in range(3))
            rest = self._pick(["", f"else\n{second}\n", f"else {self.condition()}\n{second}\nelse # c\n{third}\n"])
            return f"{self.condition()}\n{first}\n{rest}endif"
        if self._sometimes(0.55):
            return self.assignment() + self._pick(["", "", "", " # comment", " \\\n   more", "\\#x"])
        scope = self._pick([*TARGETS, "t%", "%.o", "%2", "t1 t3"])
        return self._pick(
            [
                f"define {name} {self._pick(['', *OPERATORS])}\n{value}\nendef",
                f"override define {name}\n{value}\nendef",
                *(f"{name} != echo from shell", f"undefine {name}", f"export {name}", f"unexport {name}"),
                # A target's `?=` changes whether make exports the global variable, which we don't copy.
                *[f"{scope}: {self.assignment().replace('?=', '=')}"] * 5,
                *(f"{scope}: private {name} = own", f"$(eval {name} {self._pick(OPERATORS)} evaluated)"),
                *("export", "unexport", ".EXPORT_ALL_VARIABLES:", "include extra.mk", "-include none.mk *.mk"),
                *("-include found.mk", f"NAME = {name}\n$(NAME) = computed", f".DEFAULT_GOAL := {self._pick(TARGETS)}"),
                *(".ONESHELL:", "SHELL := /bin/bash", "SHELL = bash\n.SHELLFLAGS = -e -c", "MAKEFLAGS += -s"),
            ]
        )

    def recipe(self):
        lines = [
            *[SHOW_ALL] * 4,
            *(f"@rec '{self.text(NAMES)}'", f"-rec '{self.text(NAMES)}'", "+rec always", "cd src; rec moved"),
            *("rec '$@' '$<' '$^' '$+' '$|' '$*' '$?'", "rec $(@D) $(@F) $(<D) $(^F) $(*F)", "rec one \\\n\t  two"),
            *("$(canned)", "$(MAKE) -C sub", "cd sub && $(MAKE) B=passed", "$(MAKE) -f sub/Makefile", "# rec no"),
            *("$(eval E := late)", "$(foreach w,a b,rec $(w);)", "rec $(if a,b \\\n\t  c)", "rec 'a#b'"),
            *("-exit 1", "test -n '$(A)' || exit 0", "@test -f m.c"),
        ]
        chosen = [f"\t{self._pick(lines)}" for _ in range(self._random.randint(1, 3))]
        if self._sometimes(0.15):
            chosen.append(f"{self.condition()}\n\trec then\nelse\n\trec otherwise\nendif")
        return "\n".join(chosen)

    def rules(self, index):
        target, later = TARGETS[index], TARGETS[index + 1 :]

        def sources():
            return " ".join(self._some([*later, *later, *MADE, "m.c"], 3))

        return self._pick(
            [
                *[f"{target}: {sources()}\n{self.recipe()}"] * 3,
                f"{target}: {sources()} | {sources()}\n\n# comment\n{self.recipe()}",
                f"{target}: {sources()}\n{target}: {sources()}\n{self.recipe()}\n{target}: {sources()}",
                f"{target}: {sources()}\n{self.recipe()}\n{target}: {sources()}\n{self.recipe()}",
                f"{target}:: {sources()}\n{self.recipe()}\n{target}:: {sources()}\n{self.recipe()}",
                f".PHONY: {target}\n{target}: {sources()} ; rec inline $^ # comment",
                f"define make_{target}\n$(1): {sources()}\n\trec $$@ $(1) $$^\nendef\n"
                f"$(eval $(call make_{target},{target}))",
                f"{target} other{index}: {sources()}\n{self.recipe()}",
                f"{target} other{index} &: {sources()}\n{self.recipe()}",
                f".RECIPEPREFIX = >\n{target}: {sources()}\n>rec prefixed\n.RECIPEPREFIX =",
                f".SECONDEXPANSION:\n{target}: $$($$@_needs)\n{self.recipe()}\n{target}_needs = {sources()}",
            ]
        )

    def general_rules(self):
        show = "\n\trec {} '$@' '$<' '$^' '$*' '$(A)'"
        heads = [
            *("%.o: %.c", ".c.o:", "out/%.o: %.c", "src/%.o: src/%.c list.txt", "m.o n.o: %.o: %.c", "%.o: %.none"),
            *("%.o %.d: %.c", "m%o: list.txt", "old.o: list.txt"),
        ]
        rules = [head + show.format(number) for number, head in enumerate(self._some(heads, 3))]
        search = self._pick(["VPATH = none:v", "vpath %.c v"])
        return [*rules, search, "CC = rec", "%.c: %.y" + show.format("yacc"), ".DEFAULT:\n\trec default $@"]

    def case(self):
        self._is_undecidable = False
        functions = [
            *("pair = $(2)-$(1)", "outer = $(call pair,$(1))$(2)", "define canned\n@rec first\nrec second $@\nendef"),
            "reverse = $(if $(1),$(call reverse,$(wordlist 2,9,$(1))) $(firstword $(1)))",
        ]
        parts = [self.statement() for _ in range(self._random.randint(2, 7))]
        rules = [self.rules(index) for index in range(len(TARGETS))]
        late = [self.statement() for _ in range(self._random.randint(0, 2))]
        files = {
            **dict.fromkeys(SOURCES, ""),
            "list.txt": "l1 l2\n",
            "extra.mk": self.assignment() + "\n",
            "inc/found.mk": self.assignment() + "\n",
            "sub/Makefile": f"{self.assignment()}\ninner:\n\t{SHOW_ALL}\n",
            "Makefile": "\n".join([*functions, *parts, *rules, *self.general_rules(), *late, ""]),
        }
        start = self._pick(["", "", "", "cd sub && ", "cd / && "])
        where = {"": "", "cd sub && ": "-C ..", "cd / && ": "-C srv --directory=project"}[start]
        words = [*self._some(ENVIRONMENTS, 1), "make", where, *self._some(OPTIONS, 2), *self._some(TARGETS, 2)]
        return {"files": files, "command": start + " ".join(words), "is_undecidable": self._is_undecidable}


def cases(seed, count):
    generator = Generator(seed)
    return [generator.case() for _ in range(count)]
