from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Schema

from console.api import shapes
from console.api.gate import Noun
from console.api.paging import Page, Paging, filtered, filtering, page_of
from console.pages.requests import actor
from console.tables.tasks import TaskFilters
from scheduling.actions import tasks
from scheduling.models import Task

endpoint = Noun("Tasks")


class Comment(Schema):
    at: datetime
    by: str
    text: str


class WholeTask(shapes.Task):
    comments: list[Comment]

    @staticmethod
    def resolve_comments(task: Task) -> Any:
        return list(task.comments.order_by("pk"))


@endpoint(
    "GET /tasks", "tasks tasks-open tasks-resolved", Page[shapes.Task], **filtering(TaskFilters)
)
def list_tasks(
    request: HttpRequest, place: Paging, shelf: Literal["mine", "open", "resolved"] = "open"
) -> Any:
    rows = tasks.on_shelf(shelf, actor(request))
    return page_of(shapes.Task, filtered(request, rows, TaskFilters, "shelf"), place)


@endpoint("GET /tasks/{pk}", "task", WholeTask)
def get_task(request: HttpRequest, pk: int) -> Any:
    return get_object_or_404(actor(request).visible(Task.objects.all()), pk=pk)


@endpoint("POST /tasks/{pk}/take", "task-take")
def take_task(request: HttpRequest, pk: int) -> None:
    tasks.take_task(get_task(request, pk), by=actor(request))


@endpoint("POST /tasks/{pk}/release", "task-release")
def release_task(request: HttpRequest, pk: int) -> None:
    tasks.release_task(get_task(request, pk), by=actor(request))


@endpoint("POST /tasks/{pk}/comments", "task-comment")
def comment_on_task(request: HttpRequest, pk: int, said: tasks.Remark) -> None:
    tasks.comment_on_task(get_task(request, pk), said.comment, by=actor(request))


@endpoint("POST /tasks/{pk}/resolve", "task-resolve tasks-resolve")
def resolve_task(request: HttpRequest, pk: int) -> None:
    tasks.resolve_tasks([get_task(request, pk).pk], by=actor(request))
