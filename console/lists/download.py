"""Any list as a CSV file, with the fields that the API gives its rows."""

import csv
import json
from collections.abc import AsyncIterator, Iterable
from io import StringIO
from typing import Any

from asgiref.sync import sync_to_async
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.text import slugify

from console.api.shapes import SHAPES, Shape, rows_after
from scheduling.spreadsheets import inert

ROWS_AT_A_TIME = 1_000
# Without it, Excel does not read the file as UTF-8.
_BYTE_ORDER_MARK = "\ufeff"


class Download(Exception):
    """Raised by a list, in whatever page it stands, in place of that page."""

    def __init__(self, records: QuerySet[Any]) -> None:
        self.records = records


class Downloads(MiddlewareMixin):
    def process_exception(self, _: HttpRequest, error: Exception) -> HttpResponseBase | None:
        if not isinstance(error, Download):
            return None
        model = error.records.model
        name = f"{slugify(model._meta.verbose_name)}-list.csv"
        return StreamingHttpResponse(
            _pieces(SHAPES[model], error.records),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": f'attachment; filename="{name}"'},
        )


async def _pieces(shape: type[Shape], records: QuerySet[Any]) -> AsyncIterator[str]:
    """Asynchronous, since Django would gather all of any other kind before sending it."""
    columns = [name for name in shape.model_fields if name != "definition"]

    def piece(cursor: int | None) -> tuple[str, int | None]:
        rows = rows_after(shape.ready(records), cursor, ROWS_AT_A_TIME)
        plain = (shape.from_orm(row).model_dump(mode="json") for row in rows)
        text = _as_csv([each[column] for column in columns] for each in plain)
        return text, rows[-1].pk if len(rows) == ROWS_AT_A_TIME else None

    yield _BYTE_ORDER_MARK + _as_csv([columns])
    cursor = None
    while True:
        text, cursor = await sync_to_async(piece)(cursor)
        yield text
        if cursor is None:
            return


def _as_csv(rows: Iterable[list[Any]]) -> str:
    text = StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    return inert(json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value)
