"""What a name says about a file or a variable: whether it is secret, or precious."""

from __future__ import annotations

from safeshell.known.clients import RECORDS

DATABASE_ENDS = (".db", ".sqlite", ".sqlite3", ".db3", ".duckdb", ".mdb", ".rdb", ".db-wal", ".sqlite-wal", ".kdbx")
WEIGHT_ENDS = (".safetensors", ".ckpt", ".pt", ".pth", ".gguf", ".onnx", ".h5", ".keras", ".tflite", ".mlmodel")
# These hold weights only if the name says so.
DUMP_ENDS = (".bin", ".pkl", ".pickle", ".joblib", ".npz", ".pb", ".msgpack")
WEIGHT_WORDS = frozenset("model weights checkpoint ckpt".split())

# Files, by their lowered names. With one of these words or ends, a file is no secret whatever else it is called.
EXAMPLES = frozenset("example examples sample samples template tmpl tpl dist default defaults schema".split())
SOURCE_ENDS = tuple(
    ".pub .md .rst .py .js .mjs .cjs .ts .tsx .jsx .go .rs .rb .java .c .h .sh .tf .html .css .gitkeep".split()
)
# A file with one of KEY_ENDS is a private key, unless one of these words says otherwise.
PUBLIC_WORDS = frozenset(
    "ca cacert cacerts cert certs certificate chain fullchain bundle public pub pubkey csr".split()
)
KEY_ENDS = (".pem", ".key", ".p12", ".pfx", ".p8", ".ppk", ".jks", ".keystore", ".keychain", ".keychain-db", ".kdbx")
SECRET_FILES = frozenset(
    """.netrc _netrc .pgpass .my.cnf .pypirc .git-credentials .vault-token .htpasswd .s3cfg .boto .dev.vars .secrets
    credentials credentials.json .credentials.json credentials.toml credentials.tfrc.json secrets.json secrets.yml
    secrets.yaml secrets.toml application_default_credentials.json kubeconfig terraform.tfstate
    terraform.tfstate.backup .terraformrc kaggle.json .databrickscfg .mylogin.cnf""".split()
)
SECRET_STARTS = tuple(
    """id_rsa id_dsa id_ecdsa id_ed25519 service-account service_account serviceaccountkey client_secret""".split()
)
SECRET_PATHS = tuple(
    """/.kube/config /.docker/config.json /gh/hosts.yml /rclone/rclone.conf /.m2/settings.xml
    /composer/auth.json /etc/shadow /etc/gshadow /etc/master.passwd /age/keys.txt
    /huggingface/token /doctl/config.yaml /.fly/config.yml /.config/hub /containers/auth.json
    /.gradle/gradle.properties /postgresql/pgpass.conf /system32/config/sam /system32/config/security""".split()
    + ["/github cli/hosts.yml"]
    + [end for client in RECORDS for end in client.credentials]
)
# All in these is secret, but for the names that follow.
SECRET_FOLDERS = tuple(
    """/secrets/ /.secrets/ /.ssh/ /.gnupg/ /.password-store/ /.aws/sso/ /.aws/cli/ /.azure/ /.config/gcloud/
    /library/keychains/ /.local/share/keyrings/ /ssl/private/ /safeshell/undo/ /appdata/roaming/gcloud/
    /appdata/roaming/gnupg/ /roaming/microsoft/protect/ /roaming/microsoft/credentials/ /local/microsoft/credentials/
    /microsoft/usersecrets/""".split()
)
OPEN_IN_SECRET_FOLDERS = tuple(
    """config known_hosts known_hosts.old authorized_keys .gitignore allowed_signers gpg.conf gpg-agent.conf pubring.kbx
    azureprofile.json readme readme.txt""".split()
)
STORE_NAMES = SECRET_FILES | {path.rpartition("/")[2] for path in SECRET_PATHS}
# Of the secret files, these are plain settings, and so are dotenv files. All others are keys or credential stores.
SETTINGS_FILES = frozenset(
    """.npmrc .pypirc .my.cnf .s3cfg .boto .databrickscfg .secrets gradle.properties secrets.json secrets.yml
    secrets.yaml secrets.toml""".split()
)
SETTINGS_ENDS = (".json", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".conf", ".properties")  # in a project's folder:
PROJECT_SECRET_FOLDERS = ("/secrets/", "/.secrets/")
# Configuration that often has a credential among its settings. Its name makes it no secret: only its content does.
CONFIG_FILES = frozenset(
    """.npmrc .yarnrc .yarnrc.yml bunfig.toml .bunfig.toml pip.conf pip.ini .condarc auth.json auth.toml .sentryclirc
    gradle.properties local.properties key.properties keystore.properties signing.properties sentry.properties
    local.settings.json .mcp.json mcp.json mcp_config.json mcp-config.json claude_desktop_config.json wrangler.toml
    wrangler.json wrangler.jsonc serverless.yml serverless.yaml samconfig.toml database.yml profiles.yml
    cypress.env.json http-client.private.env.json""".split()
)
CONFIG_ENDS = (".tfvars", ".tfvars.json", ".tfbackend", ".pkrvars.hcl")
# These count with one of SETTINGS_ENDS, as in appsettings.Development.json.
CONFIG_STARTS = tuple(
    "appsettings. application. application- config.local. local.config. serverless.env. .secrets. secrets.".split()
)
SECRET_MASK = "[safeshell:masked]"  # what is shown in place of a secret
# What a label says in place of a setting's name, where it can't be more exact.
SOME_SECRETS = "secrets"
PART_OF_A_SECRET = "part of a secret"
LARGEST_SETTINGS = 256_000  # characters of a file that is read; a larger one is secret as a whole
SHORTEST_KNOWN = 8  # characters of a secret that is recognised elsewhere; a shorter one turns up by chance
LONGEST_IN_LABEL = 30  # characters of a name, so that a hole's label has room for two and a number

