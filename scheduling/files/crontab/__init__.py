"""Moving in from cron."""
