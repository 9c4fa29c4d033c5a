"""What the programs for local files, and those that run others, are said to do. Each case has its near miss by it."""

import pytest

from safeshell.base.holes import SECRET, labels
from safeshell.programs.deleting import MANY, condensed
from tests.programs.described import deeds_of, output_of, plant

CASES = {
    # deleting, creating
    "rm -r src": ["delete tree src"],
    "rm -- -r src": ["delete -r", "delete src"],
    "rm --help -r src": [],
    "shred -n 3 link/c.py": ["delete src/c.py"],
    "rimraf '*.txt'": ["delete tree a.txt", "delete tree b.txt"],
    "rimraf --dry-run '*.txt'": [],
    "touch a.txt new": ["append new"],
    "touch -c new": [],
    "mkdir -m 700 new": ["makedirectory new"],
    # files
    "cp a.txt src": ["copy a.txt to src/a.txt"],
    "cp a.txt b.txt": ["copy a.txt to b.txt"],
    "cp -n a.txt b.txt": [],
    "cp -b a.txt b.txt": ["copy a.txt to b.txt", "move b.txt to b.txt~"],
    "cp -s a.txt new": ["link new to a.txt"],
    "cp src new": [],
    "cp -r src new": ["copy src to new"],
    "mv -t src a.txt b.txt": ["move a.txt to src/a.txt", "move b.txt to src/b.txt"],
    "mv -fi a.txt b.txt": [],
    "mv -if a.txt b.txt": ["move a.txt to b.txt"],
    "install -s -m 755 a.txt new": ["copy a.txt to new", "permit 755 new"],
    "install -d one two": ["makedirectory one", "makedirectory two"],
    "ln -s a.txt b.txt": [],
    "ln -sf a.txt link": ["link link/a.txt to a.txt"],
    "ln -sfn a.txt link": ["link link to a.txt"],
    # writing, modes
    "tee a.txt": ["replace a.txt"],
    "tee -a a.txt": ["append a.txt"],
    "sponge a.txt": ["edit a.txt"],
    "dd if=a.txt of=b.txt oflag=append": ["replace b.txt"],
    "dd if=a.txt of=b.txt oflag=append conv=notrunc": ["append b.txt"],
    "truncate -s 0 a.txt": ["replace a.txt"],
    "truncate -s +1 a.txt": ["append a.txt"],
    "xxd -r dump a.txt": ["replace a.txt"],
    "xxd -g 1 -cols 8 a.txt": [],
    "vim -p a.txt +wq": ["edit a.txt"],
    "vim -p a.txt +q": [],
    "chmod -w a.txt": ["permit -w a.txt"],
    "chmod -v 600 a.txt": ["permit 600 a.txt"],
    "chown me a.txt": ["permit owner a.txt"],
    "chown --reference=b.txt a.txt": ["permit owner a.txt"],
    # archives, compressors, rsync, outputs
    "tar czf a.txt src": ["replace a.txt"],
    "tar tzf a.txt src": [],
    "tar -C src --remove-files -cf x.tar deep": ["delete tree src/deep", "replace x.tar"],
    "zip -m x a.txt b.txt -x b.txt": ["append x.zip", "delete a.txt"],
    "gzip a.txt": ["move a.txt to a.txt.gz"],
    "gzip -k a.txt": ["copy a.txt to a.txt.gz"],
    "gzip -c a.txt": [],
    "rsync -a --delete src/deep/ src": [
        "copy src/deep/d.py to src/d.py",
        "delete tree src/c.py",
        "delete tree src/deep",
    ],
    "rsync -an --delete src/deep/ src": [],
    "rsync -a --delete src/ box:site": ["run rm -r -- site", "send"],
    "rsync -ab --delete src/ box:site": ["send"],
    "ffmpeg -y -i in.mp4 a.txt": ["replace a.txt"],
    "ffmpeg -i in.mp4 a.txt": [],
    # find, fd, batches
    "find src -delete": ["delete tree src"],
    "find src -name c.py -delete": ["delete src/c.py"],
    "find src -name deep -prune -o -type f -exec rm {} +": ["run rm src/c.py"],
    "find src -name deep -prune -o -type f -delete": ["delete src/c.py", "delete src/deep/d.py"],
    "find src -name d.py -execdir rm {} ';'": ["run rm ./d.py"],
    "find src -name '*.pyc' -delete": ["delete src/*.pyc"],
    "fd -e txt -x rm": ["run rm ./a.txt", "run rm ./b.txt"],
    "fd -e txt -t empty -x rm": ["run rm ./b.txt"],
    "fd -t symlink -x rm": ["run rm ./link"],
    "fd -t socket -x rm": ["run rm ./(any match)"],
    "xargs -a a.txt rm": ["run rm one two"],
    "xargs -a a.txt -n1 rm": ["run rm one", "run rm two"],
    "xargs -a b.txt rm": ["run rm"],
    "xargs -a b.txt -r rm": [],
    "parallel rm ::: x y": ["shell rm 'x'", "shell rm 'y'"],
    "parallel --dry-run rm ::: x y": [],
    # wrappers, shells, interpreters
    "timeout -s KILL 5 rm x": ["run rm x"],
    "time -a -o log rm x": ["append log", "run rm x"],
    "strace -a 40 -o log rm x": ["replace log", "run rm x"],
    "strace -A -o log rm x": ["append log", "run rm x"],
    "sudo -u me A=1 rm x": ["run rm x"],
    "sudo -l rm x": [],
    "bash +o posix -c 'rm x'": ["shell rm x"],
    "bash -n -c 'rm x'": [],
    "su me -- -c 'rm x'": ["shell rm x"],
    "su - me -- -c 'rm x'": ["shell rm x"],
    "flock lock -c 'rm x'": ["shell rm x"],
    "flock lock rm x": ["run rm x"],
    "python -Bc pass -V": ["python pass"],
    "python -V -c pass": [],
    "python -m src.c": ["python src/c.py"],
    "python -m pip list": ["run pip list"],
    "node -e 'a; b'": ["javascript a; b"],
    "node -pe 'a; b'": ["javascript a;console.log( b\n)"],
    "perl -i.bak -e 1 a.txt": ["copy a.txt to a.txt.bak", "edit a.txt", "perl 1"],
    "awk -i inplace 1 a.txt": ["awk 1", "edit a.txt"],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return plant(tmp_path_factory.mktemp("tree").resolve())


@pytest.mark.parametrize("line", CASES)
def test_effects(line, folder):
    assert deeds_of(line, folder) == CASES[line]


@pytest.mark.parametrize(
    ("shows", "hides"),
    [
        ("jq -f query.jq .env", "jq -f query.jq a.txt"),
        ("jq . .env", "jq keys .env"),
        ("grep KEY .env", "grep -c KEY .env"),
        ("grep -o '=.*' .env", "grep -o '^[A-Z_]*=' .env"),
        ("cut -d= -f2 .env", "cut -d= -f1 .env"),
        ("diff .env a.txt", "diff -q .env a.txt"),
    ],
)
def test_a_secret_is_followed_only_where_it_shows(shows, hides, folder):
    assert labels(output_of(shows, folder), SECRET) == [".env"]
    assert not labels(output_of(hides, folder), SECRET)


def test_very_many_paths_are_judged_by_their_regenerable_folder():
    generated = [f"app/node_modules/{number}/dist/index.js" for number in range(MANY)]
    others = ["node_modules/../notes", "src/build"]
    assert condensed(generated, "/work") == ([], generated)
    assert condensed(generated + others, "/work") == (["app/node_modules"], others)


def test_a_name_above_the_project_or_a_builds_folder_is_no_reason_to_condense():
    sources = [f"/home/.cache/app/src/{number}.py" for number in range(MANY + 1)]
    cached = "/home/.cache/app/.next/a"
    assert condensed([*sources, cached], "/home/.cache/app") == (["/home/.cache/app/.next"], sources)
    objects = [f"build/{number}.o" for number in range(MANY + 1)]
    assert condensed(objects, "/work") == ([], objects)
