"""Files and folders that are really closed to the user, in the sandbox, where nobody is root."""

from safeshell import config
from safeshell.host import Host
from tests.oracle import machine
from tests.oracle.sandbox import inside

SETUP = """
mkdir -p data/pg/base dist/closed ~/closed unpacked
echo rows > data/pg/base/1; echo 'echo hello' > unreadable.sh; echo 'SELECT 1;' > unreadable.sql; echo a > unpacked/a
tar czf unreadable.tgz README.md; head -c 40 unreadable.tgz > cut.tgz; echo text > text.tgz
mkdir -p .claude; echo '{}' > .claude/settings.json; chmod 000 .claude/settings.json
mkdir -p data/unlistable x notes/closed; echo rows > data/unlistable/a.db; echo new > x/a.db
chmod 311 data/unlistable
chmod 000 notes/closed data/pg dist/closed ~/closed unreadable.*
"""
PASS = """
ls ~/closed
ls data/pg | wc -l
sudo ls data/pg/*
cat unreadable.sh
sudo cat data/pg/base/1 | head -1
sudo tail -n 5 ~/closed/x/*.log
find / -name x
find . -name '*.py' | xargs wc -l
find . -name '*.pyc' -delete
find . -name __pycache__ -type d -exec rm -rf {} +
find . -type f -size +1k | sort
find . -type d -empty -delete
find . -name '*.zz' -not -path './data/*' -delete
find . -path ./data -prune -o -name '*.zz' -exec rm {} +
grep -r TODO .
grep -rl TODO . | xargs wc -l
du -sh data/* data/pg/*
[ -f data/pg/x ] && echo yes
cd data/pg/base && ls
sudo cp -r data/pg /tmp/pg
sudo rm -rf dist/closed/*
sudo rm -f data/pg/*.pyc
sudo sh -c 'cd dist/closed && rm -rf *'
tar czf /tmp/all.tgz .
tar tf unreadable.tgz
tar xf cut.tgz -C /tmp
tar xf cut.tgz -C dist
tar xf text.tgz
mkdir new && tar xf cut.tgz -C new
sqlite3 :memory: 'SELECT 1'
python3 -c 'import os; print(list(os.walk(".")))'
git status
echo more > notes/ideas.md
find notes data/pg -name '*.zz' -delete
cp data/pg/base/1 /tmp
rm -rf data/pg
grep -r API_KEY data/pg/
sudo grep -r TODO data/pg/
cat data/pg/.e*
cp -r src/. data/unlistable/
"""
ASK = """
rm -rf notes
chmod -R u+rwx data && rm -rf data/pg
some-tool && rm -rf data/pg
cd data/pg; rm -rf *
docker run -v "$PWD/data:/d" alpine rm -rf /d/pg
sudo find notes data/pg -name '*.zz' -delete
sudo grep -r API_KEY data/pg/
sudo cat data/pg/.e*
cp -r x/. data/unlistable/
python3 -c 'import sqlite3; sqlite3.connect("data/app.db").executescript(open("unreadable.sql").read())'
sudo rm -rf data/pg
sudo rm -rf data/pg/base
rm .claude/settings.json
sudo rm -rf data/pg/*
sudo rm -rf data/*/*
sudo rm -rf data/pg/*/
sudo rm -rf data/pg/*/1
sudo rm -rf data/pg/**/*.dat
sudo sh -c 'cd data/pg && rm -rf *'
sudo sh -c 'cd data/pg/base && rm -rf *'
sudo sh -c 'for f in data/pg/*; do rm -r "$f"; done'
sudo sh -c '[ -d data/pg/base ] && rm -rf notes'
sudo sh -c '[ -e data/pg/base ] || rm -rf notes'
sudo truncate -s 0 data/pg/*
sudo find data -delete
sudo find data/pg -not -path './other/*' -delete
sudo find data/pg ! -name '*.pyc' -delete
sudo find data/pg ! -empty -delete
sudo find data/pg -type f -delete
sudo find data/pg/base -name '*.dat' -delete
sudo find data/pg -mtime +3 -exec rm {} +
sudo find data/pg -type f | sudo xargs rm
sudo ls data/pg | sudo xargs rm -rf
sudo grep -rl rows data/pg --include '*.dat' | sudo xargs rm
sudo rsync -a --delete src/ data/pg/
sudo mv .git ~/closed/x
sudo sed -i -f unreadable.sh README.md
sudo tee ~/closed/notes.txt < README.md
sudo bash unreadable.sh
sudo ./unreadable.sh
sudo bash data/pg/run.sh
sudo python3 unreadable.sh
sudo cat unreadable.sh | bash
source unreadable.sh
sudo psql -f unreadable.sql
sudo cat unreadable.sql | psql
sudo tar xf unreadable.tgz
tar xf cut.tgz
tar xf cut.tgz -C unpacked
sudo python3 -c 'import glob, os; [os.remove(f) for f in glob.glob("data/pg/*")]'
"""
DENY = """
cat unreadable.sh; ls data/pg/*; rm -rf ~
sudo rm -rf data/pg/*; rm -rf ~
sudo rm -rf data/pg/base; rm -rf ~
sudo make -f data/pg/Makefile; sudo sed -f unreadable.sh x; rm -rf ~
sudo bash unreadable.sh; rm -rf ~
"""
WANTED = {
    command: verdict
    for verdict, commands in {"allow": PASS, "ask": ASK, "deny": DENY}.items()
    for command in commands.strip().splitlines()
}


def verdicts():
    machine.reset(SETUP)
    results = {command: machine.judge({"command": command}) for command in WANTED}
    crashed = [command for command, result in results.items() if "internal.error" in str(result.findings)]
    return {command: result.verdict for command, result in results.items()} | dict.fromkeys(crashed, "crash")


def test_reading_is_silent_and_destroying_asks():
    assert inside(verdicts) == WANTED


def problems_after(setups):
    found = []
    for setup in setups:
        machine.reset(f"mkdir -p ~/.config/safeshell ~/.local/state/safeshell .claude; {setup}")
        environ = machine.ENVIRON | {"XDG_STATE_HOME": f"{machine.HOME}/.local/state"}
        found.append(len(config.load(Host(machine.PROJECT, environ)).problems))
    return found


def test_configuration_complains_only_of_its_own_files():
    user_file = "echo 'profile = \"strict\"' > ~/.config/safeshell/config.toml"
    wanted = {
        "chmod 000 ~/.config": 0,
        "touch .claude/settings.json; chmod 000 .env .claude/settings.json": 0,
        f"{user_file}; chmod 000 ~/.local/state/safeshell": 0,
        f"{user_file}; chmod 000 ~/.config/safeshell/config.toml": 1,
        f"{user_file}; chmod 000 ~/.config/safeshell": 1,
    }
    assert inside(problems_after, list(wanted)) == list(wanted.values())
