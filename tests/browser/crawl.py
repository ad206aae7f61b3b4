"""Finds the console's pages as a person would, by its links."""

from urllib.parse import urlsplit

from django.urls import resolve

_LINKS = """links => links
    .filter(link => link.origin === location.origin && !link.hasAttribute("download"))
    .map(link => link.pathname + link.search)"""
# The frame and the scripts are the same on every page. Loading them and axe again for each would
# more than double the time.
_ENTER = """async (address) => {
    const answer = await fetch(address);
    const next = new DOMParser().parseFromString(await answer.text(), "text/html");
    history.replaceState(null, "", answer.url);
    document.title = next.title;
    document.querySelector("main").replaceWith(next.querySelector("main"));
    return answer.ok;
}"""


def route_of(address):
    return resolve(urlsplit(address).path).url_name


def crawl(page, *starts, but=()):
    """Shows one page of each route that links lead to, and yields the route's name there."""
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
        assert page.evaluate(_ENTER, address), address
        note(page.locator("a[href]").evaluate_all(_LINKS))
        yield route