# Variables, by the words between their underscores.
SECRET_WORDS = frozenset(
    "SECRET SECRETS TOKEN PASSWORD PASSWD PASS PASSPHRASE APIKEY CREDENTIALS PAT PGPASSWORD".split()
)
# These are too common to stop a command for, but what they name is kept out of the log.
DOUBTFUL_WORDS = frozenset("ACCESSKEY AUTH CREDENTIAL KEY PRIVATEKEY PWD SIGNATURE".split())
# KEY counts only beside one of these: API_KEY is secret, and SORT_KEY is not.
KEY_KINDS = frozenset(
    """ACCESS ADMIN ANTHROPIC API APP AUTH AWS DEPLOY ENCRYPTION JWT LICENSE MASTER OPENAI PRIVATE ROLE SERVICE SIGNING
    SSH STRIPE""".split()
)
# A name that ends in one of these only says something about a secret, as TOKEN_FILE does.
ABOUT_SECRETS = frozenset(
    "FILE PATH DIR URL URI NAME ID COUNT LIMIT LENGTH TYPE TTL BUDGET ENDPOINT ARN RATE SIZE EXPIRY THROUGH".split()
)
SECRET_VARIABLES = frozenset(
    """CONNECTION_STRING DATABASE_URL DB_PWD DB_URL MONGODB_URI MONGO_URL MYSQL_PWD POSTGRES_URL REDISCLI_AUTH REDIS_URL
    SLACK_WEBHOOK_URL""".split()
)


def words_of(name: str) -> list[str]:
    """The parts of a file's name, in lower case."""
    return name.lower().replace("-", ".").replace("_", ".").replace(" ", ".").split(".")


def is_env_file(name: str) -> bool:
    return name.startswith((".env.", ".env-", ".env_")) or name.endswith(".env") or name in (".envrc", ".dev.vars")


def _is_private_key(words: list[str], among_certificates: bool) -> bool:
    """`server.pem` and `ca.key` may be private; `ca.pem` and `public.key` are not."""
    if PUBLIC_WORDS.isdisjoint(words) and not among_certificates:
        return True
    return "public" not in words and any("key" in word or "priv" in word for word in words if word != "pubkey")


def is_secret(path: str, home: str = "") -> bool:
    """Whether a file holds keys or credentials. Examples, public keys and certificates don't."""
    lower = path.lower()
    name = lower.rpartition("/")[2]
    if name.endswith(SOURCE_ENDS) or not EXAMPLES.isdisjoint(words_of(name)):
        return False
    if name.endswith(KEY_ENDS):
        return _is_private_key(words_of(name), "/certs/" in lower)
    return (
        is_env_file(name)
        or name in SECRET_FILES
        or name.startswith(SECRET_STARTS)
        or lower.endswith(SECRET_PATHS)
        or "-adminsdk-" in name
        or path == home + "/.npmrc"
        or (name == "environ" and path.startswith("/proc/"))
        or (name.startswith("ssh_host_") and name.endswith("_key"))
        or (name not in OPEN_IN_SECRET_FOLDERS and is_in_secret_folder(path))
    )


