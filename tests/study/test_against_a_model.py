"""Random sequences of operations by two writers, against a list of plain dictionaries."""

import copy

import numpy as np
import pandas as pd
import pytest

from forecasting.core.errors import LoadscopeError
from forecasting.study.file import StudyFile, from_bytes, to_bytes
from tests.mornings import LAST_WEEK
from tests.study.steps import TOWN, load_of, of_files

START, WEEK, STEPS = 30 * 24, 7 * 24, 40
TIMES = TOWN.timestamps


def table(load):
    return pd.DataFrame({"timestamp": TIMES[list(load)], "load": list(load.values())})


class Walk:
    """`states` is the reference: the last is what the file must hold, and undo drops it."""

    def __init__(self, path, seed):
        self.rng, self.path, self.looked_at = np.random.default_rng(seed), path, None
        load = {hour: round(TOWN.load[hour]) for hour in range(START)}
        self.states = [{"load": load, "holidays": set(), "limit": None, "issued": []}]
        self.writers = [StudyFile(path), StudyFile(path)]
        self.writers[0].create(of_files(table(load)).with_method(LAST_WEEK))

    @property
    def now(self):
        return self.states[-1]

    @property
    def writer(self):
        return self.writers[self.rng.integers(2)]

    def change(self, how, **expected):
        state = copy.deepcopy(self.now) | expected
        assert self.writer.update(how, "Change").changed == (state != self.now)
        self.states += [state] * (state != self.now)

    def lay_over(self, new):
        self.change(lambda study: study.with_rows(table(new))[0], load=self.now["load"] | new)

    def add(self):
        end = len(self.now["load"])
        hours = range(end, end + self.rng.integers(1, 40))
        self.lay_over({hour: round(TOWN.load[hour]) for hour in hours})

    def revise(self):
        first = len(self.now["load"]) - self.rng.integers(12, 200)
        self.lay_over({hour: self.now["load"][hour] + 3 for hour in range(first, first + 12)})

    def reread(self):
        days = self.now["holidays"] ^ {TIMES[24 * self.rng.integers(3)].date()}
        self.change(lambda study: study.read_with({"holidays": sorted(days)}), holidays=days)

    def set_limit(self):
        limit = float(self.rng.integers(3))
        self.change(lambda study: study.with_limit(limit), limit=limit)

    def look(self):
        """Make a forecast now, to be issued after whatever comes next."""
        made, load = self.writer.read().outlook(), self.now["load"]
        expected = {hour: load[hour - WEEK] for hour in len(load) + np.arange(made.horizon)}
        np.testing.assert_array_equal(made.forecast, list(expected.values()))
        self.looked_at = made, expected

    def issue(self):
        if not self.looked_at:
            self.look()
        (made, values), self.looked_at = self.looked_at, None
        new = {"values": values, "known": max(len(self.now["load"]), min(values))}
        new["band"] = made.quantiles().round(6).tolist()
        same = [each for each in self.now["issued"] if min(each["values"]) == min(values)]
        repeats = bool(same) and (same[-1]["values"], same[-1]["band"]) == (values, new["band"])
        self.change(
            lambda s: s.with_outlook(made), issued=self.now["issued"] + [new] * (not repeats)
        )

    def undo(self):
        if len(self.states) == 1:
            with pytest.raises(LoadscopeError, match="no change"):
                self.writer.undo()
        else:
            self.writer.undo()
            self.states.pop()

    def reopen(self):
        self.writers[self.rng.integers(2)] = StudyFile(self.path)

    def check(self, study):
        load = self.now["load"]
        assert load_of(study).to_dict() == {TIMES[hour]: value for hour, value in load.items()}
        assert set(study.data.calendar.holidays) == self.now["holidays"]
        assert (study.limit, len(study.issued)) == (self.now["limit"], len(self.now["issued"]))
        latest = {(min(each["values"]), each["known"]): each for each in self.now["issued"]}
        errors = [
            abs(value - load[hour])
            for each in latest.values()
            for hour, value in each["values"].items()
            if each["known"] <= hour < len(load)
        ]
        scores = study.scores
        assert scores.hours.sum() == len(errors)
        assert (scores.MAE * scores.hours).sum() == pytest.approx(sum(errors))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_any_sequence_of_operations(seed, tmp_path):
    walk = Walk(tmp_path / "north.study", seed)
    steps = "add add revise reread set_limit look issue issue undo undo reopen".split()  # noqa: SIM905
    for step in walk.rng.choice(steps, STEPS):
        getattr(walk, step)()
        for writer in walk.writers:
            walk.check(writer.read())
    walk.check(from_bytes(to_bytes(walk.writer.read()), "download.study"))
    while len(walk.states) > 1:
        walk.undo()
        walk.check(StudyFile(walk.path).read())
