"""Cron expressions: what they mean, and how to say it."""
