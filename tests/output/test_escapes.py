import pytest

from console.output.escapes import PLAIN, Style, spans_of, visible


@pytest.mark.parametrize(
    ("codes", "style"),
    [
        ("31", Style(1)),
        ("1;92;44", Style(10, 4, ("bold",))),
        ("38;5;9", Style(9)),
        ("38;5;208;4", Style("#ff8700", None, ("underline",))),
        ("48;5;232", Style(None, "#080808")),
        ("38;2;1;2;3;1", Style("#010203", None, ("bold",))),
        ("38:2::1:2:3", Style("#010203")),
        ("58;5;1", PLAIN),
        ("1;2;4;31;41;22;4:0;39;49", PLAIN),
        ("31;", PLAIN),
        ("38;2;999;0;0", PLAIN),
    ],
)
def test_colour_codes_give_a_style(codes, style):
    assert spans_of(f"\x1b[{codes}mx", PLAIN) == ([("x", style)], style)


@pytest.mark.parametrize(
    "noise",
    ["\x1b[2K", "\x1b[?25l", "\x1b]0;title\x07", "\x1b]8;;http://a/\x1b\\", "\x1b(B", "\x07"],
)
def test_other_sequences_are_dropped(noise):
    assert visible(f"<b>{noise}\tx") == "<b>\tx"


def test_an_unfinished_title_hides_nothing():
    assert visible("\x1b]disk full") == "disk full"
