from datetime import timedelta

import pytest

from scheduling.actions.starting import run_job
from scheduling.models import Run
from tests.support.factories import ADMIN, make_job


@pytest.fixture
def by_due_time(db, clock, monkeypatch):
    """Seven runs, the latest due first. Some tie, and their ids are in another order."""
    monkeypatch.setattr("console.lists.listing.PAGE_SIZE", 2)
    job, hours = make_job(), {}
    for ago in (2, 0, 2, 1, 2, 3, 0):
        pk = run_job(job, by=ADMIN).pk
        Run.objects.filter(pk=pk).update(due_at=clock.now - timedelta(hours=ago))
        hours[pk] = ago
    return sorted(hours, key=lambda pk: (hours[pk], -pk))


def walk(visitor, page, link):
    pages = [page.row_ids()]
    for _ in range(3):
        address = "/runs/" + page.find(link).attributes["href"]
        assert not [sql for sql in visitor.queries(address) if "OFFSET" in sql]
        pages.append((page := visitor.open(address)).row_ids())
    return pages


@pytest.mark.parametrize("sort", ["-number", "due", "-due"])
def test_history_is_walked_from_either_end_without_stepping_over_rows(visitor, by_due_time, sort):
    ids = {"-due": by_due_time, "due": by_due_time[::-1]}.get(sort) or sorted(by_due_time)[::-1]
    first = visitor.open(f"/runs/?sort={sort}")
    assert walk(visitor, first, "next-page") == [ids[:2], ids[2:4], ids[4:6], ids[6:]]
    last = visitor.open("/runs/" + first.find("last-page").attributes["href"])
    assert walk(visitor, last, "previous-page") == [ids[5:], ids[3:5], ids[1:3], ids[:2]]


def test_a_page_is_found_by_its_number_and_one_that_is_not_there_is_the_first(visitor, by_due_time):
    ids = sorted(by_due_time)[::-1]
    assert visitor.open("/runs/?page=2").row_ids() == ids[2:4]
    for page in ("9", "0", "after0", f"after{ids[-1]}", f"before{ids[0]}", f"after{10**30}"):
        assert visitor.open(f"/runs/?page={page}").row_ids() == ids[:2], page
