"""Ten times the size costs about ten times as much. A square would cost a hundred times."""

import gc
import json
import time
from contextlib import nullcontext

import pytest
from django.db import transaction

from scheduling.files.document import Document
from scheduling.files.project_file import ProjectFile, export
from scheduling.files.report import carry_out
from scheduling.files.writing import as_yaml
from scheduling.models import Project
from scheduling.shapes import Invalid
from tests.limits import files
from tests.support.factories import ADMIN

pytestmark = [pytest.mark.django_db, pytest.mark.one_database]


def cost(definitions, is_sound):
    """This process's own CPU time, which other work on the machine hardly moves."""
    content = json.dumps({"project": "p", **definitions}).encode()
    gc.collect()
    began = time.process_time()
    with transaction.atomic(), nullcontext() if is_sound else pytest.raises(Invalid):
        file = ProjectFile.parse(Document.decode("file.yaml", content).data)
        for dry_run in (True, False, False):
            carry_out(file, by=ADMIN, prune=True, dry_run=dry_run)
        as_yaml(export(Project.objects.get()))
        transaction.set_rollback(True)
    return time.process_time() - began


@pytest.mark.parametrize(
    ("make", "usual"),
    [
        (files.steps, 20),
        (files.settings, 20),
        (files.profiles, 20),
        (files.triggers, 2),
        (files.times, 144),
        (files.dates, 2_000),
        (files.jobs, 100),
        (files.jobs_of_one_operation, 200),
        (files.chained_jobs, 100),
        (files.variables, 100),
        (files.values_of_a_job, 20),
        (files.arguments, 100),
        (files.unknown_operations, 200),
    ],
    ids=lambda value: getattr(value, "__name__", value),
)
def test_applying_and_exporting_ten_times_as_much(make, usual):
    is_sound = make is not files.unknown_operations
    cost(make(2), is_sound)  # fills the caches
    small, large = (cost(make(n), is_sound) for n in (usual, 10 * usual))
    print(f"MEASURED {make.__name__}: {small:.3f} s, then {large:.3f} s")
    assert large < 25 * small
