"""Which values would choose what an operation runs or reaches, and so are no operator's to give."""

import re
from collections.abc import Iterator

from scheduling.specs.operation import OperationSpec
from scheduling.specs.placeholders import PLACEHOLDER
from scheduling.specs.steps import CommandStep, EmailStep, HttpStep, PythonStep, Step

# Variables that shells, loaders, interpreters and common clients obey.
_OBEYED = re.compile(
    r"""(LD|DYLD|BASH|GIT|SSH|SSL|OPENSSL|CURL|NODE|NPM|PIP|UV|CONDA|GEM|BUNDLE|LUA|R|XDG|JAVA
        |JDK|_JAVA|DOTNET|CORECLR|DOCKER|ANSIBLE|RSYNC|DJANGO|GLIBC|KRB5|TF_CLI)_.*
    |(PYTHON|PERL|RUBY|PHP|PG|MYSQL|LESS|ODBC|KUBE|MAKE|SHELL|BASH).*
    |(.*_)?(PATH|HOME|ENV|PROXY|HOST|HOSTNAME|SERVER|URL|URI|DSN|ENDPOINT|COMMAND|CMD|SCRIPT
        |PROGRAM|IMAGE|OPTS|OPTIONS|FLAGS|ARGS|CONFIG|PAGER|EDITOR)
    |(CLASS|CD|F|LOC|NLS)PATH|IFS|PS[0-4]|ZDOTDIR|TMPDIR|VISUAL|BROWSER|CC|CXX|HOSTALIASES""",
    re.VERBOSE,
)
_OBEYED_IN_ANY_CASE = re.compile(r"(\w+_proxy|npm_config_\w+)", re.IGNORECASE)
# Programs that run what they are given, or reach a host that they are given.
_RUNNERS = (
    r"eval|exec|source|\.|env|sudo|su|xargs|nohup|nice|time|timeout|command|ssh|scp|rsync|curl"
    r"|wget|make|docker|kubectl|awk|sed|cd"
)
_INTERPRETERS = r"(?:ba|da|z|k)?sh|python[\d.]*|perl|ruby|node|php|Rscript|psql|mysql|sqlite3"
_COMMAND_START = (
    r"(?:^|[;&|(`!]|\{\s|\b(?:if|then|elif|else|while|until|do)\s)\s*(?:\w+=\S*\s+)*[\"']?"
)
_MODULES_THAT_RUN = {"os", "posix", "subprocess", "builtins", "runpy", "importlib", "pty"}
_PLAIN = re.compile(r"[\w.,:@+ -]*")
_ORIGIN = re.compile(r"\$\{\w+\}[^/?#]*|[^/]*//[^/?#]*")


def objection(spec: OperationSpec, name: str, text: str) -> str:
    """Why `text`, for a declared setting, would steer the operation's own steps, if it would."""
    kind, steps = spec.settings[name].type, [step for _, step in spec.every_step()]
    if kind == "choice":  # an editor wrote every possibility
        return ""
    if kind == "secret":
        return "it picks a secret"
    if any(name in addressing(step) for step in steps):
        return "it picks a host or a recipient"
    programs = [step for step in steps if isinstance(step, CommandStep | PythonStep)]
    if programs and (_OBEYED.fullmatch(name) or _OBEYED_IN_ANY_CASE.fullmatch(name)):
        return "programs take a variable of this name for what to run or reach"
    if kind != "text" or not programs:
        return ""
    if any(_is_run(name, step) for step in programs):
        return "a step runs it"
    if not _PLAIN.fullmatch(text) or ".." in text or re.search(r"(^| )-", text):
        return "it is more than plain words, and a program could take it for a path or an option"
    return ""


def addressing(step: Step) -> Iterator[str]:
    """The names of the values that say where it sends something."""
    texts: list[str] = []
    if isinstance(step, EmailStep):
        texts = list(step.to)
    elif isinstance(step, HttpStep):
        origin = _ORIGIN.match(step.url)
        texts = [text for name, text in step.headers.items() if name.lower() == "host"]
        texts.append(origin[0] if origin else step.url)
    for text in texts:
        yield from names_in(text)


def names_in(text: str) -> list[str]:
    return [name for escaped, name in PLACEHOLDER.findall(text) if not escaped]


def _is_run(name: str, step: CommandStep | PythonStep) -> bool:
    if isinstance(step, PythonStep):
        runs = re.split(r"[.:]", step.function)[0] in _MODULES_THAT_RUN
        return runs and name in names_in(step.summary())
    value = rf"\$\{{?{name}\b"
    # An interpreter runs its options and the first word after them; later words are data.
    interpreted = (
        rf"""(?:{_INTERPRETERS})\s+(?:-\S*\s+|-[^"'\s]*(?=["']))*(?:"[^"]*|'[^']*|[^\s;&|]*)"""
    )
    ways = rf"(?:[^\s;&|=]*/)?(?:(?:{_RUNNERS})\s[^;&|\n]*|{interpreted})|[^\s;&|=]*"
    script = f"{step.summary()}\n{step.stdin}"
    if not re.search(value, script):
        return False
    # Too long to read in good time, or fed to an interpreter as its program.
    fed = rf"\|\s*(?:\S*/)?(?:{_INTERPRETERS})\b|\b(?:{_INTERPRETERS})\b[^\n]*<<|\beval\b"
    is_long = len(script) > 10_000 or any(len(line) > 1_000 for line in script.splitlines())
    if is_long or re.search(fed, script):
        return True
    return bool(re.search(rf"{_COMMAND_START}(?:{ways}){value}", script, re.MULTILINE))