def _has_config_name(name: str) -> bool:
    is_of_a_family = name.endswith(CONFIG_ENDS) or (name.startswith(CONFIG_STARTS) and name.endswith(SETTINGS_ENDS))
    return name in CONFIG_FILES or (is_of_a_family and EXAMPLES.isdisjoint(words_of(name)))


def is_config_file(path: str, home: str = "") -> bool:
    """Whether a file is configuration in which only a plain credential is secret, such as a project's .npmrc."""
    return _has_config_name(path.rpartition("/")[2].lower()) and not is_secret(path, home)


def is_settings_file(path: str, home: str = "") -> bool:
    """Whether a file that may hold secrets is plain settings, which can be judged by content and masked."""
    lower = path.lower()
    folder, _, name = lower.rpartition("/")
    if not is_secret(path, home):
        return _has_config_name(name)
    if name.endswith(KEY_ENDS):
        return False
    if any(store in lower for store in SECRET_FOLDERS if store not in PROJECT_SECRET_FOLDERS):
        return False
    if is_env_file(name) or name in SETTINGS_FILES:
        return True
    for mark in PROJECT_SECRET_FOLDERS:
        folder = (folder + "/").replace(mark, "/").removesuffix("/")
    return name.endswith(SETTINGS_ENDS) and not is_secret(f"{folder}/{name}")  # Only its folder makes it secret.


def may_be_settings_file(folder: str, name: str) -> bool:
    """A quick test before `is_settings_file`, for going through many names."""
    lower = name.lower()
    is_for_secrets = "env" in lower or lower in SETTINGS_FILES or lower == ".dev.vars" or "secrets" in folder.lower()
    return is_for_secrets or _has_config_name(lower)


def may_be_store(name: str) -> bool:
    """The same before `is_secret`, for keys and credential stores outside the folders that are secret as a whole."""
    lower = name.lower()
    return lower in STORE_NAMES or lower.endswith(KEY_ENDS) or lower.startswith(SECRET_STARTS) or "-adminsdk-" in lower


def is_in_secret_folder(path: str) -> bool:
    lower = path.lower()
    return any(folder in lower for folder in SECRET_FOLDERS)


def is_readable(text: str) -> bool:
    """Whether a settings file's text can be judged by content: it is not too large, binary, or in UTF-16."""
    return len(text) <= LARGEST_SETTINGS and "\0" not in text


def label_of(name: str, path: str) -> str:
    """How people are told of a secret in a settings file: `API_KEY in .env`."""
    return f"{name[:LONGEST_IN_LABEL] or 'a secret'} in {path.rpartition('/')[2][:LONGEST_IN_LABEL]}"


def is_secret_folder(path: str) -> bool:
    """Whether secrets are kept here, perhaps among other files."""
    return (path.lower() + "/").endswith((*SECRET_FOLDERS, "/.aws/", "/.kube/"))


def is_secret_variable(name: str) -> bool:
    if name in SECRET_VARIABLES:
        return True
    words = name.upper().split("_")
    if words[-1] in ABOUT_SECRETS or "PUBLIC" in words or name == "GOOGLE_APPLICATION_CREDENTIALS":
        return False
    return not SECRET_WORDS.isdisjoint(words) or ("KEY" in words and not KEY_KINDS.isdisjoint(words))


def is_weights(path: str) -> bool:
    name = path.lower().rpartition("/")[2]
    return name.endswith(WEIGHT_ENDS) or (name.endswith(DUMP_ENDS) and not WEIGHT_WORDS.isdisjoint(words_of(name)))


def is_precious(path: str) -> bool:
    """Whether a file is a database, a secret or a model's weights, which nobody could simply write again."""
    name = path.lower()
    if name.endswith(("/thumbs.db", ".swp", ".swo")):
        return False
    return name.endswith((*DATABASE_ENDS, ".tfvars")) or is_weights(name) or is_secret(path)
