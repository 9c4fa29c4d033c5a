import pytest

from safeshell.known import secrets, shapes
from safeshell.known.redact import MASK, _possible_shapes, redact

SECRET = "hunter2Hunter2hunter2"
HIDDEN = [
    "API_KEY=@@ make",
    "export GITHUB_TOKEN='@@ @@'; make",
    'DB_PASSWORD_2="@@ @@" make',
    "PGPASSWORD=@@ psql",
    "AWS_SECRET_ACCESS_KEY=@@ aws s3 ls",
    "tool --password @@ --verbose",
    "tool --api-key=@@",
    "tool -token @@",
    "aws configure set aws_secret_access_key @@",
    "npm config set //registry.example.com/:_authToken @@",
    "curl -H 'Authorization: Bearer @@' example.com",
    'curl -H "authorization: Basic @@" example.com',
    "curl -H 'X-Api-Key: @@' example.com",
    "curl -H 'Cookie: a=@@; b=@@' example.com",
    "curl -su me:@@ example.com",
    """curl -d '{"user": "me", "password": "@@"}' example.com""",
    r"""curl -d "{\"client_secret\":\"@@\"}" example.com""",
    "curl 'https://example.com/?access_token=@@&page=2'",
    "curl https://hooks.slack.com/services/T0/B0/@@",
    "psql postgres://me:@@@db/app",
    "redis-cli -u redis://:a@b@@@cache",
    "git clone https://@@@example.com/app.git",
    "mysql -u root -p@@ app",
    "kubectl create secret generic s --from-literal=db=@@ --from-literal mail='@@'",
    "fly secrets set DB=@@ MAIL=@@ && fly deploy",
    "vault kv put app/db main=@@",
    "aws ssm put-parameter --name db --value @@",
    "dotnet user-secrets set Db @@",
    "sshpass -p '@@' ssh host",
    "docker login -u me -p @@",
    "redis-cli -h cache -a @@",
    "echo @@ | docker login --password-stdin",
    "echo '@@' | sudo -S true",
    "gh secret set NAME --body @@",
    "echo @@ | gh secret set NAME",
    "printf '%s' '@@' | npx wrangler secret put NAME",
    "echo @@ | vercel env add NAME production",
    "gh secret set NAME <<< '@@'",
    "gh secret set NAME <<'EOF'\n@@\n@@\nEOF",
    "GH_PAT=@@ make",
    "az storage ls 'AccountName=shop;AccountKey=@@;EndpointSuffix=x'",
    "curl 'https://example.com/maps?key=@@&zoom=2'",
    "curl 'https://example.com/api?name=a&code=@@'",
    "sqlcmd -S db -U sa -P @@",
    "unzip -P @@ a.zip",
    "7z x -p@@ a.7z",
    "ldapsearch -D me -w @@",
    "sqlplus -s me/@@@db",
    "smbclient //host/share -U me%@@",
    "htpasswd -bc users me @@",
    "keytool -list -storepass @@",
    "openssl pkcs12 -passin pass:@@",
    """psql -c "ALTER USER me PASSWORD '@@'" """,
    "cat > a.yml <<EOF\npassword: @@\nEOF",
    "python -c \"token = '@@'\"",
    "echo ghp_@@ sk-ant-api03-@@ xoxb-@@ eyJ@@.@@.@@",
    "echo '-----BEGIN RSA PRIVATE KEY-----\n@@\n@@\n-----END RSA PRIVATE KEY-----' > id",
]
KEPT = [
    "pat='^def ' COMPAT=1 MONKEY=2 make",
    "git commit --author=me -m 'Refresh the token when it expires'",
    'curl -H "Authorization: Bearer $TOKEN" https://example.com:8443/a@b',
    'TOKEN=$(gh auth token) API_KEY="${KEY}" make',
    "docker login --password-stdin registry < file",
    "kubectl create secret generic s --from-literal=db=$DB --from-file=ca=ca.crt",
    'grep -n "token=" src/auth.py',
    "mkdir -p out && ssh -p 22 host && mysql -P 3306 -p app",
    "git checkout 4b825dc642cb6eb9a060e54bf8d69288fbee4904 task-list-of-the-long-name",
    "git clone ssh://git@example.com/app.git",
    "pytest tests/test_auth.py::test_token --tokenizer=fast",
]


@pytest.mark.parametrize("template", HIDDEN)
def test_secrets_are_masked(template):
    masked = redact(template.replace("@@", SECRET))
    assert "unter2" not in masked
    assert masked.startswith(template[:4])
    assert redact(masked) == masked


@pytest.mark.parametrize("command", KEPT)
def test_the_rest_is_kept(command):
    assert redact(command) == command


def test_what_follows_a_secret_is_kept():
    assert redact("TOKEN=abc;rm -rf x") == f"TOKEN={MASK};rm -rf x"


def test_every_variable_that_may_not_be_printed_is_masked():
    words = sorted(secrets.SECRET_WORDS)
    names = [*words, *secrets.SECRET_VARIABLES, *(f"GITHUB_{word}" for word in words)]
    names += [f"KEY_FOR_THE_{kind}_ACCOUNT_OF_THE_STAGING_SYSTEM" for kind in secrets.KEY_KINDS]
    for name in names:
        assert secrets.is_secret_variable(name)
        assert redact(f"env {name}={SECRET} make") == f"env {name}={MASK} make"


@pytest.mark.parametrize("shape", shapes.PATTERNS)
def test_every_shape_has_an_example_that_its_clue_finds(shape):
    examples = [template.replace("@@", SECRET) for template in HIDDEN]
    matched = [example for example in examples if shapes.mask(example, {shape}, []) != example]
    assert matched
    assert all(shape in _possible_shapes(example.lower()) for example in matched)
