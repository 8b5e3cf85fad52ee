"""A decision in sentences, tables and figures, shared by the shell, Compare and the report."""

from collections.abc import Iterator
from datetime import datetime

import pandas as pd
import plotly.graph_objects as go

from forecasting.core.text import counted, with_unit
from forecasting.data.energy import energy_unit
from forecasting.evaluation import significance
from forecasting.evaluation.decision import Decision, Gain
from forecasting.evaluation.running import seen_data
from forecasting.evaluation.weather_notes import weather_used
from forecasting.reports import style
from forecasting.reports.style import Shown, label, quantity

INCUMBENT = "Incumbent"
COLOURS = (style.GREY, style.BLUE)  # the incumbent's and the challenger's
NOTABLY = 1.1  # a smaller ratio of errors, on ten days, is not worth a warning
WHOLE_YEAR = 360  # scored days; a few are always lost


def headline(decision: Decision) -> str:
    name = decision.challenger
    return {
        "switch": f"Switch to {name}",
        "keep": "Keep the incumbent",
        "unproven": f"Keep the incumbent for now: {name} is not shown to be better",
        "untested": "Too few days to decide",
    }[decision.verdict]


def findings(decision: Decision) -> dict[str, str]:
    """The reasons for the headline, by the question that each answers."""
    found = {"How much better": _how_much(decision), "How sure": _how_sure(decision)}
    return found | ({"What it is worth": _worth(decision)} if decision.prices else {})


def key_figures(decision: Decision) -> list[tuple[str, str, str]]:
    """A label, a figure and its detail for each."""
    gain, days, saving = decision.accuracy, decision.days, decision.saving
    wins = int((days[decision.challenger] < days[decision.incumbent]).sum())
    ends = " to ".join(_of_mae(decision, end) for end in gain.interval)
    is_tested = gain.verdict != "untested"
    figures = [
        ("MAE reduction", _of_mae(decision, gain.value), f"95% interval: {ends}" * is_tested),
        ("Days with a lower MAE", f"{wins:,} of {len(days):,}", f"{wins / len(days):.0%}"),
    ]
    if saving:
        ends = " to ".join(money(decision, end, short=True) for end in saving.interval)
        value = money(decision, saving.value, short=True)
        figures.append(("Saving in a year", value, f"95% interval: {ends}" * is_tested))
    return figures


def cautions(decision: Decision) -> list[str]:
    """What could make the gain in use differ from the gain in this test."""
    backtest = decision.backtest
    weather = weather_used(seen_data(backtest.data, backtest.plan), backtest.plan)
    return [*_on_peaks(decision), weather, *_on_timing(decision), *_on_length(decision)]


def recommendation(decision: Decision) -> list[str]:
    """All of it, as lines of plain text."""
    lines = [f"Incumbent: {decision.incumbent}", f"{headline(decision)}."]
    return [*lines, *findings(decision).values(), *cautions(decision)]


def money(decision: Decision, amount: float, *, short: bool = False) -> str:
    """To three figures, as a year's cost is an estimate."""
    assert decision.prices
    amount = float(f"{amount:.3g}")
    scales = ((1e9, "bn"), (1e6, "M")) if short else ((1e9, " billion"), (1e6, " million"))
    scale, word = next((each for each in scales if abs(amount) >= each[0]), (1, ""))
    return f"{quantity(amount / scale)}{word} {decision.prices.currency}".rstrip()


def months_chart(decision: Decision) -> Shown:
    table = decision.months
    figure = _errors_figure(decision, "", xaxis_type="category")
    for (name, column), colour in zip(_named(decision, table).items(), COLOURS, strict=True):
        months = table.index.strftime("%b<br>%Y")
        figure.add_bar(x=months, y=column.to_numpy(), name=label(name), marker_color=colour)
    return figure, _wins(decision, table, "month")


def leads_chart(decision: Decision) -> Shown:
    table = decision.leads
    figure = _errors_figure(decision, "Hours ahead")
    mode = "lines+markers" if len(table) <= 48 else "lines"
    for (name, column), line in zip(_named(decision, table).items(), _lines(), strict=True):
        style.add_curve(figure, table.index, column, name, line=line, mode=mode)
    sentence = _wins(decision, table, "lead time")
    if decision.backtest.horizon_days == 1 and len(decision.leads) == 24:
        sentence += " With one forecast a day, each lead time is also one hour of the day."
    return figure, sentence


