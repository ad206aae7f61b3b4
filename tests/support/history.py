from scheduling.models import Run


def history(form="%H:%M", **filters):
    runs = Run.objects.filter(**filters).order_by("due_at", "pk")
    return [f"{run.due_at:{form}} {run.state}" for run in runs]
