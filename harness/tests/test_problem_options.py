"""Flags that a problem declares reach that problem, and no other."""


def test_a_switch_takes_no_value(tally_with_fixtures):
    assert tally_with_fixtures("solve", "toy_words", "-", stdin=b"a b a").out == "a 2\nb 1\n"
    assert tally_with_fixtures("solve", "toy_words", "--distinct", "-", stdin=b"a b a").out == "2\n"


def test_another_problems_flag_is_refused(tally_with_fixtures):
    tally_with_fixtures.rejects("solve", "toy_words", "-", "--bins", 5, saying=["'bins'", "known: distinct"])
