from django.db import models

BUILT_IN_GROUP = "built-in"


class AgentGroup(models.Model):
    name = models.CharField(max_length=100, unique=True)
    timezone = models.CharField(max_length=64, default="UTC")
    # Slots that only runs of high priority may take.
    reserved_slots = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.name
