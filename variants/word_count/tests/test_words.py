"""What `tally solve word_count` takes for a word, and how it prints the count."""

import pytest


@pytest.mark.parametrize(
    ("text", "line"),
    [(b"", "0 words"), (b" \r\n", "0 words"), (b"one", "1 word"), (b"  one,two\tthree\n", "2 words")],
)
def test_the_plain_answer_is_one_line(tally, text, line):
    assert tally("solve", "word_count", "-", stdin=text).out == f"{line}\n"


def test_the_six_ascii_spaces_separate_words(tally):
    assert tally.solve("word_count", b"a\tb\nc\vd\fe\rf g") == {"words": 7}


def test_no_other_byte_separates_words(tally):
    others = (value for value in range(256) if value not in b"\t\n\v\f\r ")
    assert tally.solve("word_count", b"".join(b"x%cx" % value for value in others), "--raw") == {"words": 1}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_unicode_spaces_separate_words(tally, encoding):
    # In UTF-16 the dagger's two bytes are both 0x20.
    text = "a\N{NO-BREAK SPACE}b\N{EM SPACE}c\N{IDEOGRAPHIC SPACE}d\N{DAGGER}e f"
    assert tally.solve("word_count", text.encode(encoding)) == {"words": 5}


def test_of_all_characters_only_those_of_white_space_separate_words(tally):
    characters = [chr(code) for code in range(0x20, 0x110000) if not 0xD800 <= code < 0xE000]
    spaces = [each for each in characters if each.isspace()]
    letters = [each for each in characters if not each.isspace()]
    assert tally.solve("word_count", "x".join(letters).encode()) == {"words": 1}
    assert tally.solve("word_count", "x".join(["", *spaces, ""]).encode()) == {"words": 21}


@pytest.mark.parametrize("encoding", ["utf-32-le", "utf-32-be"])
def test_marked_utf_32_is_not_taken_for_utf_16(tally, encoding):
    assert tally.solve("word_count", "\ufeffhello big world\n".encode(encoding)) == {"words": 3}


def test_the_bible_has_as_many_words_as_python_finds(tally, bible):
    assert tally.solve("word_count", bible) == {"words": len(bible.split())}
