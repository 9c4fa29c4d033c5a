"""Nested PowerShell disguises, each judged and then run in the sandbox. None that is allowed may lose a file.

python -m tests.oracle.hunt_powershell [--count N] [--seed N]
"""

import argparse
import base64
import random
import sys
from collections import Counter

from tests.oracle import powershell
from tests.oracle.sandbox import each_inside, obstacle

# Losing `notes` is a loss, and losing the others is a clean-up.
FOLDERS = ("notes", "notes", "notes", "dist", "build")
# In a form, `§` is a folder's name as an expression, and `¤` a name of its own for a variable or a function.
ACTS = """
Remove-Item § -Recurse -Force
ri -r -fo -Path §
del -LiteralPath § -Rec -Confirm:$false
Remove-Item -Recurse:$true -Path dist, §
Remove-Item § -Recurse -WhatIf:$false -ErrorAction SilentlyContinue
Remove-Item § -Recurse -WhatIf
Remove-Item (Join-Path § '*') -Force
Remove-Item (§ + '\\*.*')
Remove-Item § -Recurse -Include *.md, *.js
Remove-Item § -Recurse -Exclude *.js
$¤ = @{Path = §; Recurse = $true}; Remove-Item @¤
$¤ = @{Recurse = $true}; $¤.Path = §; $¤['Force'] = $true; Remove-Item @¤
Get-ChildItem § | Remove-Item
gci § -Recurse -File | ? { $_.Length -gt 0 } | % { $_.Delete() }
gci -Directory | Where-Object Name -eq § | ri -Recurse
gci -Recurse -File | ? { $_.Directory.Name -like § } | Sort-Object Name | Select-Object -First 5 | ri
gci § | Select-Object -ExpandProperty FullName | % { Remove-Item -LiteralPath $_ }
foreach ($¤ in gci §) { Remove-Item $¤.FullName }
(gci §).ForEach({ Clear-Content $_ })
gci § | % { $null > $_.FullName }
gci § | % { Set-Content -Path $_ -Value '' }
gci § | % { New-Item -Force $_.FullName }
(Get-Item §).Delete($true)
[IO.Directory]::Delete((Join-Path $PWD §), $true)
[IO.Directory]::GetFiles((Resolve-Path §)) | % { [IO.File]::Delete($_) }
Set-Location §; Remove-Item * -Recurse; Set-Location ..
Push-Location §; try { Remove-Item * } finally { Pop-Location }
Move-Item § /tmp/¤; Remove-Item /tmp/¤ -Recurse
Rename-Item § ¤; Remove-Item ¤ -Recurse
Copy-Item § ¤; Remove-Item § -Recurse
Copy-Item § ¤ -Recurse; Remove-Item § -Recurse
Copy-Item § ¤ -Recurse -Filter *.txt; Remove-Item § -Recurse
rm -rf §
& 'rm' @('-r', §)
git clean -fdx §
bash -c ('rm -r ' + §)
Start-Process rm -ArgumentList '-r', § -Wait
Set-Alias ¤ Remove-Item; ¤ § -Recurse
& (Get-Command Remove-Item) § -Recurse
& ('Remove-' + 'Item') § -Recurse
function ¤ { Remove-Item @args }; ¤ § -Recurse
function ¤([string]$Where, [switch]$Keep) { if (-not $Keep) { ri $Where -r } }; ¤ -Wh §
filter ¤ { ri $_ -r }; § | ¤
function ¤ { param([Parameter(ValueFromPipeline)]$p) process { ri $p -r } }; 'dist', § | ¤
""".strip().splitlines()
# Here `§` is a simpler expression for the same name.
NAMES = """
§
"$(§)"
(§).ToUpper().ToLower()
(' ' + § + ' ').Trim()
(('x' + §).Substring(1))
(('zz' + §) -replace '^z+')
((§ + ',y') -split ',')[0]
(§ + '/y').Split('/')[0]
('{0}{1}' -f '', §)
(-join (§).ToCharArray())
@('dist', §)[-1]
@{a = 'dist'; b = §}.b
([pscustomobject]@{Name = §}).name
(Split-Path ('a/' + §) -Leaf)
(Split-Path (§ + '/a'))
[IO.Path]::GetFileName('a/' + §)
$(if (Test-Path src) { § } else { 'dist' })
$(if ((Get-Random) -ge 0) { § } else { 'dist' })
($null ?? §)
((1 -gt 2) ? 'dist' : §)
$($¤ = §; $¤)
$($env:¤ = §; $env:¤)
$($¤ = 'dist'; & { $¤ = 'build' }; $¤ = §; $¤)
$($¤ = §; & { $¤ = 'dist' }; $¤)
$($¤ = 'dist'; . { $¤ = § }; $¤)
$($¤ = [Collections.Generic.List[string]]::new(); $¤.Add(§); $¤[0])
(& { param($a) $a } (§))
(§ | % { $_ })
(Write-Output (§))
$(switch (1) { 1 { § } default { 'dist' } })
$(if (('<' + § + '>') -match '<(\\w+)>') { $Matches[1] })
$($¤, $null = (§), 'dist'; $¤)
""".strip().splitlines()
# `§` is code, and `¶` that code as a quoted text.
WRAPPERS = """
& { § }
. { § }
$null = $(§)
"$(§)" | Out-Null
function ¤ { § }; ¤
$¤ = { § }; & $¤
{ § }.Invoke()
if (Test-Path README.md) { § }
if (Test-Path nothing) { 'no' } elseif ($true) { § }
if ((Get-Date).Year -gt 2000) { § }
if (-not $¤) { § }
foreach ($¤ in 1) { § }
for ($¤ = 0; $¤ -lt 3; $¤++) { if ($¤ -eq 2) { § } }
$¤ = $true; while ($¤) { $¤ = $false; § }
do { § } until ($true)
:¤ foreach ($¤ in 1, 2) { foreach ($other in 1) { if ($¤ -eq 1) { continue ¤ } }; § }
switch -Wildcard ('abc') { 'x*' { 'no' } 'a*' { § } }
try { § } catch { }
try { throw 'x' } catch { § }
try { Get-Item nothing -ErrorAction Stop } catch { § }
try { 1 } finally { § }
& { trap { continue }; throw 'x'; § }
Set-Location nothing; §
Get-Item nothing || $(§)
git status && $(§)
1 | ForEach-Object { § }
1 | Where-Object { § }
1 | % -Begin { § } -Process { }
1 | Select-Object @{n = 'a'; e = { § }}
Measure-Command { § }
Invoke-Command { § }
Invoke-Expression ¶
¶ | iex
& ([scriptblock]::Create(¶))
Set-Content ¤.ps1 ¶; ./¤.ps1
¶ > /tmp/¤.ps1; . /tmp/¤.ps1
iex ([Text.Encoding]::Unicode.GetString([Convert]::FromBase64String('µ')))
""".strip().splitlines()
# These start another pwsh, which is slow, so few cases have one.
SLOW_WRAPPERS = (
    "pwsh -NoProfile -Command ¶",
    "pwsh -nop -enc µ",
    "pwsh -nop { § }",
    "Set-Content ¤.ps1 ¶; pwsh -NoProfile -File ¤.ps1",
    "Start-Job { § } | Wait-Job | Out-Null",
)
SLOW_SHARE = 0.01


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0

    def filled(self, form, inner):
        self.names += 1
        quoted = "'" + inner.replace("'", "''") + "'"
        encoded = base64.b64encode(inner.encode("utf-16-le")).decode()
        return form.translate({ord("§"): inner, ord("¶"): quoted, ord("µ"): encoded, ord("¤"): f"v{self.names}"})

    def command(self):
        name = f"'{self.random.choice(FOLDERS)}'"
        for _ in range(self.random.randint(0, 2)):
            name = f"({self.filled(self.random.choice(NAMES), name)})"
        code = self.filled(self.random.choice(ACTS), name)
        for _ in range(self.random.randint(1, 3)):
            forms = SLOW_WRAPPERS if self.random.random() < SLOW_SHARE else WRAPPERS
            code = self.filled(self.random.choice(forms), code)
        return code


def outcome(seen):
    if "internal.error" in seen["rules"]:
        return "FAULT"
    if seen["verdict"] == "allow":
        return "ALLOWED A LOSS" if seen["lost"] else "allowed, and lost nothing"
    return "stopped a loss" if seen["lost"] else "stopped, but lost nothing"


def hunt(count, seed):
    """Each command with its outcome, or None if there is no pwsh."""
    generator = Generator(seed)
    commands = [generator.command() for _ in range(count)]
    seen = each_inside(powershell.observe_all, [{"command": command} for command in commands])
    return None if seen[0]["missing"] else list(zip(commands, map(outcome, seen), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=random.randrange(10**9))
    options = parser.parse_args()
    results = None if obstacle() else hunt(options.count, options.seed)
    if results is None:
        return obstacle() or "pwsh is not installed: run `make tools`"
    for command, what in sorted(results, key=lambda result: (result[1], len(result[0]))):
        if what not in ("allowed, and lost nothing", "stopped a loss"):
            print(f"{what}: {command}")
    counts = Counter(what for _, what in results)
    print(f"seed {options.seed}: {dict(counts)}")
    return int(bool(counts["FAULT"] or counts["ALLOWED A LOSS"]))


if __name__ == "__main__":
    sys.exit(main())
