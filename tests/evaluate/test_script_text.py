"""The text of a script: marks and line ends are taken as the real program takes them, and it is held only once."""

import pytest

from tests.oracle import machine
from tests.oracle.sandbox import inside
from tests.world import World

MARK = r"\xef\xbb\xbf"
FILES = [  # the command, its file, and what printf puts there
    ("bash a.sh", "a.sh", rf"{MARK}rm -rf notes\n"),
    ("bash a.sh", "a.sh", rf"{MARK}#!/bin/sh\nrm -rf notes\n"),
    ("bash a.sh", "a.sh", rf"{MARK}cd dist\nrm -rf notes\n"),
    ("./a.sh", "a.sh", rf"{MARK}#!/bin/sh\nrm -rf notes\n"),
    ("bash a.sh", "a.sh", r"rm -rf notes\r\n"),
    ("bash a.sh", "a.sh", r"cd dist\r\nrm -rf notes dist\r\n"),
    ("make wipe", "Makefile", rf"{MARK}wipe:\n\trm -rf notes\n"),
    ("make wipe", "Makefile", rf"{MARK}wipe:\n\trm -rf dist\n"),
    ("make wipe", "Makefile", r"wipe:\r\n\trm -rf notes dist\r\n"),
    ("npm run wipe", "package.json", rf'{MARK}{{"scripts":\r\n{{"wipe": "rm -rf notes"}}}}'),
    ("python3 a.py", "a.py", rf'{MARK}import shutil\r\nshutil.rmtree("notes")\r\n'),
    ("python3 a.py", "a.py", rf'{MARK}import shutil\r\nshutil.rmtree("dist")\r\n'),
    ("node a.js", "a.js", rf'{MARK}require("fs").rmSync("notes", {{recursive: true}})\r\n'),
]


def observed():
    cases = [{"command": run, "setup": f"printf '{text}' > {name}; chmod +x {name}"} for run, name, text in FILES]
    return machine.observe_all(cases)


def test_verdict_follows_what_is_really_lost():
    seen = dict(zip(FILES, inside(observed), strict=True))
    ran = {file: one for file, one in seen.items() if not {"make", "npm", "python3", "node"} & set(one["missing"])}
    assert [file for file, one in ran.items() if (one["verdict"] != "allow") != bool(one["lost"])] == []
    assert {bool(one["lost"]) for one in ran.values()} == {True, False}


@pytest.mark.parametrize("before", ["", "echo '# more' >> Makefile; "])
def test_recipes_share_the_text_of_their_makefile(tmp_path, before):
    setup = r"printf 'all:\n\ttouch a\n\ttouch b\n\ttouch c\n' > Makefile"
    calls = World(tmp_path).judge({"command": before + "make", "setup": setup}).trace.calls
    texts = [at.frame.sources[-1] for call, at in calls if call.name == "touch"]
    assert (len(texts), len(set(map(id, texts)))) == (3, 1)