def day_chart(decision: Decision, day: pd.Timestamp) -> Shown:
    backtest, unit = decision.backtest, decision.backtest.data.unit
    curves = backtest.curves[backtest.curves.timestamp.dt.normalize() == day]
    table = curves.pivot(index="timestamp", columns="method", values="forecast")[decision.pair]
    actual = curves.groupby("timestamp").actual.first()
    figure = style.load_figure(unit, height=230)
    mode = "lines" if len(table) > 1 else "markers"
    style.add_curve(figure, table.index, actual, "Actual", line={"color": style.INK}, mode=mode)
    for (name, column), line in zip(_named(decision, table).items(), _lines(), strict=True):
        style.add_curve(figure, table.index, column, name, line=line, mode=mode)
    old, new = (quantity(error, unit) for error in decision.days.loc[day])
    return figure, f"The MAE was {new} for {decision.challenger}, and {old} for the incumbent."


def peaks_table(decision: Decision) -> tuple[pd.DataFrame, str]:
    (peaks, errors), unit = decision.peaks, decision.backtest.data.unit
    columns = {
        "Day": [_day_name(decision, time) for time in peaks.index],
        "Time": peaks.index.strftime("%H:%M"),
        with_unit("Peak", unit): peaks.to_numpy(),
    }
    columns |= {f"{n}, error": e.to_numpy() for n, e in _named(decision, errors).items()}
    old, new = (quantity(error, unit) for error in errors.abs().mean())
    return pd.DataFrame(columns), (
        f"On these days {decision.challenger} missed the height of the peak by {new} on average, "
        f"and the incumbent by {old}. A negative error is a forecast that was too low."
    )


def worst_days_table(decision: Decision, name: str) -> pd.DataFrame:
    days = _named(decision, decision.worst_days(name)).add_suffix(", MAE")
    days.insert(0, "Day", [_day_name(decision, day) for day in days.index])
    return days


def standings_table(decision: Decision) -> pd.DataFrame:
    """Means over the seeds, best first."""
    standings, unit = decision.standings, decision.backtest.data.unit
    boards = pd.concat(run.leaderboard for run in decision.runs).groupby("method").mean()
    table = boards.filter(["MAE", "MAPE %", "bias", "peak MAE"]).loc[standings.index]
    table.columns = [n if "%" in n else with_unit(n[0].upper() + n[1:], unit) for n in table]
    table = _named(decision, table.T).T.reset_index(names="Forecast")
    if decision.prices:
        table["Cost in a year"] = [money(decision, cost) for cost in standings.cost]
    return table


def _how_much(decision: Decision) -> str:
    gain, unit = decision.accuracy, decision.backtest.data.unit
    opening = f"{decision.challenger} had a mean absolute error (MAE) of "
    opening += quantity(gain.challenger, unit)
    if not gain.value:
        return f"{opening}, and so had the incumbent."
    return (
        f"{opening}, against the incumbent's {quantity(gain.incumbent, unit)}: "
        f"{_of_mae(decision, abs(gain.value))} {'less' if gain.value > 0 else 'more'}."
    )


def _how_sure(decision: Decision) -> str:
    gain, tried = decision.saving or decision.accuracy, len(decision.candidates)
    what = "cost" if decision.prices else "MAE"
    if gain.verdict == "untested":
        needed = significance.days_needed(decision.backtest.horizon_days)
        return f"Nothing can be said yet: a significance test needs at least {needed} scored days."
    level = f"at the {significance.LEVEL:.0%} level"
    sentences = [
        f"The difference in {what} is not significant {level}. More test days may settle it."
        if gain.verdict == "unproven"
        else f"The difference in {what} is significant {level}.",
        _interval_sentence(decision, decision.accuracy),
        f"{decision.challenger} was picked as the best of {tried} on these same days, so the "
        "intervals are widened to allow for that choice."
        if tried > 1
        else "This holds if the pair was chosen before the test. If other methods were tried on "
        "these days, include them.",
    ]
    if decision.saving and gain.value * decision.accuracy.value < 0:
        sentences.append("Cost and MAE disagree here, and the recommendation follows cost.")
    return " ".join(sentences)


def _interval_sentence(decision: Decision, gain: Gain) -> str:
    low, high = gain.interval
    if low > 0:
        ends = f"{_of_mae(decision, low)} to {_of_mae(decision, high)} lower"
    elif high < 0:
        ends = f"{_of_mae(decision, -high)} to {_of_mae(decision, -low)} higher"
    else:
        ends = f"from {_of_mae(decision, -low)} higher to {_of_mae(decision, high)} lower"
    return f"With 95% confidence, the MAE of {decision.challenger} on days like these is {ends}."


