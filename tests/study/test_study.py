import io
import json
import zipfile
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forecasting.core.backends import Serial
from forecasting.core.errors import DataError
from forecasting.data.reading import ReadOptions
from forecasting.evaluation.backtest import run_backtest
from forecasting.evaluation.plan import Plan
from forecasting.methods.registry import Variant
from forecasting.outlook import warm_start
from forecasting.outlook.outlook import Request
from forecasting.outlook.scenario import Scenario
from forecasting.study import study_file
from forecasting.study.study import Study, is_study
from forecasting.study.track_record import previous
from tests.made_up import town
from tests.mornings import EXACT, LAST_WEEK, morning, rows
from tests.mornings import exact_method as exact_method

TOWN = town(80)
KEPT_FILES = Path(__file__).parent / "studies"


def issued(study, *choices):
    return study.with_outlook(study.outlook(*choices))


def next_morning(study, day):
    return study.with_rows([rows(TOWN, day - 1, "load", "price"), rows(TOWN, day, "temperature")])[
        0
    ]


def reopened(study):
    return Study.from_bytes(study.to_bytes(), "my.study")


def altered(content, name, change):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(changed, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return changed.getvalue()


@pytest.fixture
def study():
    return issued(Study(morning(TOWN, 70), variants=(EXACT,)))


def test_everything_comes_back_from_the_file(study, tmp_path):
    variants = (EXACT, Variant("mine", "auto", {"none.such": 3}))
    study = replace(
        study,
        options=ReadOptions(load="MW", known=("temperature",), holidays=(date(2021, 5, 3),)),
        variants=variants,
        request=Request(horizon="2d", issue_time="06:00"),
        limit=1300.5,
        scenarios=(Scenario(name="热浪", temperature=3, edit={"1-2": 5}),),
    ).with_backtest(run_backtest(study.data, Plan(3), variants, Serial()))
    study.save(tmp_path / "renamed.zip")
    opened = Study.open(tmp_path / "renamed.zip")
    assert is_study(tmp_path / "renamed.zip")
    assert (opened.data.digest, opened.data.name) == (study.data.digest, "Town")
    for name in ("options", "variants", "request", "limit", "scenarios", "plan"):
        assert getattr(opened, name) == getattr(study, name)
    pd.testing.assert_frame_equal(opened.backtest.table, study.backtest.table)
    assert list(opened.backtest.failures) == ["mine"]
    pd.testing.assert_frame_equal(opened.outlook().table(), study.outlook().table())


def test_every_version_of_the_format_still_opens():
    for version in range(1, study_file.VERSION + 1):
        study = Study.open(KEPT_FILES / f"version-{version}.study")
        np.testing.assert_allclose(study.data.load[: 30 * 24], TOWN.load[: 30 * 24].round())
        assert (study.limit, study.scenarios[0].temperature) == (1300, 3)
        assert list(study.backtest.leaderboard.index) == ["last-week"]
        by_hand = np.abs(TOWN.load[29 * 24 :][:24].round() - TOWN.load[22 * 24 :][:24].round())
        assert list(study.scores["MAE"]) == [pytest.approx(by_hand.mean())]
        np.testing.assert_allclose(study.outlook().forecast, study.bulletins[-1].forecast)


def test_the_next_morning_scores_the_last_and_skips_the_tuning(study):
    first = study.outlook()
    later = next_morning(reopened(study), 71)
    second = later.outlook()
    assert second.parts[0].run.model.tuned == first.parts[0].run.model.tuned
    assert second.parts[0].run.fitted_at == first.origin
    error = first.forecast - TOWN.load[70 * 24 : 71 * 24]
    assert later.scores[["hours", "MAE", "bias"]].to_numpy().tolist() == [
        pytest.approx([24, np.abs(error).mean(), error.mean()])
    ]
    assert previous(second, later.bulletins).issued
    assert not previous(second).issued
    assert later.data.calendar == TOWN.calendar
    np.testing.assert_array_equal(second.forecast, Study(morning(TOWN, 71)).outlook(EXACT).forecast)


def test_tuned_values_never_reach_back_to_an_earlier_day_and_do_not_last_for_ever(
    study, monkeypatch
):
    def tuned_on(study, request=None):
        return study.outlook(request=request).parts[0].run.model.tuned_on

    past = Request(day=date(2021, 4, 20))
    assert tuned_on(study, past) == tuned_on(replace(study, memories=()), past)
    monkeypatch.setattr(warm_start, "RETUNE_DAYS", 1)
    assert tuned_on(next_morning(study, 71)) == tuned_on(study) + 24


def test_late_weather_replaces_a_forecast_but_hindsight_does_not():
    blind = issued(Study(morning(TOWN, 70, weather_days=0), variants=(EXACT,)))
    informed = issued(blind.with_rows(rows(TOWN, 70, "temperature"))[0])
    (bulletin,) = informed.bulletins
    assert not np.allclose(bulletin.forecast, blind.bulletins[0].forecast)
    noon, _ = blind.with_rows(rows(TOWN, 70, "load", "temperature")[:12])
    for request in (Request(issue_time="00:00"), Request(day=date(2021, 5, 10))):
        assert issued(noon, EXACT, request).bulletins == blind.bulletins


def test_open_forecasts_are_made_again_from_the_weather_that_came():
    def errors(study):
        return study.outlook().parts[0].own_errors

    wrong = morning(TOWN, 70, weather_days=3)
    wrong = Study(wrong, variants=(EXACT,), request=Request(horizon="3d"))
    wrong = issued(wrong.with_rows(rows(TOWN, 70, "temperature").assign(temperature=40))[0])
    corrected = [rows(TOWN, 70, "load", "temperature"), rows(TOWN, 73, "temperature")]
    assert np.abs(errors(wrong.with_rows(corrected)[0])).max() < 40


def test_tuned_values_that_no_longer_fit_are_tuned_afresh(study):
    stale = replace(study, memories=(replace(study.memories[0], tuned={"old": 1}),))
    np.testing.assert_array_equal(stale.outlook().forecast, study.outlook().forecast)


def test_a_new_column_with_no_history_is_left_out(study):
    renamed = rows(TOWN, 71, "temperature").rename(columns={"temperature": "wind speed"})
    later, addition = study.with_rows([rows(TOWN, 70, "load"), renamed])
    assert list(later.data.factors) == list(TOWN.factors)
    assert "Left out wind speed" in addition.notes[-1]


def test_a_missing_hour_is_not_scored(study):
    later, addition = study.with_rows(rows(TOWN, 70, "load").drop(index=9))
    assert addition.notes == ("Added 23 load values, 10 May 2021 00:00 to 10 May 2021 23:00.",)
    assert list(later.scores["hours"]) == [23]


def test_a_kept_comparison_stays_on_its_own_days(study):
    study = study.with_backtest(run_backtest(study.data, Plan(3), [EXACT, LAST_WEEK], Serial()))
    later = next_morning(study, 71)
    pd.testing.assert_frame_equal(later.backtest.leaderboard, study.backtest.leaderboard)


def test_revised_load_is_counted_and_another_unit_is_refused(study):
    again = rows(TOWN, 69, "load")
    assert study.with_rows(again)[1].notes == ("Nothing new.",)
    assert study.with_rows(again.assign(load=again.load + 1))[1].revised == 24
    for factor in (1000, 0.001):
        with pytest.raises(DataError, match="another unit"):
            study.with_rows(rows(TOWN, 70, "load").assign(load=again.load * factor))


def test_a_damaged_or_newer_file_gets_a_plain_message(study):
    content, pickled = study.to_bytes(), io.BytesIO()
    np.save(pickled, np.array([{"a": 1}]))
    for damaged in (
        b"",
        b"timestamp,load",
        content[: len(content) // 2],
        altered(content, "study.json", lambda text: b"[]"),
        altered(content, "study.json", lambda text: text.replace(b'"load"', b'"lode"')),
        altered(content, "arrays/0.npy", lambda array: array[:-8]),
        altered(content, "arrays/0.npy", lambda array: pickled.getvalue()),
    ):
        with pytest.raises(DataError, match=r"my\.study is damaged"):
            Study.from_bytes(damaged, "my.study")
    newer = altered(content, "study.json", lambda text: json.dumps({"version": 99}))
    with pytest.raises(DataError, match="newer Loadscope"):
        Study.from_bytes(newer, "my.study")


def test_any_flipped_byte_is_noticed_or_harmless(study):
    content = study.to_bytes()
    for place in np.random.default_rng(0).integers(0, len(content), 40):
        flipped = content[:place] + bytes([content[place] ^ 0xFF]) + content[place + 1 :]
        try:
            assert Study.from_bytes(flipped, "my.study").data.digest == study.data.digest
        except DataError as error:
            assert "my.study" in str(error)


def test_a_file_that_unpacks_to_too_much_is_refused(study, monkeypatch):
    monkeypatch.setattr(study_file, "LARGEST", 1000)
    with pytest.raises(DataError, match="unpacks to more"):
        reopened(study)


@pytest.mark.slow
def test_the_default_forecasts_the_same_from_a_reopened_study():
    study = Study(morning(TOWN, 70))
    first = study.outlook()
    again = reopened(study.with_outlook(first)).outlook()
    assert again.parts[0].run.fitted_at == first.origin
    np.testing.assert_allclose(again.forecast, first.forecast, rtol=2e-3)
