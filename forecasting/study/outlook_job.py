"""One method's outlook for one series, as the pages, the shell and Python all make it."""

from dataclasses import dataclass, field, replace
from functools import partial

from forecasting.methods.contract import Plain
from forecasting.methods.registry import Variant
from forecasting.outlook.forecast import Forecast
from forecasting.outlook.outlook import Outlook, outlook
from forecasting.study.study import Study


@dataclass(frozen=True, eq=False)
class OutlookJob:
    """For the series that the study is on. The last three fields come from the rest of a fleet."""

    study: Study
    variant: Variant
    prior: Plain = field(default_factory=dict)  # where its tuning starts
    reconciled: Forecast | None = None
    notices: tuple[str, ...] = ()

    @property
    def call(self) -> partial[Outlook]:
        """The slow part, which carries only this series to a worker."""
        data, request = self.study.data, self.study.request
        starts = self.study.starts_for(request)
        return partial(outlook, data, self.variant, request, starts, tuned=self.prior)

    def completed(self, own: Outlook) -> Outlook:
        """What the call returned, with what the fleet adds."""
        if not (self.reconciled or self.notices):
            return own  # a copy would have to work out its cached figures again
        return replace(own, reconciled=self.reconciled, notices=(*self.notices, *own.notices))
