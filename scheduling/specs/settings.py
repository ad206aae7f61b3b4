from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import Field, TypeAdapter, ValidationError, model_validator

from scheduling.recurrence.reading import read_date
from scheduling.shapes import Description, Hint, Spec, blame
from scheduling.specs.names import VALUE_NAME
from scheduling.specs.values import Value, as_text

_INTEGER, _BOOLEAN = TypeAdapter(int), TypeAdapter(bool)

Typed = str | int | bool | date


class Setting(Spec):
    """A secret setting's value is the name of a secret, by default its own."""

    type: Literal["text", "integer", "boolean", "date", "choice", "secret"] = Field(
        "text", title="Type"
    )
    default: Value | None = Field(None, title="Default")
    required: bool = Field(False, title="Required", description="It has no default.")
    choices: Annotated[tuple[Value, ...], Hint(widget="lines", advanced=True)] = Field(
        (), title="Choices", description="For the type Choice, one per line.", max_length=1_000
    )
    description: Annotated[Description, Hint(advanced=True)] = Field("", title="Description")

    @model_validator(mode="before")
    @classmethod
    def _without_a_default_it_is_required(cls, data: Any) -> Any:
        if not isinstance(data, dict) or data.get("default") is not None:
            return data
        if data.get("required") is None or data.get("type") == "secret":
            return data | {"required": True}
        is_optional = as_text(data["required"]) == "false"
        return (
            data | {"default": ""} if is_optional and data.get("type") in (None, "text") else data
        )

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if bool(self.choices) != (self.type == "choice"):
            wrong = "Only a setting of type choice has choices."
            raise blame("choices", message=wrong if self.choices else "Give at least one.")
        if self.default is None:
            if not self.required:
                raise blame("default", message="Give a default, or mark the setting as required.")
        elif self.required:
            raise blame("required", message="A setting with a default cannot also be required.")
        else:
            try:
                self.read(self.default)
            except ValueError as error:
                raise blame("default", message=str(error)) from None
        return self

    def read(self, text: str) -> Typed:
        """Raises `ValueError`, with a sentence that names the cause."""
        try:
            if self.type == "integer":
                return _INTEGER.validate_python(text)
            if self.type == "boolean":
                return _BOOLEAN.validate_python(text.strip())
        except ValidationError:
            wanted = "a whole number" if self.type == "integer" else "true or false"
            raise ValueError(f"Expected {wanted}, not “{text[:40]}”.") from None
        if self.type == "date":
            return read_date(text)
        if self.type == "choice" and text not in self.choices:
            raise ValueError(f"“{text[:40]}” is not one of: {', '.join(self.choices[:20])}.")
        # What was typed may be the secret itself, so it is not repeated.
        if self.type == "secret" and not VALUE_NAME.fullmatch(text):
            raise ValueError("Give the name of one of the project's secrets, not its value.")
        return text
