from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    # In which their pages write times. Blank follows their browser.
    timezone = models.CharField(max_length=64, default="", blank=True)


class Organisation(models.Model):
    """The one row of facts about the whole installation."""

    timezone = models.CharField(max_length=64, default="")
    key_fingerprint = models.CharField(max_length=64, default="")
    setup_token_hash = models.CharField(max_length=64, default="")
    # The zone and holiday data that the plans in force were worked out with.
    rules_version = models.CharField(max_length=100, default="")

    @classmethod
    def get(cls) -> "Organisation":
        return cls.objects.get()
