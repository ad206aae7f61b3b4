"""Finds what a command's arguments name."""

from scheduling.actions.references import find
from scheduling.models import Project, Run
from scheduling.shapes import Invalid


def project_named(name: str) -> Project:
    return find(Project.objects.all(), name)


def run_numbered(number: int) -> Run:

    if run := Run.objects.filter(pk=number).first():
        return run
    raise Invalid.at(message=f"There is no run {number}.")
