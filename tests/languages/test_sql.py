"""Each loss stands next to its near miss."""

import pytest

from safeshell.languages.sql.statements import losses_in
from safeshell.languages.sql.words import words_of

CASES = [
    ("drop table if exists s.a, b", ["Drops the table s.a,b"]),
    ("select 'drop table a'", []),
    ("drop view v cascade", ["Drops the view v"]),
    ("drop view v", []),
    ("alter table a drop column b", ["Drops a part of a"]),
    ("alter table a add foreign key (b) references c on delete cascade", []),
    ("delete from a where b = 2 or 1 = 1", ["Deletes every row of a"]),
    ("delete from a where b = 2 and (c = 3 or 1 = 1)", []),
    ("update a set b = (select 1 from c where d = 2)", ["Overwrites every row of a"]),
    ("update a set b = 1 where d = 2", []),
    ("begin; truncate a; commit", ["Deletes every row of a"]),
    ("begin; truncate a; rollback", []),
    ("create table if not exists a (b int); drop table a", ["Drops the table a"]),
    ("create table a (b int); drop table a", []),
    ("explain analyze delete from a", ["Deletes every row of a"]),
    ("explain delete from a", []),
    ("do $$ begin drop table a; end $$", ["Drops the table a"]),
    ("create trigger t after insert on b begin select 1; delete from a; end", []),
    ("create trigger t after insert on b begin select 1; end; delete from a", ["Deletes every row of a"]),
]


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_losses(text, expected):
    assert [f"{loss.action} {loss.name}" for loss in losses_in(words_of(text, "postgres"))] == expected
