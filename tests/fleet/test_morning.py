from forecasting.core.backends import Serial
from forecasting.evaluation.backtest import run_backtest
from forecasting.evaluation.plan import Plan
from forecasting.fleet.morning import forecast_fleet
from forecasting.fleet.runs import Runner
from forecasting.methods.registry import choose
from forecasting.study.changes import Choices
from forecasting.study.file import StudyFile
from forecasting.study.study import Study
from tests.made_up import town


def test_a_comparison_that_a_page_keeps_during_the_run_outlasts_it(tmp_path):
    file, variants = StudyFile(tmp_path / "a.study"), choose("last-week")
    file.create(Study.of_series({"North": town(40), "South": town(40)}))
    morning = forecast_fleet(file.read(), Choices(variants), Runner())

    def compared(study):
        return study.with_backtest(run_backtest(study.data, Plan(2), variants, Serial()), variants)

    StudyFile(file.path).update(compared, action=None)
    assert morning.issue(file)
    north = Study.open(file.path)
    assert (len(north.issued), list(north.backtest.leaderboard.index)) == (1, ["last-week"])
