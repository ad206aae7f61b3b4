import re
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field

from scheduling.recurrence.reading import read_list
from scheduling.shapes import Hint, Name, Text
from scheduling.specs.placeholders import HELP
from scheduling.specs.steps.base import ADVANCED, Step

_Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"]


def _is_an_address(text: str) -> str:
    if not re.fullmatch(r"(https?://[^\s/]|\$\{)[^\r\n]*", text.strip(), re.IGNORECASE):
        raise ValueError("Write a whole address, starting with https:// or http://.")
    return text.strip()


def _is_a_header_name(text: str) -> str:
    if not re.fullmatch(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+", text):
        raise ValueError("A header's name is one word, such as Content-Type.")
    return text


class HttpStep(Step):
    label = "HTTP request"

    kind: Literal["http"]
    method: Annotated[
        _Method,
        BeforeValidator(lambda text: str(text).upper()),
        Hint(labels={name: name for name in get_args(_Method)}),
    ] = Field("GET", title="Method")
    url: Annotated[Text, AfterValidator(_is_an_address), Hint(placeholder="https://")] = Field(
        title="Address", description=HELP
    )
    headers: dict[Annotated[Name, AfterValidator(_is_a_header_name)], Text] = Field(
        {}, title="Headers", max_length=100
    )
    body: Annotated[Text, Hint(widget="code")] = Field(
        "", title="Body", description="Values are escaped to suit its Content-Type."
    )
    expected_status: Annotated[
        tuple[Annotated[int, Field(ge=100, le=599)], ...],
        BeforeValidator(read_list),
        Hint(widget="lines", advanced=True),
    ] = Field((), title="Expected status", description="Left blank, any from 200 to 299.")
    follow_redirects: Annotated[bool, ADVANCED] = Field(True, title="Follow redirects")

    def summary(self) -> str:
        return f"{self.method} {self.url}"
