"""Countries, regions and markets from the `holidays` package, which is slow to import."""

import re
import warnings
from collections.abc import Mapping
from datetime import date
from functools import cache, lru_cache
from typing import Any

from scheduling.shapes import suggestion


def _registry(*, of_markets: bool) -> list[tuple[str, ...]]:
    """Rows of a class's name, its code, and other codes for it."""
    from holidays import registry

    return list((registry.FINANCIAL if of_markets else registry.COUNTRIES).values())


def _names(rows: list[tuple[str, ...]]) -> dict[str, str]:
    spaced = {
        row[1]: re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", row[0]) for row in rows
    }
    named = {
        code: re.sub(r" (And|Of|The)\b", lambda m: m[0].lower(), name)
        for code, name in spaced.items()
    }
    return dict(sorted(named.items(), key=lambda pair: pair[1]))


def _entity(code: str) -> Any:
    import holidays

    return getattr(holidays, code)


@cache
def countries() -> Mapping[str, str]:
    """Names by code, in the order of the names."""
    return _names(_registry(of_markets=False))


@cache
def markets() -> Mapping[str, str]:
    """Names by code, in the order of the names."""
    return _names(_registry(of_markets=True))


@cache
def subdivisions(country: str) -> Mapping[str, str]:
    """Names by code. Raises `ValueError` if there is no such country."""
    entity = _entity(country_code(country))
    names = {code: name for name, code in reversed(entity.subdivisions_aliases.items())}
    return {code: names.get(code, code) for code in entity.subdivisions}


def _key(text: str) -> str:
    return text.strip().casefold().replace(" ", "")


def _code(text: str, spellings: Mapping[str, str], what: str, advice: str) -> str:
    codes = {_key(spelling): code for spelling, code in spellings.items()}
    if _key(text) not in codes:
        close = suggestion(text[:60], spellings)
        raise ValueError(f"There is no {what} “{text[:60]}”.{close or advice}")
    return codes[_key(text)]


@lru_cache(maxsize=512)
def country_code(text: str) -> str:
    spellings = {name: row[1] for row in _registry(of_markets=False) for name in row}
    return _code(text, spellings, "country", " Use a two-letter code, such as GB or US.")


@lru_cache(maxsize=512)
def market_code(text: str) -> str:
    spellings = {name: row[1] for row in _registry(of_markets=True) for name in row}
    return _code(text, spellings, "market", f" Choose from {', '.join(sorted(markets()))}.")


@lru_cache(maxsize=512)
def subdivision_code(country: str, text: str) -> str:
    codes = subdivisions(country)
    spellings = {**_entity(country).subdivisions_aliases, **{code: code for code in codes}}
    advice = f" Choose from {', '.join(codes)}." if codes else " It has none."
    return _code(text, spellings, f"region of {countries()[country]} called", advice)


@lru_cache(maxsize=4_096)
def holidays_in(year: int, code: str, subdivision: str | None = None) -> Mapping[date, str]:
    """The names of a country's or a market's holidays, by date."""
    entity = _entity(code)
    # Left unsaid, the language would follow the machine's locale.
    language = "en_US" if "en_US" in entity.supported_languages else entity.default_language
    with warnings.catch_warnings():
        # Some countries warn about years whose lunar dates are not known yet.
        warnings.simplefilter("ignore")
        return dict(entity(years=year, subdiv=subdivision, language=language))