def _worth(decision: Decision) -> str:
    prices, saving = decision.prices, decision.saving
    assert prices and saving
    unit = energy_unit(decision.backtest.data.unit) or "unit-hour"
    over, under = (f"{p:,.10g} {prices.currency}".rstrip() for p in (prices.over, prices.under))
    amount, verb = money(decision, abs(saving.value)), "save" if saving.value >= 0 else "lose"
    outcome = f"At that rate, switching {verb}s {amount} a year."
    if saving.verdict in ("unproven", "untested"):
        outcome = f"If that difference is real, switching would {verb} {amount} a year."
    return (
        f"At {over} for each {unit} forecast too high and {under} for each too low, a year's "
        f"errors cost {money(decision, saving.incumbent)} with the incumbent and "
        f"{money(decision, saving.challenger)} with {decision.challenger}. {outcome}"
    )


def _on_peaks(decision: Decision) -> Iterator[str]:
    """The better forecast on average may be the worse one on the days that matter most."""
    (peaks, errors), unit = decision.peaks, decision.backtest.data.unit
    old, new = errors.abs().mean()
    if new > NOTABLY * old and (decision.saving or decision.accuracy).value > 0:
        yield (
            f"The incumbent did better at the {len(peaks)} highest daily peaks: it missed them by "
            f"{quantity(old, unit)} on average, and {decision.challenger} by {quantity(new, unit)}."
        )


def _on_timing(decision: Decision) -> Iterator[str]:
    backtest, data = decision.backtest, decision.backtest.data
    unknown = [n for n in decision.pair if n in backtest.published and n not in data.archives]
    if len(unknown) == 2:
        yield "The file does not say when the two were issued. The later one has an advantage."
    elif unknown:
        is_incumbent = unknown == [decision.incumbent]
        names = ("the incumbent", decision.challenger)
        published, own = names if is_incumbent else names[::-1]
        yield (
            f"The file does not say when {published} was issued, while {own} was issued "
            f"{issued(decision)}. If {published} came earlier, it had less to go on: test again "
            "with its time of issue."
        )


def issued(decision: Decision) -> str:
    """When each forecast was made, as in `at 10:00 on the day before`."""
    data, plan = decision.backtest.data, decision.backtest.plan
    schedule, first = plan.schedule(data), data.time(plan.origins(data)[0])
    if schedule.stride < data.slots:
        return f"every {schedule.stride * 1440 // data.slots} minutes"
    if schedule.horizon < data.slots or decision.backtest.horizon_days > 1:
        return f"daily at {first:%H:%M}"
    return f"at {first:%H:%M} on the day {'before' if schedule.lead_in else 'itself'}"


def _on_length(decision: Decision) -> Iterator[str]:
    if (days := len(decision.days)) < WHOLE_YEAR:
        scaled = " The yearly figures are scaled up from them." * bool(decision.prices)
        yield f"The test covers {counted(days, 'day')}, and other seasons may differ.{scaled}"


def _of_mae(decision: Decision, amount: float) -> str:
    """As a share of the incumbent's MAE, unless that is zero."""
    whole = decision.accuracy.incumbent
    if not whole:
        return quantity(amount, decision.backtest.data.unit)
    percent = 100 * amount / whole + 0.0
    return f"{percent:,.{int(abs(percent) < 10)}f}%".replace("-", "−")


def _named(decision: Decision, table: pd.DataFrame) -> pd.DataFrame:
    """A publisher's column may have a name that is too long for a legend."""
    is_free = decision.challenger != INCUMBENT
    return table.rename(columns={decision.incumbent: INCUMBENT} if is_free else {})


def _lines() -> list[dict[str, object]]:
    """The dash tells them apart on paper without colour."""
    return [{"color": COLOURS[0], "dash": "5px,3px"}, {"color": COLOURS[1]}]


def _errors_figure(decision: Decision, x: str, **layout: object) -> go.Figure:
    y = with_unit("MAE", decision.backtest.data.unit)
    return style.figure(x=x, y=y, height=240, yaxis_rangemode="tozero", **layout)


def _wins(decision: Decision, table: pd.DataFrame, noun: str) -> str:
    wins = int((table[decision.challenger] < table[decision.incumbent]).sum())
    place = "in" if noun == "month" else "at"
    total = counted(len(table), noun)
    return f"{decision.challenger} had the lower MAE {place} {wins} of {total}."


def _day_name(decision: Decision, day: datetime) -> str:
    is_holiday = day.date() in decision.backtest.data.calendar.holidays
    return f"{day:%a %d %b %Y}" + ", holiday" * is_holiday
