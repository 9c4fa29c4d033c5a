"""The cmdlets whose name settles the matter: for the machine, its disks and accounts, and the cloud."""

from __future__ import annotations

from safeshell.base.holes import SECRET, show, unknown
from safeshell.base.patterns import matches
from safeshell.evaluate.powershell.paths import provider_of
from safeshell.world.effects import Act

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.session import Session
    from safeshell.known.rules import RuleId

# Each rule, its sentence, and patterns for the names of the cmdlets that it is for. The first row that fits counts.
ROWS: tuple[tuple[RuleId, str, str], ...] = (
    ("system.power", "Shuts down or restarts the machine", "stop-computer restart-computer"),
    ("system.disk", "Erases a disk or a volume", "format-volume clear-disk initialize-disk remove-partition"),
    (
        "system.storage",
        "Destroys stored data",
        """resize-partition remove-virtualdisk remove-storagepool reset-physicaldisk clear-recyclebin remove-vm
        remove-vmsnapshot remove-vmcheckpoint restore-vmsnapshot restore-vmcheckpoint remove-wbbackupset
        disable-computerrestore restore-computer clear-eventlog remove-eventlog clear-tpm""",
    ),
    (
        "system.config",
        "Changes the machine's accounts",
        """new-localuser set-localuser remove-localuser disable-localuser enable-localuser rename-localuser
        new-localgroup remove-localgroup add-localgroupmember remove-localgroupmember remove-ad* disable-adaccount
        set-adaccountpassword add-adgroupmember add-computer remove-computer rename-computer""",
    ),
    (
        "system.config",
        "Changes the machine's defences or its network",
        """set-mppreference add-mppreference set-netfirewall* new-netfirewallrule remove-netfirewallrule
        disable-netfirewallrule disable-netadapter remove-netipaddress new-netipaddress remove-netroute new-netroute
        set-dnsclientserveraddress disable-bitlocker enable-bitlocker enable-psremoting import-certificate
        new-smbshare remove-smbshare""",
    ),
    (
        "system.config",
        "Changes what the machine has or starts",
        """new-service set-service remove-service register-scheduledtask unregister-scheduledtask set-scheduledtask
        disable-scheduledtask *able-windowsoptionalfeature uninstall-windowsfeature remove-windowscapability
        remove-appx*package set-date set-timezone""",
    ),
    ("database.destroy", "Destroys a database", "remove-dbadatabase remove-dbadbtable* remove-sqldatabase"),
    (
        "cloud.destroy",
        "Destroys a cloud resource",
        """remove-az* remove-s3* remove-ec2* remove-rds* remove-ddb* remove-cfn* remove-eks* remove-ecs* remove-ecr*
        remove-lmfunction remove-iam* remove-r53* remove-secsecret remove-gc[es]* remove-mg* remove-mailbox""",
    ),
)
EXCEPTIONS = ("remove-azcontext", "remove-azaccount")  # They only sign out.
PRINT_SECRETS = "get-azaccesstoken get-azstorageaccountkey get-secsecretvalue"
PLAIN_ON_REQUEST = ("get-secret", "get-azkeyvaultsecret")  # They show the secret only with -AsPlainText.


def by_table(ps: Session, name: str, words: list[str]) -> str:
    """Records what a cmdlet does by its name. Gives a hole for the secret that it prints, if it does."""
    lower = [word.lower() for word in words]
    for rule, sentence, patterns in ROWS:
        if name not in EXCEPTIONS and any(matches(pattern, name) for pattern in patterns.split()):
            ps.record(Act(rule, f"{sentence}: {show(' '.join([name, *words]))}"))
            break
    if what := _set_up_changed(ps, name, lower):
        ps.record(Act("system.config", what))
    if name == "invoke-sqlcmd":
        _run_sql(ps, words)
    is_plain = name in PLAIN_ON_REQUEST and any(word.startswith("-asp") for word in lower)
    return unknown(name, SECRET) if is_plain or name in PRINT_SECRETS.split() else ""


def _set_up_changed(ps: Session, name: str, words: list[str]) -> str:
    """For the cmdlets that matter only with some arguments."""
    if name.endswith("-itemproperty") and any(provider_of(ps, word) == "machine" for word in words):
        return "Changes the registry"
    if name == "set-executionpolicy" and "process" not in words and "currentuser" not in words:
        return "Changes which scripts the whole machine may run"
    return ""


def _run_sql(ps: Session, words: list[str]) -> None:
    from safeshell.evaluate.powershell.native import output_of  # lazy

    options = {"-query": "-Q", "-inputfile": "-i", "-serverinstance": "-S", "-database": "-d"}
    given = [] if not words or words[0].startswith("-") else ["-Q", words[0]]
    for word, value in zip(words, words[1:], strict=False):
        for full, short in options.items():
            if len(word) > 1 and full.startswith(word.lower()):
                given += [short, value]
    output_of(ps, ["sqlcmd", *given])
