"""A briefing as one HTML file that opens without a network."""

from collections.abc import Iterator, Sequence
from html import escape

import pandas as pd
from plotly.offline import get_plotlyjs

from forecasting.evaluation.backtest import Backtest
from forecasting.methods.registry import METHODS, Variant
from forecasting.outlook.what_if import response
from forecasting.reports.forecast import comparison, what_if
from forecasting.reports.forecast import outlook as charts
from forecasting.reports.forecast.wording import (
    comparison_sentence,
    origin_sentence,
    scores_sentence,
    shown_scores,
)
from forecasting.reports.style import Shown, quantity
from forecasting.study.briefing import Briefing

# The policy lets the page load nothing from anywhere, whatever its contents.
PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data: blob:;
 script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'">
<title>{title}</title><style>{style}</style><script>{plotly}</script></head>
<body><h1>{title}</h1>{body}</body></html>
"""
STYLE = """
body {font: 15px/1.5 system-ui, sans-serif; color: #1b1f27; background: #fff;
      max-width: 1080px; margin: 2rem auto; padding: 0 1rem}
h1 {margin-bottom: 0} h2 {margin: 2rem 0 .5rem} h3 {margin: 1rem 0 0; font-size: 1rem}
figure {margin: 0; min-width: 0; break-inside: avoid} figcaption, .lead {color: #596070}
.pair {display: grid; grid-template-columns: 1fr 1fr; gap: 0 2rem}
.notice {background: #fdf3dc; border-left: 3px solid #e69f00; padding: .4rem .8rem}
table {border-collapse: collapse; margin: .8rem 0; font-variant-numeric: tabular-nums}
th, td {padding: .2rem 1.4rem .2rem 0; text-align: left; border-bottom: 1px solid #e3e6eb}
"""
AXIS = {"gridcolor": "#e3e6eb", "zerolinecolor": "#c9ced6"}


def html_report(briefing: Briefing) -> str:
    first = briefing.outlooks[0]
    title = f"{briefing.study.name}: outlook for {first.days[first.first_whole].date:%a %d %b %Y}"
    body = "\n".join(_sections(briefing))
    return PAGE.format(title=escape(title), style=STYLE, plotly=get_plotlyjs(), body=body)


def _sections(briefing: Briefing) -> Iterator[str]:
    study, first = briefing.study, briefing.outlooks[0]
    day = first.days[first.first_whole]
    yield _text('p class="lead"', origin_sentence(first))
    yield from (_text('p class="notice"', notice) for notice in briefing.notices)
    for base in briefing.outlooks:
        figure = charts.outlook_figure(base, study.bounds, study.issued)
        sentence = charts.outlook_sentence(base, study.issued)
        yield _figure(f"Forecast by {base.variant.name}", (figure, sentence))
    yield _text("h2", "Peak, minimum, ramp and energy, with 80% ranges") + _table(briefing.figures)
    if not briefing.errors.empty:
        yield _text("h2", "Against what happened") + _table(briefing.errors)
    yield _text("h2", "Risk") + _table(briefing.risks)
    yield _pair(
        _figure(f"When the peak comes, {day.label}", charts.peak_hour_chart(day)),
        _figure("Chance of passing a limit", charts.limit_chart(day, study.limit)),
        *(_figure(title, chart) for title, chart in charts.floor_charts(day, study.floor).items()),
        _figure("From a normal day to this one", charts.waterfall_chart(first, day)),
        _figure("The most similar past days", charts.similar_days_chart(first, day)),
    )
    if briefing.scenarios:
        yield _text("h2", "What if") + _text("p", comparison_sentence(first))
        yield _table(briefing.comparison)
        yield _figure("Against the base", what_if.scenarios_chart(briefing))
        mine = [outcome for outcome in briefing.outcomes if outcome.base is first]
        figures = [_figure(o.scenario.name, what_if.differences_chart(o)) for o in mine]
        if chart := what_if.response_chart(briefing, [response(b) for b in briefing.outlooks]):
            figures.append(_figure("Peak against temperature", chart))
        yield _pair(*figures)
    if not study.scores.empty:
        yield _text("h2", "Earlier forecasts") + _text("p", scores_sentence(study))
        yield _table(shown_scores(study).tail(14))
    if study.backtest and study.backtest.finished:
        yield from _comparison(study.backtest, study.variants)
    yield _text("h2", "Data and settings") + _table(briefing.settings)


def _comparison(backtest: Backtest, own: Sequence[Variant]) -> Iterator[str]:
    variants = {name: Variant(name, name) for name in METHODS} | {v.name: v for v in own}
    lines = comparison.lines_for(backtest, list(variants.values()))
    yield _text("h2", "Comparison of methods")
    yield _text("p", " ".join([backtest.verdict, *backtest.notes]))
    yield _table(backtest.leaderboard.reset_index())
    yield _figure("The test days", comparison.overlay(backtest, lines))


def _text(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag.split()[0]}>"


def _table(table: pd.DataFrame) -> str:
    return str(table.to_html(index=False, border=0, na_rep="–", float_format=quantity))


def _figure(title: str, chart: Shown) -> str:
    figure, sentence = chart
    figure.update_layout(font_family="system-ui, sans-serif", xaxis=AXIS, yaxis=AXIS)
    plot = figure.to_html(full_html=False, include_plotlyjs=False, config={"displaylogo": False})
    return f"<figure>{_text('h3', title)}{plot}{_text('figcaption', sentence)}</figure>"


def _pair(*figures: str) -> str:
    return f'<div class="pair">{"".join(figures)}</div>'
