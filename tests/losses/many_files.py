"""Commands on many files, for the test and the benchmark of how their cost grows."""

COMMANDS = {
    "glob": "rm many/flat/*.json",
    "deep glob": "rm many/deep/*/*/*.json",
    "folders": "rm -r many/deep/*",
    "find -delete": "find many/flat -name '*.json' -delete",
    "xargs rm": "find many/deep -type f | xargs rm",
    "loop": 'for file in many/flat/*.json; do rm "$file"; done',
    "append, then delete": 'for file in many/flat/*.json; do echo >> "$file"; rm "$file"; done',
    "shred": "shred -u many/flat/*.json",
    "mv": "mv many/flat/*.json many/old",
    "cp": "cp many/flat/*.json many/old",
}


def setup_for(count, is_tracked):
    """Each folder has something tracked in it, so that git lists its untracked files one by one."""
    return f"""
        mkdir -p many/flat many/old $(seq -f many/deep/%g/inner {count})
        touch many/flat/.keep many/old/.keep many/deep/.keep
        git add many; git commit -qm folders -- many
        for n in $(seq {count}); do
            echo flat $n > many/flat/$n.json; echo old $n > many/old/$n.json; echo deep $n > many/deep/$n/inner/a.json
        done
        {"git add many; git commit -qm files -- many" if is_tracked else ""}"""
