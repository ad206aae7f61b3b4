from typing import Annotated, Literal

from pydantic import Field

from scheduling.shapes import Hint, Name
from scheduling.specs.groups import BUILT_IN_GROUP
from scheduling.specs.named import Named

DeployMode = Literal["manual", "on_save"]
DEPLOY_LABELS = {"manual": "By hand", "on_save": "On save"}


class EnvironmentSpec(Named):
    deploy: Annotated[DeployMode, Hint(labels=DEPLOY_LABELS)] = Field(
        "manual",
        title="Deploy",
        description="By hand, edits wait until somebody deploys them. On save, they act at once.",
    )
    agent_group: Name = Field(
        BUILT_IN_GROUP, title="Agent group", description="For jobs and operations that name none."
    )
