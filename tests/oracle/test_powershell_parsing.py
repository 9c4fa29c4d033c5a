import pytest

from tests.oracle import powershell_parsing as oracle


@pytest.mark.long
def test_pwsh_reads_the_cases_as_recorded():
    cases = oracle.read_cases()
    assert oracle.pwsh_readings([case["text"] for case in cases]) == [case["pwsh"] for case in cases]


@pytest.mark.long
def test_generated_texts_are_read_as_pwsh_reads_them():
    texts = oracle.generated(seed=1, count=6_000)
    found = oracle.differences(texts)
    assert len(found) <= len(texts) * oracle.TOLERANCE, found


def test_a_word_that_is_cut_differently_is_a_difference():
    assert oracle.difference(oracle.our_reading("a 'b c'"), oracle.our_reading("a 'b' c"))
    assert oracle.difference(oracle.our_reading("a 'b"), oracle.our_reading("a b"))
    assert not oracle.difference(oracle.our_reading("a 'b'"), oracle.our_reading('a "b"'))
