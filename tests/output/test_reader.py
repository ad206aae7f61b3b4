from datetime import UTC, datetime, timedelta

import pytest

from console.output.lines import LONGEST
from console.output.reader import MOST_FOUND, PAGE_BYTES, PAGE_LINES, Reader
from scheduling.messages import LOG_CHUNK, LOG_HEAD
from scheduling.models import LogChunk

pytestmark = pytest.mark.django_db
NOON = datetime(2030, 3, 4, 12, tzinfo=UTC)


def store(*texts, position=0, steps=1, attempt=1):
    """A chunk for each text, a second apart, from each of `steps` in turn."""
    chunks = []
    for index, text in enumerate(texts):
        at, data = NOON + timedelta(seconds=index), text.encode()
        chunks.append(
            LogChunk(attempt_id=attempt, position=position, step=index % steps, at=at, data=data)
        )
        position += len(data)
    LogChunk.objects.bulk_create(chunks)


def pieces(text, size=LOG_CHUNK):
    return [text[at : at + size] for at in range(0, len(text), size)]


def shown(page):
    return ["".join(span.text for span in spans) for _, spans in page.lines]


def forwards(reader):
    pages = [reader.after(0)]
    while pages[-1].has_later:
        pages.append(reader.after(pages[-1].end))
    return [text for page in pages for text in shown(page)]


def backwards(reader):
    pages = [reader.before()]
    while pages[0].has_earlier:
        pages.insert(0, reader.before(pages[0].start))
    return [text for page in pages for text in shown(page)]


@pytest.mark.parametrize("read", [forwards, backwards])
class TestEveryLineIsReadOnce:
    def test_of_many_short_ones(self, read):
        lines = [f"{n} {'é' * (n % 90)}" if n % 7 else "" for n in range(3_000)]
        store(*pieces("\n".join(lines) + "\n", 9_973))
        assert read(Reader(1)) == lines

    def test_of_a_long_one_which_is_cut_between_characters_and_colours(self, read):
        store(*pieces("start\n" + "漢é\x1b[38;5;208mx" * 12_000 + "\nend", 9_973))
        first, *middle, last = read(Reader(1))
        assert (first, "".join(middle), last) == ("start", "漢éx" * 12_000, "end")
        assert max(map(len, middle)) <= LONGEST

    def test_of_one_step_among_the_floods_of_another(self, read):
        store(*["noise\n" * 9_000, "mine\n"] * 3, "noise\n" * 9_000, steps=2)
        assert read(Reader(1, step=1)) == ["mine"] * 3

    def test_around_what_was_left_out(self, read):
        store("head\n", position=LOG_HEAD - 2)
        store("tail\n", position=LOG_HEAD + 100_003)
        assert read(Reader(1)) == ["head", "[100,000 bytes of output left out]", "tail"]


def test_a_progress_bar_shows_its_last_state():
    store("one\r\n\r 10%\r 5", "0%\r100%\r\ntwo\n1 of 3\r2 of 3\r")
    assert shown(Reader(1).before()) == ["one", "100%", "two", "2 of 3"]


def test_an_unfinished_line_comes_again_with_its_colour_and_time():
    store("\x1b[31mone\n", "tw")
    first = Reader(1).before()
    store("o\n", position=11)
    [(line, [span])] = Reader(1).after(first.end).lines
    assert (span.text, span.style.colour, line.at.second) == ("two", 1, 1)


@pytest.mark.parametrize("unit", ["x", "\n", "a line of some length\n"])
def test_a_long_log_opens_with_the_work_of_a_short_one(unit, django_assert_max_num_queries):
    store(*pieces(unit * (10 * 2**20 // len(unit))))
    with django_assert_max_num_queries(6):
        page = Reader(1).before()
    assert 0 < len(page.lines) <= PAGE_LINES
    assert sum(map(len, shown(page))) <= PAGE_BYTES + LONGEST
    assert (page.has_earlier, page.has_later) == (True, False)


def test_a_search_finds_what_is_shown_wherever_it_is():
    filler = "nothing here\n" * 30_000
    text = f"\x1b[1mÉchec\x1b[0m (1)\n{filler}échec (1)\rgone\n{filler}last ÉCHEC (1)"
    store(*pieces(text, 9_973))
    first, last = Reader(1).find("échec (1)")
    assert (first, shown(Reader(1).around(last))[-1]) == (0, "last ÉCHEC (1)")
    assert Reader(1).find("1m") == []
    assert len(Reader(1).find("nothing")) == MOST_FOUND + 1


def test_a_search_reaches_across_the_cut_in_a_long_line():
    store("x" * (LONGEST - 3) + "needle" + "x" * LONGEST)
    assert Reader(1).find("needle") == [0]
