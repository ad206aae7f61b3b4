"""The file: gzipped lines of JSON. A header, then each table's name followed by its rows."""

import base64
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import IO, Any

from django.utils.duration import duration_string
from pydantic import AwareDatetime, BaseModel, ValidationError

from scheduling.shapes import Invalid

_SIGNATURE = b"Rota backup\n"
# So much memory, at most, can one line ask for.
LONGEST_LINE = 128 * 2**20


class Header(BaseModel):
    version: str
    taken_at: AwareDatetime
    migrations: list[str]
    # The columns of each table, in the order of a row's cells.
    tables: dict[str, list[str]]
    key_fingerprint: str
    key: str = ""


class Damaged(Invalid):
    @classmethod
    def because(cls, cause: str) -> Invalid:
        return cls.at(message=f"The backup is damaged or incomplete: {cause}.")


def write(file: IO[bytes], header: Header, lines: Iterable[object]) -> None:
    encode = json.JSONEncoder(default=_plain, separators=(",", ":")).encode
    with gzip.GzipFile("", "wb", 3, file) as packed:
        packed.write(_SIGNATURE + encode(header.model_dump()).encode() + b"\n")
        for line in lines:
            if len(text := encode(line)) >= LONGEST_LINE:
                raise Invalid.at(message="A row is over 128 MiB, and could not be restored.")
            packed.write(f"{text}\n".encode())


def is_backup(path: Path) -> bool:
    try:
        with gzip.open(path) as packed:
            return packed.read(len(_SIGNATURE)) == _SIGNATURE
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False


def verify(path: Path) -> Header:
    """Reads to the end, where gzip keeps its checksum."""
    with _opened(path) as packed:
        line = packed.readline(LONGEST_LINE)
        while packed.read(2**20):
            pass
    try:
        return Header.model_validate_json(line)
    except ValidationError:
        raise Damaged.because("its header cannot be read") from None


def read(path: Path) -> Iterator[tuple[Any, int]]:
    """Each line after the header, with its size."""
    with _opened(path) as packed:
        packed.readline(LONGEST_LINE)
        while line := packed.readline(LONGEST_LINE):
            try:
                yield json.loads(line), len(line)
            except (ValueError, RecursionError):
                raise Damaged.because("a row cannot be read") from None


@contextmanager
def _opened(path: Path) -> Iterator[gzip.GzipFile]:
    try:
        if path.exists() and not path.is_file():
            raise Invalid.at(message=f"{path} is not a regular file.")
        if not is_backup(path):
            raise Invalid.at(message=f"{path} is not a backup made by `rota backup`.")
        with gzip.open(path) as packed:
            packed.read(len(_SIGNATURE))
            yield packed
    except EOFError:
        raise Damaged.because("it ends too soon") from None
    except (gzip.BadGzipFile, zlib.error):
        raise Damaged.because("its content does not match its checksum") from None
    except OSError as error:
        raise Invalid.at(message=f"Cannot read {path}: {error.strerror}.") from None


def _plain(value: object) -> str:
    """As its field's `to_python` reads it."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return duration_string(value) if isinstance(value, timedelta) else str(value)
