from dataclasses import replace

import pytest

from scheduling.engine.logs import read_log
from scheduling.messages import LOG_CHUNK, LOG_HEAD, LOG_TAIL, Chunk
from tests.support.factories import make_job


@pytest.fixture
def printed(start_at, agent, clock):
    """Reports each text as a chunk of one attempt, and returns the attempt's id."""
    make_job()
    [assignment] = start_at("09:00")

    def report(*texts):
        chunks, position = [], 0
        for text in texts:
            chunks.append(Chunk(position, 0, clock.now, text))
            position += len(text.encode())
        agent.exchange([replace(agent.report(assignment, "running"), chunks=chunks)])
        return assignment.attempt_id

    return report


def test_output_is_kept_as_it_was_nul_included(printed):
    assert read_log(printed("é\0", "'%s' 漢")).text == "é\0'%s' 漢"


def test_a_log_is_followed_from_where_the_last_reading_ended(printed):
    first = read_log(printed("één\n"))
    assert read_log(printed("één\n", "twee\n"), after=first.end).text == "twee\n"


def test_the_end_of_a_log_is_read_first_and_what_came_before_it_later(printed):
    attempt_id = printed("one\n", "two\n", "three\n")
    end = read_log(attempt_id, last=10)
    assert (end.text, read_log(attempt_id, before=end.start).text) == ("two\nthree\n", "one\n")


def test_output_over_the_limit_keeps_its_head_and_tail_and_says_what_is_left_out(printed):
    head, middle, tail = "h" * LOG_HEAD, "m" * 2 * LOG_CHUNK, "t" * LOG_TAIL
    whole = head + middle + tail
    attempt_id = printed(*(whole[at : at + LOG_CHUNK] for at in range(0, len(whole), LOG_CHUNK)))
    text = read_log(attempt_id).text
    assert text.strip("ht") == "\n[131,072 bytes of output left out]\n"
    assert text.startswith(head) and text.endswith(tail)
