import re
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

from scheduling.shapes import Hint

VALUE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def check_value_name(name: str) -> str:
    if not VALUE_NAME.fullmatch(name):
        raise ValueError("Use letters, digits and _ alone, and do not start with a digit.")
    if name.upper().startswith("ROTA_"):
        raise ValueError("Names that start with ROTA_ are kept for facts about the run.")
    return name


# Settings, variables and secrets reach steps as environment variables.
ValueName = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=100),
    AfterValidator(check_value_name),
    Hint(placeholder="BATCH_SIZE"),
]
