from django.db import models

from scheduling.models.projects import Project
from scheduling.specs.groups import BUILT_IN_GROUP as BUILT_IN_GROUP
from scheduling.specs.groups import GroupSpec


class AgentGroup(models.Model):
    name = models.CharField(max_length=100, unique=True)
    description = models.TextField(default="")
    # The zone in force, whether it was set or comes from its agents.
    timezone = models.CharField(max_length=64, default="UTC")
    agents_timezone = models.BooleanField(default=False)
    # Slots that only runs of high priority may take.
    reserved_slots = models.PositiveIntegerField(default=0)

    all_projects = models.BooleanField(default=False)
    projects = models.ManyToManyField(Project, "agent_groups")

    primary = models.ForeignKey("Agent", models.SET_NULL, "+", null=True, db_index=False)
    # The primary or its stand-in. The scheduler keeps it, so that a claim need not work it out.
    acting_primary = models.ForeignKey("Agent", models.SET_NULL, "+", null=True, db_index=False)

    def __str__(self) -> str:
        return self.name

    @property
    def spec(self) -> GroupSpec:
        fields = {name: getattr(self, name) for name in GroupSpec.model_fields}
        fields["timezone"] = "UTC" if self.agents_timezone else self.timezone
        fields["primary"] = self.primary.name if self.primary else None
        fields["projects"] = tuple(sorted(project.name for project in self.projects.all()))
        return GroupSpec.model_construct(**fields)
