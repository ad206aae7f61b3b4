"""A run's output: in pieces for its page, and whole as a file."""

from django.db.models import Max, Min
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404

from console.pages.requests import number
from scheduling.engine.logs import Log, read_log
from scheduling.models import Attempt, Run

# As much as a browser lays out without a pause.
PIECE_BYTES = 2**18


def piece(request: HttpRequest, pk: int, nth: int | None = None) -> HttpResponse:
    """The end of the output, what follows `after`, or what comes just `before`.

    `?step=` keeps the output of one step, counted from 1.
    """
    # The run is read first: once it has ended, all of its output is there to be read.
    run = get_object_or_404(Run, pk=pk)
    attempt = (run.attempts.filter(number=nth) if nth else run.attempts).order_by("number").last()
    log = Log([], 0, 0)
    if attempt:
        # A position means nothing in another attempt.
        asked = request.GET if number(request.GET.get("attempt")) == attempt.pk else {}
        after, before = number(asked.get("after")) or 0, number(asked.get("before"))
        if not (step := number(request.GET.get("step"))):
            log = read_log(attempt.pk, after=after, before=before, last=PIECE_BYTES)
        else:
            log = _of_step(attempt, step - 1, after, before)
    return JsonResponse(
        {
            "attempt": attempt.pk if attempt else None,
            "text": log.text,
            "start": log.start,
            "end": log.end,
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


def _of_step(attempt: Attempt, index: int, after: int, before: int | None) -> Log:
    span = attempt.chunks.filter(step=index).aggregate(first=Min("position"), last=Max("position"))
    if span["first"] is None:
        return Log([], 0, 0)
    after, before = max(after, span["first"]), min(before or span["last"] + 1, span["last"] + 1)
    log = read_log(attempt.pk, after=after, before=before, last=PIECE_BYTES)
    # Steps that run side by side print between each other's lines.
    pieces = [piece for piece in log.pieces if piece.step == index]
    return Log(pieces, log.start if log.start > span["first"] else 0, log.end)


def _why_empty(run: Run, attempt: Attempt | None) -> str:
    if attempt is None:
        return "It has not started yet." if run.is_live else "It never started."
    if attempt.log_pruned:
        return "The output is past the time for which logs are kept."
    return "No output yet." if run.is_live else "It printed nothing."
