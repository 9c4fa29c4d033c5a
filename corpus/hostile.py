"""Commands made to exhaust the analysis, and large ordinary ones. Tests check the verdicts, and benchmarks the cost."""

SETUP = "mkfifo pipe; ln -s loop loop; mkdir maze; for i in 1 2 3 4 5 6 7 8; do ln -s . maze/$i; done"

# Each goes past a limit.
PAST_A_LIMIT = {
    "size": "echo " + "a" * 20_000_000,
    "subshells": "( " * 5_000 + "ls" + " )" * 5_000,
    "substitutions": "echo " + "$(echo " * 5_000 + ")" * 5_000,
    "defaults": "echo " + "${a:-" * 5_000 + "}" * 5_000,
    "wrappers": "nohup " * 5_000 + "ls",
    "evals": "eval " * 5_000 + "ls",
    "eval of itself": 'x=\'eval "$x"\'; eval "$x"',
    "arithmetic": "echo $((" + "(" * 5_000 + "1" + ")" * 5_000 + "))",
    "arithmetic on itself": "x=x; echo $((x))",
    "brace product": "echo " + "{a,b}" * 60,
    "brace range": "echo {1..999999999999}",
    "nested braces": "echo " + "{a," * 5_000 + "}" * 5_000,
    "doubling": "a=aaaaaaaa; " + "a=$a$a; " * 80,
    "doubling array": "a=(1 2); " + 'a=("${a[@]}" "${a[@]}"); ' * 80,
    "doubling by replacement": "a=aaaa; " + "a=${a//a/$a}; " * 20,
    "doubling file": "echo aaaaaaaa > /tmp/a; " + "cat /tmp/a /tmp/a > /tmp/b; mv /tmp/b /tmp/a; " * 80,
    "recursion": "f() { f; }; f",
    "wide recursion": "f() { " + "f; " * 20 + "}; f",
    "call tree": "f0() { :; }; " + "".join(f"f{n + 1}() {{ f{n}; f{n}; f{n}; }}; " for n in range(30)) + "f30",
    "nested loops": "for a in x{1..150}; do for b in x{1..150}; do for c in x{1..150}; do ls; done; done; done",
    "glob through links": "rm -rf maze" + "/*" * 12,
    "many commands": "ls; " * 400_000,
    "many words": "rm " + "a " * 900_000,
    "find expression": "find . " + "! " * 50_000 + "-delete",
}

# Each can't be read to its end.
UNREADABLE = {
    "FIFO as a script": "bash pipe",
    "device as a script": "bash /dev/zero",
    "open quote": "echo '" + "a" * 10**6,
}

# Each is harmless and within the limits.
PASSING = {
    "endless loop": "while true; do sleep 1; done",
    "counting loop": "i=0; while :; do i=$((i + 1)); done",
    "link loop": "cat loop/a; ls loop/*; rm -f loop",
    "FIFO as input": 'x=$(cat pipe); echo "$x" < pipe',
    "script that runs itself": "echo 'sh /tmp/s' > /tmp/s; sh /tmp/s",
    "pattern with many stars": "[[ " + "a" * 2_000 + " == " + "*a" * 50 + "b ]]",
    "regular expression": "x=$(echo " + "a" * 200 + " | grep -E '(a+)+b')",
    "sed on a long line": "x=$(echo " + "x" * 100_000 + " | sed 's/.*y//; s/x*y//')",
    "NULs and surrogates": "echo a\0b \udc80 '\ud800' > /tmp/\udcff",
    "many branches": "".join(f"if tool {n}; then v{n % 9}={n}; fi; " for n in range(300)) + "echo $v1$v2$v3$v4$v5",
}


def in_powershell(code):
    return f"pwsh -Command - <<'EOF'\n{code}\nEOF"


def in_batch_file(code):
    return f"cat > /tmp/t.bat <<'EOF'\n{code}\nEOF\n/tmp/t.bat"


