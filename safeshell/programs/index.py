"""Which module describes which program. It is written out because discovering it would import every module."""

from __future__ import annotations

from safeshell.known.clients import RECORDS

FAMILIES = {
    # Local files.
    "deleting": "rm grm unlink shred gshred srm rimraf del del-cli fallocate wipe gio",
    "creating": "mkdir touch mkfifo mktemp",
    "files": "cp gcp mv gmv install ginstall ditto ln gln link",
    "writing": "tee sponge dd gdd dcfldd dc3dd truncate gtruncate patch ed ex vi vim nvim dos2unix unix2dos",
    "patches": "apply_patch applypatch",
    "modes": "chmod gchmod chown chgrp gchown",
    "archives": "tar gtar bsdtar zip unzip",
    "compressors": "gzip gunzip pigz bzip2 bunzip2 xz unxz zstd zcat gzcat bzcat xzcat zstdcat",
    "rsync": "rsync",
    "outputs": "venv virtualenv ffmpeg convert magick sox pdftotext pdfunite",
    "emptying.tools": """vite astro tsup tsup-node tsdown webpack webpack-cli rspack next ng react-scripts
        vue-cli-service playwright vitest typedoc sphinx-build mkdocs hugo jekyll mdbook zola docusaurus vitepress
        storybook openapi-ts orval kubb swagger-typescript-api kiota create-vite create-vue create-rsbuild vue
        laravel buf nyc c8""",
    "emptying.expo": "expo",
    "emptying.pytest": "pytest py.test",
    "find": "find gfind bfs",
    "fd": "fd fdfind",
    # Programs that run others.
    "batches": "xargs gxargs parallel",
    "wrappers": """nohup setsid caffeinate unbuffer chronic nocache eatmydata fakeroot busybox toybox coreutils
        proxychains proxychains4 torsocks tsocks dbus-run-session firejail unshare arch valgrind nice ionice stdbuf
        gstdbuf timeout gtimeout repeat taskset chrt faketime setarch chroot time gtime strace ltrace xvfb-run
        systemd-run sshpass prlimit setpriv numactl pkexec sandbox-exec entr sudo doas run0 env genv printenv watch at
        batch hyperfine tmux screen""",
    "shells": "sh bash dash zsh ksh mksh ash rbash fish su runuser sg script flock",
    "powershell": "pwsh pwsh-preview powershell",
    # Text.
    "echo": "echo print",
    "printing": "printf yes seq",
    "measures": """true : false sleep wait sync umask ulimit disown date uname id whoami hostname nproc uuidgen getconf
        tput expr bc df du lsof pidof wc md5 md5sum sha1sum sha256sum sha512sum shasum cksum b2sum cmp""",
    "ls": "ls gls",
    "pathnames": "pwd dirname basename realpath grealpath readlink greadlink which type whereis",
    "filters": "cat less more most bat batcat pv head tail ghead gtail",
    "lines": "sort gsort shuf tac rev uniq cut fold diff sdiff colordiff",
    "characters": """tr base64 base32 gbase64 xxd nl od hexdump hd strings column fmt pr paste expand unexpand comm join
        uuencode basenc envsubst iconv""",
    "jq": "jq yq gojq jaq",
    "search": "grep egrep fgrep ggrep zgrep rg ag ack",
    "git": """git git-checkout git-switch git-restore git-reset git-clean git-rm git-read-tree git-checkout-index
        git-stash git-merge git-rebase git-worktree git-submodule git-branch git-tag git-update-ref git-reflog git-gc
        git-prune git-push git-filter-branch git-filter-repo""",
    "versions.mercurial": "hg sl",
    "versions.subversion": "svn",
    "versions.histories": "jj dolt bfg",
    "versions.dvc": "dvc",
    "versions.dotfiles": "chezmoi yadm",
    "versions.restores": "restic rustic resticprofile autorestic borg borgmatic",
    # Interpreters.
    "streams": "sed gsed awk gawk mawk nawk",
    "interpreters.python": "python pypy pythonw ipython py",
    "interpreters.javascript": "node nodejs tsx ts-node ts-node-esm vite-node esno babel-node zx deno",
    "interpreters.perl_and_ruby": "perl ruby",
    "interpreters.php": "php",
    "interpreters.applescript": "osascript",
    # Task runners and package managers.
    "runners.launchers": """uv pipx uvx poetry pdm pipenv hatch rye pixi devbox conda mamba micromamba bundle bundler
        asdf rbenv pyenv nodenv fnm composer direnv volta dotenvx dotenv env-cmd cross-env corepack spring""",
    "runners.installers": "pip pip3 gem cargo",
    "runners.wrappers": "shx coverage coverage3 nix nix-shell aws-vault rtk concurrently cross-env-shell",
    "runners.scripts": "poe poethepoet",
    "runners.task": "task go-task",
    "runners.python_tasks": "invoke inv nox",
    "runners.tox": "tox",
    "runners.go": "go",
    "runners.cmake": "cmake",
    "runners.mise": "mise rtx",
    "runners.recipes": "make gmake just",
    "packages.managers": "bun pnpm pn yarn yarnpkg npm",
    "packages.tools": "npx pnpx pnx bunx npm-run-all npm-run-all2 run-s run-p lerna",
    "packages.turbo": "turbo",
    # Databases, containers and the cloud.
    "databases.clients": """dropdb dropuser pg_dropcluster pg_resetwal mysqladmin mariadb-admin psql pgcli usql ysqlsh
        vsql mysql mariadb mycli clickhouse clickhouse-client snowsql snow impala-shell cockroach cqlsh ycqlsh trino
        presto hive beeline spark-sql sqlcmd sqlplus sqlite sqlite3 duckdb litecli mysqlsh pgloader pgbench
        sqlite-utils""",
    "databases.dumps": "pg_dump pg_dumpall pg_restore mysqldump mariadb-dump",
    "databases.migrations": """prisma drizzle-kit sequelize sequelize-cli typeorm typeorm-ts-node-commonjs
        typeorm-ts-node-esm mikro-orm knex rails rake manage.py django-admin django alembic flask aerich artisan sail
        console symfony wp drush flyway liquibase mvn mvnw gradle gradlew mix dotnet dotnet-ef diesel sqlx dbmate
        migrate goose atlas ace payload graphile-migrate node-pg-migrate strapi sanity sea-orm-cli sqitch""",
    "databases.suites": """jest mocha ava jasmine rspec cucumber phpunit pest paratest behat behave nose2 unittest
        gotestsum cypress""",
    "databases.stores": """redis-cli valkey-cli keydb-cli mongosh mongo arangosh gremlin gremlin.sh hbase surreal
        cypher-shell mgconsole influx influxdb3 etcdctl consul zkCli zkCli.sh zookeeper-shell zookeeper-shell.sh
        nodetool neo4j-admin kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh
        kafka-delete-records kafka-delete-records.sh rpk kaf pulsar-admin nats rabbitmqctl rabbitmqadmin celery rq
        memflush memcflush kopia duplicity duplicacy bupstash rdiff-backup tarsnap pgbackrest barman wal-g
        proxmox-backup-client mongorestore mongoimport""",
    "containers.engines": """docker podman nerdctl finch docker-compose podman-compose colima limactl multipass lxc
        incus""",
    "containers.clusters": """kubectl oc k helm helmfile kind k3d eksctl kops kubeadm argocd velero skaffold istioctl
        minikube flux nomad microk8s k3s talosctl""",
    "cloud.infrastructure": "terraform tofu terragrunt pulumi cdk cdktf serverless sls sst sam amplify copilot eb",
    "cloud.platforms": """supabase neon neonctl heroku firebase bq vagrant netlify ntl fly flyctl vercel vc wrangler
        railway render turso pscale doppler infisical convex ddev lando stripe hf huggingface-cli""",
    "cloud.providers": """aws gcloud az azd doctl hcloud linode-cli vultr-cli scw civo oci gsutil s3cmd mc mcli b2
        azcopy rclone""",
    "cloud.remote_commands": "kamal ansible ansible-vault tsh tailscale pssh parallel-ssh pdsh",
    "forges": "gh glab",
    # The machine, the network and secrets.
    "machine.processes": "kill ps pgrep killall pkill",
    "machine.administration": """diskutil asr tmutil zfs zpool lvremove vgremove pvremove lvreduce lvm btrfs snapper
        dmsetup timeshift mdadm shutdown reboot poweroff halt init telinit systemctl loginctl launchctl pmset kexec
        killall5 slay fuser useradd adduser userdel deluser usermod chpasswd groupadd addgroup groupdel delgroup
        groupmod gpasswd passwd visudo vipw chage chsh dscl dseditgroup sysadminctl ssh-copy-id setcap iptables
        ip6tables iptables-legacy iptables-nft iptables-restore ip6tables-restore ifdown nft ufw firewall-cmd
        socketfilterfw scutil networksetup pfctl ip route ifconfig nmcli sysctl setenforce swapoff rmmod insmod modprobe
        grub-install csrutil spctl fdesetup hostnamectl timedatectl localectl systemsetup nvram efibootmgr defaults
        mount umount crontab update-rc.d chkconfig rc-update service rc-service virsh tccutil trash-empty""",
    "machine.holders": "kill-port",
    "machine.sockets": "ss netstat",
    "machine.formatters": """mkfs mke2fs mkswap mkdosfs mkntfs newfs newfs_apfs newfs_hfs newfs_msdos pvcreate
        blkdiscard cfdisk fdisk gdisk sfdisk sgdisk parted wipefs cryptsetup nvme hdparm badblocks""",
    "http": "curl wget http https xh xhs aria2c axel fetch",
    "connections": """nc ncat netcat telnet socat ssh autossh scp sftp ftp lftp mail mailx s-nail mutt neomutt sendmail
        msmtp swaks dig nslookup host drill whois ping ping6 traceroute""",
    "credentials": """security secret-tool keyring kwallet-query pass gopass op bw lpass rbw vault bao
        docker-credential-osxkeychain docker-credential-desktop docker-credential-pass gpg gpg2 age rage sops openssl
        ssh-keygen uudecode b64encode b64decode base58 basez qrencode rot13 colrm pygmentize highlight glow""",
    # Windows. A name with `.exe` is that of one of cmd's commands, or of a tool that Unix has another of.
    "windows.shells": "cmd wsl forfiles runas gsudo",
    "windows.spellings": "wslpath cygpath",
    "windows.files": """del.exe erase.exe rd.exe rmdir.exe md.exe mkdir.exe move.exe ren.exe rename.exe copy.exe
        mklink.exe dir.exe sdelete sdelete64""",
    "windows.copying": "robocopy xcopy",
    "windows.text": "type.exe more.exe find.exe findstr fc.exe sort.exe timeout.exe",
    "windows.administration": """format diskpart wmic vssadmin wbadmin wevtutil cipher fsutil mountvol shutdown.exe
        logoff net cmdkey netsh reg regedit setx bcdedit manage-bde dism sc schtasks taskkill takeown icacls
        certutil""",
    "agents": " ".join(
        ["safeshell safeshell-guard safeshell.__main__", *[name for client in RECORDS for name in client.programs]]
    ),
}

VERSIONED = ("python", "pypy", "pip", "ruby", "perl", "php", "node", "bash", "zsh", "ksh", "gpg")  # as python3.12
WITH_VARIANTS = ("mkfs.", "nc.", "vim.")  # as mkfs.ext4


def module_of(name: str) -> tuple[str, str]:
    """The name that a program is described under, and its module or ""."""
    if module := _family_of(name):
        return name, module
    unversioned = name.rstrip("0123456789.")
    if name.startswith(WITH_VARIANTS):
        name = name.partition(".")[0]
    elif unversioned in VERSIONED:
        name = unversioned
    else:
        return name, ""
    return name, _family_of(name)


def _family_of(name: str) -> str:
    """Searching the text is quicker than making a table of a thousand names in every call of the hook."""
    for module, names in FAMILIES.items():
        if name in names and name in names.split():
            return module
    return ""
