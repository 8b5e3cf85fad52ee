"""The one path that backtests, outlooks and what-ifs share: fit early, then advance."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.errors import HistoryError, LoadscopeError, MissingExtraError
from forecasting.core.threads import one_thread
from forecasting.data.dataset import DAY, Dataset
from forecasting.data.view import View, view_at
from forecasting.methods import bands
from forecasting.methods.contract import Context, Method, Model
from forecasting.methods.limits import plausible
from forecasting.methods.record import Issued, Record
from forecasting.methods.schedule import Schedule

FEWEST_ERRORS = 3  # finished forecasts before a band is drawn; two, if each spans days
MOST_WARM_UP = 336  # origins; only horizons under a day reach it
FIT_SHARE = 0.6  # of the progress bar


@dataclass(frozen=True, eq=False)
class Run:
    """A method standing at one origin, with everything it has issued so far."""

    model: Model
    view: View
    record: Record
    fitted_at: int  # the origin at which it was first fitted and tuned

    @property
    def forecast(self) -> Array:
        return self.record.issued[-1].forecast

    def predict(self, view: View) -> Array:
        """The forecast for a what-if made from this run's view."""
        return plausible(view, self.model.predict(view))

    def error_ratio(self, view: View) -> Array:
        """How many times larger the errors are in that what-if."""
        both = np.array([self.model.difficulty(view), self.record.issued[-1].difficulty])
        changed, own = bands.tempered(self.record, both)
        return changed / own

    def quantiles(self, levels: tuple[float, ...] = bands.LEVELS) -> Array:
        return bands.quantiles(self.record, self.view, levels)

    def error_paths(self) -> Array:
        return bands.error_paths(self.record, self.view)


def run_method(
    method: Method,
    data: Dataset,
    schedule: Schedule,
    first: int,
    last: int,
    context: Context,
    record: Record | None = None,
) -> Iterator[Run]:
    """Yield the run at each origin from `first` to `last`.

    It starts some weeks early, so that the first band already rests on out-of-sample errors.
    Given the `record` of an earlier run on the same schedule, it starts at `first` instead.
    """
    if install := method.missing_extra():
        raise MissingExtraError(f"This method needs an extra: {install}")
    start = first if record else first - _warm_up(method, data, schedule, first) * schedule.stride
    record = record or Record()
    days = ceil((last + schedule.horizon) / data.slots)
    data = data.between(0, days) if days > data.days else data
    origins = range(start, last + 1, schedule.stride)
    model = None
    with one_thread():
        for done, origin in enumerate(origins):
            view = view_at(data, origin, schedule.horizon, schedule.stride, schedule.late)
            if model is None:
                model = method.fit(view, context.during(0, FIT_SHARE))
            else:
                fraction = FIT_SHARE + (1 - FIT_SHARE) * done / len(origins)
                day = data.first_day + origin // data.slots * DAY
                context.progress(fraction, f"Forecasting {day:%d %b %Y}")
                model = model.update(view, context.during(fraction, fraction))
            forecast = model.predict(view)
            if not np.isfinite(forecast).all():
                raise LoadscopeError(f"The forecast for {view.time:%d %b %Y} is not finite.")
            record = record.add(Issued(origin, plausible(view, forecast), model.difficulty(view)))
            if origin >= first:
                yield Run(model, view, record, start)


def _warm_up(method: Method, data: Dataset, schedule: Schedule, first: int) -> int:
    """How many origins to issue before `first`: fewer when history is short."""
    slots, stride = data.slots, schedule.stride
    unfinished = ceil(schedule.horizon / stride) - 1
    fewest = max(FEWEST_ERRORS, unfinished + 2)
    to_fit = method.days_needed() * slots + unfinished * stride
    observed = np.flatnonzero(data.trusted[: max(first - first % slots, 0)]) // slots
    days_observed = len(np.unique(observed))
    spare = (days_observed * slots - to_fit) // stride
    if spare < fewest:
        needed = ceil((to_fit + fewest * stride) / slots)
        raise HistoryError(
            f"Needs {needed} days of load before the first forecast, and has {days_observed}."
        )
    wanted = min(method.warm_up_days * slots // stride, MOST_WARM_UP) + unfinished
    # With little history, tuning needs the days more than the band does.
    return max(fewest, min(wanted, spare // 2))
