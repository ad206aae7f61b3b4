from django.core.management import call_command

from scheduling.installation import open_installation, tables
from scheduling.models import Process


def contents():
    return {
        name: list(model._base_manager.order_by("pk").values())
        for name, model in tables.every_table().items()
    }


def start_afresh():
    call_command("flush", interactive=False, verbosity=0)
    open_installation(create=True)


def stop_processes():
    Process.objects.update(stopped=True)
