"""Commands made to exhaust the analysis, and large ordinary ones. Tests check the verdicts, and benchmarks the cost."""

SETUP = r"""
mkfifo pipe; ln -s loop loop; mkdir maze; for i in 1 2 3 4 5 6 7 8; do ln -s . maze/$i; done
mkdir -p far/below/top; cd far/below/top
seq 20000 > lines.txt
repeat() { yes -- "$1" | head -n "$2" | tr -d '\n'; }
repeat PORT=1 50000 > large.env
for n in 1 2 3 4 5; do { printf '#'; repeat ' ' 250000; } > "blank$n.env"; done
{ printf '{"'; repeat a_ 5000; printf '": ['; repeat '"a", ' 1000; } > secrets.json
{ repeat a_ 5000; echo ': |'; yes ' a' | head -n 1000; } > secrets.yml
{ echo 'A="'; yes -- '-----BEGIN' | head -n 1000; } > open.env
"""
FAR = "far/below/top"  # further down than the settings files that every call looks for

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


def in_patch(sections):
    return f"apply_patch <<'EOF'\n*** Begin Patch\n{sections}*** End Patch\nEOF"


PAST_A_LIMIT |= {
    "PowerShell: parentheses": in_powershell("(" * 5_000 + "1" + ")" * 5_000),
    "PowerShell: blocks": in_powershell("& { " * 5_000 + "1" + " }" * 5_000),
    "PowerShell: doubling": in_powershell("$a = 'aaaaaaaa'; " + "$a += $a; " * 80),
    "PowerShell: doubling array": in_powershell("$a = 1, 2; " + "$a += $a; " * 80),
    "PowerShell: expression of itself": in_powershell("$x = 'iex $x'; iex $x"),
    "PowerShell: wildcard through links": in_powershell("Remove-Item maze" + "/*" * 12),
    "PowerShell: doubling by -join": in_powershell("$a = 'aa'; " + "$a = ($a, $a) -join ''; " * 80),
    "PowerShell: doubling by -f": in_powershell("$a = 'aa'; " + "$a = '{0}{0}' -f $a; " * 80),
    "PowerShell: doubling by a cmdlet": in_powershell("$a = 'aa'; " + "$a = Join-Path $a $a; " * 80),
    "PowerShell: doubling table": in_powershell("$a = @{k = 1}; " + "$a += $a; " * 80),
    "PowerShell: doubling list": in_powershell("$a = [Collections.ArrayList]@(1); " + "$a.AddRange($a); " * 80),
    "PowerShell: arrays that share": in_powershell("$a = 'aa'; " + "$a = $a, $a; " * 80 + '"$a"'),
    "PowerShell: deep array": in_powershell("$a = ,$a; " * 100),
    "PowerShell: list that holds itself": in_powershell("$a = [Collections.ArrayList]@(1); $a.Add($a); $a.Name"),
    "PowerShell: form that holds itself": in_powershell("$t = @{}; $t.self = $t; irm https://example.com -Body $t"),
    "cmd: jumps to any label": in_batch_file("set /p X=\n" + "".join(f":l{n}\ngoto %X%\n" for n in range(500))),
    "patch: doubling": "p=$'+a\\n'; " + "p=$p$p; " * 20 + 'apply_patch "*** Add File: a\n$p"',
    "cmd: parentheses": in_batch_file("(" * 5_000),
    "cmd: calls": in_batch_file("call " * 500 + "x"),
    "cmd: recursion": in_batch_file(":a\ncall :a"),
    "cmd: doubling": in_batch_file("set A=aa\n" + "set A=%A%%A%\n" * 80),
}
# So do these, but only after a while.
SLOWLY_PAST_A_LIMIT = {
    "PowerShell: many replacements": in_powershell("$a = 'a' * 300 * 300 * 20; $b = $a -replace 'a', '$`'"),
    "PowerShell: comparisons of a long text": in_powershell("$a = 'a' * 300 * 300 * 100; " + "$a -eq 1; " * 3_000),
    "cmd: words in every folder": in_batch_file("for /r %%f in (" + "a " * 20_000 + ") do rem"),
    "patch: one file again and again": in_patch(f"*** Update File: {FAR}/lines.txt\n@@\n-missing\n" * 1_000),
    "patch: deep path": in_patch("*** Add File: " + "a/" * 1_500 + "b\n+a\n"),
    "settings: many large files": f"cat {FAR}/blank*.env",
}
# Each shows a settings file in which all counts as secret.
SECRET = {
    "settings: size": f"cat {FAR}/large.env",
    "settings: long name of many items": f"cat {FAR}/secrets.json",
    "settings: long name of many lines": f"cat {FAR}/secrets.yml",
    "settings: open quote and keys": f"cat {FAR}/open.env",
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
    "patch: FIFO and link loop": in_patch("*** Update File: pipe\n@@\n-a\n*** Update File: loop/a\n@@\n-a\n"),
    "cmd: many backslashes": "cmd /c 'echo " + "\\" * 100_000 + "x\"'",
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


# The same for the other readers: what makes a command of the steps, and a step.
READERS_STEPS = {
    "PowerShell: assignments": (in_powershell, "$v{n} = 'a' + {n}"),
    "PowerShell: Windows' variables": (lambda code: in_powershell(code).replace("pwsh", "pwsh.exe"), "$env:V{n} = 1"),
    "PowerShell: throws": (lambda code: in_powershell(f"try {{ {code} }} catch {{}}"), "tool; $v{n} = 1"),
    "cmd: variables": (in_batch_file, "set V{n}=1\nsetlocal\nendlocal"),
    "cmd: jumps": (in_batch_file, "goto a\n:a"),
    "patch: new files": (lambda steps: in_patch(steps + "\n"), "*** Add File: new/{n}\n+a"),
}


def repeated_for_reader(kind, count):
    command_of, step = READERS_STEPS[kind]
    return command_of("\n".join(step.format(n=n) for n in range(count)))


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
    "blank after a name": "alias 'x\t=y'\n",
    "many aliases": "".join(f"alias -- a{n}='ls'\n" for n in range(20_000)),
    "NULs and bytes": "alias -- x='echo \0\udcff'\nalias \udcff\0=1\n",
}
