"""Which files can be masked, and which secret values are known."""

from safeshell.host import Host
from safeshell.host.known_values import known_to
from safeshell.host.settings_files import masked_text

KEY = "Zq8Secret4f9Kd2Lm7Xv1Tb"


def test_known_secrets_leave_out_short_and_ordinary_values(tmp_path):
    project = tmp_path / "app"
    (project / "apps/web").mkdir(parents=True)
    (project / ".env").write_text(f"PORT=3013\nAPI_KEY={KEY}\nDB_PASSWORD=postgres\nPIN=1234\n")
    (project / "apps/web/.env.local").write_text("DATABASE_URL=postgres://app:k3Jd8sLq0@db/shop\n")
    host = Host(
        project, {"HOME": str(tmp_path), "GH_TOKEN": "t0K3nV4lue99", "NPM_TOKEN": "abc", "EDITOR": "x1y2z3w4v5"}
    )
    assert [(value, source) for value, (source,) in known_to(host).sources.items()] == [
        (KEY, "API_KEY in .env"),
        ("t0K3nV4lue99", "$GH_TOKEN"),
        ("k3Jd8sLq0", "DATABASE_URL in .env.local"),
    ]


def test_what_is_not_plain_text_settings_is_not_masked(tmp_path):
    (tmp_path / "id_rsa").write_text("PORT=1\n")
    (tmp_path / ".env.link").symlink_to("id_rsa")
    (tmp_path / ".env.wide").write_text("PORT=1\n", "utf-16")
    (tmp_path / ".env.large").write_text("PORT=1\n" * 40_000)
    (tmp_path / ".env").write_text("PORT=1\n")
    host = Host(tmp_path, {"HOME": str(tmp_path)})
    assert [path.name for path in tmp_path.iterdir() if masked_text(host, str(path)) is not None] == [".env"]
