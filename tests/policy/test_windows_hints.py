import pytest

from safeshell.host import Host
from safeshell.policy.windows_hints import in_cmd


@pytest.mark.parametrize(
    ("hint", "respelt"),
    [
        (
            "To keep it: mv notes 'a b/c' ~/kept",
            'move notes "%USERPROFILE%\\kept" && move "a b\\c" "%USERPROFILE%\\kept"',
        ),
        ("To keep it: cp -p src/a.py src/a.bak && git stash", "copy src\\a.py src\\a.bak && git stash"),
        ("To keep it: mkdir -p a/b && echo 'x&y' >> a/b/c", "mkdir a\\b && >>a\\b\\c echo x^&y"),
        ("To keep it: ask the user.", "ask the user."),
    ],
)
def test_a_hint_for_cmd_is_in_its_words(hint, respelt):
    assert in_cmd(hint, Host()) == "To keep it: " + respelt
