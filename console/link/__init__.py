"""What private agents and Celery workers call. It passes through none of the pages' middleware."""
