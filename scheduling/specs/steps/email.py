import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from scheduling.shapes import Code, Hint, Name, Text, listed
from scheduling.specs.placeholders import HELP, PLACEHOLDER
from scheduling.specs.steps.base import Step

_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w-]+(\.[\w-]+)*")


def split_addresses(value: Any) -> Any:
    texts = listed(value)
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        return value
    return [part.strip() for text in texts for part in re.split(r"[,;\n]", text) if part.strip()]


def check_address(text: str) -> str:
    # A header reads “=?” as the start of an encoded word, which could hide other recipients.
    if len(text) > 254 or "=?" in text or not _ADDRESS.fullmatch(text):
        raise ValueError(f"“{text[:60]}” is not an e-mail address such as ops@example.com.")
    return text


def _address_or_placeholder(text: str) -> str:
    return text if PLACEHOLDER.search(text) else check_address(text)


class EmailStep(Step):
    label = "E-mail"

    kind: Literal["email"]
    to: Annotated[
        tuple[Annotated[Text, AfterValidator(_address_or_placeholder)], ...],
        BeforeValidator(split_addresses),
        Hint(widget="lines"),
    ] = Field(title="Recipients", description="One per line.", min_length=1, max_length=100)
    subject: Code = Field(title="Subject", description=HELP)
    body: Annotated[Text, Hint(widget="textarea")] = Field("", title="Body")
    attach: Name | None = Field(
        None, title="Attach rows of", description="An earlier SQL step, whose rows go as CSV."
    )

    def summary(self) -> str:
        return f"To {', '.join(self.to)}: {self.subject}"
