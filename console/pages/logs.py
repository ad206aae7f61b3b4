"""A run's output: in pages for the browser, searched, and whole as a file."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone

from console.output.escapes import Span
from console.output.lines import Line
from console.output.reader import MOST_FOUND, Page, Reader
from console.pages.requests import number
from scheduling.engine.logs import read_log
from scheduling.models import Attempt, Run

LONGEST_SEARCH = 200


def piece(request: HttpRequest, pk: int, nth: int | None = None) -> HttpResponse:
    """The last lines, or those `after`, `before` or `around` a position, or where to `find` a text.

    `?step=` keeps the output of one step, counted from 1.
    """
    # The run is read first: once it has ended, all of its output is there to be read.
    run = get_object_or_404(Run, pk=pk)
    attempt = (run.attempts.filter(number=nth) if nth else run.attempts).order_by("number").last()
    step = number(request.GET.get("step"))
    reader = Reader(attempt.pk if attempt else 0, step - 1 if step else None)
    if text := request.GET.get("find"):
        if len(text) > LONGEST_SEARCH:
            refusal = f"Search for at most {LONGEST_SEARCH} characters."
            return JsonResponse({"error": refusal}, status=400)
        found = reader.find(text)
        return JsonResponse({"found": found[:MOST_FOUND], "has_more": len(found) > MOST_FOUND})
    # A position means nothing in another attempt.
    is_same = attempt and number(request.GET.get("attempt")) in (None, attempt.number)
    page = _page(reader, request) if is_same else reader.before()
    return JsonResponse(
        {
            **page._asdict(),
            "lines": [_plain(*each) for each in page.lines],
            "attempt": attempt.number if attempt else None,
            "ended": not run.is_live,
            "when_empty": _why_empty(run, attempt),
        }
    )


def download(request: HttpRequest, pk: int) -> HttpResponse:
    attempts = get_object_or_404(Run, pk=pk).attempts.order_by("number")
    return HttpResponse(
        "".join(read_log(attempt.pk).text for attempt in attempts),
        content_type="text/plain; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="run-{pk}.log"'},
    )


def _page(reader: Reader, request: HttpRequest) -> Page:
    for name, read in (("after", reader.after), ("around", reader.around)):
        if (position := number(request.GET.get(name))) is not None:
            return read(position)
    return reader.before(number(request.GET.get("before")))


def _plain(line: Line, spans: list[Span]) -> dict[str, Any]:
    return {
        "position": line.position,
        "at": f"{timezone.localtime(line.at):%Y-%m-%d %H:%M:%S %Z}",
        "spans": [(text, *style) for text, style in spans],
    }


def _why_empty(run: Run, attempt: Attempt | None) -> str:
    if attempt is None:
        return "It has not started yet." if run.is_live else "It never started."
    if attempt.log_pruned:
        return "The output is past the time for which logs are kept."
    return "No output yet." if run.is_live else "It printed nothing."
