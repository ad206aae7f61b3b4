from django.db import models

from scheduling.models.organisation import User


class SecondFactor(models.Model):
    user = models.OneToOneField(User, models.CASCADE, related_name="second_factor")
    sealed_key = models.TextField()
    # The 30-second period of the last code that was accepted, so that none works twice.
    last_period = models.BigIntegerField()


class RecoveryCode(models.Model):
    factor = models.ForeignKey(SecondFactor, models.CASCADE, "recovery_codes")
    digest = models.CharField(max_length=64)
