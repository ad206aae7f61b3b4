"""Drives the real engine through random events, and checks the promises after each."""

from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

from django.db import transaction
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from scheduling.actions.jobs import delete_jobs
from scheduling.actions.runs import cancel
from scheduling.actions.schedules import save_schedule
from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off, switch_on
from scheduling.engine import sql
from scheduling.engine.exchange import exchange
from scheduling.engine.notice import notice
from scheduling.engine.rescue import rescue
from scheduling.messages import Exchange
from scheduling.models import Attempt, Job, Pause, Run
from scheduling.models.runs import FROM_SCHEDULE
from scheduling.shapes import Invalid
from tests.runs.support import edit
from tests.simulation.ledger import JobLedger, Toggle, cron_for
from tests.support.factories import (
    ADMIN,
    HandDrivenAgent,
    make_job,
    make_operation,
    make_project,
    schedule_spec,
    tick,
)

PERIODS = st.sampled_from([5, 15, 20, 60, 360])
ANY = st.integers(0, 11)
AGENT = st.sampled_from("ab")
OPERATIONS = st.fixed_dictionaries(
    {"overlap": st.sampled_from(["forbid", "forbid", "replace"])},
    optional={
        "starting_deadline": st.just("10m"),
        "queue": st.just("line"),
        "retry": st.just({"attempts": 2, "delay": "1m"}),
    },
)
MISSED = st.sampled_from(["latest", "none", "all"])


