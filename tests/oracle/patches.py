"""Generated patches, well formed and not, which the tests apply with the real clients."""

import shutil
from pathlib import Path

from safeshell.api import judge
from safeshell.config import Config
from safeshell.host import Host
from safeshell.world.effects import Delete, Move, Write
from safeshell.world.requests import Patch

FOLDER = "files"
NAMES = [f"{FOLDER}/{name}" for name in ("a.txt", "b.txt", "sub/c.txt", "d e.txt")]
LINES = (
    "one",
    "two",
    "  two",
    "two ",
    "",
    "",
    "three - x",
    "three \u2013 x",
    f"*** Delete File: {NAMES[0]}",
    "@@",
    "+",
)
STRAYS = ("", " ", "text", "@@", "*** End of File", "*** End Patch", "*** Begin Patch", "\\ No newline at end of file")
RARELY = 0.06
UNKNOWN = "a text that we can't work out"


def generate(random):
    """The files to start from, and a patch for them."""
    files = {name: random.choices(LINES, k=random.randrange(8)) for name in NAMES}
    lines = ["*** Begin Patch"]
    for name in random.choices(NAMES, k=random.randint(1, 3)):
        lines += _section(random, name, files[name])
    lines.append("*** End Patch")
    if random.random() < 0.5:
        lines = [changed for line in lines for changed in _mangled(random, line)]
    if random.random() < RARELY:
        lines = [random.choice(["<<EOF", "<<'EOF'", "cat <<'EOF'"]), *lines, "EOF"]
    texts = {name: _joined(random, content) for name, content in files.items()}
    return texts, _joined(random, lines)


def _joined(random, lines):
    end = "\r\n" if random.random() < RARELY else "\n"
    return end.join(lines) + random.choice([end, end, ""])


def _section(random, name, content):
    action = random.choice(["Add", "Delete", "Update", "Update", "Update"])
    lines = [f"*** {action} File: {random.choice(['', '', './', FOLDER + '/../'])}{name}"]
    if action == "Add":
        return lines + ["+" + line for line in random.choices(LINES, k=random.randrange(3))]
    if action == "Delete":
        return lines
    if random.random() < 0.2:
        lines.append(f"*** Move to: {random.choice([*NAMES, FOLDER + '/new/f.txt'])}")
    cut = random.randint(0, len(content))
    for part in random.choice([[content], [content[:cut], content[cut:]]]):
        lines += _hunk(random, part)
    return lines + ["*** End of File"] * (random.random() < 0.2)


def _hunk(random, content):
    start = random.randint(0, len(content))
    lines = [f"@@ {content[start - 1]}" if start and random.random() < 0.3 else "@@"]
    for line in content[start : start + random.randrange(4)]:
        lines.append(random.choice(" -") + random.choice([line, line, line.strip(), line.replace("\u2013", "-")]))
    lines.insert(random.randint(1, len(lines)), "+" + random.choice(LINES))
    return lines


def _mangled(random, line):
    if random.random() > 2 * RARELY:
        return [line]
    spaced = [" " + line, "\t" + line, line + " ", line.replace(": ", ":"), line.replace(": ", ":  "), line.strip()]
    return random.choice([[], [line, random.choice(STRAYS)], *[[one] for one in spaced]])


def _read(folder):
    return {str(file): file.read_bytes().decode() for file in Path(folder, FOLDER).rglob("*") if file.is_file()}


def _plain(text):
    """Clients differ in line ends and blank lines, and Copilot indents new lines anew. No rule looks at those."""
    return None if text is None else [line.strip() for line in text.split("\n") if line.strip()]


def _foreseen(patch, folder, before):
    """For each file, all that we say it may come to hold. None is no file."""
    foreseen = {path: [text] for path, text in before.items()}
    for effect in judge(Patch(patch), Host(folder, {"HOME": "/home/dev"}), Config()).trace.effects:
        if isinstance(effect, Move):
            foreseen.setdefault(effect.path, []).append(effect.at.disk.read(effect.source))
            foreseen[effect.source].append(None)
        elif isinstance(effect, Delete):
            foreseen.setdefault(effect.path, []).append(None)
        elif isinstance(effect, Write):
            foreseen.setdefault(effect.path, []).append(UNKNOWN if effect.text is None else effect.text)
    return foreseen


def compare(folder, files, patch, apply, may_be_unknown):
    """Has `apply` make the patch to new files. Gives whether it changed anything, and what we didn't foresee."""
    shutil.rmtree(Path(folder, FOLDER), ignore_errors=True)
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(text.encode())
    before = _read(folder)
    foreseen = _foreseen(patch, folder, before)
    apply(patch)
    after = _read(folder)
    surprises = [
        f"{patch!r} made {after.get(path)!r} of {path}, {before.get(path)!r}, and not {foreseen.get(path)}"
        for path in before | after
        if _plain(after.get(path)) not in map(_plain, foreseen.get(path, []))
        and not (may_be_unknown and UNKNOWN in foreseen.get(path, []))
    ]
    return after != before, surprises
