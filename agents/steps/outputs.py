"""The small named values that a step hands to later ones."""

from agents.brief import Brief
from scheduling.specs.names import check_value_name
from scheduling.specs.values import MOST_VALUE_BYTES, as_text, size_of

TOO_MUCH = "It handed on too much: a run's values are limited to 64 KiB."


def accept_outputs(outputs: dict[str, str], brief: Brief) -> dict[str, str]:
    """Raises `ValueError`. One that replaces a setting must be of that setting's type."""
    if not outputs:
        return outputs
    if size_of(brief.values | outputs) > MOST_VALUE_BYTES:
        raise ValueError(TOO_MUCH)
    accepted = {}
    for name, text in outputs.items():
        setting = brief.operation.settings.get(name)
        try:
            check_value_name(name)
            if "\0" in text or (setting and setting.type == "secret"):
                raise ValueError("It is a secret's name, or its text holds a NUL character.")
            accepted[name] = as_text(setting.read(text)) if setting else text
        except ValueError as error:
            raise ValueError(f"It could not hand on “{name}”. {error}") from None
    return accepted
