"""Whatever a duration or a file holds, it is read or refused with a reason. Nothing else."""

import copy
import json
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import transaction
from hypothesis import given
from hypothesis import strategies as st

from scheduling.files.document import Document
from scheduling.files.project_file import ProjectFile, export
from scheduling.files.report import carry_out
from scheduling.files.schema import file_schema
from scheduling.files.writing import as_yaml
from scheduling.models import Project
from scheduling.shapes import Invalid, format_duration, parse_duration
from tests.support.factories import ADMIN

EXAMPLE = (Path(__file__).parents[1] / "files/warehouse.yaml").read_bytes()
LONGEST = timedelta(days=3_660)


def words_of(schema):
    """The keys and choices that a file may have."""
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
        yield from (word for word in schema.get("enum", ()) if isinstance(word, str))
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else ():
        yield from words_of(part)


def places_in(data):
    """Each mapping or list, with each of its keys."""
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from places_in(data[key])


WORDS = st.sampled_from(sorted(set(words_of(file_schema()))))
EDGES = st.sampled_from(
    [
        *("", " ", "\0", "\ud800", "²", "٣", "-1", "0", "9" * 30, "9" * 5_000, "1e999", "NaN"),
        *("0001-01-01", "9999-12-31", "9999-12-31T23:59:59", "24:00", "3660d", "1s", "unlimited"),
        *("ping", "load-orders", "weeknights", "default", "../x", "UTC", "Europe", "* * * * *"),
    ]
)
SCALARS = EDGES | WORDS | st.none() | st.booleans() | st.integers() | st.text(max_size=8)
JUNK = SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(WORDS | EDGES, SCALARS, max_size=2)


@st.composite
def altered_examples(draw):
    data = Document.decode("example.yaml", EXAMPLE).data
    for _ in range(draw(st.integers(1, 2))):
        places = list(places_in(data))
        holder, key = draw(st.sampled_from(places))
        match draw(st.sampled_from(["replace", "add", "rename", "remove", "borrow"])):
            case "add" if isinstance(holder, dict):
                holder[draw(WORDS)] = draw(JUNK)
            case "rename" if isinstance(holder, dict):
                holder[draw(WORDS | EDGES)] = holder.pop(key)
            case "remove":
                del holder[key]
            case "borrow":
                other, its_key = draw(st.sampled_from(places))
                holder[key] = copy.deepcopy(other[its_key])
            case _:
                holder[key] = draw(JUNK)
    return json.dumps(data).encode()


@st.composite
def damaged_examples(draw):
    start = draw(st.integers(0, len(EXAMPLE)))
    signs = st.text("[]{}:,-?&*!|>'\"%@`#<\\\n\t a1", max_size=6).map(str.encode)
    patch = draw(signs | st.binary(max_size=4))
    return EXAMPLE[:start] + patch + EXAMPLE[start + draw(st.integers(0, 40)) :]


def read(name, content):
    document = Document.decode(name, content)
    with document.locating():
        return ProjectFile.parse(document.data)


@given(st.integers(1, int(LONGEST.total_seconds())))
def test_a_duration_reads_back_as_it_was_written(seconds):
    duration = timedelta(seconds=seconds)
    assert parse_duration(format_duration(duration)) == duration


@given(st.text() | st.lists(EDGES | st.sampled_from([*"smhdw1.,", "min", "days"])).map("".join))
def test_any_text_is_a_duration_in_range_or_is_refused_in_our_words(text):
    try:
        assert timedelta() < parse_duration(text) <= LONGEST
    except ValueError as error:
        assert "duration" in str(error)


@given(damaged_examples() | st.binary(), st.sampled_from(["file.yaml", "file.json"]))
def test_a_damaged_file_is_read_or_refused_by_name(content, name):
    try:
        assert read(name, content).project.name
    except Invalid as error:
        assert str(error).startswith(name)


@pytest.mark.django_db
@given(altered_examples())
def test_an_altered_file_is_refused_or_its_export_changes_nothing(content):
    wanted = None
    with transaction.atomic():
        with suppress(Invalid):
            file = read("file.json", content)
            carry_out(file, by=ADMIN, prune=False, dry_run=False)
            wanted = file.project.name
        if wanted:
            exported = as_yaml(export(Project.objects.get(name=wanted))).encode()
            again = carry_out(read("out.yaml", exported), by=ADMIN, prune=True, dry_run=True)
            assert not again.effects
        else:
            assert not Project.objects.exists()
        transaction.set_rollback(True)
