"""Lets a program repeat a request for runs, not knowing whether the first one arrived."""

from collections.abc import Callable
from datetime import timedelta

from scheduling import clock
from scheduling.engine import sql
from scheduling.models import Receipt, Token
from scheduling.shapes import Invalid

KEPT = timedelta(hours=24)


def once(token: Token, key: str, request_digest: str, start: Callable[[], list[int]]) -> list[int]:
    """The runs that `start` makes, or those that it made for this key. A refusal spends no key."""
    with sql.edit_lock():
        now = clock.now()
        Receipt.objects.filter(created_at__lt=now - KEPT).delete()
        receipt = token.receipts.filter(key=key).first() or token.receipts.create(
            key=key, request_digest=request_digest, run_ids=start(), created_at=now
        )
    if receipt.request_digest != request_digest:
        raise Invalid.at("Idempotency-Key", message="This key was used for another request.")
    return list(receipt.run_ids)
