"""A briefing as one HTML file."""

from forecasting.outlook.response import response
from forecasting.reports.export.templating import render
from forecasting.reports.forecast import comparison, tables, what_if, wording
from forecasting.reports.forecast import outlook as charts
from forecasting.reports.style import Shown
from forecasting.study.briefing import Briefing
from forecasting.study.study import Study

type Titled = list[tuple[str, Shown]]


def html_report(briefing: Briefing) -> str:
    study, first = briefing.study, briefing.outlooks[0]
    return render(
        "outlook.html",
        title=f"{study.name}: outlook for {first.days[first.first_whole].date:%a %d %b %Y}",
        briefing=briefing,
        wording=wording,
        tables=tables,
        forecasts=_forecasts(briefing),
        day_charts=_day_charts(briefing),
        scenarios=what_if.scenarios_chart(briefing) if briefing.scenarios else None,
        scenario_charts=_scenario_charts(briefing) if briefing.scenarios else [],
        test_days=_test_days(study),
    )


def _forecasts(briefing: Briefing) -> Titled:
    bounds, issued = briefing.study.bounds, briefing.study.issued
    return [
        (
            f"Forecast by {base.variant.name}",
            (charts.outlook_figure(base, bounds, issued), charts.outlook_sentence(base, issued)),
        )
        for base in briefing.outlooks
    ]


def _day_charts(briefing: Briefing) -> Titled:
    study, first = briefing.study, briefing.outlooks[0]
    day = first.days[first.first_whole]
    return [
        (f"When the peak comes, {day.label}", charts.peak_hour_chart(day)),
        ("Exceeding a limit", charts.limit_chart(day, study.limit)),
        *charts.floor_charts(day, study.floor).items(),
        ("From a normal day to this one", charts.waterfall_chart(first, day)),
        ("The most similar past days", charts.similar_days_chart(first, day)),
    ]


def _scenario_charts(briefing: Briefing) -> Titled:
    mine = [outcome for outcome in briefing.outcomes if outcome.base is briefing.outlooks[0]]
    found = [(outcome.scenario.name, what_if.differences_chart(outcome)) for outcome in mine]
    chart = what_if.response_chart(briefing, [response(base) for base in briefing.outlooks])
    return [*found, ("Peak against temperature", chart)] if chart else found


def _test_days(study: Study) -> Shown | None:
    if not (study.backtest and study.backtest.finished):
        return None
    lines = comparison.lines_for(study.backtest, list(study.variants_by_name.values()))
    return comparison.overlay(study.backtest, lines)
