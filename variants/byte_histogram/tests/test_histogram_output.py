"""What `tally solve byte_histogram` prints for a reader, and what `--letters` counts."""

import string

import pytest

NO_LETTERS = dict.fromkeys(string.ascii_lowercase, 0)


def table(tally, text, *words):
    *rows, last = tally("solve", "byte_histogram", "-", *words, stdin=text).out.splitlines()
    return [row.split() for row in rows], last


def test_the_table_has_the_bytes_that_occur_and_shows_only_printable_ones(tally):
    rows, last = table(tally, b"aaa\0\x1b \xffa")
    assert rows == [
        ["0x00", "1", "12.50%"],
        ["0x1B", "1", "12.50%"],
        ["0x20", "1", "12.50%"],
        ["0x61", "a", "4", "50.00%"],
        ["0xFF", "1", "12.50%"],
    ]
    assert last.startswith("8 bytes")


def test_the_table_of_an_empty_text_has_no_rows(tally):
    rows, last = table(tally, b"")
    assert rows == [] and last.startswith("0 bytes")


@pytest.mark.parametrize(
    ("text", "shown", "total"),
    [(b"Az, aA!", {"a": ["3", "75.00%"], "z": ["1", "25.00%"]}, "4 letters"), (b"1 2", {}, "0 letters")],
)
def test_the_table_of_letters_has_all_26_with_their_share_of_the_letters(tally, text, shown, total):
    rows = [[letter, *shown.get(letter, ["0", "0.00%"])] for letter in string.ascii_lowercase]
    assert table(tally, text, "--letters") == (rows, total)


def letters(tally, text, *words):
    found = tally.solve("byte_histogram", text, "--letters", *words)["letters"]
    assert found.keys() >= NO_LETTERS.keys()
    return {letter: count for letter, count in found.items() if count}


def test_of_single_bytes_only_a_to_z_are_letters(tally):
    assert letters(tally, bytes(range(256)), "--raw") == dict.fromkeys(string.ascii_lowercase, 2)


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("Да, да! 7 €", {"д": 2, "а": 2}),  # noqa: RUF001
        ("\xc9e\u0301eE\u0301", {"\xe9": 3, "e": 1}),
        ("\u0301q\u0301 1\u0301", {"q": 1}),
        ("Maß", {"m": 1, "a": 1, "s": 2}),
        ("\u1112\u1161\u11ab\ud55c 好\U00020000\N{GRINNING FACE}", {"\ud55c": 2, "好": 1, "\U00020000": 1}),
        ("e" + "\u0301" * 500, {"\xe9": 1}),
    ],
)
def test_letters_of_any_alphabet_are_folded_and_composed(tally, text, want):
    assert letters(tally, text.encode()) == want


def test_a_letter_keeps_its_accent_across_the_boundaries_of_reads_and_threads(tally, here):
    count = 2_700_001
    text = "e\u0301ж好.".encode() * count
    want = {"\xe9": count, "ж": count, "好": count}
    (here / "text").write_bytes(text)
    assert tally("solve", "byte_histogram", "text", "--letters", "--json").json() == {
        "letters": NO_LETTERS | want
    }
    assert letters(tally, text) == want


def test_letters_refuses_what_is_not_utf_8(tally, here):
    text = "Été".encode("latin-1")
    (here / "old").write_bytes(text)
    (here / "new").write_text("é")
    for files in (["old"], ["new", "old"]):
        tally.rejects("solve", "byte_histogram", *files, "--letters", saying=["old is not", "--encoding"])
    assert letters(tally, text, "--encoding=latin1") == {"t": 1, "é": 2}


def test_a_histogram_of_bytes_takes_no_encoding(tally):
    tally.rejects("solve", "byte_histogram", "-", "--encoding=latin1", saying=["--encoding", "--letters"])
