"""One call's effects in a small tree, without the shell around it. Nothing is run."""

import shlex

from safeshell.base.holes import show
from safeshell.host import Host
from safeshell.programs import describe, lookup
from safeshell.world.call import Call
from safeshell.world.disk import Disk, Journal
from safeshell.world.effects import Code, Copy, Delete, Exit, Link, OnPath, Permit, Print, Run, Write

FILES = {"a.txt": "one\ntwo\n", "b.txt": "", "src/c.py": "two\n", "src/deep/d.py": "three\n", ".hidden": "one\n"}


def plant(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    (folder / "link").symlink_to("src")
    return folder


def effects_of(line, folder, stdin=None):
    name, *args = shlex.split(line)
    host = Host(str(folder), {"HOME": str(folder / "home")})
    host.bsd = False
    call = Call(name, args, str(folder), Disk(host, Journal(), 0, 0), lambda _all: {}, stdin, wanted=True)
    return list(describe(call, *lookup(name)))


def output_of(line, folder, stdin=None):
    return "".join(effect.text for effect in effects_of(line, folder, stdin) if isinstance(effect, Print))


def deeds_of(line, folder, stdin=None):
    """What the call does besides printing, each effect in a few words."""
    effects = [effect for effect in effects_of(line, folder, stdin) if not isinstance(effect, Print | Exit)]
    return sorted(show(_in_words(effect)).replace(f"{folder}/", "") for effect in effects)


def _in_words(effect):
    kind = type(effect).__name__.lower()
    match effect:
        case Delete():
            return f"delete {'tree ' if effect.recursive else ''}{effect.path}"
        case Write():
            return f"{effect.mode} {effect.path}"
        case Copy():
            return f"{kind} {effect.source} to {effect.path}"
        case Link():
            return f"link {effect.path} to {effect.target}"
        case Permit():
            return f"permit {effect.mode or 'owner'} {effect.path}"
        case OnPath():
            return f"{kind} {effect.path}"
        case Run():
            return f"run {' '.join(effect.args)}"
        case Code():
            return f"{effect.language} {effect.path or effect.text}"
    return kind
