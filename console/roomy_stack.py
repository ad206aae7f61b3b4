"""Gives a request one block of memory for all its Python frames.

CPython keeps frames in blocks of 16 KiB. It maps a block when a call does not fit, and unmaps it
when that call returns. Templates nest deeply enough to loop across such a boundary, a thousand
times in a list, which took a third of its time. See github.com/python/cpython/issues/142183.
"""

from django.http import HttpRequest, HttpResponse

from console.middleware import View

# A block is doubled until its first frame fits, so this leaves as much again for those that follow.
_SLOTS = 2**14


def roomy_stack(view: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        return view(request)

    respond.__code__ = respond.__code__.replace(co_stacksize=_SLOTS)
    return respond
