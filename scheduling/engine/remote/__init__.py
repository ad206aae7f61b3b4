"""The engine's side of the link that needs no database: private agents and Celery fleets."""