class Simulation(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.now = self.latest = datetime(2030, 3, 4, 8, 31, tzinfo=UTC)
        self.stack = ExitStack()
        self.stack.enter_context(patch("scheduling.clock.now", lambda: self.now))
        self.stack.enter_context(transaction.atomic())
        self.ledgers, self.jobs, self.agents = {}, [], {}
        self.toggles = defaultdict(Toggle)
        self.starts, self.revisions, self.endings = Counter(), {}, {}
        # Results that an agent had when it died, and that may turn up at any time.
        self.stray_reports = []

    def teardown(self):
        transaction.set_rollback(True)
        self.stack.close()

    @initialize(fields=st.tuples(OPERATIONS, OPERATIONS), missed=MISSED)
    def begin(self, fields, missed):
        self.project = make_project()
        self.operations = [make_operation(f"o{n}", **each) for n, each in enumerate(fields)]
        self.agents = {name: HandDrivenAgent(name) for name in "ab"}
        for which, every in ((0, 5), (0, 20), (1, 15)):
            self.add_job(which, every, missed)

    def pick(self, which):
        return Job.objects.get(pk=self.jobs[which % len(self.jobs)])

    # Time

    @rule(seconds=st.sampled_from([1, 59, 240, 300, 900, 3_700, 90_000]), awake=st.booleans())
    def time_passes(self, seconds, awake):
        self.now += timedelta(seconds=seconds)
        self.latest = max(self.latest, self.now)
        if awake:
            self.scheduler_turns()

    @rule(name=AGENT)
    def next_time_comes_and_is_taken(self, name):
        self.time_passes(300 - int(self.now.timestamp()) % 300, awake=True)
        self.agent_claims(name, 2, heard=True)

    @rule(seconds=st.sampled_from([30, 3_600]))
    def clock_goes_back(self, seconds):
        self.now -= timedelta(seconds=seconds)

    # Schedulers

    @rule()
    def scheduler_turns(self):
        tick()
        rescue(self.now)
        notice(self.now)
        for pk in self.jobs:
            self.ledgers[pk].reckon(self.now)

    @rule(which=ANY, every=st.none() | PERIODS, seconds=st.sampled_from([3_700, 400, 0]))
    def scheduler_is_overtaken(self, which, every, seconds):
        """Between its reading and its writing comes another scheduler, or an edit."""
        lock = sql.engine_lock

        @contextmanager
        def late_lock():
            with patch.object(sql, "engine_lock", lock):
                self.time_passes(seconds, awake=False)
                self.scheduler_turns() if every is None else self.edit_schedule(which, every)
            sql.engine_lock = lock
            with lock():
                yield

        self.time_passes(300, awake=False)
        with patch.object(sql, "engine_lock", late_lock):
            tick()
        self.scheduler_turns()

    @rule()
    def scheduler_dies_before_it_commits(self):
        with transaction.atomic():
            tick()
            transaction.set_rollback(True)

    # People

    @precondition(lambda self: len(self.jobs) < 4)
    @rule(which=ANY, every=PERIODS, missed=MISSED)
    def add_job(self, which, every, missed):
        operation, name = self.operations[which % 2], f"j{len(self.ledgers)}"
        schedule = schedule_spec(name, cron_for(every), start_date="2030-01-01")
        schedule = save_schedule(self.project, schedule, by=ADMIN)
        job = make_job(name, operation=operation, schedule=schedule, missed=missed)
        self.jobs.append(job.pk)
        self.ledgers[job.pk] = JobLedger(every, self.now)

    @precondition(lambda self: len(self.jobs) > 1)
    @rule(which=ANY)
    def delete_job(self, which):
        pk = self.jobs.pop(which % len(self.jobs))
        delete_jobs([pk], by=ADMIN)
        self.ledgers[pk].reckon(self.now)

    @rule(which=ANY, every=PERIODS)
    def edit_schedule(self, which, every):
        job = self.pick(which)
        if every != self.ledgers[job.pk].every:
            spec = schedule_spec(job.name, cron_for(every))
            save_schedule(self.project, spec, by=ADMIN, schedule=job.schedule)
            self.ledgers[job.pk].change(every, self.now)

    @rule(which=ANY)
    def edit_operation(self, which):
        edit(self.operations[which % 2], description=f"as of {self.now}")

    # A pause is a span of the clock, so while that is behind, "now" says nothing of its toggle.
    @precondition(lambda self: self.now == self.latest)
    @rule(which=st.none() | ANY, holds=st.booleans())
    def toggle(self, which, holds):
        target = self.project if which is None else self.pick(which)
        toggle = self.toggles[target.scope, target.pk]
        self.time_passes(1, awake=False)
        switch_on(target, by=ADMIN) if toggle.is_off else switch_off(target, by=ADMIN, hold=holds)
        toggle.flip(self.now, holds)

    @rule(which=ANY)
    def run_now(self, which):
        run_job(self.pick(which), by=ADMIN)

    @rule(which=ANY)
    def cancel_a_run(self, which):
        with suppress(Invalid, IndexError):
            cancel(Run.objects.order_by("-pk")[which % 4], by=ADMIN)

    # Agents

    @rule(name=AGENT, slots=st.integers(1, 3), heard=st.booleans())
    def agent_claims(self, name, slots, heard):
        if (agent := self.agents[name]).process.stopped:
            return
        if heard:
            self.starts.update(each.attempt_id for each in agent.claim(slots))
        else:
            exchange(agent.id, agent.process.token, Exchange([], set(agent.held), slots), self.now)

    @rule(name=AGENT, state=st.sampled_from(["succeeded", "failed"]), twice=st.booleans())
    def agent_finishes(self, name, state, twice):
        agent = self.agents[name]
        reports = [agent.report(each, state) for each in agent.held.values()]
        agent.held.clear()
        for _ in range(0 if agent.process.stopped else 1 + twice):
            self.starts.update(each.attempt_id for each in agent.exchange(reports).assignments)

    @rule(name=AGENT, comes_back=st.booleans())
    def agent_dies(self, name, comes_back):
        agent = self.agents[name]
        self.stray_reports += [agent.report(each) for each in agent.held.values()]
        agent.held.clear()
        agent.stop()
        agent.process.stopped = True
        if comes_back:
            self.agents[name] = HandDrivenAgent(name)

    @rule(name=AGENT)
    def agent_dies_at_work_and_its_result_turns_up_later(self, name):
        self.next_time_comes_and_is_taken(name)
        self.agent_dies(name, comes_back=True)
        self.history_never_changes()
        self.stale_result_arrives(name)

    @precondition(lambda self: self.stray_reports)
    @rule(name=AGENT)
    def stale_result_arrives(self, name):
        agent = self.agents[name]
        if not agent.process.stopped:
            orders = agent.exchange(self.stray_reports)
            self.starts.update(each.attempt_id for each in orders.assignments)

    # The promises

    @invariant()
    def the_promises_hold(self):
        self.every_due_time_is_accounted_for_once_and_no_other_time_fires()
        self.no_attempt_starts_twice()
        self.an_operation_never_runs_twice_at_once()
        self.a_next_time_is_later_than_the_last()
        self.history_never_changes()
        self.toggles_are_independent()

    def every_due_time_is_accounted_for_once_and_no_other_time_fires(self):
        records = defaultdict(list)
        for run in Run.objects.filter(origin__in=FROM_SCHEDULE):
            records[run.job_id].append(run)
        for pk, ledger in self.ledgers.items():
            fired = Counter(run.due_at for run in records[pk] if run.state != "missed")
            spans = [(run.due_at, run.missed_until) for run in records[pk] if run.missed_until]
            assert fired.keys() <= {*ledger.due_times}, "a time fired that was not due"
            toggles = self.toggles["project", self.project.pk], self.toggles["job", pk]
            for due in ledger.due_times:
                pauses = [holds for toggle in toggles for holds in toggle.covering(due)]
                missed = sum(first <= due <= last for first, last in spans)
                if pauses:
                    assert fired[due] <= all(pauses), f"{due} fired in a pause"
                else:
                    assert fired[due] + missed == 1, f"{due}: {fired[due]} runs, {missed} missed"

    def no_attempt_starts_twice(self):
        assert set(self.starts.values()) <= {1}, "an attempt started twice"

    def an_operation_never_runs_twice_at_once(self):
        held = [each.operation for agent in self.agents.values() for each in agent.held.values()]
        assert len(held) == len(set(held)), "two runs overlap"

    def a_next_time_is_later_than_the_last(self):
        for last, coming in Job.objects.values_list("last_due_at", "next_due_at"):
            assert last is None or last < coming, "a next time is not after the last"

    def history_never_changes(self):
        for pk, revision in Run.objects.values_list("pk", "revision__definition"):
            assert self.revisions.setdefault(pk, revision) == revision
        for pk, state in Attempt.objects.exclude(finished_at=None).values_list("pk", "state"):
            assert self.endings.setdefault(pk, state) == state, "a result was overwritten"

    def toggles_are_independent(self):
        off = {*Pause.objects.filter(ends_at=None).values_list("scope", "target_id")}
        assert off == {key for key, toggle in self.toggles.items() if toggle.is_off}
