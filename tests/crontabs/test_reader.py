import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scheduling.files.crontab.definitions import define, name_for
from scheduling.files.crontab.reader import read_crontab
from scheduling.shapes import Invalid
from scheduling.specs.crontab import CrontabSource

pytestmark = pytest.mark.one_database


def only(text):
    crontab = read_crontab(text, system=False)
    assert crontab.problems == []
    [entry] = crontab.entries
    return entry


@pytest.mark.parametrize(
    ("written", "command", "stdin"),
    [
        (r"a \\%b", r"a \\", "b\n"),
        (r"a \\\%b", r"a \\%b", None),
        ("echo '50%' off", "echo '50", "' off\n"),
        ("a %  b  ", "a", "  b  \n"),
        ("a \\", "a \\", None),
        ("A=b c", "A=b c", None),
        ("a\u2028b\x0cc", "a\u2028b\x0cc", None),
    ],
)
def test_a_command_ends_at_its_first_unescaped_percent(written, command, stdin):
    entry = only(f"-@daily {written}")
    assert (entry.command, entry.stdin) == (command, stdin)


def test_settings_are_taken_as_written():
    text = "\ufeff'A B' = \"x' \nE=\n 2FA=a=b # c\nCRON_TZ=Nowhere/x\nCRON_TZ=\n@daily x"
    crontab = read_crontab(text, system=False)
    assert crontab.entries[0].env == {"A B": "\"x'", "E": "", "2FA": "a=b # c"}
    assert (crontab.entries[0].timezone, [each.line for each in crontab.problems]) == (None, [4])


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("0 0 31 2 * root x", "park the line"),
        ("0 0 5 * * * root x", "more than the five"),
        ("0\u00a00 5 * * * root x", "U+00A0"),
        ("0~30 5 * * * root x", "random"),
        ("0 5 * * * /bin/x --now", "not the name of an OS user"),
        ("0 5 * * * root %input", "no command"),
        ("export A=b", "knows no “export”"),
    ],
)
def test_a_line_that_cannot_be_taken_is_told_why(line, why):
    [problem] = read_crontab(line, system=True).problems
    assert why in problem.why


def test_the_comment_just_above_is_the_description():
    text = "# top\n\n# old\n#1 2 * * * gone\n# m h dom mon dow\n# Sends\n## the mail\n@daily x"
    assert only(text).description == "Sends\nthe mail"


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("cd /srv && python manage.py send_mail >> log", "manage.py send_mail"),
        ("A=b flock -n /tmp/x.lock /srv/export --all", "export"),
        ("# nothing", "line 1"),
    ],
)
def test_a_job_is_named_after_its_program(command, name):
    assert name_for(only(f"@daily {command}")) == name


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("\n" * 20_001, "20,000 lines"),
        ("@daily x\n" * 1_001, "1,000 jobs"),
        ("".join(f"V{n}=x\n" for n in range(201)), "200 variables"),
    ],
    ids=["lines", "jobs", "variables"],
)
def test_a_file_past_a_limit_is_refused(text, limit):
    with pytest.raises(Invalid, match=limit):
        read_crontab(text, system=False)


FIELDS = st.sampled_from(
    ["*", "*", "*", "1", "2", "31", "*/5", "5-1", "mon", "1,", "*/0", "L", "?"]
)
SCRAPS = st.sampled_from([*"%\\#='\" \t\0", "root", "MAILTO", "CRON_TZ", "SHELL", "a@b.c", "/x"])
TAILS = st.lists(SCRAPS | st.text(max_size=3), max_size=8).map("".join)
TIMES = st.lists(FIELDS, min_size=4, max_size=6).map(" ".join)
STARTS = TIMES | st.sampled_from(["@daily", "@reboot", "@daily root", "MAILTO=", "SHELL=", ""])
LINES = st.builds("{} {}".format, STARTS, TAILS).filter(lambda line: not set(line) & set("\r\n"))


@settings(max_examples=300)
@given(st.lists(LINES, max_size=6), st.booleans())
def test_every_line_is_accounted_for_once_however_lines_end(lines, system):
    crontab = read_crontab("\n".join(lines), system=system)
    assert read_crontab("\r\n".join([*lines, ""]), system=system) == crontab
    told = [each.line for each in (*crontab.entries, *crontab.problems)]
    assert len(told) == len(set(told))
    for number, line in enumerate(lines, 1):
        if not line.strip(" \t") or line.lstrip(" \t").startswith("#"):
            assert number not in told
        elif "=" not in line:
            assert number in told
    for entry in crontab.entries:
        try:
            made = define(entry, name_for(entry), CrontabSource(project="p"), "UTC")
        except Invalid:  # the import reports it as that line's problem
            continue
        assert made.operation.steps[0].command == entry.command
