from scheduling.models import Run


def history(form="%H:%M", **filters):
    runs = Run.objects.filter(**filters).order_by("due_at", "pk")
    return [f"{run.due_at:{form}} {run.state}" for run in runs]


def latest_run(**filters):
    return Run.objects.filter(**filters).latest("due_at", "pk")


def next_time(job, form="%H:%M"):
    job.refresh_from_db()
    return job.next_due_at and f"{job.next_due_at:{form}}"
