from collections.abc import Sequence
from typing import Self

from pydantic import Field, model_validator

from scheduling.shapes import Description, Name, Spec, blame
from scheduling.specs.steps import AnyStep
from scheduling.specs.values import Values


class Addition(Spec):
    before: Name | None = Field(None, title="Before the step")
    after: Name | None = Field(
        None, title="After the step", description="With neither, it goes at the end."
    )
    step: AnyStep = Field(title="Step")

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if self.before and self.after:
            raise blame("after", message="Give before or after, not both.")
        return self


class Profile(Spec):
    description: Description = Field("", title="Description")
    enabled: bool = Field(
        True, title="Enabled", description="While it is not, runs that ask for it do not start."
    )
    settings: Values = Field({}, title="Settings")
    skip_steps: tuple[Name, ...] = Field((), title="Skip steps")
    add_steps: tuple[Addition, ...] = Field((), title="Add steps", max_length=200)

    def arrange(self, steps: Sequence[AnyStep]) -> list[AnyStep]:
        """With its additions in place. The steps that it skips stay, so that a run shows them."""
        arranged: list[AnyStep] = []
        for step in steps:
            arranged += [added.step for added in self.add_steps if added.before == step.name]
            arranged.append(step)
            arranged += [added.step for added in self.add_steps if added.after == step.name]
        return arranged + [a.step for a in self.add_steps if not (a.before or a.after)]
