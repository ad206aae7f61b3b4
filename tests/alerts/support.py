import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from scheduling import clock
from scheduling.actions.channels import save_channel
from scheduling.actions.starting import run_job
from scheduling.engine.alerts.courier import Courier
from scheduling.engine.alerts.outbox import ready
from scheduling.engine.notice import notice
from scheduling.models import Message, Task
from scheduling.specs.alerts import ChannelSpec
from tests.support.factories import ADMIN


def rule(*when, **fields):
    return {"when": list(when), "email": ["ops@example.com"], **fields}


def notice_all():
    while notice(clock.now()):
        pass


def play(job, agent, *states, output=""):
    """A run of the job for each state, ending in it."""
    for state in states:
        run_job(job, by=ADMIN)
        agent.work(state, output, "" if state == "succeeded" else f"The step {state}.")
        notice_all()


def told(address="email:ops@example.com"):
    titles = Message.objects.filter(address=address).order_by("pk").values_list("title", flat=True)
    return [title.removeprefix("warehouse/job ") for title in titles]


def open_tasks():
    return [(task.title, task.count) for task in Task.objects.open().order_by("pk")]


def make_channel(url, name="hook", **fields):
    spec = ChannelSpec.parse({"name": name, "url": url, "every_project": True, **fields})
    return save_channel(spec, by=ADMIN)


def deliver(courier=None, until=None):
    """Until nothing is under way or ready to go, unless told otherwise."""
    courier, deadline = courier or Courier(), time.monotonic() + 30
    while True:
        courier.turn(clock.now())
        if until() if until else not (courier.under_way or ready(clock.now()).exists()):
            return
        assert time.monotonic() < deadline
        time.sleep(0.005)


class Webhook(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Recorder)
        self.posts, self.status = [], 200
        self.url = f"json://127.0.0.1:{self.server_port}/s3cret"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class _Recorder(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


def mute_server():
    """It lets clients connect, and never says a word."""
    return socket.create_server(("127.0.0.1", 0))
