"""Finds the console's pages as a person would, by its links."""

from urllib.parse import urlsplit

from django.urls import resolve

_LINKS = """links => links
    .filter(link => link.origin === location.origin && !link.hasAttribute("download"))
    .map(link => link.pathname + link.search)"""


def route_of(address):
    return resolve(urlsplit(address).path).url_name


def crawl(page, *starts, but=()):
    """Opens one page of each route that links lead to, and yields the route's name there."""
    # The API's routes have no names, and no pages.
    waiting, known = [], {None, *but}

    def note(addresses):
        for address in addresses:
            if (route := route_of(address)) not in known:
                known.add(route)
                waiting.append((route, address))

    note(starts)
    while waiting:
        route, address = waiting.pop(0)
        assert page.goto(address).ok, address
        note(page.locator("a[href]").evaluate_all(_LINKS))
        yield route
