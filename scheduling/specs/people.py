"""Users, their groups, and who may do what in an environment."""

from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from scheduling.shapes import Hint, Spec, Text
from scheduling.specs.steps.email import check_address

Short = Annotated[Text, StringConstraints(strip_whitespace=True, max_length=150)]


class UserSpec(Spec):
    username: Annotated[Short, StringConstraints(min_length=1)] = Field(title="Username")
    first_name: Short = Field("", title="First name")
    last_name: Short = Field("", title="Last name")
    email: Annotated[Text, AfterValidator(lambda text: text and check_address(text.strip()))] = (
        Field("", title="E-mail", description="For alerts, and for resetting a password.")
    )
    password: Annotated[Text, Hint(widget="password")] = Field(
        "", title="Password", max_length=1_000, repr=False
    )
    administrator: bool = Field(
        False, title="Administrator", description="May do everything, in every project."
    )
    active: bool = Field(
        True, title="Active", description="Otherwise they cannot sign in. Their history stays."
    )
    groups: tuple[Short, ...] = Field((), title="Groups")


class UserGroupSpec(Spec):
    name: Annotated[Short, StringConstraints(min_length=1)] = Field(title="Name")
    members: tuple[Short, ...] = Field((), title="Members")


class Circle(Spec):
    restricted: bool = Field(False, title="Only administrators and these people")
    users: tuple[Short, ...] = Field((), title="Users")
    groups: tuple[Short, ...] = Field((), title="Groups")


class RestrictionsSpec(Spec):
    """Its fields are named as the deeds of a restriction are."""

    deploy: Circle = Field(Circle(), title="Who may deploy")
    values: Circle = Field(Circle(), title="Who may change variables, secrets and connections")