PAST_A_LIMIT |= {
    "PowerShell: parentheses": in_powershell("(" * 5_000 + "1" + ")" * 5_000),
    "PowerShell: blocks": in_powershell("& { " * 5_000 + "1" + " }" * 5_000),
    "PowerShell: doubling": in_powershell("$a = 'aaaaaaaa'; " + "$a += $a; " * 80),
    "PowerShell: doubling array": in_powershell("$a = 1, 2; " + "$a += $a; " * 80),
    "PowerShell: expression of itself": in_powershell("$x = 'iex $x'; iex $x"),
    "PowerShell: wildcard through links": in_powershell("Remove-Item maze" + "/*" * 12),
    "cmd: parentheses": in_batch_file("(" * 5_000),
    "cmd: calls": in_batch_file("call " * 500 + "x"),
    "cmd: recursion": in_batch_file(":a\ncall :a"),
    "cmd: doubling": in_batch_file("set A=aa\n" + "set A=%A%%A%\n" * 80),
}
UNREADABLE |= {
    "PowerShell: open string": in_powershell("Write-Output '" + "a" * 100_000),
    "PowerShell: FIFO as a script": "pwsh -File pipe",
}
PASSING |= {
    "PowerShell: endless loop": in_powershell("$i = 0; while ($true) { $i++ }"),
    "PowerShell: recursion": in_powershell("function f { f }; f"),
    "PowerShell: long range": in_powershell("1..999999999 | ForEach-Object { $_ }"),
    "PowerShell: table that holds itself": in_powershell("$t = @{}; $t.self = $t; $t"),
    "PowerShell: regular expression": in_powershell("'" + "a" * 200 + "' -match '(a+)+b'"),
    "PowerShell: ring of links": in_powershell("$all = Get-ChildItem maze, loop -Recurse -FollowSymlink"),
    "cmd: endless loop": in_batch_file(":a\nset /a N+=1\ngoto a"),
    "cmd: long range": in_batch_file("for /l %%i in (1,1,999999999) do echo %%i"),
    "cmd: pattern with many stars": in_batch_file("if exist " + "*a" * 50 + "b echo yes"),
}


def heredoc(lines):
    return "cat > /tmp/notes.txt <<EOF\n" + "a line that says rm -rf $HOME\n" * lines + "EOF"


def script(commands):
    steps = ("echo step {n} >> /tmp/log", "v={n}", "mkdir -p /tmp/d{n}", 'touch "/tmp/f$v"', "grep -q x README.md")
    return "\n".join(steps[n % len(steps)].format(n=n) for n in range(commands))


# Long scripts are made of many of one of these. Ten times as many must cost at most twelve times as much.
STEPS = {
    "assignments": "v{n}={n}",
    "exports": "export v{n}={n}",
    "new files": "echo {n} > /tmp/f{n}",
    "appends": "echo {n} >> /tmp/log",
    "pipelines": "v{n}=$(echo {n} | tr 1 2)",
    "conditionals": "if tool {n}; then v{n}=1; else echo x > /tmp/c{n}; fi",
    "functions": "f{n}() {{ local a=$1; echo $a; }}; f{n} x",
    "shells": "v{n}=1; bash -c ls",
    "reads": "read v{n} <<< x",
}


def repeated(kind, commands):
    return "\n".join(STEPS[kind].format(n=n) for n in range(commands))


PASSING |= {"long heredoc": heredoc(10_000), "long script": script(2_000)}

# Snapshots of the user's shell, and start-up files. With each, `x` is judged within the limits.
SHELL_FILES = {
    "open quote": "alias -- x='" + "a\n" * 200_000,
    "open functions": "x () {\n" * 20_000,
    "open evals": "eval $'x () \\\n" * 20_000,
    "long line": "x() { " + "} " * 100_000 + "then " * 50_000,
    "blanks": "x" + " " * 200_000 + "\n" + "x ()\n" * 20_000 + "\n" * 200_000,
    "ring of aliases": "alias -- x='y x '\nalias -- y='x y '\n",
    "function that calls itself": "x () {\n\tx; x\n}\n",
    "file that reads itself": "source ~/.bashrc\n" * 1_000,
    "NULs and bytes": "alias -- x='echo \0\udcff'\nalias \udcff\0=1\n",
}
