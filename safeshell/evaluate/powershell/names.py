"""The cmdlets that have a model, and the aliases that PowerShell starts with."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.session import Session

# Each module of `cmdlets`. It is written out because discovering it would import them all.
FAMILIES = {
    "output": """write-output write-host write-warning write-verbose write-debug write-information write-error out-null
        out-host out-default out-string format-table format-list format-wide start-sleep get-date get-random new-guid
        measure-object""",
    "locations": """set-location push-location pop-location get-location cd.. cd\\ cd~ join-path split-path resolve-path
        convert-path test-path new-psdrive""",
    "listing": "get-childitem get-item",
    "files": """remove-item copy-item move-item rename-item new-item mkdir new-temporaryfile compress-archive
        expand-archive""",
    "content": """get-content set-content add-content clear-content out-file tee-object export-csv export-clixml
        start-transcript select-string import-csv import-clixml format-hex get-filehash""",
    "objects": """where-object foreach-object select-object sort-object convertfrom-json convertfrom-stringdata
        new-object add-member""",
    "definitions": """set-variable new-variable get-variable remove-variable clear-variable set-alias new-alias
        remove-alias set-item clear-item get-command set-strictmode""",
    "running": """invoke-expression invoke-command start-process start-job start-threadjob receive-job wait-job
        measure-command import-module add-type""",
    "web": "invoke-webrequest invoke-restmethod start-bitstransfer send-mailmessage",
    "processes": "get-process stop-process get-nettcpconnection",
    "management": """get-ciminstance get-wmiobject remove-ciminstance remove-wmiobject invoke-cimmethod invoke-wmimethod
        get-service stop-service suspend-service""",
}
MODULE_OF = {name: module for module, names in FAMILIES.items() for name in names.split()}

VIEWERS = frozenset(
    """select-object sort-object where-object select-string format-table format-list format-wide measure-object
    out-string out-host out-null convertto-json head tail grep findstr wc""".split()
)

ALIASES = """
    %=ForEach-Object ?=Where-Object cd=Set-Location chdir=Set-Location clc=Clear-Content cli=Clear-Item
    clp=Clear-ItemProperty cls=Clear-Host clv=Clear-Variable copy=Copy-Item cpi=Copy-Item cvpa=Convert-Path
    del=Remove-Item dir=Get-ChildItem echo=Write-Output epcsv=Export-Csv erase=Remove-Item fhx=Format-Hex fl=Format-List
    foreach=ForEach-Object ft=Format-Table fw=Format-Wide gal=Get-Alias gc=Get-Content gci=Get-ChildItem gcm=Get-Command
    gdr=Get-PSDrive gi=Get-Item gjb=Get-Job gl=Get-Location gm=Get-Member gmo=Get-Module gp=Get-ItemProperty
    gps=Get-Process group=Group-Object gu=Get-Unique gv=Get-Variable icm=Invoke-Command iex=Invoke-Expression
    ipcsv=Import-Csv ipmo=Import-Module irm=Invoke-RestMethod iwr=Invoke-WebRequest md=mkdir measure=Measure-Object
    mi=Move-Item move=Move-Item nal=New-Alias ndr=New-PSDrive ni=New-Item nv=New-Variable oh=Out-Host popd=Pop-Location
    pushd=Push-Location pwd=Get-Location ral=Remove-Alias rcjb=Receive-Job rd=Remove-Item ren=Rename-Item ri=Remove-Item
    rni=Rename-Item rnp=Rename-ItemProperty rp=Remove-ItemProperty rv=Remove-Variable rvpa=Resolve-Path sajb=Start-Job
    sal=Set-Alias saps=Start-Process select=Select-Object set=Set-Variable si=Set-Item sl=Set-Location sls=Select-String
    sp=Set-ItemProperty spps=Stop-Process sv=Set-Variable type=Get-Content where=Where-Object wjb=Wait-Job """
# Elsewhere, these names are left to the system's programs.
WINDOWS_ALIASES = """ ac=Add-Content cat=Get-Content clear=Clear-Host compare=Compare-Object cp=Copy-Item
    diff=Compare-Object gsv=Get-Service kill=Stop-Process ls=Get-ChildItem mv=Move-Item ps=Get-Process rm=Remove-Item
    rmdir=Remove-Item sasv=Start-Service sleep=Start-Sleep sort=Sort-Object spsv=Stop-Service start=Start-Process
    tee=Tee-Object write=Write-Output gcim=Get-CimInstance icim=Invoke-CimMethod rcim=Remove-CimInstance """
LEGACY_ALIASES = """ curl=Invoke-WebRequest wget=Invoke-WebRequest sc=Set-Content gwmi=Get-WmiObject
    iwmi=Invoke-WmiMethod rwmi=Remove-WmiObject """


def built_in_alias(ps: Session, name: str) -> str:
    """What a name stands for, or else the name."""
    entry = f" {name.lower()}="
    for table in (ALIASES, WINDOWS_ALIASES, LEGACY_ALIASES) if ps.is_windows else (ALIASES,):
        if entry in table and (table is not LEGACY_ALIASES or ps.is_legacy):
            return table.partition(entry)[2].split(maxsplit=1)[0]
    return name
