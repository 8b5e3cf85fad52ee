"""A study's forecasts: made, issued and scored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import pandas as pd

from forecasting.core.errors import SettingError
from forecasting.core.notices import warn
from forecasting.core.progress import Progress
from forecasting.core.progress_bars import progress_bar
from forecasting.data.reading import Sources
from forecasting.evaluation.backtest import Backtest
from forecasting.methods.bands import LEVELS
from forecasting.methods.registry import Variant
from forecasting.outlook.fitted import FittedOutlook
from forecasting.outlook.forecast import Forecast, checked_levels
from forecasting.outlook.outlook import Outlook, outlook
from forecasting.outlook.request import Request, origin_and_schedule
from forecasting.outlook.warm_start import WarmStart, kept_with, latest_before
from forecasting.study import track_record
from forecasting.study.comparison import Comparison
from forecasting.study.contents import Contents
from forecasting.study.given_weather import with_given_weather
from forecasting.study.rereading import Rereading
from forecasting.study.track_record import IssuedForecast


@dataclass(frozen=True, eq=False, repr=False)
class Predicting(Contents):
    # Not an argument, so every changed copy starts without it. It is never saved.
    _fitted: FittedOutlook | None = field(default=None, init=False)

    @cached_property
    def backtest(self) -> Backtest | None:
        kept = self.comparison
        return Backtest(self.data, kept.plan, kept.results) if kept else None

    @cached_property
    def scores(self) -> pd.DataFrame:
        """How the forecasts that it issued turned out, day by day."""
        return track_record.scores(self.data, self.issued)

    def with_backtest(self, backtest: Backtest, variants: Sequence[Variant]) -> Self:
        return replace(self, comparison=Comparison.of(backtest, variants))

    def outlook(
        self,
        variant: Variant | None = None,
        request: Request | None = None,
        *,
        progress: Progress | bool = True,
    ) -> Outlook:
        """A forecast to look at, with its peak and its risks. Only `with_outlook` issues it.

        Parameters
        ----------
        variant, request
            Another method or another request than the study's own. For those it must fit anew.
        progress
            Whether to show a bar in a notebook or a terminal, or a function to call in its place.

        Examples
        --------
        >>> study = forecasting.fit(forecasting.load_sample("victoria"), "vanilla")
        >>> study.outlook().days[0].chance_above(10_000)
        0.0
        """
        variant, request = variant or self.variant, request or self.request
        if self._fitted and (variant, request) == (self.variant, self.request):
            return self._fitted.outlook
        with progress_bar("Forecasting", progress) as bar:
            return outlook(self.data, variant, request, self.starts_for(request), progress=bar)

    def fitted(self, progress: Progress | bool = True) -> FittedOutlook:
        """Its method's models, fitted on first use."""
        if self._fitted is None:
            starts = self.starts_for(self.request)
            with progress_bar("Fitting", progress) as bar:
                fitted = FittedOutlook(self.data, self.variant, self.request, starts, bar)
            object.__setattr__(self, "_fitted", fitted)
            return fitted
        return self._fitted

    def predict(
        self, weather: Sources | None = None, *, quantiles: Iterable[float] = LEVELS
    ) -> pd.DataFrame:
        """The forecast table, from the fitted model. A study that holds none fits it first.

        Parameters
        ----------
        weather
            A DataFrame or a file with times and known-ahead columns, named as in the data. Its
            values take the place of the study's own from the origin on, for this call alone.
        quantiles
            Levels from 0.01 to 0.99, beside 0.1 and 0.9.

        Examples
        --------
        >>> study = forecasting.fit(forecasting.load_sample("victoria"), "vanilla")
        >>> list(study.predict(quantiles=[0.95]))
        ['timestamp', 'method', 'forecast', 'q10', 'q90', 'q95', 'quality']
        """
        levels, fitted = checked_levels(quantiles), self.fitted()
        made = fitted.outlook
        if weather is not None:
            ahead = range(made.origin, made.origin + made.horizon)
            data, notes = with_given_weather(self.data, weather, ahead)
            warn(note.for_python for note in notes)
            made = fitted.given(data)
        warn(made.notices)
        return made.table(levels)

    def starts_for(self, request: Request) -> tuple[WarmStart, ...]:
        return latest_before(origin_and_schedule(self.data, request)[0], self.warm_starts)

    def last_issued(self, outlook: Forecast) -> IssuedForecast | None:
        """The latest by the same method from the same origin."""
        same = (outlook.variant.name, outlook.times[0])
        return next((f for f in reversed(self.issued) if (f.method, f.origin) == same), None)

    def with_outlook(self, outlook: Forecast, reason: str = "") -> Self:
        """Issue a forecast: keep it to be scored.

        The replay of a past day is not kept, and nor is the same forecast a second time.

        Parameters
        ----------
        outlook
            What `outlook` returned, perhaps `edited`.
        reason
            Why it was edited, if it was.

        Examples
        --------
        >>> study = forecasting.fit(forecasting.load_sample("victoria"), "vanilla")
        >>> len(study.with_outlook(study.outlook()).issued)
        1
        """
        if outlook.request.day:
            return self
        new = Rereading(outlook.data, self.data).issued(IssuedForecast.of(outlook, reason.strip()))
        if new.edit.any() and not new.reason:
            raise SettingError("Give the reason for the manual edit.")
        new = replace(new, load_until=max(new.load_until, self.data.time(self.data.end)))
        if (earlier := self.last_issued(outlook)) and new.repeats(earlier):
            return self
        starts = kept_with(self.warm_starts, outlook.warm_starts)
        return replace(self, issued=(*self.issued, new), warm_starts=starts)
