"""Figures as Markdown tables, with a column for each database."""

import statistics

DATABASES = {"sqlite": "SQLite", "postgresql": "PostgreSQL"}
AIM = 2
MOST_MISSES = 15
MAIN_PAGES = {
    "Today": "/",
    "Projects": "/projects/",
    "Jobs": "/jobs/",
    "A job": "/jobs/<pk>/",
    "Why?": "/jobs/<pk>/why/",
    "Schedules": "/schedules/",
    "Search": "/search/?q=load",
    "History": "/runs/",
    "History, searched for a word in every job's name": "/runs/?q=load",
    "History, halfway": "/runs/ halfway",
    "History, last page": "/runs/ last page",
    "`/api/v1/runs?until=` 20 days ago": "/api/v1/runs?until=<20 days ago>",
    "A one-line log": "/runs/<pk>/log/",
    "A 10 MiB log": "/runs/<pk>/log/ 10 MiB",
    "Timeline": "/timeline/",
    "Forecast": "/forecast/",
}


def table(title, by_database):
    """Each database's cells are by the label of their row."""
    columns = by_database.values()
    labels = dict.fromkeys(label for cells in columns for label in cells)
    rows = [[label, *(cells.get(label, "") for cells in columns)] for label in labels]
    head, *body = (
        f"| {' | '.join(row)} |" for row in [[title, *map(DATABASES.get, by_database)], *rows]
    )
    return "\n".join(["", head, "|---" * (len(columns) + 1) + "|", *body])


def growth(small, large):
    return f"{small:,.0f} → {large:,.0f}"


def pages(by_database, *, every):
    """Of each database, the small and the large installation's answers from `pages`."""
    paired = {
        database: {label: (small[label], large[label]) for label in large if label in small}
        for database, (small, large) in by_database.items()
    }
    worst = {}
    for own in paired.values():
        for label, pair in own.items():
            worst[label] = max(worst.get(label, 0), _ratio(pair))
    ranked = sorted(worst, key=worst.get, reverse=True)
    shown = ranked if every else [label for label in ranked if worst[label] > AIM][:MOST_MISSES]
    main = {name: f"{label} (administrator)" for name, label in MAIN_PAGES.items()}
    tables = {
        "Page": lambda own: _cells(own, main, lambda pair: growth(pair[0][0], pair[1][0])),
        "All addresses": _summary,
        "By ratio": lambda own: _cells(own, {f"`{each}`": each for each in shown}, _in_detail),
    }
    return "\n".join(
        table(title, {database: draw(own) for database, own in paired.items()})
        for title, draw in tables.items()
    )


def _cells(paired, labels, draw):
    return {name: draw(paired[label]) for name, label in labels.items() if label in paired}


def _in_detail(pair):
    (before, _, few), (after, in_sql, many) = pair
    queries = f", {few} → {many} queries" if few != many else ""
    return f"{_ratio(pair):.1f}×: {growth(before, after)}, {in_sql:.0f} in SQL{queries}"


def _summary(paired):
    pairs, times = paired.values(), [large[0] for _, large in paired.values()]
    return {
        "Timed": f"{len(pairs)}",
        "At most twice as slow when large": f"{sum(_ratio(pair) <= AIM for pair in pairs)}",
        "Median when large": f"{statistics.median(times):.0f} ms",
        "Over 200 ms when large": f"{sum(time > 200 for time in times)}",
    }


def _ratio(pair):
    small, large = pair
    return large[0] / small[0]
