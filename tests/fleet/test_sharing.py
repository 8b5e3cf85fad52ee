from dataclasses import replace

import numpy as np
import pytest

from forecasting.core.backends import Serial
from forecasting.data.dataset import Factor
from forecasting.evaluation.plan import Plan
from forecasting.fleet.runs import Runner, run_fleet
from forecasting.fleet.sharing import MANY, with_priors
from forecasting.fleet.tasks import Backtesting, Job
from forecasting.methods.registry import choose
from tests.made_up import scrambled, town

DAYS, TESTED = 400, 14
TASK = Backtesting(choose(["day-kernel", "last-week"]), Plan(TESTED))
RNG = np.random.default_rng(0)
PRICES = {f"price {k}": Factor(RNG.normal(size=DAYS).repeat(24), True, "price") for k in range(8)}


def site(seed):
    """Of eight prices one matters, and in a way that takes many days to find."""
    noise = np.random.default_rng(seed).normal(0, 3, DAYS * 24)
    return replace(
        town(DAYS), load=500 + 60 * np.abs(PRICES["price 3"].values) + noise, factors=PRICES
    )


def fleet(spoil=lambda data: data):
    young = {f"new {seed}": Job(site(seed).between(DAYS - 56, DAYS)) for seed in (8, 9)}
    return {f"old {seed}": Job(spoil(site(seed))) for seed in range(2)} | young


def error(results, name):
    past = results[name]["day-kernel"].past
    return np.nanmean(np.abs(past.forecasts - past.actual)[-TESTED:])


@pytest.mark.slow
def test_new_series_gain_from_old_ones_whose_own_forecasts_stay():
    alone = run_fleet(fleet(), TASK, Runner())
    together = run_fleet(with_priors(fleet(), TASK, Serial()), TASK, Runner())
    assert error(together, "old 0") == error(alone, "old 0")
    for name in ("new 8", "new 9"):
        assert error(together, name) < 0.9 * error(alone, name)


@pytest.mark.slow
def test_a_prior_holds_nothing_from_the_first_origin_on():
    def prior(first_spoilt_day):
        jobs = fleet(lambda data: scrambled(data, first_spoilt_day * 24, 24))
        return with_priors(jobs, TASK, Serial())["new 8"].priors

    assert prior(DAYS - TESTED) == prior(DAYS - 1) != prior(DAYS - TESTED - 5)


def test_with_no_older_series_there_is_no_prior():
    young = {name: job for name, job in fleet().items() if "new" in name}
    assert not any(job.priors for job in with_priors(young, TASK, Serial()).values())


@pytest.mark.parametrize(
    ("count", "days", "is_shared"), [(MANY, 120, True), (MANY - 1, 120, False), (MANY, 200, False)]
)
def test_many_series_of_a_few_months_share_one_tuning(count, days, is_shared):
    jobs = dict.fromkeys(map(str, range(count)), Job(town(days)))
    started = with_priors(jobs, TASK, Serial()).values()
    assert {bool(job.priors) for job in started} == {is_shared}
