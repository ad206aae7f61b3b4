"""An operator starts what editors wrote and deployed, and never chooses what code that is."""

from collections.abc import Mapping

from scheduling.actions.actor import Actor
from scheduling.engine.holdings import read_holdings
from scheduling.models import Deployment, Restriction, Revision, Role, Run
from scheduling.shapes import Invalid, Problem
from scheduling.specs.inputs import Source
from scheduling.specs.resolution import gather
from scheduling.specs.steering import names_in, objection
from scheduling.specs.steps import OperationStep
from scheduling.specs.steps.operation import DEEPEST


def chooses_code(by: Actor, run: Run) -> bool:
    """Whether they could as well put other code where the run goes."""
    barred = by.barred_from(Restriction.Deed.DEPLOY)
    return by.may(Role.EDITOR, run) and run.environment_id not in barred


def require_no_choice_of_code(by: Actor, run: Run) -> None:
    """For a run that is about to be saved."""
    if chooses_code(by, run):
        return
    pins = Deployment.objects.filter(operation__project=run.project_id, environment=run.environment)
    if not pins.filter(operation=run.operation_id, revision=run.revision_id).exists():
        message = (
            "Only somebody who may deploy there can run a revision that is no longer deployed."
        )
        raise Invalid.at("revision", message=message)
    if run.restart_of and run.restart_of.revision_id == run.revision_id:
        return  # its values are those that somebody was allowed to give
    typed = {n: v.text for n, v in run.settled.values.items() if v.source == Source.DIALOG}
    if not typed:
        return
    deployed = {pin.operation_id: pin.revision for pin in pins.select_related("revision")}
    place = run.project_id, run.environment_id
    usual = gather(run.revision.spec, run.asked, read_holdings([place])[place].variables)
    problems = [
        Problem(("values", name), f"Only an editor may give {name} this value: {cause}.")
        for name, text in typed.items()
        if not (name in usual and usual[name].text == text)
        and (cause := _objection(run.revision, name, text, deployed, DEEPEST))
    ]
    if problems:
        raise Invalid(*problems)


def _objection(
    revision: Revision, name: str, text: str, deployed: Mapping[int, Revision], depth: int
) -> str:
    """Follows the value into the children that it is handed to."""
    spec = revision.spec
    if name not in spec.settings:
        return "the operation has no such setting"
    if (cause := objection(spec, name, text)) or spec.settings[name].type == "choice" or not depth:
        return cause
    for _, step in spec.every_step():
        if isinstance(step, OperationStep):
            child = deployed.get(revision.children.get(step.operation, 0))
            for given in (key for key, value in step.values.items() if name in names_in(value)):
                if child and (cause := _objection(child, given, text, deployed, depth - 1)):
                    return f"in “{step.operation}”, {cause}"
    return ""
