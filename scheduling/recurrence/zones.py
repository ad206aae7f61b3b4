"""Time zones by name, from the `tzdata` package: the system's copy goes stale."""

from functools import cache
from importlib.resources import files
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import AfterValidator

from scheduling.shapes import Hint, suggestion


class _PackagedZone(ZoneInfo):
    def __reduce__(self) -> tuple[Any, ...]:
        # A zone read from a file refuses to be copied or pickled, and so would its datetimes.
        return zone, (self.key,)


@cache
def zone_names() -> tuple[str, ...]:
    listed = files("tzdata").joinpath("zones").read_text(encoding="utf-8").split()
    return tuple(sorted(set(listed) - {"Factory"}))


@cache
def _by_lower_case() -> dict[str, str]:
    return {name.lower(): name for name in zone_names()}


def zone_name(text: str) -> str:
    """The zone's own spelling. Raises `ValueError` if there is no such zone."""
    known, typed = _by_lower_case(), text.strip().lower().replace(" ", "_")
    if typed in known:
        return known[typed]
    cities = [name for key, name in known.items() if key.endswith(f"/{typed}")]
    advice = f" Did you mean “{cities[0]}”?" if cities else suggestion(typed[:60], known.values())
    raise ValueError(
        f"There is no time zone “{text[:60]}”."
        + (advice or " Use a name such as Europe/London or UTC.")
    )


@cache
def zone(name: str) -> ZoneInfo:
    if (key := zone_name(name)) != name:
        return zone(key)
    with files("tzdata").joinpath("zoneinfo", *key.split("/")).open("rb") as file:
        return _PackagedZone.from_file(file, key=key)


@cache
def rules_version() -> str:
    """Changes when an upgrade may have moved times that are already planned."""
    from importlib.metadata import version

    return f"tzdata {version('tzdata')}, holidays {version('holidays')}"


Zone = Annotated[str, AfterValidator(zone_name), Hint(widget="zone", placeholder="Europe/London")]
