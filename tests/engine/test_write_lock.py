import sqlite3
from contextlib import closing
from threading import Timer

import pytest
from django.db import OperationalError, connection, transaction

from scheduling import write_lock
from scheduling.models import Organisation

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.one_database]


@pytest.fixture
def rival():
    name = connection.settings_dict["NAME"]
    with closing(sqlite3.connect(name, check_same_thread=False)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        yield rival


def patience(milliseconds=None):
    setting = "" if milliseconds is None else f" = {milliseconds}"
    connection.ensure_connection()
    return connection.connection.execute(f"PRAGMA busy_timeout{setting}").fetchone()[0]


@pytest.mark.parametrize("eager_seconds", [0.01, 30])
def test_a_writer_outwaits_another_and_keeps_its_patience(rival, monkeypatch, eager_seconds):
    monkeypatch.setattr(write_lock, "_EAGER_SECONDS", eager_seconds)
    before = patience()
    Timer(0.1, rival.rollback).start()
    with transaction.atomic():
        assert Organisation.objects.update(rules_version="written")
    assert patience() == before == 30_000


def test_a_lock_that_is_never_given_up_is_an_error(rival):
    before = patience()
    patience(20)
    try:
        with pytest.raises(OperationalError, match="locked"), transaction.atomic():
            pass
    finally:
        patience(before)
