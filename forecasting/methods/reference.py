"""The default forecaster and the references that belong to no paper."""

from forecasting.methods.auto.additive import Additive
from forecasting.methods.auto.kernel import DayKernel
from forecasting.methods.auto.method import Auto
from forecasting.methods.auto.regression import Boosting, Ridge
from forecasting.methods.chronos import Chronos
from forecasting.methods.contract import Entry
from forecasting.methods.naive import LastWeek, Yesterday
from forecasting.methods.vanilla import Vanilla

ENTRIES = (
    Entry(
        "auto",
        "Default",
        "Blends the day kernel and an additive model by their recent errors.",
        Auto(),
        headline=True,
    ),
    Entry("yesterday", "Reference", "Repeats the last 24 hours.", Yesterday()),
    Entry("last-week", "Reference", "Repeats the same time a week ago.", LastWeek()),
    Entry("vanilla", "Reference", "Hong's regression on calendar and temperature.", Vanilla()),
    Entry("boosting", "Reference", "Boosted trees on the change from yesterday.", Boosting()),
    Entry("day-kernel", "Reference", "Learns from similar days, by a tuned kernel.", DayKernel()),
    Entry("ridge", "Reference", "A robust linear regression for each step ahead.", Ridge()),
    Entry("additive", "Reference", "Smooth curves of the clock and the weather.", Additive()),
    Entry("chronos", "Reference", "Chronos-2, a pretrained transformer.", Chronos()),
)
