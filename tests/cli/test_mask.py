"""`safeshell mask`, and the asks that point to it."""

from click.testing import CliRunner

from safeshell import check
from safeshell.cli import main

KEY = "Zq8Secret4f9Kd2Lm7Xv1Tb"


def test_it_prints_the_file_line_for_line(tmp_path):
    (tmp_path / ".env").write_bytes(f"# caf\xe9\r\nPORT=1\r\nAPI_KEY={KEY}\r\n".encode("latin-1"))
    result = CliRunner().invoke(main, ["mask", str(tmp_path / ".env")])
    assert (result.exit_code, result.stdout_bytes) == (0, b"# caf\xe9\r\nPORT=1\r\nAPI_KEY=[safeshell:masked]\r\n")


def test_it_refuses_a_key(tmp_path):
    (tmp_path / "server.pem").write_text(KEY)
    result = CliRunner().invoke(main, ["mask", str(tmp_path / "server.pem")])
    assert result.exit_code == 3
    assert "can't be masked" in result.output
    assert KEY not in result.output


def test_an_ask_names_the_file_to_mask(tmp_path):
    (tmp_path / "my api").mkdir()
    (tmp_path / "my api/.env").write_text(f"API_KEY={KEY}\n")
    (finding,) = check("cd 'my api' && rev .env", tmp_path).findings
    assert finding.hint.endswith("safeshell mask 'my api/.env'")
    assert check("safeshell mask 'my api/.env'", tmp_path).verdict == "allow"


def test_explain_shows_no_secret(tmp_path):
    (tmp_path / ".env").write_text(f"API_KEY={KEY}\n")
    command = '. ./.env; echo "$API_KEY" "$(cut -c9-20 .env)"; python3 -c "print(open(\'.env\').read())"; rm "$API_KEY"'
    output = CliRunner().invoke(main, ["explain", "--cwd", str(tmp_path), command]).output
    assert "API_KEY in .env" in output
    assert KEY[:6] not in output
