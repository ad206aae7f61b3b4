"""Conditions on steps and checks on queries: a small part of Python's expressions."""

import ast
from collections.abc import Callable, Mapping
from datetime import date, timedelta
from typing import Annotated, Any

from pydantic import AfterValidator, StringConstraints

from scheduling.recurrence import Calendar
from scheduling.recurrence.reading import WEEKDAYS
from scheduling.shapes import Hint, suggestion

STEP_FUNCTIONS = ("succeeded", "failed", "skipped", "exit_code")
_PLAIN_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "date": date.fromisoformat,
    "int": int,
    "float": float,
    "str": str,
    "abs": abs,
    "len": len,
}
_ALLOWED = (
    *(ast.Expression, ast.BoolOp, ast.boolop, ast.UnaryOp, ast.Not, ast.USub, ast.Compare),
    *(ast.cmpop, ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod),
    *(ast.Constant, ast.Name, ast.Load, ast.Call, ast.List, ast.Tuple),
)
_PERIODS: dict[str, Callable[[date], object]] = {
    "week": lambda day: day.isocalendar()[:2],
    "month": lambda day: (day.year, day.month),
    "quarter": lambda day: (day.year, (day.month - 1) // 3),
    "year": lambda day: day.year,
}


def facts_of(day: date, calendar: Calendar) -> dict[str, Any]:
    """What a condition may ask about the business date."""
    is_open = calendar.is_business_day(day)
    facts = {
        "business_date": day,
        "day": day.day,
        "month": day.month,
        "year": day.year,
        "weekday": WEEKDAYS[day.weekday()],
        "is_business_day": is_open,
    }
    neighbours = {
        "first_day": day - timedelta(days=1),
        "last_day": day + timedelta(days=1),
        "first_business_day": calendar.previous_business_day(day) if is_open else day,
        "last_business_day": calendar.next_business_day(day) if is_open else day,
    }
    for edge, neighbour in neighbours.items():
        for name, period in _PERIODS.items():
            facts[f"is_{edge}_of_{name}"] = period(neighbour) != period(day)
    return facts


def steps_named_in(expression: str) -> list[str]:
    calls = [node for node in ast.walk(_parse(expression)) if isinstance(node, ast.Call)]
    about_steps = [call for call in calls if ast.unparse(call.func) in STEP_FUNCTIONS]
    return [str(a.value) for call in about_steps for a in call.args if isinstance(a, ast.Constant)]


def holds(
    expression: str, names: Mapping[str, Any], functions: Mapping[str, Callable[..., Any]] = {}
) -> bool:
    """Raises `ValueError` when it cannot be judged."""
    import simpleeval

    known = {"true": True, "false": False, "null": None, **names}
    evaluator = simpleeval.EvalWithCompoundTypes(
        names=known, functions=_PLAIN_FUNCTIONS | dict(functions)
    )
    for operator in (ast.Eq, ast.NotEq):
        evaluator.operators[operator] = _of_like_kinds(evaluator.operators[operator])
    evaluator.operators[ast.Mod] = _remainder
    try:
        result = evaluator.eval(expression, _parse(expression).body)
    except simpleeval.NameNotDefined as error:
        raise ValueError(f"there is no value “{error.name}”") from None
    except (simpleeval.InvalidExpression, ArithmeticError, TypeError, RecursionError) as error:
        raise ValueError(str(error)) from None
    if isinstance(result, str):  # the text "false" would count as true
        raise ValueError("it gives text, where true or false is needed")
    if callable(result):
        raise ValueError('it names a function without calling it, as in failed("load")')
    return bool(result)


def _remainder(left: Any, right: Any) -> Any:
    if isinstance(left, str):  # it would format, to any width
        raise TypeError("% needs numbers")
    return left % right


def _of_like_kinds(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    """Text never equals a number or a date, so such a condition would silently never hold."""

    def checked(left: Any, right: Any) -> bool:
        if None not in (left, right) and isinstance(left, str) != isinstance(right, str):
            raise TypeError("it compares text with another type; convert it with int() or date()")
        return compare(left, right)

    return checked


def _parse(expression: str) -> ast.Expression:
    return ast.parse(f"({expression}\n)", mode="eval")


def _check(expression: str) -> str:
    try:
        nodes = list(ast.walk(_parse(expression)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        hint = " To compare, write ==." if "=" in expression.replace("==", "") else ""
        raise ValueError(f"This is not a valid expression.{hint}") from None
    functions = (*STEP_FUNCTIONS, *_PLAIN_FUNCTIONS)
    facts = facts_of(date(2001, 1, 1), Calendar())
    for node in nodes:
        if not isinstance(node, _ALLOWED):
            raise ValueError("Use only values, comparisons, arithmetic, and, or and not.")
        if isinstance(node, ast.Call) and (name := ast.unparse(node.func)) not in functions:
            raise ValueError(f"There is no function “{name}”.{suggestion(name, functions)}")
        is_unknown = isinstance(node, ast.Name) and node.id not in facts
        if is_unknown and (name := ast.unparse(node)).startswith(("is_first", "is_last", "is_bus")):
            raise ValueError(f"There is no fact “{name}”.{suggestion(name, facts)}")
    return expression


Condition = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=1_000),
    AfterValidator(_check),
    Hint(placeholder="is_last_business_day_of_month"),
]
