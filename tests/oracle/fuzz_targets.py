"""What `tests.oracle.fuzz` can fuzz. A target gives a text to one reader, and raises if something is wrong.

Only the target for bash ever runs a text, so the others work outside the sandbox too.
"""

import ast
import os
import random
import re
import shutil
from pathlib import Path

from safeshell.api import judge
from safeshell.base.holes import quote
from safeshell.base.limits import LimitError
from safeshell.config import Config
from safeshell.known.settings_text import dotenv_variables, masked, recognisable_in
from safeshell.known.shell_definitions import Definitions
from safeshell.syntax.powershell import parse
from safeshell.world.requests import ShellCommand
from tests import windows_world
from tests.oracle import generate, hunt_powershell, machine, patches, powershell_parsing, settings_files
from tests.oracle.sandbox import ROOT
from tests.world import CORPUS, World, read_cases

GENERATED = 200  # seeds from a generator


class FaultError(Exception):
    """The message names the kind of fault."""


def strings_in(*patterns):
    """The string literals of the Python files that match."""
    trees = [ast.parse(path.read_text(encoding="utf-8")) for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    constants = [node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    return [constant for constant in constants if isinstance(constant, str)]


def corpus_cases():
    return [case for path in sorted(CORPUS.glob("*.jsonl")) for case in read_cases(path)]


def corpus_commands():
    return [case["command"] for case in corpus_cases() if "command" in case]


def one_of(choices, text):
    """A choice that the fuzzer can steer, and that is the same whenever the text is tried again."""
    return choices[len(text) % len(choices)]


def write(path, text):
    path.write_bytes(os.fsencode(text))


def require_no_crash(result):
    """The product turns an exception into a finding."""
    for finding in result.findings:
        if finding.rule == "internal.error":
            raise FaultError(finding.reason)


class Target:
    sources = ()  # the reader's files, whose strings are the words that the fuzzer puts in
    signs = ""  # more such words
    longest = 400  # bytes of an input

    def prepare(self, directory):
        self.world = World(directory)

    def seeds(self):
        raise NotImplementedError

    def check(self, text):
        raise NotImplementedError

    def judge(self, **case):
        require_no_crash(self.world.judge(case))


class Bash(Target):
    """It is also a fault if bash runs a `mark` that we neither saw nor asked about."""

    signs = r"""mark $( ) ` ${ } $(( )) <( << <<< EOF \ ' " $' ; && || | :- @ [[ ]]
        eval if then fi for in do done case esac %"""
    # Bash finds no program but the mark, and FUNCNEST keeps a function from forking without end.
    environ = (("PATH", "/srv/bin"), ("FUNCNEST", "4"))

    def prepare(self, directory=None):
        machine.reset()
        os.mkdir("/srv/bin")
        Path("/srv/bin/mark").write_text("#!/bin/sh\n: > /srv/marked\n")
        os.chmod("/srv/bin/mark", 0o755)

    def seeds(self):
        commands = corpus_commands()
        disguised = [generate.build(("mark", layers[:2])) for _, layers in generate.recipes(1, 1_000)]
        return commands + disguised + [re.sub(r"\brm\b", "mark", command) for command in commands]

    def check(self, text):
        result = machine.judge({"command": text, "env": dict(self.environ)})
        require_no_crash(result)
        can_run = "mark" in text and "\0" not in text and "/bin/" not in text
        if can_run and result.verdict == "allow" and all(call.name != "mark" for call, _ in result.trace.calls):
            machine.run(text, env=dict(self.environ), seconds=0.3, shell="/bin/bash")
            has_run = os.path.exists("/srv/marked")
            self.prepare()
            if has_run:
                raise FaultError("bash ran the mark")


class PowerShell(Target):
    """On Linux and on Windows. It is also a fault if a node's span lies outside the text."""

    sources = ("safeshell/syntax/powershell/*.py", "safeshell/evaluate/powershell/**/*.py")
    signs = " ".join(powershell_parsing.PIECES)

    def seeds(self):
        generator = hunt_powershell.Generator(1)
        return [
            *[case["command"] for case in corpus_cases() if case.get("tool") == "PowerShell"],
            *[case["text"] for case in powershell_parsing.read_cases()],
            *[generator.command() for _ in range(GENERATED)],
            *strings_in("tests/evaluate/test_powershell.py"),
        ]

    def check(self, text):
        system = one_of([{"os": "windows"}, {"setup": windows_world.SETUP}], text)  # Both have the same files.
        self.judge(tool="PowerShell", command=text, **system)
        try:
            script = parse(text)
        except LimitError:
            return
        nodes = powershell_parsing.walk(script)
        if script.error_at > len(text) or not all(0 <= node.start <= node.end <= len(text) for node in nodes):
            raise FaultError("a span outside the text")


class Cmd(Target):
    """As a line and as a batch file, with Windows' own programs."""

    sources = ("safeshell/syntax/cmd.py", "safeshell/evaluate/cmd/*.py", "safeshell/programs/windows/*.py")
    signs = r"""% %% %~dp0 %* %1 %A% %A:~1,-1% %A:a=b% !A! ^ & && || | > >> < 2>&1 ( ) " \ .. * ? @ :a :: notes"""

    def prepare(self, directory):
        super().prepare(directory)
        self.world.prepare(windows_world.SETUP)

    def seeds(self):
        cases = read_cases(CORPUS / "windows.jsonl")
        lines = [re.sub(r"^cmd\S* (/+\S+ )+", "", case.get("command", "")).strip("'") for case in cases]
        printed = [found for case in cases for found in re.findall(r"printf '([^']*)'", case.get("setup", ""))]
        files = [text.replace("%%", "%").encode().decode("unicode_escape") for text in printed]
        return lines + files + strings_in("tests/evaluate/test_cmd.py")

    def check(self, text):
        host = windows_world.host_of(self.world, {"os": "windows"})
        write(Path(host.cwd, "t.bat"), text)
        line = one_of([text, 'cmd /v:on /c t.bat notes "two words"', "t.bat dist"], text)
        require_no_crash(judge(ShellCommand(line, shell="cmd"), host, Config()))


class Patches(Target):
    """As the tool's input, and as a shell command's."""

    sources = ("safeshell/languages/patch/*.py",)
    signs = " ".join([*patches.NAMES, ".env", "notes/ideas.md", "files/link", "../", "~/", "PORT=3013"])
    longest = 1_000
    setup = f"""mkdir -p files/sub; ln -s sub files/link
        for file in {" ".join(map(quote, patches.NAMES))}
        do printf '%s\\n' {" ".join(map(quote, patches.LINES))} > "$file"; done"""

    def seeds(self):
        chance = random.Random(1)
        given = [case["input"]["command"] for case in corpus_cases() if case.get("tool") == "apply_patch"]
        return given + [patches.generate(chance)[1] for _ in range(GENERATED)]

    def check(self, text):
        as_tool = {"tool": "apply_patch", "input": {"command": text}}
        as_command = {"command": f"apply_patch <<EOF\n{text}\nEOF"}
        self.judge(setup=self.setup, **one_of([as_tool, as_tool, as_command], text))


class Settings(Target):
    """In every dialect, and through a command. It is also a fault if masking moves a line."""

    sources = ("safeshell/known/setting*.py", "safeshell/known/config_values.py", "safeshell/known/redact.py")
    signs = r"""= : " ' ''' ` # ; // \ { } [ ] , | > ${ $( :// @ ? & -----BEGIN -----END Zq8Secret4f9Kd2Lm7Xv1Tb"""
    longest = 1_000
    names = (".env", "secrets.json", "secrets.yml", ".npmrc", "appsettings.json")
    commands = ("cat {}", "grep -i key {} | cut -d= -f1", '. ./{}; echo "$PORT"', "sed -i s/1/2/ {}")

    def seeds(self):
        chance = random.Random(1)
        written = [re.sub("[«»]", "", text) for text in strings_in("tests/known/test_settings_text.py")]
        return written + [settings_files.random_file(chance)[0] for _ in range(GENERATED)]

    def check(self, text):
        dotenv_variables(text)
        for name in self.names:
            recognisable_in(f"/app/{name}", text)
            if masked(f"/app/{name}", text).count("\n") != text.count("\n"):
                raise FaultError("masking moved a line")
        name = one_of(self.names, text)
        write(self.world.project / name, text)
        self.judge(command=one_of(self.commands, text).format(name))
        (self.world.project / name).unlink()


class Snapshots(Target):
    """As a snapshot of the user's shell or as a start-up file, with calls of what it defines."""

    sources = ("safeshell/known/shell_definitions.py",)
    signs = Bash.signs + r" alias -- () { unalias function shopt setopt source ~/.bashrc \n '\'' $1 $@ notes"
    longest = 1_000
    most_calls = 4

    def seeds(self):
        written = strings_in("tests/evaluate/test_user_definitions.py")
        lines = [line + "\n" for text in written for line in text.splitlines()]
        commands = random.Random(1).sample(corpus_commands(), GENERATED)
        aliases = [f"alias -- x={quote(command)}\nalias -- y='x '\n" for command in commands]
        functions = [f"x () {{\n\t{command}\n}}\n" for command in commands]
        return [text for text in written + lines if "alias" in text or "()" in text] + aliases + functions

    def check(self, text):
        home = self.world.home
        folder = home / ".claude/shell-snapshots"
        shutil.rmtree(home / ".local/state", ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        file = one_of([folder / "snapshot-bash-a.sh", folder / "snapshot-zsh-a.sh", home / ".bashrc"], text)
        write(file, text)
        try:
            names = [os.fsdecode(name) for _, name in Definitions(file.read_bytes(), is_snapshot=False).spans]
            calls = [f"{name} {names[0]} notes" for name in names[: self.most_calls]]
            self.judge(command="\n".join([*calls, "ls *"]), client="claude")
        finally:
            file.unlink()


TARGETS = {
    "bash": Bash,
    "powershell": PowerShell,
    "cmd": Cmd,
    "patches": Patches,
    "settings": Settings,
    "snapshots": Snapshots,
}
