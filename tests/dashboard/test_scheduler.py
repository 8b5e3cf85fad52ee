from concurrent.futures import Future

import pytest

from forecasting.core.errors import Cancelled, DataError
from forecasting.core.pool import Pool
from forecasting.dashboard.cache import Cache
from forecasting.dashboard.jobs.scheduler import GRACE_SECONDS, PATIENCE_SECONDS, Holder, Scheduler


class HeldJob:
    def __init__(self):
        self.future = Future()

    def cancel(self):
        self.future.set_exception(Cancelled())


class Room:
    """A scheduler with two regular lanes, whose jobs end and whose clock moves only when told."""

    workers = 3

    def __init__(self):
        self.now, self.online, self.started, self.jobs = 100.0, set(), [], {}
        self.scheduler = Scheduler(self, Cache(), self.online.__contains__, lambda: self.now)

    def submit(self, name):
        self.started.append(name)
        self.jobs[name] = HeldJob()
        return self.jobs[name]

    def ask(self, user, *names, slot="page", tab=None):
        self.online.add(tab or user)
        works = self.scheduler.hold(Holder(user, tab or user, slot), {n: n for n in names})
        self.wait(0.1)
        return works

    def finish(self, name):
        self.jobs[name].future.set_result(f"result of {name}")
        self.wait(0.1)

    def wait(self, seconds):
        self.now += seconds
        for _ in range(2):  # one beat stops a job, and the next reuses its lane
            self.scheduler.beat()

    @property
    def running(self):
        return {name for name, job in self.jobs.items() if not job.future.done()}


@pytest.fixture
def room():
    return Room()


def test_the_same_work_runs_once_for_everyone_then_and_later(room):
    first, second = room.ask("ann", "x"), room.ask("bo", "x")
    room.finish("x")
    room.ask("ann")
    room.ask("bo")
    later = room.ask("cy", "x")
    assert room.started == ["x"]
    assert {works["x"].result for works in (first, second, later)} == {"result of x"}


def test_a_long_queue_leaves_a_lane_for_the_next_user(room):
    room.ask("ann", *"abcdef")
    assert room.running == {"a", "b"}
    room.ask("bo", "x")
    assert room.running == {"a", "b", "x"}


def test_a_long_queue_leaves_a_lane_for_its_owners_other_pages(room):
    room.ask("ann", *"abcdef")
    room.ask("ann", "x", slot="other")
    assert "x" in room.running


def test_users_take_turns(room):
    room.ask("ann", *"abcdef")
    room.ask("bo", *"pqrstu")
    room.ask("cy", *"wxyz")
    for turn in range(6):
        room.finish(room.started[turn])
    assert room.started == [*"abp", *"wcq", *"xdr"]


def test_long_jobs_on_every_worker_do_not_starve_a_newcomer(room):
    for user in "abc":
        room.ask(user, user)
    room.ask("dee", "quick")
    assert room.running == {"a", "b", "c"}
    room.wait(PATIENCE_SECONDS + 1)
    assert room.running == {"a", "b", "quick"}
    room.finish("quick")
    room.finish("a")
    assert room.running == {"b", "c"}


def test_a_long_job_keeps_the_express_lane_while_nobody_waits(room):
    for user in "abc":
        room.ask(user, user)
    room.wait(10 * PATIENCE_SECONDS)
    assert room.started == ["a", "b", "c"]
    assert room.running == {"a", "b", "c"}


def test_moving_on_stops_a_job_unless_another_user_wants_it(room):
    room.ask("ann", "x", "y")
    room.ask("bo", "y")
    room.ask("ann", "z")
    assert room.running == {"y", "z"}


def test_a_job_outlives_a_refresh_but_not_its_user(room):
    room.ask("ann", *"abc")
    room.online.clear()
    room.wait(GRACE_SECONDS / 2)
    room.online.add("new tab")
    room.scheduler.greet("ann", "new tab")
    room.wait(GRACE_SECONDS * 2)
    assert room.running == {"a", "b"}
    room.online.clear()
    room.wait(GRACE_SECONDS + 1)
    assert room.running == set()
    assert room.started == ["a", "b"]
    assert room.scheduler.is_idle()


def test_two_tabs_keep_their_own_jobs_and_a_refreshed_tab_replaces_its_own(room):
    room.ask("ann", "x", tab="left")
    room.ask("ann", "y", tab="right")
    assert room.running == {"x", "y"}
    room.online.remove("left")
    room.ask("ann", "z", tab="left again")
    assert room.running == {"y", "z"}


def test_a_failure_is_reported_and_runs_again_only_on_request(room):
    work = room.ask("ann", "x")["x"]
    room.jobs["x"].future.set_exception(DataError("No load."))
    room.wait(1)
    assert room.ask("ann", "x")["x"].error == "No load."
    assert room.started == ["x"]
    room.scheduler.forget(work)
    room.ask("ann", "x")
    assert room.started == ["x", "x"]


def test_a_closed_scheduler_invites_no_warm_up():
    scheduler = Scheduler(Pool(1), Cache(), lambda session: True)
    assert scheduler.is_idle()
    scheduler.close()
    assert not scheduler.is_idle()
