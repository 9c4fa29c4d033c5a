"""What counts as secret in a settings file, in each dialect."""

import pytest

from safeshell.known.secrets import SECRET_MASK, is_settings_file
from safeshell.known.settings_text import dotenv_variables, masked

KEY = "Zq8Secret4f9Kd2Lm7Xv1Tb"
HARMLESS = """PORT=3013
export LOG_LEVEL=debug
APP_NAME="My App" # shown in the title
DEBUG=true
API_KEY=
API_KEY=your-api-key-here
STRIPE_SECRET_KEY=sk_test_xxx
TOKEN=<your token>
PASSWORD=${DB_PASSWORD}
GH_TOKEN=$(gh auth token)
TOKEN_TTL=3600
MAX_TOKENS=4096
AUTH_PROVIDER=github
MCP_BASE_URL=http://localhost:3013
DATABASE_URL=postgres://app@localhost:5432/app_test?sslmode=disable
DATABASE_URL="file:./dev.db"
DATABASE_URL=postgres://${DB_USER}:${DB_PASSWORD}@${DB_HOST}/shop
ALLOWED_ORIGINS=http://localhost:3000,http://localhost:5173
MODEL=gpt-4o-mini
AWS_REGION=us-east-1
KEY_FILE=./keys/dev.pem
UPLOADS=./uploads
NODE_OPTIONS=--max-old-space-size=4096
MAIL_FROM=noreply@example.com
# Token: get it from https://example.com/settings/tokens
# PORT=4000
# Set DEBUG=true to see more
use nix"""
# The secrets are in «».
SECRETS = [
    (".env", f"API_KEY=«{KEY}»\nPORT=1"),
    (".env", f"\ufeffexport WHATEVER='«{KEY}»' # new\r\nPORT=1\r\n"),
    (".env", f"APP_NAME=«{KEY}»"),
    (".env", "DB_PASSWORD=«hunter»\nPIN=«1234»\nMYSTERY=«horse»\nPASS=«a#b» # old"),
    (".env", "PASSWORD=«test-horse-battery»\nPASSWORD=«$ecret»"),
    (".env", "CLIENT_ID=«550e8400-e29b-41d4-a716-446655440000»"),
    (".env", f"# OLD_KEY=«hunter»\n# was «{KEY}»\n# admin password: «hunter2»\nPORT=1 # «{KEY}»"),
    (".env", 'KEY="«one»\n«PORT=1»\n«three»"\nPORT=2'),
    (".env", "KEY=«-----BEGIN KEY-----»\n«abc=»\n«-----END KEY-----»\nPORT=2"),
    (".env", 'KEY=«"open # still»\n«stray»\nPORT=2'),
    (".env", "DATABASE_URL=postgres://app:«p@ss/w#rd»@db.internal:5432/shop?sslmode=require"),
    (".env", "REDIS_URL=redis://:«hunter»@localhost\nURL=https://api.example.com/v1?key=«hunter»&page=2"),
    (
        ".env",
        f"SENTRY_DSN=https://«{KEY}»@sentry.io/12\nSLACK_WEBHOOK_URL=https://hooks.slack.com/«services/T0/B0/abc»",
    ),
    (
        ".env",
        "DB_CONNECTION=«Server=db;Password=hunter»\nDB=«root:hunter@tcp(db)/shop»\nPASSWORD=${PASSWORD:-«hunter»}",
    ),
    (".env", "PASSWORD=«hunter22»\nAPP_NAME=my-«hunter22»"),
    (".envrc", f"TOKEN=«$(echo hunter)»\nTOKEN=«$(vault login {KEY})»"),
    ("secrets.json", '{"host": "db" «//» «hunter»\n}'),
    (".npmrc", "registry=https://registry.npmjs.org/\n//registry.npmjs.org/:_authToken=«abc»"),
    (".my.cnf", "[client]\nuser = app\npassword = «one #two»\n; note"),
    ("secrets.toml", '[db]\nport = 5432\nkey = """\n«host = x»\n"""\nalice = «1234»'),
    ("secrets.yaml", "db:\n  host: localhost\n  key: |\n    «host: x»\n  port: 1\nkeys:\n  «- abc»"),
    ("gradle.properties", "signing.password=«one\\»\n  «port=2»\norg.gradle.daemon=true"),
    ("secrets.json", '{"db": {"port": 5432, "password": "«a\\"b»"}, "keys": ["«one»", «22»], "debug": true}'),
]


@pytest.mark.parametrize("line", HARMLESS.splitlines())
def test_a_harmless_line_is_shown(line):
    assert masked(".env", line) == line


@pytest.mark.parametrize(("name", "marked"), SECRETS)
def test_only_the_secrets_are_masked(name, marked):
    first, *rest = marked.split("«")
    expected = first + "".join(SECRET_MASK + piece.partition("»")[2] for piece in rest)
    assert masked(name, marked.replace("«", "").replace("»", "")) == expected


def test_variables_have_their_real_values():
    text = f"\ufeffexport A=1 # one\r\nB=\"x\\ny\"\r\n# C=3\r\nD='a\r\nb'\r\nE = {KEY}\r\nA=2\r\nF=\r\n"
    assert dotenv_variables(text) == {"A": "2", "B": "x\ny", "D": "a\nb", "E": KEY, "F": ""}


def test_keys_and_stores_are_no_settings_files():
    settings = ["/p/.env", "/p/.env.local", "/h/.npmrc", "/p/secrets.yml", "/p/secrets/db.json"]
    others = ["/h/.aws/credentials", "/h/.ssh/.env", "/p/a.pem", "/p/secrets/db", "/p/secrets/service-account.json"]
    assert [path for path in [*settings, *others, "/p/.env.example"] if is_settings_file(path, "/h")] == settings


def test_a_value_full_of_credentials_is_masked_whole():
    pairs = [f"token=Zq8a1b2c3d4e{number}" for number in range(30)]
    assert masked(".npmrc", "options=" + " ".join(pairs)) == "options=[safeshell:masked]"
    assert masked(".npmrc", "options=-v " + pairs[0]) == "options=-v token=[safeshell:masked]"
