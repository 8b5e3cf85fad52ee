"""The default forecaster and the references that belong to no paper."""

from forecasting.methods.auto.blend import Auto
from forecasting.methods.contract import Entry
from forecasting.methods.naive import LastWeek, Yesterday

ENTRIES = (
    Entry("auto", "Default", "Blends several models by their recent errors.", Auto(), True),
    Entry("yesterday", "Reference", "Repeats the last 24 hours.", Yesterday()),
    Entry("last-week", "Reference", "Repeats the same time a week ago.", LastWeek()),
)
