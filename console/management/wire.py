"""What a command on another machine and the console say to each other."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from scheduling.recurrence import Zone
from scheduling.shapes import Spec, Text

_Number = Annotated[int, Field(ge=0, lt=2**63)]


class Progress(Spec):
    """How much of a run's output has been printed."""

    run: _Number
    # By attempt.
    positions: dict[_Number, _Number] = {}
    hindrance: Text = ""


class Call(Spec):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    arguments: list[Text] = Field(max_length=2_000)
    timezone: Zone = "UTC"
    file_name: Text = "the file"
    file: bytes = Field(b"", description="The file that the arguments name, in base64.")
    environ: dict[Text, Text] = Field({}, description="What that file's `from_env` keys ask for.")
    progress: Progress | None = Field(None, description="From the answer before.")


class Answer(BaseModel):
    out: str
    notes: str
    exit_code: int
    error: str
    progress: Progress | None = Field(description="Call again with it, until there is none.")


def goes_on(run: int) -> str:
    return f"Run {run} goes on. `rota cancel {run}` stops it."
