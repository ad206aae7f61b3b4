"""What makes rows quick to draw must not change what they say."""

import resource

import pytest
from django.urls import NoReverseMatch, reverse

from console.paths import path_to
from console.roomy_stack import roomy_stack
from scheduling.actions.toggles import switch_off
from tests.support.factories import ADMIN, make_job

BREAKOUT = """a" data-x='{0}'><b>&amp;"""


def test_a_path_is_what_reversing_gives():
    for pk in (1, 10**18):
        assert path_to("job-edit", pk) == reverse("job-edit", args=[pk])
        for scope in ("job", "project"):
            assert path_to("window-new", pk, scope=scope) == reverse("window-new", args=[scope, pk])
    with pytest.raises(NoReverseMatch):
        path_to("jobs", 1)


def test_a_toggle_and_a_menu_keep_a_name_and_a_reason_as_text(visitor):
    job = make_job(BREAKOUT)
    switch_off(job, by=ADMIN, reason=BREAKOUT)
    row = visitor.open("/jobs/").find(f"row-{job.pk}")
    toggle, run, more, *_ = (button.attributes for button in row.all("button"))
    assert toggle["aria-label"] == f"Job {BREAKOUT}"
    assert BREAKOUT in toggle["title"]
    assert run["aria-label"] == f"Run {BREAKOUT} now"
    assert more["aria-label"] == f"More for {BREAKOUT}"
    assert not list(row.all("b"))


@pytest.mark.skipif(not hasattr(resource, "RUSAGE_THREAD"), reason="Only Linux counts by thread.")
def test_calls_at_any_depth_of_a_request_map_no_memory():
    calls = 2_000

    def leaf():
        pass

    def descend(depth):
        for _ in range(calls):
            leaf()
        return depth and descend(depth - 1)

    before = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
    roomy_stack(descend)(500)
    assert resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - before < calls
