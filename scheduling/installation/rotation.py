"""Replaces the secret key, and encrypts again all that was sealed under the old one."""

import os

from django.contrib.sessions.models import Session
from django.db.models import CharField, Model, Q, TextField

from scheduling.actions import Actor
from scheduling.actions.change import changing
from scheduling.installation import folder, key, schema, tables
from scheduling.models import Organisation
from scheduling.sealing import PREFIX, Unreadable, reseal
from scheduling.shapes import Invalid

NEW_VARIABLE = "ROTA_NEW_SECRET_KEY"


def rotate_key() -> int:
    """Returns how many values it encrypted again."""
    with folder.lock(), schema.lock():
        key.load(key.stored_fingerprint())  # another rotation may have held the lock
        new_key = _new_key()
        schema.require_solitude("The key cannot be rotated while Rota uses the database")
        with (
            key.switching_to(new_key),
            tables.long_transaction(),
            changing(Actor.command_line()) as change,
        ):
            count = sum(_reseal(model, new_key) for model in tables.every_table().values())
            Session.objects.all().delete()  # the old key signed them
            key.store_fingerprint(key.fingerprint_of(new_key))
            change.audit("rotated", Organisation.get(), name="The secret key")
    return count


def _new_key() -> str:
    if not (given := os.environ.get(NEW_VARIABLE, "").strip()):
        if os.environ.get(key.VARIABLE):
            # Rota cannot change a variable, and a key that it only printed could be lost.
            advice = f"Give the new one in {NEW_VARIABLE}."
            raise Invalid.at(message=f"The key is in {key.VARIABLE}. {advice}")
        return key.generate()
    if len(given) < key.SHORTEST or given == key.existing():
        rule = f"must have at least {key.SHORTEST} characters, and differ from the present key"
        raise Invalid.at(message=f"{NEW_VARIABLE} {rule}.")
    return given


def _reseal(model: type[Model], new_key: str) -> int:
    """Sealed text is authenticated, so whatever opens under the key is ours, in any column."""
    names = [f.attname for f in tables.fields_of(model) if isinstance(f, CharField | TextField)]
    if not names:
        return 0
    likely = Q(*((f"{name}__startswith", PREFIX) for name in names), _connector=Q.OR)
    count = 0
    for row in model._base_manager.filter(likely).values("pk", *names):
        fresh = {name: text for name in names if (text := _resealed(row[name], new_key))}
        model._base_manager.filter(pk=row["pk"]).update(**fresh)
        count += len(fresh)
    return count


def _resealed(text: str | None, new_key: str) -> str | None:
    try:
        return reseal(text, new_key) if text and text.startswith(PREFIX) else None
    except Unreadable:
        return None
