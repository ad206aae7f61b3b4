from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from console.pages.requests import actor
from console.search import search

_LONGEST = 200


def show(request: HttpRequest) -> HttpResponse:
    """Enter sends `go`, so that it opens the best match even before the list has arrived."""
    text = request.GET.get("q", "")[:_LONGEST].replace("\0", "").strip()
    hits = search(text, actor(request))
    if hits and "go" in request.GET:
        return redirect(hits[0].url)
    template = "search/hits.html" if "HX-Request" in request.headers else "search/page.html"
    return render(request, template, {"title": "Search", "text": text, "hits": hits})
