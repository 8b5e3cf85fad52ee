import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

from forecasting.core.settings import Settings
from forecasting.dashboard.cache import Cache, fingerprint, shared, weigh
from forecasting.methods.registry import Variant
from tests.made_up import town


class Knob(Settings):
    turns: int = 1


class Dial(Settings):
    turns: int = 1


def test_one_changed_value_anywhere_gives_another_key():
    values = np.zeros(200_000)
    changed = values.copy()
    changed[123_457] = 1e-9
    for wrap in (np.asarray, pd.DataFrame, pd.Series, lambda v: {"deep": [(v,)]}):
        assert fingerprint(wrap(values)) == fingerprint(wrap(values.copy()))
        assert fingerprint(wrap(values)) != fingerprint(wrap(changed))


def test_different_things_have_different_keys():
    def scaled_by(factor):
        return lambda value: factor * value

    data = town(10)
    things = [
        *(1, 1.0, True, "1", b"1", None, range(1), [1], {1: 1}),
        *(Knob(), Knob(turns=2), Dial(), Variant("a", "rf"), Variant("a", "rf", {"trees": 5})),
        *(data, town(10, seed=1), replace(data, name="Another's"), replace(data, synthetic=True)),
        *(scaled_by(2), scaled_by(3), partial(town, 1), partial(town, days=1), partial(weigh, 1)),
    ]
    assert len({fingerprint(thing) for thing in things}) == len(things)
    assert fingerprint(town(10)) == fingerprint(data)


def test_the_least_recently_used_results_go_first():
    cache = Cache(most_bytes=25_000)
    cache["a"], cache["b"], cache["c"] = np.zeros(1000), np.ones(1000), np.ones(1000)
    assert cache["a"].sum() == 0
    cache["d"] = np.ones(1000)
    with pytest.raises(KeyError):
        cache["b"]
    assert [len(cache[key]) for key in "acd"] == [1000] * 3


def test_many_small_results_are_bounded_too():
    cache = Cache(most_results=2)
    for key in "abc":
        cache[key] = key
    with pytest.raises(KeyError):
        cache["a"]


def test_a_class_asking_at_once_computes_once():
    cache, calls, everyone = Cache(), [], threading.Barrier(8)

    def slow():
        calls.append(1)
        threading.Event().wait(0.05)
        return object()

    def ask(_):
        everyone.wait()
        return cache.compute("key", slow)

    with ThreadPoolExecutor(8) as threads:
        assert len(set(threads.map(ask, range(8)))) == 1
    assert len(calls) == 1


def test_a_shared_function_hands_back_the_same_object_for_equal_arguments():
    assert shared(town)(3, seed=1) is shared(town)(3, seed=1)
    assert shared(town)(3, seed=1) is not shared(town)(3, seed=2)
