"""Works out each value of a run, and where it comes from."""

from collections.abc import Collection, Mapping

from scheduling.shapes import Invalid, Problem, suggestion
from scheduling.specs.inputs import Source, Sourced
from scheduling.specs.job import RunRequest
from scheduling.specs.operation import OperationSpec
from scheduling.specs.settings import Setting
from scheduling.specs.values import MOST_VALUE_BYTES, as_text, size_of


def require_profile(spec: OperationSpec, name: str | None) -> None:
    if name and name not in spec.profiles:
        message = f"“{spec.name}” has no profile “{name}”.{suggestion(name, spec.profiles)}"
        raise Invalid.at("profile", message=message)


def gather(
    spec: OperationSpec,
    request: RunRequest,
    variables: Mapping[str, Sourced],
    settled: Mapping[str, Sourced] = {},
) -> dict[str, Sourced]:
    """The strongest value for each name, unchecked."""
    secret = {name for name, setting in spec.settings.items() if setting.type == "secret"}
    defaults = {name: name for name in secret} | {
        name: setting.default
        for name, setting in spec.settings.items()
        if setting.default is not None
    }
    profile = spec.profiles.get(request.profile or "")
    return {
        **sourced(defaults, Source.DEFAULT),
        **{name: value for name, value in variables.items() if name not in secret},
        **sourced(profile.settings if profile else {}, Source.PROFILE),
        **sourced(request.values, Source.JOB),
        **settled,
    }


def resolve(
    spec: OperationSpec,
    request: RunRequest,
    variables: Mapping[str, Sourced],
    secrets: Collection[str],
    settled: Mapping[str, Sourced] = {},
) -> dict[str, Sourced]:
    """Raises `Invalid`, at `profile` or under `values`, unless the run could start."""
    require_profile(spec, request.profile)
    values = gather(spec, request, variables, settled)
    undeclared = {name: "" for name in request.values if name not in spec.settings}
    problems = list(spec.faults_in_values(undeclared))
    for name, setting in spec.settings.items():
        try:
            values[name] = _checked(setting, values.get(name), secrets)
        except ValueError as error:
            problems.append(Problem((name,), str(error)))
    if size_of({name: value.text for name, value in values.items()}) > MOST_VALUE_BYTES:
        problems.append(Problem((), "A run's values, variables included, are limited to 64 KiB."))
    if problems:
        raise Invalid(*(problem.under("values") for problem in problems))
    return values


def sourced(texts: Mapping[str, str], source: Source) -> dict[str, Sourced]:
    return {name: Sourced(text=text, source=source) for name, text in texts.items()}


def _checked(setting: Setting, given: Sourced | None, secrets: Collection[str]) -> Sourced:
    if given is None:
        raise ValueError("This setting is required, and nothing fills it.")
    try:
        text = as_text(setting.read(given.text))
    except ValueError as error:
        is_variable = given.source in (Source.PROJECT, Source.ENVIRONMENT)
        raise ValueError(f"From the {given.source}: {error}" if is_variable else error) from None
    if setting.type == "secret" and text not in secrets:
        # Only a default is surely a name: elsewhere somebody may have typed the secret itself.
        name = f"“{text}”" if given.source == Source.DEFAULT else "of the given name"
        raise ValueError(f"There is no secret {name} in this environment.")
    return Sourced(text=text, source=given.source, secret=setting.type == "secret")
